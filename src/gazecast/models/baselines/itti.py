"""The model of Itti, Koch and Niebur (PAMI 1998), with flicker and motion (2003)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper, Model
from gazecast.models.baselines.lagged import Lag, lagged_stream
from gazecast.models.settings import ModelSettings
from gazecast.vision import harel_channels, itti_channels
from gazecast.vision.bicubic import resize_bicubic
from gazecast.vision.competition import normalise_iteratively, normalise_peaks
from gazecast.vision.itti_channels import EarlyVision, Normaliser, early_vision
from gazecast.vision.resample import minmax

_STILL_CHANNELS: dict[str, Callable[[EarlyVision, Normaliser], Map]] = {
    "C": itti_channels.colour,
    "I": itti_channels.intensity,
    "O": itti_channels.orientation,
}
_VIDEO_CHANNELS = {"F": itti_channels.flicker, "M": itti_channels.motion}

_HAREL_CENTRES = 2
_HAREL_SURROUND_GAP = 2
_HAREL_BLUR = 0.03
_HAREL_FAINT = 1e-5


@dataclass(frozen=True, kw_only=True)
class IttiSettings(ModelSettings):
    """The defaults are the 1998 paper's, but for `lag_s`."""

    variant: Literal["paper", "harel"] = "paper"
    """`harel` is the simplified model in the GBVS package, the "Itti" of many benchmarks."""
    channels: Annotated[str, msgspec.Meta(pattern="(?i)^[CIOFM]+$")] = "CIOFM"
    """Colour, intensity, orientation; on video also flicker and motion."""
    normalisation: Literal["peaks", "iterative"] = "peaks"
    """N(.) of 1998, or the sparser competition of Itti and Koch (2001)."""
    integration: Literal["linear", "max"] = "linear"
    """Whether the channels are averaged or the strongest wins at each place."""
    lag_s: Lag = 0.1
    """How far back flicker and motion look. Chosen; the paper looks back one frame."""


class Itti(Model[IttiSettings]):
    """Centre-surround contrast in several channels, which compete by how few peaks they have."""

    settings_type = IttiSettings
    input_pixels = itti_channels.INPUT_PIXELS

    def raw_map(self, image: Image) -> Map:
        if self.settings.variant == "harel":
            return self._harel_map(_harel_levels(image), None)
        return self._paper_map(early_vision(image), None)

    def raw_stream(self) -> FrameMapper:
        if self.settings.variant == "harel":
            return lagged_stream(_harel_levels, self._harel_map, self.settings.lag_s)
        return lagged_stream(early_vision, self._paper_map, self.settings.lag_s)

    def _paper_map(self, seen: EarlyVision, before: EarlyVision | None) -> Map:
        wanted, normalise = self.settings.channels.upper(), self._normaliser
        maps = [make(seen, normalise) for key, make in _STILL_CHANNELS.items() if key in wanted]
        if before is not None:
            maps += [
                make(seen, before, normalise)
                for key, make in _VIDEO_CHANNELS.items()
                if key in wanted
            ]
        return minmax(self._integrate(maps, seen.intensity[2]))

    def _harel_map(self, levels: list[Array], before: list[Array] | None) -> Map:
        level3 = levels[1]
        maps = [
            self._normaliser(_squared_contrasts(pyramid), floor=_HAREL_FAINT).sum(axis=0)
            for pyramid in harel_channels.channel_pyramids(self.settings.channels, levels, before)
        ]
        return harel_channels.finished(self._integrate(maps, level3), _HAREL_BLUR)

    def _integrate(self, conspicuities: list[Map], like: Array) -> Map:
        if not conspicuities:
            return np.zeros(like.shape[:2], np.float32)
        normalised = self._normaliser(
            np.stack(conspicuities), floor=itti_channels.FAINT_CONSPICUITY
        )
        is_max = self.settings.integration == "max"
        return np.asarray(normalised.max(axis=0) if is_max else normalised.mean(axis=0))

    @property
    def _normaliser(self) -> Normaliser:
        return normalise_peaks if self.settings.normalisation == "peaks" else normalise_iteratively


def _harel_levels(image: Image) -> list[Array]:
    return harel_channels.levels_from_2(image, _HAREL_CENTRES + _HAREL_SURROUND_GAP)


def _squared_contrasts(pyramid: list[Array]) -> Array:
    """(centre - surround)^2 for every feature and centre level, at the size of level 3."""
    contrasts = []
    for centre, surround in zip(pyramid, pyramid[_HAREL_SURROUND_GAP:], strict=False):
        contrast = np.square(centre - resize_bicubic(surround, centre.shape[1:]))
        contrasts.append(resize_bicubic(contrast, pyramid[1].shape[1:]))
    return np.concatenate(contrasts)
