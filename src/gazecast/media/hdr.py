"""HDR and wide-gamut pictures as an ordinary screen shows them.

The curves are those of ITU-R BT.2100, with white at BT.2408's 203 cd/m². FFmpeg's `tonemap` needs
`zscale`, which PyAV lacks, and its scaler takes two seconds to prepare each size of frame.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.arrays import Array, Image

PQ, HLG = 16, 18
VIDEO_GAMMA, PICTURE_GAMMA = 2.4, 2.2

_WHITE_NITS, _HLG_PEAK_NITS, _PQ_PEAK_NITS = 203, 1000, 10_000
_KNEE = 0.6
"""Light up to this share of white is shown as it is; what is brighter rolls off."""
_BRIGHTEST = 16
_LEVELS = 65536
_BT2020, _DISPLAY_P3 = 9, 12
_TO_BT709 = {
    _BT2020: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    _DISPLAY_P3: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0983]],
}


class Colours(NamedTuple):
    """What RGB values mean, in the numbers of ITU-T H.273."""

    primaries: int
    transfer: int

    @property
    def is_hdr(self) -> bool:
        """Whether the curve is PQ or HLG."""
        return self.transfer in (PQ, HLG)

    @property
    def is_ordinary(self) -> bool:
        """Whether the values can be shown as they are."""
        return not self.is_hdr and self.primaries not in _TO_BT709


def for_ordinary_screen(rgb: Array, colours: Colours, gamma: float) -> Image:
    """RGB of 8 or 16 bits in `colours`, as 8 bits for a screen of that `gamma`."""
    light = _light_of_level(colours, gamma, np.iinfo(rgb.dtype).max).take(rgb)
    if colours.primaries in _TO_BT709:
        light = cv2.transform(light, np.array(_TO_BT709[colours.primaries], np.float32))
    # The table is indexed by the square root, which leaves enough entries for the shadows.
    np.sqrt(light.clip(0, _BRIGHTEST, out=light), out=light)
    light *= (_LEVELS - 1) / _BRIGHTEST**0.5
    shown: Image = _level_of_light(colours.is_hdr, gamma).take(light.astype(np.uint16))
    return shown


@cache
def _light_of_level(colours: Colours, gamma: float, top_level: int) -> Array:
    signal = np.linspace(0, 1, top_level + 1)
    if colours.transfer == PQ:
        power = signal ** (32 / 2523)
        ratio = np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)
        light = ratio ** (8192 / 1305) * _PQ_PEAK_NITS / _WHITE_NITS
    elif colours.transfer == HLG:
        logarithmic = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, logarithmic)
        light = scene**1.2 * _HLG_PEAK_NITS / _WHITE_NITS
    else:
        light = signal**gamma
    result: Array = light.astype(np.float32)
    return result


@cache
def _level_of_light(rolls_off: bool, gamma: float) -> Array:
    light = _BRIGHTEST * np.linspace(0, 1, _LEVELS) ** 2
    if rolls_off:
        excess = np.maximum(light - _KNEE, 0) / (1 - _KNEE)
        light = np.minimum(light, _KNEE) + (1 - _KNEE) * excess / (1 + excess)
    levels: Array = np.rint(255 * light.clip(0, 1) ** (1 / gamma))
    return levels.astype(np.uint8)
