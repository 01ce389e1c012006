"""The size at which a network sees a picture."""

import math

from gazecast.arrays import Shape

SMALL_STEP_PX = 16


def input_shape(shape: tuple[int, ...], pixels: int, step_px: int = SMALL_STEP_PX) -> Shape:
    """The shape in whole steps that has about this area and the aspect ratio of `shape`."""
    height, width = shape[:2]
    steps = pixels / step_px**2
    short_side = max(2, round(math.sqrt(steps * min(width, height) / max(width, height))))
    long_side = max(2, round(steps / short_side))
    rows, columns = (short_side, long_side) if width > height else (long_side, short_side)
    return rows * step_px, columns * step_px
