"""Picture files, put together again from only the parts that a viewer needs."""

import re
import struct
import zlib
from pathlib import Path

import PIL.Image
from PIL import ExifTags

from gazecast.media.picture_file import opened_picture, orientation

_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_TAGS = re.compile(rb"(?s)\xff(?!\xe0..JFIF\0|\xe2..ICC_PROFILE|\xee..Adobe)[\xe0-\xef\xfe]")
_PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD pHYs".split()
_PNG_KEPT += b"acTL fcTL fdAT".split()
_WEBP_KEPT = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04
_GIF_TAGS = re.compile(rb"!\xfe|!\xff(?!\x0b(NETSCAPE|ANIMEXTS|ICCRGBG1))")
# The layout and compression of the pixels, their orientation, resolution and colour.
_TIFF_KEPT = {
    *(254, 256, 257, 258, 259, 262, 266, 273, 274, 277, 278, 279, 280, 281, 282, 283, 284),
    *(292, 293, 296, 301, 317, 318, 319, 320, 322, 323, 324, 325, 332, 338, 339, 340, 341),
    *(347, 529, 530, 531, 532, 34675),
}


def plain_jpeg(path: Path) -> bytes:
    """Also drops what follows the picture: phones put further pictures and a video there."""
    content, kept, at, had_tags = path.read_bytes(), [], 2, False
    while (marker := _JPEG_MARKER.search(content, at)) and marker[0] != b"\xff\xd9":
        kept.append(content[at : marker.start()])
        at = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        if _JPEG_TAGS.match(content, marker.start()):
            had_tags = True
        else:
            kept.append(content[marker.start() : at])
    kept.append(content[at : marker.end() if marker else None])
    if had_tags and (exif := _orientation_alone(path)):
        segment = b"\xff\xe1" + (len(exif) + 8).to_bytes(2) + b"Exif\0\0" + exif
        kept.insert(2 if kept[1].startswith(b"\xff\xe0") else 0, segment)
    return content[:2] + b"".join(kept)


def plain_png(path: Path) -> bytes:
    """Animation stays."""
    content, kept, at, kind = path.read_bytes(), [], 8, b""
    while at < len(content) and kind != b"IEND":
        size, kind = struct.unpack_from(">I4s", content, at)
        if kind in _PNG_KEPT:
            kept.append(content[at : at + size + 12])
        elif kind == b"eXIf" and (exif := _orientation_alone(path)):
            kept.append(len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4))
        at += size + 12
    return content[:8] + b"".join(kept)


def plain_webp(path: Path) -> bytes:
    """Only the extended layout, which starts with VP8X, can hold tags."""
    content, kept, at = path.read_bytes(), bytearray(), 12
    if content[at : at + 4] != b"VP8X":
        return content
    while at < 8 + int.from_bytes(content[4:8], "little"):
        kind, size = struct.unpack_from("<4sI", content, at)
        start, at = at, at + 8 + size + size % 2
        if kind in _WEBP_KEPT:
            kept += content[start:at]
    kept[8] &= ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
    if exif := _orientation_alone(path):
        kept[8] |= _WEBP_HAS_EXIF
        kept += struct.pack("<4sI", b"EXIF", len(exif)) + exif
    return struct.pack("<4sI4s", b"RIFF", 4 + len(kept), b"WEBP") + kept


def plain_gif(path: Path) -> bytes:
    """Frame times and looping stay."""
    content = path.read_bytes()

    def palette_bytes(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    at = 13 + palette_bytes(content[10])
    kept = [content[:at]]
    while content[at : at + 1] in (b"!", b","):
        start = at
        at += 2 if content.startswith(b"!", at) else 11 + palette_bytes(content[at + 9])
        while content[at]:
            at += 1 + content[at]
        at += 1
        if not _GIF_TAGS.match(content, start):
            kept.append(content[start:at])
    if content[at : at + 1] not in (b";", b""):
        raise ValueError("it is damaged")
    return b"".join(kept) + b";"


def plain_tiff(path: Path) -> bytes:
    """What is kept stays in its place, among zeros, since a TIFF's parts point to each other."""
    import tifffile

    content = path.read_bytes()
    plain = bytearray(len(content))
    with tifffile.TiffFile(path) as tiff:
        sizes, spans = tiff.tiff, [(0, 2 * tiff.tiff.offsetsize)]
        for page in (page.aspage() for page in tiff.pages):
            if page.compression == tifffile.COMPRESSION.OJPEG:
                raise ValueError("it holds JPEG in TIFF's withdrawn form")
            tags = [tag for tag in page.tags if tag.code in _TIFF_KEPT]
            apart = [tag for tag in tags if tag.valuebytecount > sizes.offsetsize]
            spans += [(tag.valueoffset, tag.valuebytecount) for tag in apart]
            spans += zip(page.dataoffsets, page.databytecounts, strict=True)
            (count,) = struct.unpack_from(sizes.tagnoformat, content, page.offset)
            link = page.offset + sizes.tagnosize + count * sizes.tagsize
            directory = struct.pack(sizes.tagnoformat, len(tags))
            directory += b"".join(content[tag.offset : tag.offset + sizes.tagsize] for tag in tags)
            directory += content[link : link + sizes.offsetsize]
            plain[page.offset : page.offset + len(directory)] = directory
    for start, size in spans:
        plain[start : start + size] = content[start : start + size]
    return bytes(plain)


def _orientation_alone(path: Path) -> bytes:
    """EXIF data that says only how the picture is turned; nothing for an upright one."""
    with opened_picture(path) as image:
        turn = orientation(image)
    if turn not in range(2, 9):
        return b""
    exif = PIL.Image.Exif()
    exif[ExifTags.Base.Orientation] = turn
    return exif.tobytes().removeprefix(b"Exif\0\0")
