import io

import pytest
from rich.cells import cell_len

from gazecast.jobs.text import TextTable, write_text

TABLE = TextTable(
    ["region", "share"], [("\u8cfc\u5165 cafe\u0301", "5%"), ("x" * 30 + " y", "12%")]
)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("width", [14, 25, 80])
def test_a_table_fits_the_terminal_with_its_columns_in_line_and_nothing_lost(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    write_text([TABLE], screen := Terminal())
    text = screen.getvalue()
    assert max(map(cell_len, text.splitlines())) <= width
    assert (
        len({cell_len(line.rpartition(" ")[0]) for line in text.splitlines() if "%" in line}) == 1
    )
    assert text.count("x") == 30 and "y" in text and "\u5165" in text


def test_a_table_has_a_plain_rule_where_the_console_is_not_unicode():
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="")
    write_text([TextTable(["a", "b"], [("two\nlines", 1)])], console)
    console.seek(0)
    assert console.read() == "a       b\n---------\ntwo     1\nlines\n"
