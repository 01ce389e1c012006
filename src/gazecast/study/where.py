"""Tests such as `group=A` or `ordinal<=3`, which choose rows of a table."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from gazecast.errors import GazecastError
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import column_key

_TEST = re.compile(r"([^=!<>]+)(==|!=|<=|>=|=|<|>)\s*(.*)", re.DOTALL)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MOST_VALUES_LISTED = 12


def find_column(name: str, columns: Sequence[str]) -> str:
    """The one of `columns` that `name` means, whatever its case and punctuation."""
    if name in columns:
        return name
    for column in columns:
        if column_key(column) == column_key(name):
            return column
    raise GazecastError(f"the study has no column '{name}'; it has {', '.join(columns)}")


class RowTest(NamedTuple):
    """A column, a comparison and a value. `=` and `!=` also take a list, as in `group=A,B`."""

    column: str
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: str, columns: Sequence[str]) -> RowTest:
        match = _TEST.fullmatch(text.strip())
        if not match or match[3].startswith(("=", "<", ">")):
            raise GazecastError(f"'{text}' is not a test such as group=A or ordinal<=3")
        return cls(find_column(match[1].strip(), columns), match[2], match[3].strip("'\""))

    def passes(self, table: pl.DataFrame) -> pl.Series:
        """For each row. A value that no row has is refused, as it is likely a slip."""
        if self.comparison in _ORDERINGS:
            typed = pl.DataFrame({self.column: [self.value]})
            limit = numbers(typed, self.column, source="the test")[0]
            if limit is None:
                raise GazecastError(f"the test of {self.column} needs a number")
            own = table.select(self.column).cast({pl.Categorical: pl.String})
            values = numbers(own, self.column, source="the study")
            ordered: pl.Series = _ORDERINGS[self.comparison](values, limit)
            return ordered.fill_null(False)
        cells = table[self.column]
        present = cells.unique().sort().to_list()
        wanted = _matching(self.value, present)
        for part in [] if wanted else self.value.split(","):
            if not (found := _matching(part.strip().strip("'\""), present)):
                known = [str(value) for value in present if value is not None]
                listed = known[:_MOST_VALUES_LISTED] + ["..."] * (len(known) > _MOST_VALUES_LISTED)
                raise GazecastError(
                    f"no row has {self.column}={part}; there is {', '.join(listed)}"
                )
            wanted += found
        equal = cells.is_in(pl.Series(wanted, dtype=cells.dtype).implode(), nulls_equal=True)
        return ~equal if self.comparison == "!=" else equal


def _matching(typed: str, present: Sequence[object]) -> list[object]:
    """Those spelled just so or, if there are none, the same but for case or as a number."""
    spelled = {value: "" if value is None else str(value) for value in present}
    exact = [value for value, text in spelled.items() if text == typed]
    return exact or [value for value, text in spelled.items() if _plain(text) == _plain(typed)]


def _plain(text: str) -> str | float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text.casefold()
