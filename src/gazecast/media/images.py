"""Pictures in and out. Whatever comes in leaves as upright 8-bit sRGB on a ground."""

import io
import math
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
from PIL import ImageOps

from gazecast.arrays import Array, Image
from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.limits import MAX_PICTURE_PIXELS, check_size
from gazecast.media.hdr import PICTURE_GAMMA, for_ordinary_screen
from gazecast.media.picture_file import opened_picture, orientation, read_float_tiff, stated_colours
from gazecast.media.transparency import SAMPLED_SIDE_PX, flattened, ground_for

PICTURE_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .apng .webp .bmp .gif .tif .tiff .ppm .pgm .pbm .pnm .jp2 .ico"
    " .avif .heic .heif".split()
)
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
_STRIP_PIXELS = 1_000_000
_PNG = (cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP)
"""Quicker than the default, and no larger."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A loaded still. `rgb` is smaller than `width` x `height` only if that was allowed."""

    rgb: Image
    width: int
    height: int
    path: Path | None = None


type PictureSource = str | os.PathLike[str] | PIL.Image.Image | Array | Picture


def load_picture(source: PictureSource, *, min_width_px: int | None = None) -> Picture:
    """Load a path, a PIL image or an array. JPEGs may decode smaller, down to `min_width_px`."""
    if isinstance(source, Picture):
        return source
    if isinstance(source, str | os.PathLike):
        return _load_file(Path(source), min_width_px)
    rgb = shown(source) if isinstance(source, PIL.Image.Image) else as_rgb(np.asarray(source))
    return Picture(rgb, rgb.shape[1], rgb.shape[0])


def picture_size(path: Path) -> tuple[int, int]:
    """Width and height as displayed, from the file's header."""
    with opened_picture(path) as image:
        return displayed_size(image)


def as_rgb(array: Array, ground: int | None = None) -> Image:
    """A grey, RGB or RGBA array of any usual dtype as 8-bit RGB, on a ground that shows it."""
    if array.ndim == 2:
        array = array[:, :, None]
    if array.ndim != 3 or array.shape[2] not in (1, 2, 3, 4) or array.dtype.kind not in "buif":
        raise GazecastError(
            "a picture array must hold numbers as height x width, with up to 4 channels last; "
            f"this one is {array.dtype} of shape {array.shape}"
        )
    check_size("picture array", array.shape[1], array.shape[0], MAX_PICTURE_PIXELS)
    array = np.ascontiguousarray(_as_uint8(array))
    if array.shape[2] in (2, 4):
        array = flattened(array, ground_for([array]) if ground is None else ground)
    return array if array.shape[2] == 3 else cv2.cvtColor(array, cv2.COLOR_GRAY2RGB)


def encode_picture(pixels: Array, suffix: str = ".png") -> bytes:
    """The file content for an RGB or grey array."""
    if pixels.ndim == 3:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    if suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"):
        raise GazecastError(f"cannot write a picture as '{suffix}'; use .png or .jpg")
    encoded, content = cv2.imencode(suffix, pixels, _PNG * (suffix.lower() == ".png"))
    if not encoded:
        raise GazecastError(f"a picture of shape {pixels.shape} cannot be stored as '{suffix}'")
    return content.tobytes()


def save_picture(pixels: Array, path: Path) -> None:
    """Write an RGB or grey array in the format that the suffix names."""
    content = encode_picture(pixels, path.suffix)
    with atomic_path(path) as partial:
        partial.write_bytes(content)


def _as_uint8(array: Array) -> Array:
    if array.dtype == np.uint8:
        return array
    low, high = float(array.min()), float(array.max())
    if array.dtype.kind in "bf":
        # Resampling overshoots a little, so 1.1 still means the 0-1 convention.
        white = 1 if high < 2 else 255
    else:
        white = 65535 if (array.dtype.kind, array.itemsize) == ("u", 2) or high > 255 else 255
    if not (low >= -0.25 * white and high <= 2 * white):
        raise GazecastError(
            f"picture values run from {low:g} to {high:g}; expected 0-1, 0-255 or 16-bit integers"
        )
    scaled = array.astype(np.float32) * np.float32(255 / white)
    return np.clip(np.rint(scaled, out=scaled), 0, 255, out=scaled).astype(np.uint8)


def _load_file(path: Path, min_width_px: int | None) -> Picture:
    if (floats := read_float_tiff(path)) is not None:
        return Picture(as_rgb(floats), floats.shape[1], floats.shape[0], path)
    with opened_picture(path) as image:
        width, height = displayed_size(image)
        if min_width_px:
            scale = min_width_px / width
            image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
        return Picture(shown(image), width, height, path)


def displayed_size(image: PIL.Image.Image) -> tuple[int, int]:
    """Width and height, once the rotation tag is applied."""
    # Pillow reports a TIFF's size already turned.
    sideways = image.format != "TIFF" and orientation(image) in _SIDEWAYS_ORIENTATIONS
    return (image.height, image.width) if sideways else image.size


def rgba_sample(image: PIL.Image.Image) -> Array:
    """Enough of a picture's pixels to choose its ground by."""
    step = -(-max(image.size) // SAMPLED_SIDE_PX)
    size = max(image.width // step, 1), max(image.height // step, 1)
    return np.asarray(image.resize(size, PIL.Image.Resampling.NEAREST).convert("RGBA"))


def shown(image: PIL.Image.Image, ground: int | None = None) -> Image:
    """The picture as a viewer shows it on an ordinary screen."""
    if orientation(image) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        return as_rgb(np.asarray(image))
    check_size("picture", image.width, image.height, MAX_PICTURE_PIXELS)
    mode = image.mode if image.mode in ("L", "CMYK") else "RGB"
    mode = "RGBA" if image.has_transparency_data else mode
    to_srgb = _srgb_conversion(image, mode)
    if mode == "RGBA" and ground is None:
        ground = ground_for([rgba_sample(image)])

    def convert(part: PIL.Image.Image) -> Image:
        return as_rgb(
            np.asarray(to_srgb(part if part.mode == mode else part.convert(mode))), ground
        )

    rows = max(1, _STRIP_PIXELS // image.width)
    if rows >= image.height:
        return convert(image)
    # In strips, so that the copies made on the way stay small.
    rgb = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, rows):
        bottom = min(top + rows, image.height)
        rgb[top:bottom] = convert(image.crop((0, top, image.width, bottom)))
    return rgb


def _srgb_conversion(
    image: PIL.Image.Image, mode: str
) -> Callable[[PIL.Image.Image], PIL.Image.Image | Array]:
    if (colours := stated_colours(image)) and mode != "CMYK":

        def mapped(part: PIL.Image.Image) -> Array:
            pixels = np.array(part.convert("RGB") if mode == "L" else part)
            pixels[:, :, :3] = for_ordinary_screen(pixels[:, :, :3], colours, PICTURE_GAMMA)
            return pixels

        return mapped
    if profile := image.info.get("icc_profile"):
        from PIL import ImageCms

        # Viewers also ignore a profile that is broken or does not fit.
        with suppress(ImageCms.PyCMSError):
            source = ImageCms.getOpenProfile(io.BytesIO(profile))
            if not ImageCms.getProfileDescription(source).startswith("sRGB"):
                srgb, out_mode = ImageCms.createProfile("sRGB"), mode if mode == "RGBA" else "RGB"
                return ImageCms.buildTransform(source, srgb, mode, out_mode).apply
    return lambda part: part.convert("RGB") if mode == "CMYK" else part
