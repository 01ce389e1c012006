"""Results as text and as JSON."""

import dataclasses
import json
import math
import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TextIO, TypeAlias

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED_WIDTH = 10_000


class TextTable(NamedTuple):
    """A table for people to read."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


Block: TypeAlias = str | TextTable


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
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in content.header:
        table.add_column(Text(printable(title)), overflow="fold")
    for row in content.rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(file=file, width=width, force_jupyter=False).print(table)
