"""Reading the sheets of an Excel or OpenDocument workbook as text."""

import fnmatch
import re
import zipfile
import zlib
from pathlib import Path

import polars as pl

from gazecast.errors import GazecastError
from gazecast.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from gazecast.study.text_files import first_bytes

_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(path: Path) -> bool:
    """By content, since Data Viewer names its tab-separated reports .xls."""
    return first_bytes(path).startswith(_WORKBOOK_MAGIC)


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


def read_sheets(path: Path) -> dict[str, pl.DataFrame]:
    """Every sheet by its name, from its first row."""
    import fastexcel

    try:
        _check_workbook_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        return {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise GazecastError(f"{path}: cannot read the workbook: {cause}") from None
