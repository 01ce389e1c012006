"""The one picture or clip that an analysis is about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from gazecast.analysis.shapes import Region
from gazecast.analysis.shares import mean_prediction
from gazecast.arrays import Image
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.placing import Place
from gazecast.jobs.screen_notes import screen_notes
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.clips import Clip
from gazecast.media.documents import stem_of
from gazecast.media.images import PictureSource
from gazecast.media.medium import Still
from gazecast.media.schedule import times_between
from gazecast.media.sources import open_medium
from gazecast.models.registry import ModelSource, load
from gazecast.models.steady import steadied
from gazecast.prediction import Prediction
from gazecast.report.snapshots import Snapshot
from gazecast.vision.resample import resize_image, shrunk_shape

type Source = PictureSource | Still | Clip

_BACKDROPS = 6
_BACKDROP_PIXELS = 1280 * 720
_MOST_LOOKS_KEPT = 2000


class Subject:
    """A picture or a clip, as one model sees it."""

    def __init__(
        self,
        source: Source,
        model: ModelSource,
        fps: float | None,
        progress: Progress = no_progress,
        on: str | None = None,
        selectors: Sequence[str] = (),
    ) -> None:
        self.model, self._progress = load(model), progress
        self.medium = open_medium(source, fps, self.model.window_px, selectors)
        self.path = self.medium.path
        self.is_video = self.medium.is_video
        self.name, self.stem = name_of(self.medium), stem_of(name_of(self.medium))
        self.inputs = [*paths_of(self.medium), *inputs_in(*self.model.files)]
        self.banner: list[Region] = []
        """With `on`, the subject is that page, and this holds the source's region on it."""
        if on is not None:
            place = Place.parse(on)
            self.medium, *self.banner = place.showing(self.medium, self.model.window_px)
            self.inputs.append(Path(place.page).absolute())
        self.width, self.height = self.medium.width, self.medium.height
        self.backdrops: list[tuple[float, Image]] = []
        """The picture, or a few frames with their times; there once `looks` has run."""
        self.snapshots: list[Snapshot] = []
        """Those frames of a clip, each with its own density."""
        self.end_s = 0.0
        """When a clip's last frame ends; likewise."""
        self._kept: list[Prediction] = []

    def steady(self) -> Self:
        """Itself, with a picture's map made steady under shifts; a clip's mean is so already."""
        self.model = self.model if self.is_video else steadied(self.model)
        return self

    def looks(self) -> Iterator[Prediction]:
        """The picture's prediction, or the clip's at the scoring protocol's rate.

        Their times count from the first frame.
        """
        if self._kept:
            yield from self._kept
        elif isinstance(self.medium, Clip):
            yield from self._follow(self.medium)
        else:
            self.backdrops = [(0.0, self.medium.picture.rgb)]
            self._kept = [prediction for _, prediction in self.model.follow(self.medium)]
            yield from self._kept

    @cached_property
    def overall(self) -> Prediction:
        """The mean of `looks`."""
        return mean_prediction(self.looks())

    @property
    def backdrop(self) -> Image:
        """The picture, or a frame from the middle of the clip."""
        return self.backdrops[len(self.backdrops) // 2][1]

    def assumptions(self) -> list[str]:
        """What was assumed of the screen, where someone might have meant another."""
        is_upright = not self.is_video and self.height > 1.5 * self.width
        assumed = screen_notes(self.model, self.medium, self.overall, also_whole=is_upright)
        return [*self.medium.notes, *assumed]

    def _follow(self, clip: Clip) -> Iterator[Prediction]:
        start_s, end_s = clip.span_s()
        self.end_s = end_s - start_s
        times_s = times_between(0.0, self.end_s) or [0.0]
        followed = self.model.follow(clip, [start_s + time_s for time_s in times_s])
        count = len(times_s)
        pictured = {int((index + 0.5) * count / _BACKDROPS) for index in range(_BACKDROPS)}
        shape = shrunk_shape((clip.height, clip.width), _BACKDROP_PIXELS)
        self.backdrops, self.snapshots, kept, total = [], [], [], np.zeros(())
        for index, (frame, prediction) in enumerate(followed):
            look = replace(prediction, raw=prediction.grid, time_s=times_s[index], preview=None)
            if index in pictured:
                self.backdrops.append((times_s[index], resize_image(frame.rgb(shape), shape)))
                self.snapshots.append(Snapshot(*self.backdrops[-1], look.grid))
            # A short clip is predicted once; a long one again, rather than fill the memory.
            if count <= _MOST_LOOKS_KEPT:
                kept.append(look)
            total = total + look.grid
            self._progress(index + 1, count)
            yield look
        self._kept, self.overall = kept, mean_prediction([replace(look, grid=total)])


def name_of(medium: Still | Clip) -> str:
    """What results call it."""
    if medium.path is None:
        return medium.address or "picture"
    return (medium.path.resolve() if medium.path.is_dir() else medium.path).name


def paths_of(medium: Still | Clip) -> list[Path]:
    """Its file or its folder of frames, if it has one, as inputs for a `Destination`."""
    return [medium.path.absolute()] if medium.path else []
