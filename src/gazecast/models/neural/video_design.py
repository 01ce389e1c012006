"""What a network's file says about its video part."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from gazecast.models.neural.stated import Stated

_Positive = Annotated[float, msgspec.Meta(ge=1e-3, le=100)]
_NonNegative = Annotated[float, msgspec.Meta(ge=0, le=100)]


@dataclass(frozen=True)
class VideoDesign(Stated):
    """The defaults describe files of version 1; `recipes/video_part.py` has the shipped values.

    Lengths are in cells of the network's feature grid.
    """

    prefix = "video_"

    terms: tuple[str, ...] = (
        *("salience near", "salience around"),
        *("busy salience near", "busy salience around", "busy salience wide"),
        *("speed near", "speed around", "speed wide", "surprise near", "surprise around"),
        *("y", "x^2", "y^2", "r", "busy r", "ahead of a pan"),
    )
    """Names from `cues.TERMS`. The array `video` weights them, then the network's features."""

    look_interval_s: _Positive = 1 / 16
    """Gaze trails events by longer than this, so looking more often would add only cost."""
    glide_s: _Positive = 0.03
    """Between looks the map glides to the latest one instead of jumping."""
    sight_memory_s: _Positive = 0.12
    motion_memory_s: _Positive = 0.6
    surprise_memory_s: _Positive = 0.6

    salience_near_cells: _Positive = 0.7
    motion_near_cells: _Positive = 0.7
    around_cells: _Positive = 2.5
    wide_cells: _Positive = 6.0

    salience_floor: _Positive = 0.02
    speed_floor_cells_a_s: _Positive = 0.15
    surprise_floor_levels: _Positive = 0.7
    floor_share: _NonNegative = 0.3
    """The last two floors rise by this share of the mean, so only what outdoes the rest counts."""
    brisk_cells_a_s: _Positive = 3.0
    """The speed at which the terms that saturate begin to."""

    remembers_log_salience: bool = False
    """Then a place counts only once it has been salient for a moment, as gaze needs time."""
    discounts_the_camera: bool = False
    """Then speed is against the pan, so that a subject which the camera follows is moving."""
    texture_levels: _NonNegative = 0.0
    """Flow is a guess where a pixel differs from the next by less, and its speed counts less."""
    carries_correction: bool = False
    """How `neural-large` bridges the time between two runs of its backbone: see `SecondOpinion`."""
