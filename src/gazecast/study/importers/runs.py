"""A table's further columns, held as runs of equal cells, since most change once a trial."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazecast.study.tables import unguarded

type RowNumbers = NDArray[np.uint32]


@dataclass(frozen=True)
class Runs:
    """One column: the row at which each run begins, and its text."""

    first_rows: RowNumbers
    cells: pl.Series

    @classmethod
    def of(cls, column: pl.Series, first_row: int) -> Runs:
        """The runs of a block of cells that begins at `first_row`."""
        begins = column.rle_id().is_first_distinct().arg_true()
        cells = pl.select(unguarded(pl.lit(column.gather(begins)).cast(pl.String))).to_series()
        return cls(begins.to_numpy() + np.uint32(first_row), cells)

    @classmethod
    def joined(cls, blocks: Sequence[Runs]) -> Runs:
        """Blocks that follow each other."""
        first_rows = np.concatenate([block.first_rows for block in blocks])
        return cls(first_rows, pl.concat([block.cells for block in blocks]))

    def at(self, rows: RowNumbers) -> pl.Series:
        """The cells of these rows."""
        return self.cells.gather(self._run_of(rows))

    def one_each(self, groups: Sequence[RowNumbers], ends: RowNumbers) -> list[str | None] | None:
        """The one value in each group of rows, or None if a group has several.

        `ends` holds each group's first and last row.
        """
        first, last = self._run_of(ends).T
        values: list[str | None] = self.cells.gather(first).to_list()
        for at in np.flatnonzero(first != last).tolist():
            found = self.cells.gather(np.unique(self._run_of(groups[at]))).drop_nulls().unique()
            if len(found) > 1:
                return None
            values[at] = found[0] if len(found) else None
        return values

    def _run_of(self, rows: RowNumbers) -> NDArray[np.intp]:
        return np.searchsorted(self.first_rows, rows, side="right") - 1
