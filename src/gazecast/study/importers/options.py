"""What a user can say about a recording where its file does not."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from gazecast.errors import GazecastError, option

Units = Literal["px", "normalized", "height", "norm", "deg"]
Origin = Literal["top-left", "bottom-left", "center", "center-y-up"]
TimeUnit = Literal["s", "ms", "us", "ns"]
Rows = Literal["fixations", "samples"]
Eye = Literal["both", "left", "right"]
Placement = Literal["stimulus", "centered", "fit", "fill", "stretch"]
Rectangle = tuple[float, float, float, float]
"""Left, top, width and height, in screen pixels."""

COLUMN_ROLES = (
    *("stimulus", "observer", "trial", "eye", "valid", "message", "target"),
    *("x", "y", "time", "frame", "onset", "end", "duration"),
)
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(ms|s)")


def column_option(*roles: str) -> str:
    """How this user would name the columns that play `roles`."""
    return option("columns", dict.fromkeys(roles, "NAME"))


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The options of `gazecast import`. Each overrides what the file says."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Role to column name, such as {"x": "gaze_h"}; to a position from 1 if there is no header."""
    array: str | None = None
    """The variable of a MATLAB file that holds the gaze, such as "data.pos"."""
    keep: Sequence[str] = ()
    """Further columns or trial variables for the study."""
    events: Sequence[Path] = ()
    """Tables of trials, of observers or of messages, or folders of them."""
    rows: Rows | None = None
    stimulus: str | None = None
    """The one stimulus that all of the gaze is on."""
    screen: tuple[float, float] | None = None
    """Width and height in pixels."""
    placement: Placement | Rectangle | None = None
    units: Units | None = None
    origin: Origin | None = None
    time_unit: TimeUnit | None = None
    start: str | None = None
    """When the stimulus appeared: "first-row", "zero", a message, or a column of times."""
    end: str | None = None
    """When it went: a length such as "3s", a message, or a column of times."""
    delay_ms: float = 0.0
    """How long after `start` the stimulus appeared."""
    fps: float | None = None
    """The frame rate of stimuli that are folders of frames."""
    px_per_degree: float | None = None
    """On the screen; in the stimulus where the gaze is in its coordinates."""
    saccade_speed: float | None = None
    """In degrees a second. This and the next three are the fixation detector's thresholds."""
    min_fixation_ms: float | None = None
    max_gap_ms: float | None = None
    merge_degrees: float | None = None
    eye: Eye = "both"
    drop_first: bool = False
    """Drop each trial's first fixation on a still, which a fixation cross forces."""
    max_outside: float | None = None
    """The share of gaze that may fall off the stimuli."""
    keep_names: bool = False

    @property
    def start_message(self) -> str | None:
        """`start`, if it names a message or a column."""
        return None if self.start in ("first-row", "zero") else self.start

    @property
    def end_message(self) -> str | None:
        """`end`, if it names a message or a column."""
        return None if _LENGTH.fullmatch(self.end or "") else self.end

    @property
    def length_ms(self) -> float:
        """How long each stimulus was shown, if `end` says so, or else infinity."""
        length = _LENGTH.fullmatch(self.end or "")
        return float(length[1]) * (1000 if length[2] == "s" else 1) if length else math.inf

    @property
    def thresholds(self) -> dict[str, float]:
        """Those of the fixation detector that were given."""
        names = ("saccade_speed", "min_fixation_ms", "max_gap_ms", "merge_degrees")
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def wants_samples(self) -> bool:
        """Whether the tracker's own fixations give way to its samples."""
        return self.rows == "samples" or bool(self.thresholds)

    def __post_init__(self) -> None:
        choices = {
            "rows": (self.rows, Rows),
            "units": (self.units, Units),
            "origin": (self.origin, Origin),
            "time_unit": (self.time_unit, TimeUnit),
            "eye": (self.eye, Eye),
            "placement": (self.placement if isinstance(self.placement, str) else None, Placement),
        }
        for keyword, (value, allowed) in choices.items():
            if value is not None and value not in get_args(allowed):
                raise GazecastError(
                    f"{option(keyword)} is one of {', '.join(get_args(allowed))}, not {value!r}."
                )
        if unknown := set(self.columns) - set(COLUMN_ROLES):
            raise GazecastError(
                f"{option('columns')} has no role {min(unknown)!r}. "
                f"The roles are {', '.join(COLUMN_ROLES)}."
            )
        self._check_numbers()

    def _check_numbers(self) -> None:
        rectangle = None if isinstance(self.placement, str) else self.placement
        if rectangle is not None and len(rectangle) != 4:
            raise GazecastError(f"{option('placement')} takes four numbers: LEFT,TOP,WIDTH,HEIGHT.")
        if self.screen is not None and len(self.screen) != 2:
            raise GazecastError(f"{option('screen')} takes two numbers: a width and a height.")
        sizes = {
            "screen": self.screen or (),
            "placement": rectangle[2:] if rectangle else (),
            "fps": (self.fps,),
            "px_per_degree": (self.px_per_degree,),
            "saccade_speed": (self.saccade_speed,),
        }
        for keyword, values in sizes.items():
            if not all(value is None or 0 < value < math.inf for value in values):
                raise GazecastError(f"{option(keyword)} needs a size above zero.")
        for keyword, value in self.thresholds.items():
            if not 0 <= value < math.inf:
                raise GazecastError(f"{option(keyword)} must be zero or more.")
        if not math.isfinite(self.delay_ms):
            raise GazecastError(f"{option('delay_ms')} must be a finite number.")
        if self.max_outside is not None and not 0 <= self.max_outside <= 1:
            raise GazecastError(f"{option('max_outside')} is a share from 0 to 1.")
