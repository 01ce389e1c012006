"""A picture file as it is stored, for the few jobs that must keep its transparency or depth."""

from pathlib import Path

import PIL.Image
from PIL import ImageOps
from PIL.Image import Resampling

from gazecast.files import atomic_path
from gazecast.media.images import Picture, load_picture, save_picture
from gazecast.media.picture_file import UnknownFormatError, opened_picture, stated_colours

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


def save_part(picture: Picture, box: tuple[int, int, int, int], path: Path) -> None:
    """Write the x, y, width, height of a picture, at its full resolution.

    Transparency and the colour profile stay where the format holds them. Camera data, such as the
    place of a photo, never does.
    """
    x, y, width, height = box
    original = upright_original(picture)
    if original is None:  # Such a picture is never decoded small.
        save_picture(picture.rgb[y : y + height, x : x + width], path)
        return
    # Unlike `crop`, this does not ask Pillow's size guard.
    part = original.resize((width, height), Resampling.NEAREST, (x, y, x + width, y + height))
    if part.has_transparency_data:
        part = part.convert("RGBA")
    suffix = _SAME_FORMAT.get(path.suffix.lower(), path.suffix.lower())
    if part.mode not in _MODES_HELD.get(suffix, ()) or stated_colours(original):
        save_picture(load_picture(part).rgb, path)
        return
    part.info = {}
    options = {"quality": 95} if suffix in (".jpg", ".webp") else {"compress_level": 3}
    with atomic_path(path) as partial:
        part.save(partial, icc_profile=original.info.get("icc_profile"), **options)  # type: ignore[arg-type]
