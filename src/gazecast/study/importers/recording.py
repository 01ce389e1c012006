"""What every reader returns: gaze in the file's own coordinates and on its own clock."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gazecast.study.importers.options import Origin, Rectangle, Units

Floats = NDArray[np.float64]
RelativeTo = Literal["stimulus", "screen", "camera", "unknown"]
LOST = "lost or in a blink"


@dataclass(frozen=True)
class Gaze:
    """Fixations or samples. NaN marks a lost position, or a time that was not recorded."""

    x: Floats
    y: Floats
    time_ms: Floats
    duration_ms: Floats | None = None
    """None for samples."""

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Gaze:
        duration_ms = None if self.duration_ms is None else self.duration_ms[rows]
        return Gaze(self.x[rows], self.y[rows], self.time_ms[rows], duration_ms)

    @property
    def kind(self) -> str:
        """What the rows are, in the plural."""
        return "samples" if self.duration_ms is None else "fixations"

    @property
    def end_ms(self) -> Floats:
        """A sample ends when it begins."""
        return self.time_ms if self.duration_ms is None else self.time_ms + self.duration_ms

    def in_time_order(self) -> Gaze:
        """The same rows, sorted by time."""
        if (self.time_ms[1:] < self.time_ms[:-1]).any():
            return self[np.argsort(self.time_ms, kind="stable")]
        return self


def untimed_fixations(x: Floats, y: Floats, duration_ms: Floats | None = None) -> Gaze:
    """Fixations whose onsets are not known."""
    unknown = np.full(len(x), np.nan)
    return Gaze(x, y, unknown, unknown if duration_ms is None else duration_ms)


@dataclass(frozen=True, kw_only=True)
class RecordedViewing:
    """One showing of a stimulus, as one eye or both saw it."""

    stimulus: str | None = None
    observer: str | None = None
    trial: str = ""
    eye: str | None = None
    """"left" or "right" where the other eye may have a viewing of its own."""
    fixations: Gaze | None = None
    samples: Gaze | None = None
    start_ms: float | None = None
    """When the stimulus appeared, if the file says."""
    first_row_ms: float = np.nan
    screen: tuple[float, float] | None = None
    shown_at: Rectangle | None = None
    """A width and height of NaN stand for the stimulus's own."""
    shown_at_center: bool = False
    """Whether `shown_at` starts with the stimulus's centre in place of its corner."""


@dataclass(frozen=True, kw_only=True)
class Recording:
    """The viewings in one file, and how to read their coordinates and times."""

    path: Path
    format: str
    viewings: list[RecordedViewing]
    frame: RelativeTo
    """What the coordinates are relative to."""
    units: Units = "px"
    origin: Origin = "top-left"
    clock: Literal["tracker", "frame times", "frame numbers"] = "tracker"
    session: str = ""
    """Shared by files that hold the two eyes of one recording."""
    observer_path: str = ""
    """The part of `path` that stands for the observer, where viewings name none."""
    stimuli: Path | None = None
    """Where a public set keeps its stimuli."""
    px_per_degree: float | None = None
    sigma_px: float | None = None
    citation: str = ""
    lost: str = LOST
    """Why rows have no position."""
    notes: list[str] = field(default_factory=list)
