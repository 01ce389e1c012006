"""A study: its stimuli, and its gaze as one table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.study.stimulus import Stimulus
from gazecast.study.table_numbers import numbers
from gazecast.study.where import RowTest

GAZE_COLUMNS = ("stimulus", "observer", "x", "y", "onset_ms", "duration_ms")
TRIAL_KEY = ("stimulus", "observer", "trial")
"""Together they name one showing of a stimulus."""
ROW = "\0row"
"""Numbers the rows, as `Fixations.row` does. No column of a user's has this name."""


@dataclass(frozen=True, eq=False)
class Study:
    """Stimuli with recorded gaze. Iterate over it for the stimuli."""

    name: str
    """The folder's name."""
    path: Path
    stimuli: tuple[Stimulus, ...] = field(repr=False)
    """In natural order, those that nobody viewed included."""
    title: str
    citation: str
    rows: pl.DataFrame = field(repr=False)
    """What fixations.csv holds, with no position in a row that repeats another."""
    facts: pl.DataFrame = field(repr=False)
    """`stimulus`, and the columns of stimuli.csv that describe it."""
    tests: tuple[str, ...] = ()
    """What `where` has chosen."""

    def __iter__(self) -> Iterator[Stimulus]:
        return iter(self.stimuli)

    def __len__(self) -> int:
        return len(self.stimuli)

    def split(self, name: str | None) -> list[Stimulus]:
        """The stimuli of a split, or with None all of them."""
        wanted = name and name.casefold()
        return [stimulus for stimulus in self.stimuli if wanted in (None, stimulus.split)]

    def table(self, *, with_dropped: bool = False) -> pl.DataFrame:
        """A row for each fixation, with its trial, its ordinal, and the study's other columns.

        `with_dropped` adds those off their stimulus or without a position, and `on_stimulus`.
        """
        kept = np.concatenate([np.zeros(0, np.uint32), *(s.fixations.row for s in self.stimuli)])
        on_stimulus = pl.col(ROW).is_in(pl.Series(kept).implode())
        table = self._numbered().join(self.facts, "stimulus", maintain_order="left")
        if with_dropped:
            table = table.with_columns(on_stimulus=on_stimulus)
        else:
            table = table.filter(on_stimulus)
        names = [name for name in table.columns if name not in (*TRIAL_KEY, ROW)]
        first = [*TRIAL_KEY, "ordinal", *GAZE_COLUMNS[2:]]
        table = table.select(*first, *(name for name in names if name not in first))
        return table.with_columns(map(_typed, table.select(pl.col(pl.Categorical))))

    def where(self, tests: str | Iterable[str] | None) -> Study:
        """The part of the study that passes every test, such as `group=A` or `ordinal<=3`."""
        tests = [tests] if isinstance(tests, str) else list(tests or ())
        if not tests:
            return self
        rows, facts = whole = self._numbered(), self.facts
        columns = [name for name in dict.fromkeys([*facts.columns, *rows.columns]) if name != ROW]
        passing = [pl.repeat(True, table.height, eager=True) for table in whole]
        for test in (RowTest.parse(text, columns) for text in tests):
            is_fact = test.column in facts.columns
            passing[is_fact] &= test.passes(whole[is_fact])
        facts = facts.filter(passing[1])
        rows = rows.filter(passing[0]).join(facts, "stimulus", "semi", maintain_order="left")
        chosen = np.zeros(int(self.rows[ROW].to_numpy().max(initial=0)) + 1, bool)
        chosen[rows[ROW].to_numpy()] = True
        counts, names = dict(rows["stimulus"].value_counts().iter_rows()), set(facts["stimulus"])
        stimuli = tuple(
            replace(s, fixations=gaze, dropped=counts.get(s.name, 0) - len(gaze))
            for s in self.stimuli
            if s.name in names
            for gaze in [s.fixations[chosen[s.fixations.row]]]
        )
        if not any(stimulus.is_viewed for stimulus in stimuli):
            raise GazecastError(f"{self.path}: no gaze passes {' and '.join(tests)}")
        return replace(self, stimuli=stimuli, rows=rows, facts=facts, tests=(*self.tests, *tests))

    def _numbered(self) -> pl.DataFrame:
        """`rows` with `trial` and `ordinal`. Without them, an observer sees a stimulus once."""
        rows = self.rows
        trial = pl.col("trial") if "trial" in rows.columns else pl.lit(None, pl.Categorical)
        rows = rows.with_columns(trial=trial.fill_null("1"))
        if "ordinal" not in rows.columns:
            onset_ms = pl.when(pl.col("x").is_not_null()).then(pl.col("onset_ms").fill_null(0))
            return rows.with_columns(ordinal=onset_ms.rank("ordinal").over(TRIAL_KEY).cast(int))
        text = rows.select(pl.col("ordinal").cast(pl.String))
        ordinal = numbers(text, "ordinal", source=self.path / "fixations.csv")
        return rows.with_columns(ordinal.cast(pl.Int64))


def _typed(column: pl.Series) -> pl.Series:
    """Numbers where every cell is a plain one, and otherwise text. Names are always text."""
    text = column.cast(pl.String)
    values = column.unique().cast(pl.String).drop_nulls()
    if column.name in TRIAL_KEY or not len(values):
        return text
    if values.str.contains(r"^-?(0|[1-9]\d{0,17})$").all():
        return text.cast(pl.Int64)
    if values.str.contains(r"^-?(0|[1-9]\d*)(\.\d+)?$").all():
        return text.cast(pl.Float64)
    return text
