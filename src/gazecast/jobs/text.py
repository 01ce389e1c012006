"""Results as text and as JSON."""

import dataclasses
import json
import math
import os
import re
import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TextIO

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED_WIDTH = 10_000
_GAP, _NARROWEST_COLUMN = "   ", 2


class TextTable(NamedTuple):
    """A table for people to read."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


type Block = str | TextTable


def printable(text: str) -> str:
    """`text` with whatever would act on a terminal spelled out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def write_text(blocks: Iterable[Block], file: TextIO) -> None:
    """Write lines and tables, with a blank line around each table. No cell is ever cut short."""
    width = shutil.get_terminal_size().columns if file.isatty() else _UNWRAPPED_WIDTH
    previous: Block | None = None
    for block in blocks:
        if previous and (isinstance(block, TextTable) or isinstance(previous, TextTable)):
            print(file=file)
        if isinstance(block, TextTable):
            _write_table(block, file, width)
        elif len(line := printable(block)) > width:
            whole_words: Any = {"break_long_words": False, "break_on_hyphens": False}
            print(textwrap.fill(line, width, subsequent_indent="  ", **whole_words), file=file)
        else:
            print(line, file=file)
        previous = block


def plain(value: Any) -> Any:
    """`value` as the dicts, lists, numbers and strings of JSON. What is undefined becomes None.

    A dataclass gives the fields that its `repr` shows.
    """
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value) if f.repr}
    if isinstance(value, str | os.PathLike):
        # A file name that is not valid text has surrogates, which UTF-8 cannot hold.
        return str(os.fspath(value)).encode(errors="backslashreplace").decode()
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def as_json(value: object) -> str:
    """The JSON of `plain(value)`, with nothing in it that would act on a terminal."""
    text = json.dumps(plain(value), ensure_ascii=False, indent=2)
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _write_table(content: TextTable, file: TextIO, width: int) -> None:
    rows = [[printable(str(cell)) for cell in row] for row in (content.header, *content.rows)]
    widths = [
        max(_columns(line) for cell in column for line in cell.split("\n"))
        for column in zip(*rows, strict=True)
    ]
    gaps = len(_GAP) * (len(widths) - 1)
    while sum(widths) + gaps > width and max(widths) > _NARROWEST_COLUMN:
        widths[widths.index(max(widths))] -= 1
    for number, row in enumerate(rows):
        for parts in zip_longest(*map(_folded, row, widths, strict=True), fillvalue=""):
            padded = (p + " " * (w - _columns(p)) for p, w in zip(parts, widths, strict=True))
            print(_GAP.join(padded).rstrip(), file=file)
        if number == 0:
            is_unicode = (file.encoding or "utf").lower().startswith("utf")
            print(("\u2500" if is_unicode else "-") * (sum(widths) + gaps), file=file)


def _folded(cell: str, width: int) -> Iterator[str]:
    for line in cell.split("\n"):
        if _columns(line) <= width:
            yield line
        else:
            yield from textwrap.wrap(line, width // max(map(_columns, line)))


def _columns(text: str) -> int:
    """The room that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in ("W", "F")) for c in spacing)
