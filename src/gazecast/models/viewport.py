"""How much of a picture is on the screen at once."""

import math
import re
from dataclasses import dataclass

import numpy as np

from gazecast.arrays import Image
from gazecast.errors import GazecastError, option

_DESKTOP_WIDTHS = {
    scale * (width - scrollbar)
    for width in (1024, 1280, 1366, 1440, 1512, 1536, 1600, 1680, 1728, 1920, 2560)
    for scrollbar in (0, 15, 17)
    for scale in (1, 2)
}
_PHONE_WIDTHS = {
    scale * width
    for width in (360, 375, 384, 390, 393, 402, 412, 414, 428, 430, 440)
    for scale in (1, 2, 3)
}
_PHONES_AS_WIDE_AS_A_DESKTOP = {(1440, height) for height in (2960, 3040, 3088, 3120, 3200)}
_WIDEST_BANNER_PX, _TALLEST_BANNER_PX = 336, 1200
_TALLEST_WHOLE = 2.4
"""Height over width. The tallest phones have 2.33."""
_TALLEST_MONITOR = 0.8
_LEAST_FLAT_SHARE = 0.35


@dataclass(frozen=True)
class Viewport:
    """A window onto a page. The picture is fitted to its width, so only its shape matters."""

    width: int
    height: float

    @classmethod
    def parse(cls, given: ViewportSource) -> Viewport | None:
        """From `WxH`, a pair, `phone`, `desktop` or `whole`. None leaves it to be assumed."""
        if given is None or isinstance(given, Viewport):
            return given
        text = "x".join(map(str, given)) if isinstance(given, tuple) else given.strip().lower()
        if text in _NAMED:
            return _NAMED[text]
        sides = re.fullmatch(r"([1-9]\d{1,4}) *[x\xd7*,] *([1-9]\d{1,4})(?: *px)?", text)
        if not sides or not 0.1 <= int(sides[2]) / int(sides[1]) <= 10:
            raise GazecastError(
                f"{option('viewport')} is phone, desktop, whole, or a size in pixels such as "
                f"1440x900; got '{text}'"
            )
        return cls(int(sides[1]), int(sides[2]))

    @property
    def aspect(self) -> float:
        """Height over width."""
        return self.height / self.width

    def size_px(self) -> tuple[int, int]:
        """The window to render a web page in."""
        return self.width, int(DESKTOP.height if math.isinf(self.height) else self.height)


type ViewportSource = str | tuple[int, int] | Viewport | None

PHONE, DESKTOP = Viewport(390, 844), Viewport(1440, 900)
_NAMED = {"phone": PHONE, "desktop": DESKTOP, "whole": Viewport(DESKTOP.width, math.inf)}


def assumed_screen_px(width: int, height: int, pixels: Image | None = None) -> float:
    """The likeliest height of a screen, in the picture's pixels. It never jumps with `height`.

    The width tells the device. A picture a little taller than its screens is taken whole, and the
    fold then rises gradually to its place.
    """
    if width <= _WIDEST_BANNER_PX:
        return min(height, _TALLEST_BANNER_PX)
    if width in _PHONE_WIDTHS or (width, height) in _PHONES_AS_WIDE_AS_A_DESKTOP:
        whole, scrolling, screen = _TALLEST_WHOLE, 3.0, PHONE
    elif width in _DESKTOP_WIDTHS and pixels is not None and _is_drawn(pixels):
        whole, scrolling, screen = _TALLEST_MONITOR, 1.3, DESKTOP
    else:
        whole, scrolling, screen = _TALLEST_WHOLE, 2 * _TALLEST_WHOLE, DESKTOP
    return min(
        height, width * float(np.interp(height / width, [whole, scrolling], [whole, screen.aspect]))
    )


def _is_drawn(pixels: Image) -> bool:
    """Whether the top has the exactly even fills of a web page, which a photograph lacks."""
    top = pixels[: round(DESKTOP.aspect * pixels.shape[1]) : 8, ::8]
    return bool((top[:, 1:] == top[:, :-1]).all(axis=2).mean() > _LEAST_FLAT_SHARE)
