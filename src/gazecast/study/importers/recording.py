"""What every reader returns: gaze in the file's own coordinates and on its own clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gazecast.study.importers.options import Origin, Rectangle, Units
from gazecast.study.importers.runs import RowNumbers, Runs
from gazecast.study.names import as_text

type Floats = NDArray[np.float64]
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
    rows: RowNumbers | None = None
    """Where each is in its table, if that has further columns."""

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Gaze:
        duration_ms = None if self.duration_ms is None else self.duration_ms[rows]
        numbers = None if self.rows is None else self.rows[rows]
        return Gaze(self.x[rows], self.y[rows], self.time_ms[rows], duration_ms, numbers)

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
        times = self.time_ms[~np.isnan(self.time_ms)]
        if (times[1:] < times[:-1]).any():
            return self[np.argsort(self.time_ms, kind="stable")]
        return self


def joined(parts: Sequence[Gaze]) -> Gaze:
    """Gaze of one kind, end to end."""
    if len(parts) == 1:
        return parts[0]
    fields = zip(*(vars(part).values() for part in parts), strict=True)
    arrays: list[Any] = [None if one[0] is None else np.concatenate(one) for one in fields]
    return Gaze(*arrays)


def untimed_fixations(x: Floats, y: Floats, duration_ms: Floats | None = None) -> Gaze:
    """Fixations whose onsets are not known."""
    unknown = np.full(len(x), np.nan)
    return Gaze(x, y, unknown, unknown if duration_ms is None else duration_ms)


class Message(NamedTuple):
    """A line that the experiment wrote into the recording."""

    time_ms: float
    text: str


class Event(NamedTuple):
    """A row of a table of trials. Its times are NaN if it has none."""

    start_ms: float
    end_ms: float
    stimulus: str | None
    variables: Mapping[str, str]
    label: str = ""


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One showing of a stimulus to an observer.

    A reader gives what its file says, which may be one eye, or a whole session with its messages.
    `trials.settle_trials` does the rest.
    """

    stimulus: str | None = None
    observer: str | None = None
    place_in_file: str = ""
    """Tells apart observers who have no names and follow each other in one file."""
    label: str = ""
    """What the experiment calls it."""
    variables: Mapping[str, str] = field(default_factory=dict)
    start_ms: float | None = None
    """When the stimulus appeared, if that is known."""
    start_is_given: bool = False
    """Whether the user chose the message or the event that `start_ms` comes from."""
    opened_ms: float | None = None
    """When the trial began. That is near enough for a still, but not for a clip."""
    end_ms: float = np.inf
    messages: Sequence[Message] = ()
    fixations: Gaze | None = None
    samples: Gaze | None = None
    first_row_ms: float = np.nan
    eye: str | None = None
    """"left", "right", "both" or the file's own label, where it tells the eyes apart."""
    session: str = ""
    """Keeps apart trials that have the same names."""
    screen: tuple[float, float] | None = None
    shown_at: Rectangle | None = None
    """A width and height of NaN stand for the stimulus's own."""
    shown_at_center: bool = False
    """Whether `shown_at` starts with the stimulus's centre in place of its corner."""

    @property
    def gaze(self) -> Gaze:
        """The fixations, or else the samples."""
        gaze = self.samples if self.fixations is None else self.fixations
        assert gaze is not None
        return gaze

    @property
    def has_gaze(self) -> bool:
        """False for a period in which nothing was recorded."""
        return bool(self.fixations or self.samples)

    @property
    def last_row_ms(self) -> float:
        """NaN if it has no times."""
        gaze = self.samples or self.gaze
        return float(np.fmax.reduce(gaze.time_ms, initial=self.first_row_ms))


@dataclass(frozen=True, kw_only=True)
class Recording:
    """The trials in one file, and how to read their coordinates and times."""

    path: Path
    format: str
    trials: list[Trial]
    frame: RelativeTo
    """What the coordinates are relative to."""
    units: Units = "px"
    origin: Origin = "top-left"
    clock: Literal["unknown", "running", "frame times", "frame numbers"] = "unknown"
    """An unknown clock may run through the session, or start again with each trial."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The name of the column that played each role."""
    cells: Mapping[str, Runs] = field(default_factory=dict)
    """The columns without a role."""
    events: Sequence[Event] = ()
    """The table of trials that comes with the file."""
    session: str = ""
    """Shared by files that hold the two eyes of one recording."""
    observer_path: str = ""
    """The part of `path` that stands for the observer, where trials name none."""
    stimuli: Path | None = None
    """Where a public set keeps its stimuli."""
    px_per_degree: float | None = None
    sigma_px: float | None = None
    citation: str = ""
    lost: str = LOST
    """Why rows have no position."""
    notes: list[str] = field(default_factory=list)

    @property
    def whose(self) -> str:
        """The path that stands for the observer."""
        return as_text(self.observer_path or str(self.path.absolute().with_suffix("")))
