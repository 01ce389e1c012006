"""AVI, Matroska and WMV files. Each format has padding that can take the place of its tags."""

import struct
from mmap import mmap
from uuid import UUID

_AVI_HEADERS = (b"AVI ", b"hdrl", b"strl")
_AVI_TAGS = (b"INFO", b"exif", b"ncdt", b"_PMX", b"strn", b"JUNK")

_SEGMENT, _TAGS, _ATTACHMENTS = b"\x18\x53\x80\x67", b"\x12\x54\xc3\x67", b"\x19\x41\xa4\x69"
_VOID = b"\xec"

_ASF_HEADER_BYTES = 30
_ASF_PADDING = UUID("1806d474-cadf-4509-a4ba-9aabcb96aae8").bytes_le
_ASF_DESCRIPTIONS = (
    UUID("75b22633-668e-11cf-a6d9-00aa0062ce6c").bytes_le,
    UUID("d2d0a440-e307-11d2-97f0-00a0c95ea850").bytes_le,
)


def blank_avi(content: mmap) -> None:
    """Chunks and lists of tags become junk."""
    at = 0
    while at + 12 <= len(content):
        kind, size, list_kind = struct.unpack_from("<4sI4s", content, at)
        if kind in (b"RIFF", b"LIST"):
            kind = list_kind
        if kind in _AVI_HEADERS:
            at += 12
            continue
        # Some cameras keep EXIF, marked AVIF, in the chunk that is meant for a codec's data.
        if kind in _AVI_TAGS or (kind, list_kind) == (b"strd", b"AVIF"):
            _pad(content, at, at + 8 + size, struct.pack("<4sI", b"JUNK", size))
        at += 8 + size + size % 2


def blank_matroska(content: mmap) -> None:
    """Tags and attached files become void."""
    at = 0
    while at < len(content) and content[at]:
        size_at = at + _number_bytes(content[at])
        width = _number_bytes(content[size_at]) if size_at < len(content) else 1
        kind, body, all_ones = content[at:size_at], size_at + width, (1 << 7 * width) - 1
        size = int.from_bytes(content[size_at:body]) & all_ones
        if kind in (_TAGS, _ATTACHMENTS):
            # A void's name is three bytes shorter, which its length makes up for.
            width = min(width + 3, 8)
            length = (1 << 7 * width) | (body + size - at - 1 - width)
            _pad(content, at, body + size, _VOID + length.to_bytes(width))
        # A live recording leaves sizes open, and then an element's parts simply follow.
        at = body if kind == _SEGMENT or size == all_ones else body + size


def blank_asf(content: mmap) -> None:
    """The two content descriptions become padding."""
    at, end = _ASF_HEADER_BYTES, int.from_bytes(content[16:24], "little")
    while at < end:
        kind, size = struct.unpack_from("<16sQ", content, at)
        if kind in _ASF_DESCRIPTIONS:
            _pad(content, at, at + size, struct.pack("<16sQ", _ASF_PADDING, size))
        at += max(size, 24)


def _number_bytes(first_byte: int) -> int:
    return 9 - first_byte.bit_length()


def _pad(content: mmap, start: int, end: int, header: bytes) -> None:
    end = min(end, len(content))
    content[start:end] = header.ljust(end - start, b"\0")
