"""The C, I, O and M maps on the paper's 20 x 15 grid (section 2.1)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper
from gazecast.models.settings import ModelSettings
from gazecast.vision import itti_channels as itti
from gazecast.vision.competition import normalise_peaks
from gazecast.vision.resample import resize
from gazecast.vision.temporal import LagBuffer

GRID = (15, 20)

# Equal peaks, such as the corners of a square, are still candidates.
_normalise = partial(normalise_peaks, least_gain=6)

type ChannelStream = Callable[[Image, float], Callable[[], Array]]
"""A `FrameMapper` whose maps are channels x rows x columns."""


@dataclass(frozen=True, kw_only=True)
class ChannelSettings(ModelSettings):
    """Both were chosen on the `hevc` study."""

    paper_channels: bool = False
    """Compute the channels as Itti and colleagues do. Otherwise colour is not divided by
    intensity, I and O look at fine detail, and O and M count only centres above their surround."""
    motion_lag_s: Annotated[float, msgspec.Meta(gt=0, le=2)] = 0.1


class Channels:
    """Makes feature maps, each peaking at 1, or all zero where a feature shows only noise."""

    input_pixels: ClassVar[int] = itti.INPUT_PIXELS
    names: ClassVar[tuple[str, ...]] = ("colour", "intensity", "orientation", "motion")

    def __init__(self, settings: ChannelSettings) -> None:
        self.settings = settings

    def of_still(self, image: Image) -> Array:
        """Channels x rows x columns. A still has no motion."""
        return self._maps(itti.early_vision(image), None)

    def of_stream(self) -> ChannelStream:
        """Fresh state for one shot."""
        recent: LagBuffer[itti.EarlyVision] = LagBuffer(self.settings.motion_lag_s)

        def step(image: Image, time_s: float) -> Callable[[], Array]:
            seen = itti.early_vision(image)
            before, _ = recent.push(seen, time_s)
            return lambda: self._maps(seen, before)

        return step

    def stream_through(self, combine: Callable[[Array], Map]) -> FrameMapper:
        """The `raw_stream` of a model that makes its map from each frame's channels."""
        channels_of = self.of_stream()

        def step(image: Image, time_s: float) -> Callable[[], Map]:
            channels = channels_of(image, time_s)
            return lambda: combine(channels())

        return step

    def _maps(self, seen: itti.EarlyVision, before: itti.EarlyVision | None) -> Array:
        paper = self.settings.paper_channels
        conspicuity = [
            itti.colour(seen, _normalise, hue_only=paper),
            itti.intensity(seen, _normalise, fine=not paper),
            itti.orientation(seen, _normalise, fine=not paper),
            np.zeros(GRID, np.float32)
            if before is None
            else itti.motion(seen, before, _normalise, rectify=not paper),
        ]
        return np.stack([on_grid(values, itti.FAINT_CONSPICUITY) for values in conspicuity])


def on_grid(values: Map, faint: float = 0.0) -> Map:
    """`values` on the grid with a peak of 1, or zeros if they never exceed `faint`."""
    if values.max() <= faint:
        return np.zeros(GRID, np.float32)
    small = resize(values, GRID)
    scaled: Map = small / small.max()
    return scaled
