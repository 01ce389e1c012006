"""Numbers from a table's cells, in whatever way its author's locale writes them."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.study.table_files import LINE, TableLayout

MISSING = ["na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", ".", "-"]
_LARGEST = 1e20  # Nanosecond clocks stay below it; trackers write such values for "lost".
_SPACERS = r"[\s'\u2019]"
_EXPONENT = r"(?:[eE][+-]?\d+)?"


def numbers(table: pl.DataFrame, column: str, *, source: Path | str) -> pl.Series:
    """A column as Float64, with null for a cell that is empty, NaN or beyond any measurement.

    Decimal commas and grouped thousands are understood. Whether 1,234 is about one or about a
    thousand is settled by the column's other values, then by the other columns'; if they do not
    settle it, it is refused.
    """
    text = table[column]
    if text.dtype != pl.String:
        return _finite(text.cast(pl.Float64, strict=False))
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count() and not _points_may_group(text):
        return _finite(values)

    text = text.str.replace_all("\u2212", "-").str.strip_chars()
    text = text.set(text.str.to_lowercase().is_in([*MISSING, ""]), None)
    text = _with_decimal_points(text, table, source)
    values = text.cast(pl.Float64, strict=False)
    unreadable = values.is_null() & text.is_not_null()
    if unreadable.any():
        raise GazecastError(
            f"{_cell(table, column, unreadable, source)} is not a number. "
            "Write a plain number such as 12.5, or leave the cell empty."
        )
    return _finite(values)


def read_numbers(
    layout: TableLayout,
    columns: dict[str, int],
    *,
    ragged: bool = False,
    comment: str | None = None,
) -> dict[str, Array]:
    """Numeric columns of a table whose layout is known, with NaN for empty cells."""
    parts = []
    for block in layout.blocks(columns, ragged=ragged):
        if comment:
            block = block.filter(~pl.nth(1).str.starts_with(comment).fill_null(False))
        parts.append(pl.DataFrame([numbers(block, name, source=layout.path) for name in columns]))
    if not sum(part.height for part in parts):
        raise GazecastError(f"{layout.path}: the file holds no rows.")
    return {column.name: column.to_numpy() for column in pl.concat(parts)}


def _finite(values: pl.Series) -> pl.Series:
    return values.set(~(values.abs() < _LARGEST), None)


def _either_way(mark: str) -> str:
    return rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"


def _points_may_group(text: pl.Series) -> bool:
    """Whether every value with a point looks like 1.234."""
    if _shows_decimal(text.head(1000), "."):
        return False
    return bool(text.str.contains(_either_way(".")).any()) and not _shows_decimal(text, ".")


def _decimal_pattern(mark: str) -> str:
    group = "," if mark == "." else "."
    return rf"^[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)[{mark}]\d+{_EXPONENT}$"


def _shows_decimal(text: pl.Series, mark: str) -> bool:
    """Whether some value can only be read with `mark` as its decimal mark."""
    decimal = text.str.contains(_decimal_pattern(mark))
    return bool((decimal & ~text.str.contains(_either_way(mark))).any())


def _decimal_marks(columns: Sequence[pl.Series]) -> set[str]:
    return {mark for mark in ".," if any(_shows_decimal(text, mark) for text in columns)}


def _counts_past_a_thousand(text: pl.Series) -> bool:
    if not _points_may_group(text):
        return False
    pointed, plain = (
        text.filter(text.str.contains(pattern)).cast(pl.Float64, strict=False).to_numpy()
        for pattern in (_either_way("."), "^[1-9][0-9][0-9]$")
    )
    return bool(5 * pointed.max() < plain.max(initial=0))


def _with_decimal_points(text: pl.Series, table: pl.DataFrame, source: Path | str) -> pl.Series:
    spaced = text.str.contains(rf"^[+-]?\d{{1,3}}(?:{_SPACERS}\d{{3}})+(?:[.,]\d+)?$")
    if spaced.any():
        text = text.str.replace_all(_SPACERS, "").zip_with(spaced.fill_null(False), text)
    grouped = text.str.contains(r"^[+-]?[1-9]\d{0,2}(?:(?:,\d{3}){2,}|(?:\.\d{3}){2,})$")
    comma_decimal = text.str.contains(_decimal_pattern(","))
    either_way = text.str.contains(_either_way(".,"))
    if either_way.any():
        others = [other for other in table.iter_columns() if other.dtype == pl.String]
        marks = _decimal_marks([text]) or _decimal_marks(others)
        # A point is a decimal point, unless the table holds columns such as 987, 1.002, 1.234.
        points_in_doubt = bool(marks) or any(map(_counts_past_a_thousand, others))
        has_comma = text.str.contains(",", literal=True)
        if marks == {","}:
            grouped |= either_way & ~has_comma
        elif marks == {"."}:
            grouped |= either_way & has_comma
        elif (doubtful := either_way & (has_comma | points_in_doubt)).any():
            raise GazecastError(
                f"{_cell(table, text.name, doubtful, source)} could hold decimals or thousands. "
                "Save the table with a decimal point and without thousands separators."
            )
    value = pl.lit(text)
    return pl.select(
        pl.when(grouped)
        .then(value.str.replace_all("[.,]", ""))
        .when(comma_decimal)
        .then(value.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .when(value.str.contains(_decimal_pattern(".")))
        .then(value.str.replace_all(",", "", literal=True))
        .otherwise(value)
        .alias(text.name)
    ).to_series()


def _cell(table: pl.DataFrame, column: str, wrong: pl.Series, source: Path | str) -> str:
    row = int(wrong.arg_true()[0])
    place = f"line {table[LINE][row]}" if LINE in table.columns else f"data row {row + 1}"
    return f"{source}, {place}: {column} {table[column][row][:60]!r}"
