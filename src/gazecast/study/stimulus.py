"""A stimulus of a study, and the gaze recorded on it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.errors import GazecastError
from gazecast.media.clips import Clip
from gazecast.media.fingerprint import Fingerprint, fingerprint_of
from gazecast.media.maps import read_map
from gazecast.media.medium import Medium, Still
from gazecast.media.schedule import MOMENTS_PER_S, times_between
from gazecast.media.sources import open_clip

FIRST_MOMENT_S = 0.5
MIN_FIXATIONS_A_MOMENT = 5


@dataclass(frozen=True, eq=False)
class Fixations:
    """Parallel arrays in file order. Index with a mask or a slice for a subset."""

    x: Array
    y: Array
    observer: Array
    """Integer codes, the same throughout a study."""
    onset_ms: Array
    """NaN where unknown, as is `duration_ms`."""
    duration_ms: Array
    row: Array
    """Which of its study's `rows` each one is."""

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, chosen: Array | slice) -> Fixations:
        return Fixations(*(getattr(self, column.name)[chosen] for column in fields(self)))

    def in_progress(self, time_s: float) -> Fixations:
        """The fixations under way at a time on the frames' clock."""
        order, onsets_ms, longest_ms = self._by_onset
        time_ms = round(1000 * time_s, 6)
        first, last = np.searchsorted(onsets_ms, [time_ms - longest_ms, time_ms], side="right")
        begun = np.sort(order[first:last])
        return self[begun[time_ms < self.onset_ms[begun] + self.duration_ms[begun]]]

    def shares_an_observer_with(self, other: Fixations) -> bool:
        """Whether nearly all of some observer's rows stand in `other` too, under whatever name."""
        if not (len(self) and len(other)):
            return False
        ours, theirs = (
            np.nan_to_num(np.column_stack([gaze.x, gaze.y, gaze.onset_ms]).round(1)).view("V24")
            for gaze in (self, other)
        )
        rows = np.bincount(self.observer)
        found = np.bincount(self.observer, np.isin(ours.ravel(), theirs.ravel()))
        # One or two looks may meet by chance.
        return bool(((found >= 0.9 * rows) & (rows >= np.minimum(3, rows.max()))).any())

    @cached_property
    def _by_onset(self) -> tuple[Array, Array, float]:
        order = np.argsort(self.onset_ms, kind="stable")
        return order, self.onset_ms[order], float(np.nanmax(self.duration_ms, initial=0))


class Moment(NamedTuple):
    """A picture, or an instant of a clip, at which gaze is scored or learned from."""

    time_s: float
    fixations: Fixations


@dataclass(frozen=True, eq=False)
class Stimulus:
    """A picture or clip with the fixations that fell on it, in its own pixels."""

    name: str
    study: str
    path: Path
    width: int
    height: int
    is_video: bool
    fixations: Fixations
    dropped: int
    """How many fixations were off the stimulus, had no position or were repeated."""
    sigma_px: float
    """The blur of the human map."""
    group: str
    """The stimulus's own name where the study gives none."""
    split: str | None = None
    px_per_degree: float | None = None
    fps: float | None = None
    """Of a frame folder."""
    map_path: Path | None = None
    """In a study that has only attention maps, and so no fixations."""

    @property
    def is_viewed(self) -> bool:
        """Whether there is any gaze on it."""
        return self.map_path is not None or len(self.fixations) > 0

    def digest(self) -> str:
        """Stands for its gaze and all that is said of it, but not for its files."""
        facts = {part.name: getattr(self, part.name) for part in fields(self)}
        del facts["path"], facts["map_path"]
        gaze = b"".join(getattr(facts["fixations"], c.name).tobytes() for c in fields(Fixations))
        return hashlib.sha256(ascii(facts | {"fixations": None}).encode() + gaze).hexdigest()

    def published_map(self) -> Map | None:
        """The attention map, in a study of maps."""
        if self.map_path is None:
            return None
        values = read_map(self.map_path)
        if values.min() < 0 or not values.any():
            raise GazecastError(f"{self.map_path}: an attention map cannot be black or negative")
        return values

    def medium(self) -> Medium:
        """The picture or the clip."""
        return self.clip() if self.is_video else Still(self.path, (self.width, self.height))

    def clip(self) -> Clip:
        """The frames of a video stimulus."""
        return open_clip(self.path, fps=self.fps)

    def cells(self, fixations: Fixations, shape: Shape) -> tuple[Array, Array]:
        """The row and column of each fixation on a grid laid over the stimulus."""
        rows = (fixations.y * (shape[0] / self.height)).astype(np.intp)
        columns = (fixations.x * (shape[1] / self.width)).astype(np.intp)
        return np.minimum(rows, shape[0] - 1), np.minimum(columns, shape[1] - 1)

    def counts(self, fixations: Fixations, shape: Shape) -> Array:
        """How many of `fixations` fall in each cell of a grid laid over the stimulus."""
        flat = np.ravel_multi_index(self.cells(fixations, shape), shape)
        return np.bincount(flat, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float32)

    def moments(
        self, *, per_s: float = MOMENTS_PER_S, min_fixations: int = MIN_FIXATIONS_A_MOMENT
    ) -> list[Moment]:
        """A picture's one moment; a clip's from 0.5 s in, less those with too little gaze."""
        if not self.is_video:
            return [Moment(0.0, self.fixations)] * self.is_viewed
        start_s, end_s = self.span_s
        return self.moments_at(times_between(start_s + FIRST_MOMENT_S, end_s, per_s), min_fixations)

    def moments_at(self, times_s: Iterable[float], min_fixations: int) -> list[Moment]:
        """Those of `times_s` at which enough fixations are in progress."""
        moments = (Moment(time_s, self.fixations.in_progress(time_s)) for time_s in times_s)
        return [moment for moment in moments if len(moment.fixations) >= min_fixations]

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """Recognises the content: `stimulus.fingerprint in model.trained_on`."""
        return fingerprint_of(self.medium())

    @cached_property
    def span_s(self) -> tuple[float, float]:
        """When the first frame appears and when the last one ends."""
        return self.medium().span_s()
