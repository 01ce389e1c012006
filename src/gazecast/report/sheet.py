"""A white sheet to lay pictures, shapes and text on, in pixels."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import PIL.Image
from numpy.typing import ArrayLike
from PIL import ImageDraw, ImageFont

from gazecast.arrays import Array, Image
from gazecast.vision.resample import resize

type Colour = tuple[int, int, int]

MARGIN, HEADING_HEIGHT = 40, 120
WHITE, INK, GREY, RULE = (255, 255, 255), (24, 28, 36), (100, 108, 120), (226, 229, 234)
_SERIES = (
    (0, 114, 178),
    (213, 94, 0),
    (0, 140, 100),
    (176, 74, 140),
    (176, 124, 0),
    (96, 72, 176),
    (30, 140, 170),
    (110, 90, 70),
)
_SUBPIXEL_BITS = 4
_TALL_PAGE_LIMITS = 720, 6000


def series_colour(index: int) -> Colour:
    """The colour of a region or an observer. Each is dark enough to carry white text."""
    return _SERIES[index % len(_SERIES)]


def paler(colour: Colour, share_of_white: float) -> Colour:
    """`colour` mixed with white."""
    red, green, blue = (round(level + share_of_white * (255 - level)) for level in colour)
    return red, green, blue


def fitted(width: int, height: int, most_width: int, most_height: int) -> tuple[int, int]:
    """The largest size of this shape within the limits."""
    scale = min(most_width / width, most_height / height)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def shown_size(width: int, height: int, most_width: int, most_height: int) -> tuple[int, int]:
    """As `fitted`, but a tall page runs on downwards, so that it stays readable."""
    limits = _TALL_PAGE_LIMITS if height > 2 * width else (most_width, most_height)
    return fitted(width, height, *limits)


class Sheet:
    """Draws in order, later things on top. What falls off the sheet is clipped."""

    def __init__(self, width: int, height: int, backdrop: Image | None = None) -> None:
        self.width = width
        if backdrop is None:
            self.pixels: Image = np.full((height, width, 3), 255, np.uint8)
        else:
            self.pixels = resize(backdrop, (height, width)).copy()

    def paste(self, image: Image, x: int, y: int) -> None:
        """Place a picture, with a hairline around it."""
        height, width = image.shape[:2]
        self.bar(x - 1, y - 1, width + 2, height + 2, RULE)
        self.pixels[y : y + height, x : x + width] = image

    def bar(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        """A filled rectangle, at least a pixel wide."""
        left, top = round(x), round(y)
        self.pixels[top : round(y + height), left : max(round(x + width), left + 1)] = colour

    def line(self, points: ArrayLike, colour: Colour, width: int, *, closed: bool = False) -> None:
        """A line through points x 2."""
        cv2.polylines(
            self.pixels, [_fixed(points)], closed, colour, width, cv2.LINE_AA, _SUBPIXEL_BITS
        )

    def fill(self, points: ArrayLike, colour: Colour) -> None:
        """A filled polygon."""
        cv2.fillPoly(self.pixels, [_fixed(points)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)

    def badge(self, x: float, y: float, label: object, colour: Colour, radius: float = 15) -> None:
        """A numbered disc with a white rim."""
        for paint, size in ((WHITE, radius + 2), (colour, radius)):
            *centre, fixed_size = _fixed([x, y, size]).tolist()
            cv2.circle(self.pixels, centre, fixed_size, paint, -1, cv2.LINE_AA, _SUBPIXEL_BITS)
        if text := str(label):
            size = round(radius * min(1.15, 2.3 / len(text)))
            self.text(x + 0.5, y + 0.5, text, size, WHITE, bold=True, align="m")

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int = 18,
        colour: Colour = INK,
        *,
        bold: bool = False,
        align: Literal["l", "m", "r"] = "l",
        room: float | None = None,
    ) -> None:
        """One line, centred on `y`, and cut short with an ellipsis if it is wider than `room`."""
        font, text = _font(size, bold), " ".join(text[:400].split())
        while room and len(text) > 1 and (length := font.getlength(text)) > room:
            text = text[: min(len(text) - 2, int(len(text) * room / length))] + "…"
        left, top, right, bottom = font.getbbox(text, anchor=f"{align}m")
        left, top = max(int(x + left) - 1, 0), max(int(y + top) - 1, 0)
        under = self.pixels[top : max(int(y + bottom) + 2, 0), left : max(int(x + right) + 2, 0)]
        if under.size:
            patch = PIL.Image.fromarray(under)
            ImageDraw.Draw(patch).text((x - left, y - top), text, colour, font, f"{align}m")
            under[:] = np.asarray(patch)

    def heading(self, title: str, subtitle: str) -> None:
        """Takes the top `HEADING_HEIGHT` of the sheet."""
        self.text(MARGIN, 50, title, 28, bold=True, room=self.width - 2 * MARGIN)
        self.text(MARGIN, 86, subtitle, 17, GREY, room=self.width - 2 * MARGIN)

    def small_print(self, lines: Sequence[str]) -> None:
        """Takes the bottom `small_print_height(lines)` of the sheet."""
        top = self.pixels.shape[0] - small_print_height(lines) + 36
        for index, line in enumerate(lines):
            self.text(MARGIN, top + 22 * index, line, 14, GREY, room=self.width - 2 * MARGIN)


def small_print_height(lines: Sequence[str]) -> int:
    """The room that `Sheet.small_print` needs."""
    return 50 + 22 * len(lines)


def _fixed(points: ArrayLike) -> Array:
    scaled: Array = np.clip(np.asarray(points, float), -1e5, 1e5) * 2**_SUBPIXEL_BITS
    return scaled.round().astype(np.int32)


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(__file__).with_name("fonts") / name, size)
