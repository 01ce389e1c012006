"""What a network's file says about how to run it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Self, TypeAlias

import msgspec
import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError

_Area: TypeAlias = Annotated[int, msgspec.Meta(ge=64 * 64, le=1024 * 1024)]


@dataclass(frozen=True)
class Layout:
    """Each value is an array of its name. Files of version 1 lack them, and get the defaults."""

    network_pixels: _Area = 384 * 288
    """The area at which the small network sees a picture."""
    backbone_still_pixels: _Area = 504 * 378
    backbone_video_pixels: _Area = 504 * 378
    backbone_in_8_bits: bool = False
    head_share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.8
    """Of the log density of `neural-large`; the small network has the rest."""

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        """The layout that a model's arrays state."""
        stated = {f.name: arrays[f.name].tolist() for f in fields(cls) if f.name in arrays}
        try:
            return msgspec.convert(stated, cls)
        except msgspec.ValidationError as error:
            raise GazecastError(f"the model file's layout is damaged ({error})") from None

    def arrays(self) -> dict[str, Array]:
        """The arrays that state this layout."""
        return {name: np.array(value) for name, value in asdict(self).items()}
