"""Reading and writing tables, as people and spreadsheets save them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.study.rows import FORMULA
from gazecast.study.table_files import LINE, TableLayout, layouts, only_sheet

_GUARDED = f"^'({FORMULA})"
_PATTERN_TO_POLARS = re.compile(r"\*|\^.*\$", re.DOTALL)


def column_key(name: str) -> str:
    """What is left of a column's name when case, spaces and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", name.lower().replace("µ", "u").replace("μ", "u"))


def read_table(
    path: Path,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    line_numbers: bool = False,
    keep_case: bool = False,
) -> pl.DataFrame:
    """Read a CSV, TSV or Excel table as strings, with null for an empty cell.

    The header is the row that names the most `required` and `optional` columns. Those are matched
    whatever their case and punctuation, and come back under the names given; other columns come
    back stripped and, unless `keep_case`, in lower case. With `line_numbers`, one more column lets
    `numbers` name the line of a bad value in place of its row.
    """
    table = pl.concat(read_blocks(path, required=required, optional=optional, keep_case=keep_case))
    return table if line_numbers else table.drop(LINE)


def read_blocks(
    path: Path, *, required: Sequence[str], optional: Sequence[str] = (), keep_case: bool = False
) -> Iterator[pl.DataFrame]:
    """`read_table` with line numbers, a part at a time, for tables too large to hold as text."""
    known = {column_key(name): name for name in (*required, *optional)}
    layout = _best_layout(path, known, required)
    columns: dict[str, int] = {}
    for position, cell in enumerate(layout.header):
        typed = re.sub(_GUARDED, r"\1", cell)
        name = known.get(column_key(cell), typed if keep_case else typed.lower())
        if name in columns and column_key(cell) in known:
            raise GazecastError(f"{path}: two columns are named {name!r}. Remove or rename one.")
        if _PATTERN_TO_POLARS.fullmatch(name):
            name += "_"
        if name and name != LINE:
            columns.setdefault(name, position)
    if missing := [name for name in required if name not in columns]:
        raise GazecastError(
            f"{path}: no column named {', '.join(missing)}. "
            f"The table needs {', '.join(required)}; it has {', '.join(columns)[:300]}."
        )
    yield pl.DataFrame(schema={LINE: pl.UInt32, **dict.fromkeys(columns, pl.String)})
    for block in layout.blocks(columns):
        guarded = [name for name in columns if block[name].str.starts_with("'").any()]
        yield block.with_columns(unguarded(pl.col(guarded)))


def _best_layout(path: Path, known: dict[str, str], required: Sequence[str]) -> TableLayout:
    candidates = [layout for layout in layouts(path) if any(layout.header)]
    if not candidates:
        raise GazecastError(f"{path}: the file is empty.")

    def merit(layout: TableLayout) -> tuple[int, bool, int, int]:
        found = {known[key] for key in map(column_key, layout.header) if key in known}
        filled = sum(map(bool, layout.header))
        # Any title splits at its spaces, so a real separator goes first.
        return len(found & set(required)), layout.separator != " ", len(found), filled

    return only_sheet(max(candidates, key=merit), candidates)


def unguarded(text: pl.Expr) -> pl.Expr:
    """Undo the apostrophe that `write_table` puts before text that looks like a formula."""
    return text.str.replace(_GUARDED, "${1}")


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write a CSV file atomically. Text that a spreadsheet would run gets a leading apostrophe."""
    text = pl.col(pl.String, pl.Categorical, pl.Enum)
    words = [column.unique().cast(pl.String) for column in table.select(text)]
    formulas = [column.name for column in words if column.str.contains(f"^{FORMULA}").any()]
    table = table.with_columns(
        pl.col(formulas).cast(pl.String).str.replace(f"^({FORMULA})", "'${1}")
    )
    table.columns = [re.sub(f"^({FORMULA})", r"'\1", name) for name in table.columns]
    # Where semicolons separate, a spreadsheet would start a cell, and a formula, after one.
    splits = any(column.str.contains("[;\t]").any() for column in words)
    with atomic_path(path) as temporary:
        table.write_csv(temporary, quote_style="non_numeric" if splits else "necessary")
