"""Drawing a map: in grey, or as heat or fog over its stimulus."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.media.images import encode_picture
from gazecast.prediction import Prediction
from gazecast.vision.resample import minmax, resize, shrunk_shape

if TYPE_CHECKING:
    import av

_MAX_OPACITY = 0.72
_FOG_OPACITY = 240 / 255
_COLOURING_PIXELS = 400 * 300
_NOTEBOOK_PIXELS = 480 * 360


def grey_map(values: Map, shape: Shape) -> Array:
    """`values` at `shape` as 8 bits, with the peak at 255 and zero at 0."""
    floor = min(float(values.min()), 0.0)
    resized = resize(values - floor, shape)
    return cv2.convertScaleAbs(resized, alpha=255 / max(float(resized.max()), 1e-30))


class Coat(NamedTuple):
    """Paint to lay over a picture. It is smooth, so it is coloured small and only then enlarged."""

    levels: Array
    palette: Callable[[], Array]
    """Gives 256 x 4 uint8: the colour and opacity of each level."""

    def over(self, image: Image) -> Image:
        """A painted copy of `image`."""
        levels = cv2.cvtColor(self.levels, cv2.COLOR_GRAY2RGB)
        tables = _blend_tables(self.palette)
        paint, clearness = (resize(cv2.LUT(levels, table), image.shape[:2]) for table in tables)
        return _blended(image, paint, clearness, clearness)

    def over_native(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The same in 8-bit 4:2:0, which has half the values of RGB, and suits an encoder."""
        from gazecast.media.native import blank_like, planes

        painted = blank_like(frame, frame.width, frame.height)
        paints, clear = _blend_tables(self.palette, (frame.colorspace, frame.color_range))
        clearness = cv2.LUT(self.levels, clear[:, :, 0])
        at_shape = cache(partial(resize, clearness))
        for index, (under, out) in enumerate(zip(planes(frame), planes(painted), strict=True)):
            paint = resize(cv2.LUT(self.levels, paints[:, :, index]), under.shape)
            _blended(under, paint, at_shape(under.shape), out)
        return painted


def heat(values: Map, shape: Shape, peak: float | None = None) -> Coat:
    """Heat for a picture of `shape`: clear where lowest, hottest where highest or at `peak`."""
    levels = grey_map(minmax(values), _colouring_shape(values, shape))
    if peak is not None:
        levels = cv2.convertScaleAbs(levels, alpha=float(values.max()) / peak)
    return Coat(levels, heat_palette)


def fog(values: Map, shape: Shape) -> Coat:
    """Likewise: clear on the least area that holds half of `values`, and darker as they fall."""
    mass = values - min(float(values.min()), 0.0)
    falling = np.sort(mass, axis=None)[::-1]
    held = falling.cumsum(dtype=np.float64)
    if not (clear := falling[np.searchsorted(held, held[-1] / 2)]):
        return Coat(np.zeros((1, 1), np.uint8), _fog_palette)
    small = resize(mass / clear, _colouring_shape(values, shape))
    darkness = _FOG_OPACITY * (1 - small.clip(0, 1) ** 1.5)
    return Coat(cv2.convertScaleAbs(darkness, alpha=255), _fog_palette)


def heat_overlay(image: Image, values: Map, peak: float | None = None) -> Image:
    """`image` under `heat`."""
    return heat(values, image.shape[:2], peak).over(image)


def fog_overlay(image: Image, values: Map) -> Image:
    """`image` under `fog`."""
    return fog(values, image.shape[:2]).over(image)


@cache
def heat_palette() -> Array:
    """256 x 4 uint8: the colour and opacity of each level of heat."""
    # Turbo's dark ends are skipped; they would read as shadow.
    ramp = np.linspace(25, 235, 256).astype(np.uint8)[None]
    colours = cv2.applyColorMap(ramp, cv2.COLORMAP_TURBO)[0, :, ::-1]
    opacity = 255 * _MAX_OPACITY * (1 - np.exp(-np.arange(256) / 45))
    return np.column_stack([colours, opacity.round().astype(np.uint8)])


def notebook_png(prediction: Prediction) -> bytes:
    """The picture that Jupyter shows for a prediction."""
    shape = shrunk_shape((prediction.height, prediction.width), _NOTEBOOK_PIXELS)
    backdrop = (
        np.full((1, 1, 3), 40, np.uint8) if prediction.preview is None else prediction.preview
    )
    return encode_picture(heat_overlay(resize(backdrop, shape), prediction.grid))


def _colouring_shape(values: Map, shape: Shape) -> Shape:
    return shrunk_shape(shape, max(_COLOURING_PIXELS, 4 * values.size))


def _fog_palette() -> Array:
    return np.outer(np.arange(256), [0, 0, 0, 1]).astype(np.uint8)


@cache
def _blend_tables(
    palette: Callable[[], Array], coding: tuple[int, int] | None = None
) -> tuple[Array, Array]:
    """What each level adds and what it lets through, in RGB or in the YUV of `coding`."""
    colours, opacity = np.hsplit(palette(), [3])
    if coding:
        from gazecast.media.native import as_yuv

        colours = as_yuv(colours, *coding)
    paint = np.rint(colours * (opacity / 255)).astype(np.uint8)
    return paint[None], np.repeat(255 - opacity, 3, axis=1)[None]


def _blended(under: Array, paint: Array, clearness: Array, out: Array) -> Array:
    return cv2.add(cv2.multiply(under, clearness, out, scale=1 / 255), paint, out)
