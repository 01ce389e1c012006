"""Going through a clip once: the cuts in every frame, and a prediction of a few frames a second."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gazecast.arrays import Array, Shape
from gazecast.media.medium import Frame
from gazecast.media.schedule import Pace
from gazecast.models.provider import Provider
from gazecast.prediction import Prediction
from gazecast.vision.cuts import SEEN_SHAPE, CutDetector


class Scout:
    """Takes a clip's frames in order, and answers each at once."""

    def __init__(self, model: Provider, looks_per_s: float) -> None:
        self.cuts = CutDetector()
        self._pace = Pace(0.9 / looks_per_s)
        self._fed: deque[Frame] = deque()
        # A provider reads no frame before it is asked for that frame's map.
        self._followed = model.follow(iter(self._fed.popleft, None))

    def look(self, frame: Frame) -> Prediction | None:
        """The frame's prediction if one is due, as it is in the first frame and at a cut."""
        is_cut = self.cuts.is_cut(frame.glimpse(SEEN_SHAPE), frame.time_s)
        if not self._pace.takes(frame.time_s, regardless=is_cut):
            return None
        self._fed.append(frame)
        return next(self._followed)[1]


@dataclass(frozen=True, eq=False)
class Footage:
    """Every frame's time and shot, and some frames' densities."""

    width: int
    height: int
    time_s: Array
    shot: Array
    looked_at: Array
    """Indices of the frames that have a density; each shot has one."""
    grids: Array
    """Looks x rows x columns."""


def survey(model: Provider, frames: Iterable[Frame], cells: Shape, looks_per_s: float) -> Footage:
    """All that a `Scout` finds, with densities on a grid of `cells`."""
    scout = Scout(model, looks_per_s)
    times_s, looked_at, grids = [], [], []
    for index, frame in enumerate(frames):
        times_s.append(frame.time_s)
        if prediction := scout.look(frame):
            looked_at.append(index)
            grids.append(prediction.density(cells).astype(np.float16))
    parts = (times_s, scout.cuts.shot_numbers(), looked_at, grids)
    return Footage(frame.width, frame.height, *map(np.array, parts))
