"""From a decoded frame to what a player shows: turned, with square pixels, on a ground."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from gazecast.arrays import Array, Image, Shape
from gazecast.media.hdr import VIDEO_GAMMA, Colours, for_ordinary_screen
from gazecast.media.native import DEEP, SHALLOW, UNSTATED_MATRIX, Filters, from_picture, planes
from gazecast.media.transparency import flattened


class Turn(NamedTuple):
    """One of the eight display matrices, as steps in this order."""

    transposed: bool = False
    mirrored: bool = False
    upended: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        """The nearest to the frame's own matrix."""
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
            return cls()
        (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def applied(self, pixels: Array) -> Array:
        """The turned array."""
        pixels = pixels.swapaxes(0, 1) if self.transposed else pixels
        return np.ascontiguousarray(pixels[:: 1 - 2 * self.upended, :: 1 - 2 * self.mirrored])

    def filters(self) -> list[str]:
        """The same in FFmpeg's terms."""
        if self.transposed:
            return [f"transpose=dir={self.mirrored + 2 * self.upended}"]
        # `vflip` only makes the rows run backwards in memory.
        return ["hflip"] * self.mirrored + ["vflip", "copy"] * self.upended


@dataclass(frozen=True)
class Display:
    """How the frames of one clip are shown."""

    width: int
    height: int
    turn: Turn
    colours: Colours
    is_deep: bool
    ground: int
    is_transparent: bool
    """Editing formats often hold an alpha channel that nothing uses."""
    leaves_matrix_open: bool
    """Then each player guesses one."""

    @classmethod
    def of(
        cls, first: av.VideoFrame, pixel_aspect: float, ground: int, is_transparent: bool
    ) -> Self:
        """Later frames are made to fit the first."""
        turn, size = Turn.of(first), (round(first.width * pixel_aspect), first.height)
        width, height = size[::-1] if turn.transposed else size
        colours = Colours(first.color_primaries, first.color_trc)
        is_deep = colours.is_hdr or first.format.components[0].bits > 8
        is_yuv = not (first.format.is_rgb or first.format.has_palette)
        is_open = is_yuv and first.colorspace == UNSTATED_MATRIX
        return cls(width, height, turn, colours, is_deep, ground, is_transparent, is_open)


class Converter:
    """Converts the frames of one pass over a clip, and keeps FFmpeg's filters between them."""

    def __init__(self, display: Display) -> None:
        self._display = display
        # A reformatter keeps its filters only while the size stays the same.
        self._reformatters: dict[tuple[Shape, str, str], VideoReformatter] = {}
        self._filters: dict[tuple[str, ...], Filters] = {}

    def rgb(self, decoded: av.VideoFrame, shape: Shape, scaler: str = "AREA") -> Image:
        """8-bit RGB for an ordinary screen."""
        display, array = self._display, partial(self._array, decoded, shape, scaler)
        if has_alpha(decoded):
            pixels = flattened(array("rgba"), display.ground)
        else:
            pixels = array("rgb48le" if display.colours.is_hdr else "rgb24")
        if not display.colours.is_ordinary:
            pixels = for_ordinary_screen(pixels, display.colours, VIDEO_GAMMA)
        return display.turn.applied(pixels)

    def native(self, decoded: av.VideoFrame) -> av.VideoFrame:
        """4:2:0 in the clip's own colours. An ordinary frame is handed on as it is."""
        display = self._display
        shape = display.height, display.width
        if display.is_transparent:
            return from_picture(self.rgb(decoded, shape))
        rows, columns = shape[::-1] if display.turn.transposed else shape
        layout, steps = DEEP if display.is_deep else SHALLOW, display.turn.filters()
        if (decoded.height, decoded.width, decoded.format.name) != (rows, columns, layout):
            if decoded.format.is_rgb or decoded.format.has_palette:
                matrix = "bt2020" if display.colours.is_hdr else "bt709"
                coding = f"out_color_matrix={matrix}:out_range=tv"
            else:
                coding = f"out_range={'pc' if decoded.color_range == ColorRange.JPEG else 'tv'}"
            steps = [f"scale={columns}:{rows}:{coding}", f"format={layout}", *steps]
        if not steps:
            return decoded
        return self._filters.setdefault(tuple(steps), Filters(*steps))(decoded)

    def _array(self, decoded: av.VideoFrame, shape: Shape, scaler: str, layout: str) -> Array:
        rows, columns = shape[::-1] if self._display.turn.transposed else shape
        reformatter = self._reformatters.setdefault((shape, scaler, layout), VideoReformatter())
        scaled = partial(
            reformatter.reformat, decoded, columns, rows, interpolation=scaler, threads=1
        )
        if layout == "rgb24" and columns % 2 and decoded.format.name == SHALLOW:
            # At an odd width FFmpeg gives the same values twice as fast in planes.
            green, blue, red = planes(scaled("gbrp"))
            return cv2.merge([red, green, blue])
        return scaled(layout).to_ndarray()


def has_alpha(frame: av.VideoFrame) -> bool:
    """Whether the frame's format can be transparent."""
    return any(component.is_alpha for component in frame.format.components)
