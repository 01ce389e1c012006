"""Finding what is missing from a WMV file. FFmpeg skips it, and a gap in time proves nothing."""

import struct
from pathlib import Path
from uuid import UUID

import numpy as np

_HEADER = struct.Struct("<16xQ")
_DATA = struct.Struct("<16sQ16xQ2x")
_DATA_KIND = UUID("75b22636-668e-11cf-a6d9-00aa0062ce6c").bytes_le
_USUAL_OPENING = (0x82, 0, 0)
"""If the first block opens with these bytes, FFmpeg passes over any that does not."""


def lost_blocks(path: Path) -> list[int]:
    """Where each run of broken blocks starts, and where the file ends if that is too soon."""
    content = np.memmap(path, np.uint8, "r")
    (header_bytes,) = _HEADER.unpack_from(content.data)
    start = header_bytes + _DATA.size
    if start > len(content):
        return []
    kind, data_bytes, count = _DATA.unpack_from(content.data, header_bytes)
    block_bytes, rest = divmod(data_bytes - _DATA.size, count or 1)
    if kind != _DATA_KIND or not count or rest or block_bytes < len(_USUAL_OPENING):
        return []
    present = min(count, (len(content) - start) // block_bytes)
    blocks = content[start : start + present * block_bytes].reshape(present, block_bytes)
    is_usual = (blocks[:, : len(_USUAL_OPENING)] == _USUAL_OPENING).all(axis=1)
    broken = np.flatnonzero(is_usual[:1] & is_usual[:-1] & ~is_usual[1:]) + 1
    return [start + block_bytes * int(at) for at in broken] + [len(content)] * (present < count)
