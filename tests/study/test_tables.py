import gzip

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from gazecast.errors import GazecastError
from gazecast.study import text_files
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import read_table, write_table

CLEAN = "stimulus,x,y\ncafé.jpg,1.5,2\nb.jpg,-3,\n"
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "german": CLEAN.replace(",", ";").replace("1.5", "1,5").encode(),
    "title": f"sep=,\nThe stimulus x and y, 2024\n,,\n\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n").encode(),
    "case and spaces": CLEAN.replace("stimulus,x", " STIMULUS , X").replace(",", ", ").encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "aligned": "stimulus   x  y\n café.jpg 1.5  2\n b.jpg     -3\n".encode(),
    "quoted": '"stimulus","x","y"\n"café.jpg","1,5","2"\n"b.jpg","-3",""'.encode(),
    "two files joined": CLEAN.replace("b.jpg", "stimulus,x,y\nb.jpg").encode(),
}


def read_rows(path):
    table = read_table(path, required=["stimulus", "x", "y"])
    return table.with_columns(numbers(table, name, source=path) for name in "xy").rows()


@pytest.mark.parametrize("form", SAVED)
def test_ways_of_saving_give_the_same_rows(tmp_path, form):
    (tmp_path / "t.csv").write_bytes(SAVED[form])
    assert read_rows(tmp_path / "t.csv") == [("café.jpg", 1.5, 2), ("b.jpg", -3, None)]


def test_gzip(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_rows(tmp_path / "t.csv.gz")[0] == ("café.jpg", 1.5, 2)


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("empty")
        book.add_worksheet("notes").write_row(0, 0, ["read me"])
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["Gaze"])
        sheet.write_row(3, 1, ["Stimulus", "X", "Y"])
        sheet.write_row(5, 1, [7, 1.5, 2])
    assert read_rows(tmp_path / "t.xlsx") == [("7", 1.5, 2)]


def test_blocks_do_not_split_a_quoted_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(text_files, "_BLOCK_CHARS", 2)
    (tmp_path / "t.csv").write_text('stimulus,x,y\n"a\nb",1,2\nc,3,4\n')
    assert read_rows(tmp_path / "t.csv") == [("a\nb", 1, 2), ("c", 3, 4)]


def test_stray_quotes_swallow_no_rows(tmp_path):
    (tmp_path / "t.csv").write_text('stimulus,x,y\n5" a,1,2\nb,3,4\n7" c,5,6\n')
    assert [row[0] for row in read_rows(tmp_path / "t.csv")] == ['5" a', "b", '7" c']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("stimulus,x\na,1\n", "no column named y"),
        ("stimulus,x,y,X\na,1,2,3\n", "two columns"),
        ("stimulus,x,y\n\na,1,5,2,5\n", "line 3: more cells"),
        ("stimulus,x,y\na,1,2\nb,left,2\n", "row 2: x 'left' is not a number"),
        ("stimulus;x;y\na;1,234;2\n", "decimals or thousands"),
        ("stimulus;x;y\na;1.234;2\na;987;2\n", "decimals or thousands"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, message):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(GazecastError, match=message):
        read_rows(tmp_path / "t.csv")


@pytest.mark.parametrize(
    ("cells", "beside", "expected"),
    [
        (["1,234", "0,5"], "1", [1.234, 0.5]),
        (["1,234", "12"], "3.5", [1234, 12]),
        (["1,234", "12"], "3,5", [1.234, 12]),
        (["1.234", "12"], "3,5", [1234, 12]),
        (["1.234", "12"], "3", [1.234, 12]),
        (["1 754 690 230 422", "12"], "3", [1754690230422, 12]),
        (["1.234,5", "1.234.567"], "3", [1234.5, 1234567]),
        (["1,234.5", "1\u202f234\u202f567"], "3", [1234.5, 1234567]),
        (["\u22122", "1,5E-1"], "3", [-2, 0.15]),
        (["NaN", "n/a", ".", None, "inf"], "3", [None] * 5),
    ],
)
def test_spellings_of_numbers(cells, beside, expected):
    table = pl.DataFrame({"x": cells, "y": beside})
    assert numbers(table, "x", source="t").to_list() == expected


def test_formulas_are_written_as_text(tmp_path):
    write_table(pl.DataFrame({"=a": ["=1+1", "@x"], "x": [-1.5, 2]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "'=a,x\n'=1+1,-1.5\n'@x,2.0\n"


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("=+-@'\",;|\t\n aé1", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_written_text_reads_back_unchanged(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    table = pl.DataFrame({"name": names, "note": names[::-1]})
    write_table(table, path)
    assert read_table(path, required=["name", "note"]).equals(table)


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "vast.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["x", "y"])
        sheet.write("XFD1048576", 1)
    with pytest.raises(GazecastError, match="XFD1048576"):
        read_table(tmp_path / "vast.xlsx", required=["x", "y"])
