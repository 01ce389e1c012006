"""Finding the header of a text table or a workbook, and streaming the rows below it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from gazecast.errors import GazecastError
from gazecast.study.text_files import HEAD_LINES, head_lines, text_blocks
from gazecast.study.workbooks import is_workbook, read_sheets

LINE = "__line__"
"""The column that holds each row's line in its file, for messages."""

TABLE_NAME = re.compile(r"(?i)\.(csv|tsv|txt|tab|dat|xls[xmb]?|ods)(\.gz)?$")
_SEPARATORS = ("\t", ";", ",", "|", " ")
_SURPLUS = "__surplus__"


@dataclass(frozen=True)
class TableLayout:
    """One way to read a file: which line is the header, and what separates the cells."""

    path: Path
    header: tuple[str, ...]
    """The header's cells as they are written."""
    header_line: int
    """Counted from 1; 0 for a file without a header."""
    separator: str = "\t"
    """A space stands for any run of white space."""
    head: tuple[str, ...] = field(default=(), repr=False)
    """The first lines of the file, title rows included."""
    sheet: pl.DataFrame | None = field(default=None, repr=False)
    sheet_name: str = ""

    def blocks(self, columns: dict[str, int], *, ragged: bool = False) -> Iterator[pl.DataFrame]:
        """Yield the rows below the header, as stripped strings, with their LINE.

        `columns` maps each name to return to its position in the header. Empty rows and repeats
        of the header are left out. A row longer than the header is refused unless `ragged`.
        """
        positions = sorted(set(columns.values()))
        cells = [pl.col(f"c{position}") for position in positions]
        is_empty = pl.all_horizontal(cell.is_null() for cell in cells)
        is_header = pl.all_horizontal(
            cell.eq_missing(self.header[position])
            for cell, position in zip(cells, positions, strict=True)
        )
        is_header &= pl.lit(self.header_line > 0)
        for block in self._raw_blocks(positions, ragged=ragged):
            yield (
                block.with_columns(_stripped(cell) for cell in cells)
                .filter(~is_empty & ~is_header)
                .select(LINE, *(pl.col(f"c{at}").alias(name) for name, at in columns.items()))
            )

    def first_rows(self, columns: dict[str, int]) -> pl.DataFrame:
        """The rows below the header that are in `head`, as they are written."""
        if self.sheet is not None:
            block = self.sheet.slice(self.header_line, HEAD_LINES)
        else:
            text = "\n".join(self.head[self.header_line :])
            block = self._parse(text, sorted(set(columns.values())))
        return block.select(pl.col(f"c{at}").alias(name) for name, at in columns.items())

    def _raw_blocks(self, positions: list[int], *, ragged: bool) -> Iterator[pl.DataFrame]:
        if self.sheet is not None:
            yield self.sheet.with_row_index(LINE, offset=1).slice(self.header_line)
            return
        for first_line, text in text_blocks(self.path, skip_lines=self.header_line):
            block = self._parse(text, positions).with_row_index(LINE, offset=first_line)
            too_long = block.filter(_stripped(pl.col(_SURPLUS)).is_not_null())
            if too_long.height and not ragged:
                raise GazecastError(
                    f"{self.path}, line {too_long[LINE][0]}: more cells than the header's "
                    f"{len(self.header)}. Put quotes round values that hold {self.separator!r}, "
                    "or save the table with another separator."
                )
            yield block

    def _parse(self, text: str, positions: list[int]) -> pl.DataFrame:
        separator = self.separator
        if separator == " ":
            text, separator = _spaces_to_tabs(text), "\t"
        names = [f"c{position}" for position in range(len(self.header))] + [_SURPLUS]
        try:
            return pl.read_csv(
                io.BytesIO(f"{separator.join(names)}\n{text}".encode()),
                separator=separator,
                quote_char='"' if _quotes_cells(text, separator) else None,
                columns=[names[position] for position in positions] + [_SURPLUS],
                infer_schema=False,
                truncate_ragged_lines=True,
            )
        except pl.exceptions.PolarsError as error:
            cause = str(error).partition("\n")[0]
            raise GazecastError(f"{self.path}: cannot read the table: {cause}") from None


def _stripped(cell: pl.Expr) -> pl.Expr:
    text = cell.str.strip_chars()
    return pl.when(text != "").then(text)


def _spaces_to_tabs(text: str) -> str:
    series = pl.Series([text]).str.replace_all(r"(?m)^[ \t]+", "")
    return str(series.str.replace_all(r'("[^"\n]*"|[^ \t\n]+)[ \t]+', "${1}\t")[0])


def _quotes_cells(text: str, separator: str) -> bool:
    """Whether quotes enclose whole cells. Trackers log stray ones, which must not swallow rows."""
    if '"' not in text:
        return False
    cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}\n]*)'
    return bool(pl.Series([text]).str.contains(rf"\A{cell}(?:[{separator}\n]{cell})*\z")[0])


def _split_line(line: str, separator: str) -> tuple[str, ...]:
    if separator == " ":
        line = re.sub(r"\s+", " ", line.strip())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return ()
    return tuple(cell.strip() for cell in cells)


def layouts(path: Path) -> list[TableLayout]:
    """Every reading of the file's first lines as a header; the caller picks by the names."""
    if is_workbook(path):
        return list(_sheet_layouts(path))
    head = head_lines(path)
    return [
        TableLayout(path, _split_line(line, separator), number, separator, head)
        for separator in _SEPARATORS
        for number, line in enumerate(head, start=1)
        if line.strip() and (separator in line or separator == ",")
        if separator != " " or not _has_spaces_in_its_names(line, head[number : number + 5])
    ]


def _has_spaces_in_its_names(line: str, below: Sequence[str]) -> bool:
    """Whether another separator gives a line as many cells as those below, and spaces do not."""

    def fits(separator: str) -> bool:
        count = len(_split_line(line, separator))
        return any(len(_split_line(other, separator)) == count for other in below)

    return any(mark in line and fits(mark) for mark in _SEPARATORS[:-1]) and not fits(" ")


def only_sheet(chosen: TableLayout, others: Sequence[TableLayout]) -> TableLayout:
    """Return `chosen`, unless another sheet of its workbook has the same header."""
    for other in others:
        if other.sheet_name != chosen.sheet_name and other.header == chosen.header:
            raise GazecastError(
                f"{chosen.path}: the sheets {chosen.sheet_name!r} and {other.sheet_name!r} hold "
                "the same columns. Put all rows on one sheet, or save each as a file of its own."
            )
    return chosen


def _sheet_layouts(path: Path) -> Iterator[TableLayout]:
    for name, sheet in read_sheets(path).items():
        sheet.columns = [f"c{position}" for position in range(sheet.width)]
        rows = [
            tuple((cell or "").strip() for cell in row) for row in sheet.head(HEAD_LINES).rows()
        ]
        head = tuple("\t".join(row) for row in rows)
        for number, row in enumerate(rows, start=1):
            if any(row):
                yield TableLayout(path, row, number, "\t", head, sheet, name)
