"""Drawing a map: in grey, or as heat or fog over its stimulus."""

from functools import cache

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.media.images import encode_picture
from gazecast.prediction import Prediction
from gazecast.vision.resample import minmax, resize, shrunk_shape

_MAX_OPACITY = 0.72
_FOG_OPACITY = 240 / 255
_COLOURING_PIXELS = 400 * 300
_NOTEBOOK_PIXELS = 480 * 360


def grey_map(values: Map, shape: Shape) -> Array:
    """`values` at `shape` as 8 bits, with the peak at 255 and zero at 0."""
    floor = min(float(values.min()), 0.0)
    resized = resize(values - floor, shape)
    return cv2.convertScaleAbs(resized, alpha=255 / max(float(resized.max()), 1e-30))


def heat_overlay(image: Image, values: Map, peak: float | None = None) -> Image:
    """`image` under a heat map of `values`: clear where lowest, hottest where highest or `peak`."""
    shape = image.shape[0], image.shape[1]
    # Heat is smooth, so it is coloured small and only then enlarged.
    small = shrunk_shape(shape, max(_COLOURING_PIXELS, 4 * values.size))
    grey = grey_map(minmax(values), small)
    if peak is not None:
        grey = cv2.convertScaleAbs(grey, alpha=float(values.max()) / peak)
    levels = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    paint, clearness = (resize(cv2.LUT(levels, table), shape) for table in _blend_tables())
    return cv2.add(cv2.multiply(image, clearness, clearness, scale=1 / 255), paint, paint)


def fog_overlay(image: Image, values: Map) -> Image:
    """`image`, clear on the least area that holds half of `values`, and darker as they fall."""
    shape = image.shape[0], image.shape[1]
    mass = values - min(float(values.min()), 0.0)
    falling = np.sort(mass, axis=None)[::-1]
    held = falling.cumsum(dtype=np.float64)
    if not (clear := falling[np.searchsorted(held, held[-1] / 2)]):
        return image
    small = resize(mass / clear, shrunk_shape(shape, max(_COLOURING_PIXELS, 4 * values.size)))
    light = cv2.convertScaleAbs(1 - _FOG_OPACITY * (1 - small.clip(0, 1) ** 1.5), alpha=255)
    return cv2.multiply(
        image, cv2.cvtColor(resize(light, shape), cv2.COLOR_GRAY2RGB), scale=1 / 255
    )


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


@cache
def _blend_tables() -> tuple[Array, Array]:
    colours, opacity = heat_palette()[:, :3], heat_palette()[:, 3:]
    paint = np.rint(colours * (opacity / 255)).astype(np.uint8)
    return paint[None], np.repeat(255 - opacity, 3, axis=1)[None]
