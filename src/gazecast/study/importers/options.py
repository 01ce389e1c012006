"""What a user can say about a recording where its file does not."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from gazecast.errors import GazecastError, option

Units = Literal["px", "normalized"]
Origin = Literal["top-left", "bottom-left", "center", "center-y-up"]
TimeUnit = Literal["s", "ms", "us", "ns"]
Rows = Literal["fixations", "samples"]
Eye = Literal["both", "left", "right"]
Placement = Literal["stimulus", "centered", "fit", "fill", "stretch"]
Rectangle = tuple[float, float, float, float]
"""Left, top, width and height, in screen pixels."""

COLUMN_ROLES = (
    *("stimulus", "observer", "trial", "eye", "valid"),
    *("x", "y", "time", "onset", "end", "duration"),
)


def column_option(*roles: str) -> str:
    """How this user would name the columns that play `roles`."""
    return option("columns", dict.fromkeys(roles, "NAME"))


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The options of `gazecast import`. Each overrides what the file says."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Role to column name, such as {"x": "gaze_h"}; to a position from 1 if there is no header."""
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
    """When the stimulus appeared: "first-row", "zero", or the text of an EyeLink message."""
    delay_ms: float = 0.0
    """How long after `start` the stimulus appeared."""
    fps: float | None = None
    """The frame rate of stimuli that are folders of frames."""
    px_per_degree: float | None = None
    """On the screen; in the stimulus where the gaze is in its coordinates."""
    eye: Eye = "both"
    drop_first: bool = False
    """Drop each viewing's first fixation on a still, which a fixation cross forces."""
    max_outside: float | None = None
    """The share of gaze that may fall off the stimuli."""
    keep_names: bool = False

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
        }
        for keyword, values in sizes.items():
            if not all(value is None or 0 < value < math.inf for value in values):
                raise GazecastError(f"{option(keyword)} needs a size above zero.")
        if not math.isfinite(self.delay_ms):
            raise GazecastError(f"{option('delay_ms')} must be a finite number.")
        if self.max_outside is not None and not 0 <= self.max_outside <= 1:
            raise GazecastError(f"{option('max_outside')} is a share from 0 to 1.")
