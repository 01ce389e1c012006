"""A picture file as it is stored, for the few jobs that must keep its transparency or depth."""

import math
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageOps
from PIL.Image import Resampling

from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.media.images import Picture, load_picture
from gazecast.media.picture_file import UnknownFormatError, opened_picture, stated_colours

DEFAULT_QUALITY = 95
_LONGEST_SIDE_PX = {".webp": 16_383, ".jpg": 65_500}
_MODES_HELD = {
    ".png": ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"),
    ".tif": ("1", "L", "LA", "RGB", "RGBA", "CMYK", "I;16", "F"),
    ".webp": ("RGB", "RGBA"),
    ".jpg": ("L", "RGB", "CMYK"),
}
_SAME_FORMAT = {".tiff": ".tif", ".jpeg": ".jpg"}


def upright_original(picture: Picture) -> PIL.Image.Image | None:
    """The file behind a loaded picture, in its own mode. None if Pillow does not read it."""
    if picture.path is None:
        return None
    try:
        with opened_picture(picture.path) as image:
            ImageOps.exif_transpose(image, in_place=True)
            return image
    except UnknownFormatError:
        return None


def save_part(
    picture: Picture,
    box: tuple[int, int, int, int],
    path: Path,
    size: tuple[int, int] | None = None,
    quality: int = DEFAULT_QUALITY,
) -> None:
    """Write the x, y, width, height of a picture, at its full resolution or at `size`.

    Transparency and the colour profile stay where the format holds them, but a JPEG that was
    decoded small, and large enough, is not decoded again. Camera data, such as the place of a
    photo, never stays.
    """
    suffix = _SAME_FORMAT.get(path.suffix.lower(), path.suffix.lower())
    scale = picture.rgb.shape[1] / picture.width
    is_enough = size is not None and size[0] <= scale * box[2] < box[2]
    original = None if is_enough else upright_original(picture)
    profile = None
    if original is None:
        whole = PIL.Image.fromarray(picture.rgb)
        corners = np.add((*box[:2], *box[:2]), (0, 0, *box[2:])) * scale
        left, top, right, bottom = np.minimum(corners, whole.size * 2).tolist()
        part = whole.resize(size or box[2:], Resampling.LANCZOS, (left, top, right, bottom))
    else:
        x, y, width, height = box
        # Unlike `crop`, this does not ask Pillow's size guard.
        part = original.resize((width, height), Resampling.NEAREST, (x, y, x + width, y + height))
        if part.has_transparency_data:
            part = part.convert("RGBA")
        elif size and part.mode in ("1", "P"):  # These cannot be interpolated.
            part = part.convert("RGB" if part.mode == "P" else "L")
        if part.mode not in _MODES_HELD.get(suffix, ()) or stated_colours(original):
            part = PIL.Image.fromarray(load_picture(part).rgb)
        else:
            profile = original.info.get("icc_profile")
        part = part.resize(size, Resampling.LANCZOS) if size else part
    part.info = {}
    options = {"quality": quality} if suffix in (".jpg", ".webp") else {"compress_level": 3}
    if max(part.size) > _LONGEST_SIDE_PX.get(suffix, math.inf):
        raise GazecastError(
            f"{path.name}: a side of {max(part.size)} pixels is too long for {suffix}; use .png"
        )
    with atomic_path(path) as partial:
        part.save(partial, icc_profile=profile, **options)  # type: ignore[arg-type]
