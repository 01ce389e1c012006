"""Files made of boxes: MP4, MOV, HEIC, AVIF and JPEG 2000."""

import struct
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from mmap import mmap
from typing import NamedTuple

import numpy as np

# Free space is among them, since editors leave old tags there.
_TAG_BOXES = (b"udta", b"meta", b"uuid", b"xml ", b"XMP_", b"mpvd", b"sefd", b"free", b"skip")
_TAG_ITEMS = (b"Exif", b"mime", b"uri ")
_LOG_HANDLERS = (b"meta", b"camm", b"data", b"text", b"sbtl", b"subt")
_VERSION_BYTES = 4


class _FileBox(NamedTuple):
    kind: bytes
    start: int
    body: int
    end: int


def blank_boxes(content: mmap) -> None:
    """Turn the boxes of tags into free space, and empty the tracks that log data."""
    for box in _boxes(content, 0, len(content)):
        if box.kind == b"meta" and _handler(content, box.body + _VERSION_BYTES) == b"pict":
            _blank_items(content, box)  # In HEIC and AVIF this box also describes the picture.
        else:
            _blank(content, box)


def _boxes(content: mmap, at: int, end: int) -> Iterator[_FileBox]:
    while at + 8 <= end:
        (size, kind), body = struct.unpack_from(">I4s", content, at), at + 8
        if size == 1:
            size, body = int.from_bytes(content[body : body + 8]), body + 8
        stop = at + size if size else end
        if not body <= stop <= end:
            return
        yield _FileBox(kind, at, body, stop)
        at = stop


def _handler(content: mmap, hdlr_start: int) -> bytes:
    return content[hdlr_start + 16 : hdlr_start + 20]


def _blank(content: mmap, box: _FileBox) -> None:
    if box.kind in _TAG_BOXES:
        content[box.start + 4 : box.start + 8] = b"free"
        _zero(content, box.body, box.end - box.body)
    elif box.kind in (b"moov", b"trak", b"mdia", b"minf"):
        for child in _boxes(content, box.body, box.end):
            if box.kind == b"mdia" and child.kind == b"hdlr":
                _blank_if_a_log(content, box, _handler(content, child.start))
            _blank(content, child)


def _zero(content: mmap, start: int, size: int) -> None:
    content[start : start + size] = bytes(max(min(size, len(content) - start), 0))


def _blank_if_a_log(content: mmap, media: _FileBox, handler: bytes) -> None:
    """Action cameras and drones log their route in a track of data or subtitles."""
    if handler not in _LOG_HANDLERS:
        return
    parts = _parts(content, _parts(content, _parts(content, media)[b"minf"])[b"stbl"])

    def table(kind: bytes, dtype: str, skip: int = 1) -> list[int]:
        start = parts[kind].body + _VERSION_BYTES + 4 * skip
        return list(map(int, np.frombuffer(content[start : parts[kind].end], dtype)))

    starts = table(b"co64", ">u8") if b"co64" in parts else table(b"stco", ">u4")
    common_size, _, *own_sizes = table(b"stsz", ">u4", skip=0)
    runs, sizes, samples = table(b"stsc", ">u4"), iter(own_sizes), 0
    samples_from_chunk = dict(zip(runs[::3], runs[1::3], strict=True))
    for chunk, start in enumerate(starts, start=1):
        samples = samples_from_chunk.get(chunk, samples)
        _zero(content, start, common_size * samples or sum(islice(sizes, samples)))


def _parts(content: mmap, box: _FileBox, skip: int = 0) -> dict[bytes, _FileBox]:
    return {part.kind: part for part in _boxes(content, box.body + skip, box.end)}


def _blank_items(content: mmap, meta: _FileBox) -> None:
    parts = _parts(content, meta, _VERSION_BYTES)
    listing, unwanted = parts[b"iinf"], set()
    first_entry = listing.body + _VERSION_BYTES + (4 if content[listing.body] else 2)
    for entry in _boxes(content, first_entry, listing.end):
        id_end = entry.body + _VERSION_BYTES + (4 if content[entry.body] > 2 else 2)
        if content[id_end + 2 : id_end + 6] in _TAG_ITEMS:
            unwanted.add(int.from_bytes(content[entry.body + _VERSION_BYTES : id_end]))
            content[id_end + 2 : id_end + 6] = b"free"
    for item, is_in_idat, start, size in _extents(
        content[parts[b"iloc"].body : parts[b"iloc"].end]
    ):
        if item in unwanted:
            _zero(content, start + (parts[b"idat"].body if is_in_idat else 0), size)


def _extents(locations: bytes) -> Iterator[tuple[int, bool, int, int]]:
    """Each run of an item's bytes: the item, whether it lies in idat, its start and its size."""
    fields = BytesIO(locations)

    def take(size: int) -> int:
        if len(field := fields.read(size)) < size:
            raise ValueError("it is damaged")
        return int.from_bytes(field)

    version = take(_VERSION_BYTES) >> 24
    start_size, length_size, base_size, index_size = (*divmod(take(1), 16), *divmod(take(1), 16))
    id_size = 4 if version == 2 else 2
    for _ in range(take(id_size)):
        item, method, _file, base = (
            take(id_size),
            take(2 if version else 0),
            take(2),
            take(base_size),
        )
        for _ in range(take(2)):
            take(index_size if version else 0)
            yield item, method == 1, base + take(start_size), take(length_size)
