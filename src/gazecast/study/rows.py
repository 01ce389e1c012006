"""Writing a few rows as CSV. Loading Polars for that would take a sixth of a short command."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from gazecast.files import atomic_path

FORMULA = r"'*[=+\-@\t\r]"
"""The start of text that a spreadsheet would run, or that looks as if it had been guarded."""
DECIMALS = 5


def write_rows(rows: Iterable[Sequence[object]], columns: Sequence[str], path: Path) -> None:
    """As `tables.write_table`, with numbers to `DECIMALS`."""
    lines = (",".join(map(_cell, row)) + "\n" for row in (columns, *rows))
    with atomic_path(path) as temporary:
        temporary.write_text("".join(lines), "utf-8", errors="backslashreplace", newline="")


def _cell(value: object) -> str:
    if not isinstance(value, str):
        value = round(value, DECIMALS) if isinstance(value, float) else value
        return "" if value is None else str(value)
    text = f"'{value}" if re.match(FORMULA, value) else value
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]', text) else text
