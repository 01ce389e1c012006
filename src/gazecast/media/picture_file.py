"""Opening a picture file: the one place where a format is chosen and a size is checked.

The readers are called directly, because `PIL.Image.open` applies Pillow's size limit, and hands
some files, such as PostScript, to an outside program.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

import numpy as np
import PIL.Image
from PIL import ExifTags
from PIL.ImageFile import ImageFile

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.limits import MAX_PICTURE_PIXELS, check_size
from gazecast.media.documents import is_drawing, split_part
from gazecast.media.hdr import Colours
from gazecast.media.size_guard import with_own_limit

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "JPEG2000", "ICO", "AVIF")
# Pillow passes over these statements of primaries and curve.
_COLOURS_IN_HEADER = {
    "PNG": re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL),
    "AVIF": re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL),
}
_COLOURS_IN_PROFILE = re.compile(rb"cicp\0\0\0\0(.)(.)", re.DOTALL)
_HEADER_BYTES = 16_384


class UnknownFormatError(GazecastError):
    """None of the readers takes a file."""


@contextmanager
def opened_picture(path: Path) -> Iterator[PIL.Image.Image]:
    """Open a picture file, and turn whatever goes wrong with it into a message."""
    if is_drawing(path):
        yield _drawn(*split_part(path))
        return
    with _opened(path) as file:
        head = file.read(_HEADER_BYTES)
        image = _read_header(file, head[:16])
        if image is None:
            raise UnknownFormatError(f"{path}: not a picture in a format that can be read")
        check_size(path, *image.size, MAX_PICTURE_PIXELS)
        pattern = _COLOURS_IN_HEADER.get(image.format or "")
        # In a PNG they outrank a profile; in an AVIF with one, they may be a gain map's.
        counts = image.format == "PNG" or not image.info.get("icc_profile")
        if pattern and counts and (found := pattern.search(head)):
            image.info["colours"] = Colours(*map(ord, found.groups()))
        yield image


def stated_colours(image: PIL.Image.Image) -> Colours | None:
    """What a picture's values mean, if they are HDR, or of a wide gamut and without a profile."""
    colours: Colours | None = image.info.get("colours")
    if colours is None and (profile := image.info.get("icc_profile")):
        found = _COLOURS_IN_PROFILE.search(profile)
        colours = Colours(*map(ord, found.groups())) if found else None
        return colours if colours and colours.is_hdr else None
    if nclx := image.info.get("nclx_profile"):
        colours = Colours(nclx["color_primaries"], nclx["transfer_characteristics"])
    return None if colours is None or colours.is_ordinary else colours


def orientation(image: PIL.Image.Image) -> object:
    """The EXIF orientation; 1 is upright."""
    if image.format == "PNG" and "exif" not in image.info:
        return 1  # Asking would decode the whole picture.
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def read_float_tiff(path: Path) -> Array | None:
    """Colour TIFFs of floats are the one usual kind that Pillow does not open."""
    if is_drawing(path):
        return None
    with _opened(path) as file:
        if not file.peek(2).startswith((b"II", b"MM")):
            return None
        import tifffile

        with tifffile.TiffFile(file) as tiff:
            page = tiff.pages.first
            if page.dtype is None or page.dtype.kind != "f":
                return None
            check_size(path, page.imagewidth, page.imagelength, MAX_PICTURE_PIXELS)
            pixels = page.asarray()
            return np.moveaxis(pixels, 0, -1) if page.axes == "SYX" else pixels


def _drawn(file: Path, page: str | None) -> PIL.Image.Image:
    if file.suffix.lower() == ".svg":
        from gazecast.media.svg import drawn_svg

        return drawn_svg(file)
    from gazecast.media.pdf import drawn_page

    return drawn_page(file, page)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except GazecastError:
        raise
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning) as error:
        raise GazecastError(f"{path}: the picture is too large ({error})") from None
    except (OSError, SyntaxError, ValueError, LookupError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged or cut off ({error})"
        raise GazecastError(f"{path}: {cause}") from None


def _read_header(file: BufferedReader, head: bytes) -> ImageFile | None:
    PIL.Image.preinit()
    for name in _FORMATS:
        if name not in PIL.Image.OPEN:
            PIL.Image.init()
        reader, accepts = PIL.Image.OPEN[name]
        with suppress(SyntaxError, IndexError, TypeError, struct.error):
            if accepts and accepts(head) is True:
                file.seek(0)
                return with_own_limit(reader)(file, "")
    if head[4:8] == b"ftyp":
        from pi_heif import HeifImageFile

        with suppress(SyntaxError):
            file.seek(0)
            return cast("ImageFile", HeifImageFile(file))
    return None
