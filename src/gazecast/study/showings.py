"""The trials on each stimulus, with their fixations in the order in which they were made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from gazecast.arrays import Array
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.study.study import TRIAL_KEY, Study

_LONGEST_SAMPLE_MS = 50


@dataclass(frozen=True, eq=False)
class Showings:
    """Every trial on one stimulus, those whose gaze all fell off it included."""

    stimulus: Stimulus
    gaze: Fixations
    """What fell on the stimulus, trial by trial and in order. Its `row` is in the table."""
    trial: Array
    """For each fixation, the number of its trial, from 0."""
    ordinal: Array
    """For each fixation. A gap stands for one that fell off the stimulus or was not chosen."""
    trial_rows: Array
    """For each trial, its first row in the table."""
    labels: pl.DataFrame
    """For each trial, its `observer` and `trial`."""

    def __len__(self) -> int:
        return len(self.trial_rows)

    @cached_property
    def starts(self) -> Array:
        """Where each trial begins in `gaze`, and where the last one ends."""
        return np.searchsorted(self.trial, np.arange(len(self) + 1))

    @cached_property
    def are_samples(self) -> bool:
        """Whether the rows are too short to be fixations."""
        known = self.gaze.duration_ms[~np.isnan(self.gaze.duration_ms)]
        return bool(len(known) and np.median(known) <= _LONGEST_SAMPLE_MS)

    @property
    def middles_s(self) -> Array:
        """Halfway through each fixation; on a clip, counted from its first frame."""
        middles_s: Array = (self.gaze.onset_ms + np.nan_to_num(self.gaze.duration_ms) / 2) / 1000
        return middles_s - self.stimulus.span_s[0]


def showings_in(study: Study, table: pl.DataFrame) -> Iterator[Showings]:
    """For each stimulus that has rows in `table`, which is `study.table(with_dropped=True)`."""
    row, names = pl.col("row"), pl.Enum([stimulus.name for stimulus in study])
    rows = table.select(
        *TRIAL_KEY, "ordinal", "x", "y", "onset_ms", "duration_ms", "on_stimulus"
    ).with_row_index("row")
    rows = rows.with_columns(
        pl.col("stimulus").cast(names).to_physical(),
        observer=row.min().over("observer"),
        trial=row.min().over(TRIAL_KEY),
    ).sort("stimulus", "trial", "ordinal", "row", nulls_last=True)
    trials = rows.select("stimulus", "trial").filter(pl.col("trial").is_first_distinct())
    trial_rows, labels = (
        trials["trial"].to_numpy(),
        table.select("observer", "trial")[trials["trial"]],
    )
    rows = rows.with_columns(pl.col("trial").rle_id(), pl.col("ordinal").cast(pl.Float64))
    rows = rows.filter("on_stimulus")
    columns = ("x", "y", "observer", "onset_ms", "duration_ms", "row")
    gaze = Fixations(*(rows[name].to_numpy() for name in columns))
    trial, ordinal = rows["trial"].to_numpy().astype(np.intp), rows["ordinal"].to_numpy()
    present, firsts = np.unique(trials["stimulus"].to_numpy(), return_index=True)
    for index, (first, last) in zip(present, pairwise([*firsts, len(trials)]), strict=True):
        own = slice(*np.searchsorted(trial, [first, last]))
        parts = gaze[own], trial[own] - first, ordinal[own], trial_rows[first:last]
        yield Showings(study.stimuli[index], *parts, labels.slice(first, last - first))


def showings_of(study: Study, stimulus: Stimulus) -> Showings:
    """Those of one stimulus that has fixations."""
    part = replace(study, stimuli=(stimulus,), rows=study.rows.filter(stimulus=stimulus.name))
    return next(showings_in(part, part.table(with_dropped=True)))
