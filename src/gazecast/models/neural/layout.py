"""What a network's file says about how to run it."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from gazecast.models.neural.stated import Stated

_Area = Annotated[int, msgspec.Meta(ge=64 * 64, le=1024 * 1024)]


@dataclass(frozen=True)
class Layout(Stated):
    """The defaults describe files of version 1."""

    network_pixels: _Area = 384 * 288
    """The area at which the small network sees a picture."""
    backbone_still_pixels: _Area = 504 * 378
    backbone_video_pixels: _Area = 504 * 378
    backbone_in_8_bits: bool = False
    head_share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.8
    """Of the log density of `neural-large`; the small network has the rest."""
