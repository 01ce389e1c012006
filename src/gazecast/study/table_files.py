"""Finding the header of a text table or a workbook, and streaming the rows below it."""

import csv
import fnmatch
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TextIO

import charset_normalizer
import polars as pl

from gazecast.errors import GazecastError
from gazecast.limits import MAX_LINE_CHARS, MAX_SHEET_CELLS, MAX_TABLE_BYTES, MAX_UNPACKED_BYTES

LINE = "__line__"
"""The column that holds each row's line in its file, for messages."""

_SEPARATORS = ("\t", ";", ",", "|", " ")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ENCODING_SAMPLE_BYTES = 1 << 25
_HIGH_BYTES = bytes(range(128, 256))
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEADER_WITHIN_LINES = 200
_BLOCK_CHARS = 1 << 24
_MAX_LINES_IN_A_CELL = 200
_SURPLUS = "__surplus__"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a text file, plain or gzipped. Failures to read it become a GazecastError."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise GazecastError(f"{path}: past the limit of {MAX_TABLE_BYTES >> 30} GB a table.")
        with opener(path, "rb") as file:
            # The sample must not end in the middle of a character.
            sample = file.read(_ENCODING_SAMPLE_BYTES).rstrip(_HIGH_BYTES)
        match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=2).best()
        if match is None:
            raise GazecastError(f"{path}: this is not text. Save it as UTF-8.")
        with opener(path, "rt", encoding=match.encoding) as text:
            yield text
    except UnicodeError as error:
        raise GazecastError(f"{path}: cannot read the text ({error}). Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GazecastError(f"{path}: cannot read the file: {cause}.") from None


def text_blocks(path: Path, *, skip_lines: int = 0) -> Iterator[tuple[int, str]]:
    """Yield the file in runs of whole lines, each with the number of its first line."""
    with open_text(path) as text:
        line = 1 + sum(1 for _ in islice(text, skip_lines))
        while block := text.read(_BLOCK_CHARS):
            block += (rest := text.readline(MAX_LINE_CHARS))
            if len(rest) == MAX_LINE_CHARS:
                raise GazecastError(
                    f"{path}: a line is past the limit of {len(rest):,} characters."
                )
            if '"' in block and block.count('"') % 2:
                block += _rest_of_quoted_cell(text)
            yield line, block.removeprefix("\ufeff")
            line += block.count("\n")


def _rest_of_quoted_cell(text: TextIO) -> str:
    lines = []
    for line in islice(text, _MAX_LINES_IN_A_CELL):
        lines.append(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


@dataclass(frozen=True)
class Layout:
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


def split_line(line: str, separator: str) -> tuple[str, ...]:
    """The stripped cells of one line."""
    if separator == " ":
        line = re.sub(r"\s+", " ", line.strip())
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return ()
    return tuple(cell.strip() for cell in cells)


def head_lines(path: Path) -> tuple[str, ...]:
    """The first lines of a text file."""
    with open_text(path) as text:
        lines = [text.readline(1 << 20) for _ in range(_HEADER_WITHIN_LINES)]
    return tuple(line.removeprefix("\ufeff").rstrip("\n") for line in lines if line)


def layouts(path: Path) -> list[Layout]:
    """Every reading of the file's first lines as a header; the caller picks by the names."""
    if _is_workbook(path):
        return list(_sheet_layouts(path))
    head = head_lines(path)
    return [
        Layout(path, split_line(line, separator), number, separator, head)
        for separator in _SEPARATORS
        for number, line in enumerate(head, start=1)
        if line.strip() and (separator in line or separator == ",")
    ]


def only_sheet(chosen: Layout, others: Sequence[Layout]) -> Layout:
    """Return `chosen`, unless another sheet of its workbook has the same header."""
    for other in others:
        if other.sheet_name != chosen.sheet_name and other.header == chosen.header:
            raise GazecastError(
                f"{chosen.path}: the sheets {chosen.sheet_name!r} and {other.sheet_name!r} hold "
                "the same columns. Put all rows on one sheet, or save each as a file of its own."
            )
    return chosen


def _is_workbook(path: Path) -> bool:
    # By content, since Data Viewer names its tab-separated reports .xls.
    try:
        with path.open("rb") as file:
            return file.read(4) in _WORKBOOK_MAGIC
    except OSError as error:
        raise GazecastError(f"{path}: cannot read the file: {error.strerror}.") from None


def _check_workbook_size(path: Path) -> None:
    """A sheet is read as a full rectangle, so one stray cell far out could fill the memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 30
            raise GazecastError(f"{path}: past the limit of {limit} GB unpacked. Save it as CSV.")
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            letters, rows = (corner[1], int(corner[2])) if corner else (b"A", 1)
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
            if rows * columns > MAX_SHEET_CELLS:
                raise GazecastError(
                    f"{path}: a sheet reaches to cell {letters.decode()}{rows}, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _sheet_layouts(path: Path) -> Iterator[Layout]:
    import fastexcel

    try:
        _check_workbook_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise GazecastError(f"{path}: cannot read the workbook: {cause}") from None
    for name, sheet in sheets.items():
        sheet.columns = [f"c{position}" for position in range(sheet.width)]
        rows = [
            tuple((cell or "").strip() for cell in row)
            for row in sheet.head(_HEADER_WITHIN_LINES).rows()
        ]
        head = tuple("\t".join(row) for row in rows)
        for number, row in enumerate(rows, start=1):
            if any(row):
                yield Layout(path, row, number, "\t", head, sheet, name)
