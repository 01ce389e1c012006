"""Copying a stimulus without the tags that say who made it, where and with what.

Nothing is decoded or encoded, so pixels, frame times, sound, orientation and colour stay exactly.
"""

import mmap
import re
import shutil
import struct
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.media.documents import is_drawing
from gazecast.media.images import load_picture, save_picture
from gazecast.media.sources import pictures_in
from gazecast.media.tags import boxes, pictures, videos

# Each gives the content of the copy.
_REWRITERS = {
    rb"\xff\xd8\xff": pictures.plain_jpeg,
    rb"\x89PNG": pictures.plain_png,
    rb"RIFF....WEBP": pictures.plain_webp,
    rb"GIF8": pictures.plain_gif,
    rb"II[*+]\0|MM\0[*+]": pictures.plain_tiff,
}
# Each overwrites the tags in a copy with padding, so that no offset in the file moves.
_BLANKERS = {
    rb"....(ftyp|moov|mdat|wide|free|skip|pnot|jP  )": boxes.blank_boxes,
    rb"RIFF....AVI ": videos.blank_avi,
    rb"\x1aE\xdf\xa3": videos.blank_matroska,
    rb"0&\xb2u\x8ef": videos.blank_asf,
}


def copy_without_tags(source: Path, target: Path) -> None:
    """Copy a picture, a video or a folder of frames; a PDF page or an SVG file as its pixels.

    Other formats are copied as they are.
    """
    if source.is_dir():
        target.mkdir()
        for frame in pictures_in(source):
            copy_without_tags(frame, target / frame.name)
        return
    if is_drawing(source):
        save_picture(load_picture(source).rgb, target)
        return
    with source.open("rb") as file:
        head = file.read(12)
    try:
        for signature, rewrite in _REWRITERS.items():
            if re.match(signature, head, re.DOTALL):
                target.write_bytes(rewrite(source))
                return
        shutil.copyfile(source, target)
        for signature, blank in _BLANKERS.items():
            if re.match(signature, head, re.DOTALL):
                with target.open("r+b") as copy, mmap.mmap(copy.fileno(), 0) as content:
                    blank(content)
    except GazecastError:
        raise
    except (ValueError, LookupError, struct.error) as error:
        raise GazecastError(
            f"{source}: its tags cannot be removed ({error}). Save it again as PNG or MP4."
        ) from None
