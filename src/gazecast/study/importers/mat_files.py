"""The variables in a MATLAB file of versions 5 to 7, by MathWorks' "MAT-File Format".

A file is a run of elements, each a type, a length and that many bytes. An array is an element
that holds further ones: its class, shape, name and content.
"""

import math
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.limits import MAX_UNPACKED_BYTES

_HEADER_BYTES = 128
_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_COMPRESSED, _UTF8 = 15, 16
_TYPES = {
    **{1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"},
    **{14: "u1", _COMPRESSED: "u1", _UTF8: "u1", 17: "u2", 18: "u4"},
}
_CELL, _STRUCT, _CHAR, _SPARSE, _NUMERIC = 1, 2, 4, 5, range(6, 16)
_IS_COMPLEX = 0x800
_SIGNS_OF_DAMAGE = (ValueError, LookupError, TypeError, ArithmeticError, struct.error, zlib.error)


def read_variables(path: Path) -> dict[str, Any]:
    """Numbers as arrays, text as strings, structs as dicts, and several cells or structs as lists.

    Anything else, such as an object or a function, is None.
    """
    try:
        content = np.frombuffer(path.read_bytes(), np.uint8)
        order = _BYTE_ORDERS.get(content[_HEADER_BYTES - 4 : _HEADER_BYTES].tobytes())
        if order is None:
            raise ValueError("only versions 5 to 7 are read; save it again with -v7")
        return dict(
            _array(_unpacked(body, order) if kind == _COMPRESSED else body, order)
            for kind, body in _elements(content[_HEADER_BYTES:], order)
        )
    except (OSError, *_SIGNS_OF_DAMAGE) as error:
        raise GazecastError(f"{path}: cannot read the MATLAB file: {error}.") from None


def _elements(content: Array, order: str) -> Iterator[tuple[int, Array]]:
    at = 0
    while at < len(content):
        kind, size = struct.unpack_from(f"{order}II", content.data, at)
        start, at = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
        if kind >> 16:  # Up to four bytes sit in the place of the length.
            kind, size, start, at = kind & 0xFFFF, kind >> 16, start - 4, start
        if start + size > len(content) or kind not in _TYPES:
            raise ValueError("it is damaged or cut off")
        yield kind, content[start : start + size].view(order + _TYPES[kind])


def _unpacked(packed: Array, order: str) -> Array:
    content = zlib.decompressobj().decompress(packed.data, MAX_UNPACKED_BYTES)
    _check_size(len(content))
    ((_, body),) = _elements(np.frombuffer(content, np.uint8), order)
    return body


def _check_size(size_bytes: int) -> None:
    if size_bytes >= MAX_UNPACKED_BYTES:
        raise ValueError(f"a variable is past the limit of {MAX_UNPACKED_BYTES >> 30} GB")


def _array(body: Array, order: str) -> tuple[str, Any]:
    """An array's name and value."""
    if not len(body):
        return "", np.empty((0, 0))
    kinds, (flags, shape, name, *parts) = zip(*_elements(body, order), strict=True)
    matlab_class, value = flags[0] & 0xFF, None
    if matlab_class == _CELL:
        value = _one_or_all([_array(cell, order)[1] for cell in parts])
    elif matlab_class == _STRUCT:
        value = _one_or_all(_structs(*parts, order=order))
    elif matlab_class == _CHAR:
        codes = parts[0]
        value = codes.tobytes().decode() if kinds[3] == _UTF8 else "".join(map(chr, codes))
    elif matlab_class == _SPARSE and not flags[0] & _IS_COMPLEX:
        value = _dense(shape.tolist(), *parts)
    elif matlab_class in _NUMERIC and not flags[0] & _IS_COMPLEX:
        value = parts[0].reshape(shape, order="F")
    return name.tobytes().decode("latin-1"), value


def _structs(name_length: Array, names: Array, *values: Array, order: str) -> list[dict[str, Any]]:
    fields = [name.decode() for name in names.view(f"S{name_length[0]}")]
    read = [_array(value, order)[1] for value in values]
    return [
        dict(zip(fields, read[at : at + len(fields)], strict=True))
        for at in range(0, len(read), len(fields) or 1)
    ]


def _one_or_all(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _dense(shape: list[int], rows: Array, column_starts: Array, values: Array) -> Array:
    _check_size(math.prod(shape) * values.itemsize)
    count, dense = column_starts[-1], np.zeros(shape, values.dtype)
    columns = np.searchsorted(column_starts, np.arange(len(rows[:count])), "right") - 1
    dense[rows[:count], columns] = values[:count]
    return dense
