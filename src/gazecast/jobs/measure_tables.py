"""The tidy tables of `measure`, gathered one stimulus at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from gazecast.analysis.controls import UNMATCHED, control_points
from gazecast.analysis.counting import membership
from gazecast.analysis.levels import Hits
from gazecast.analysis.model_values import ModelValues
from gazecast.analysis.multimatch import DIMENSIONS
from gazecast.analysis.shapes import Moving, Region
from gazecast.analysis.similarity import against_paths, among_observers
from gazecast.analysis.visits import region_measures, smallest_region, transitions
from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.study.showings import Showings
from gazecast.study.study import GAZE_COLUMNS, TRIAL_KEY

OBSERVERS = "other observers"
SIMILARITIES = tuple(f"{name}_similarity" for name in DIMENSIONS)
_MATCHES = ("observer and ordinal", "observer", "study", UNMATCHED)
_STUDY_COLUMNS = (*GAZE_COLUMNS, "trial", "ordinal", "on_stimulus")
_COLUMNS = {
    "by_fixation": ("region", "control_x", "control_y", "control_region", "control_match"),
    "by_trial": (
        *"region fixations dwell_ms first_onset_ms first_ordinal first_fixation_ms".split(),
        *"first_visit_ms visits trial_fixations trial_dwell_ms".split(),
    ),
    "transitions": ("from_region", "to_region", "transitions", "direct"),
    "similarity": ("against", "pairs", *SIMILARITIES),
}
_OWN_COLUMNS = frozenset(name for names in _COLUMNS.values() for name in names)


class TidyTables:
    """Takes each stimulus's trials, and gives the four tables."""

    def __init__(
        self,
        table: pl.DataFrame,
        showings: Sequence[Showings],
        regions: Mapping[str, Sequence[Region | Moving]],
        models: Iterable[str],
        random: np.random.Generator,
    ) -> None:
        self._regions, self._random = regions, random
        self.model_columns = {
            name: f"{name}_model" if name in {*_OWN_COLUMNS, *_STUDY_COLUMNS} else name
            for name in models
        }
        values = [own + end for own in self.model_columns.values() for end in ("", "_control")]
        self.renamed = {n: f"study_{n}" for n in table.columns if n in {*_OWN_COLUMNS, *values}}
        """The study's columns that have the name of one of these tables' own."""
        self._table = table.rename(self.renamed)
        self._variables = _trial_variables(self._table, showings)
        names = dict.fromkeys(region.name for own in regions.values() for region in own)
        self._codes = {name: code for code, name in enumerate(names)}
        self._names = pl.Series([*names, None], dtype=pl.Categorical)
        self.controls, self._matches = _controls(len(table), showings, random)
        """In pixels, as the table's rows x 2."""
        self._region = np.full((2, len(table)), -1, np.int32)
        self._values = {name: np.full(len(table), np.nan, np.float32) for name in values}
        self._rivals = [OBSERVERS, *self.model_columns]
        self._parts: dict[tuple[str, str], list[Array]] = defaultdict(list)
        self.overlapping = 0
        """How many fixations are in more than one region."""

    def add_regions(self, showings: Showings) -> Hits:
        """Measure one stimulus's regions."""
        regions, gaze = self._regions[showings.stimulus.name], showings.gaze
        times_s = showings.middles_s if any(isinstance(r, Moving) for r in regions) else None
        if times_s is not None and len(gaze) and np.isnan(times_s).all():
            raise GazecastError(f"{showings.stimulus.name}: a region that moves needs onset_ms")
        hits = Hits([region.name for region in regions], membership(regions, gaze, times_s))
        if not regions:
            return hits
        codes = np.array([*map(self._codes.get, hits.names), -1], np.int32)
        controls = replace(gaze, x=self.controls[gaze.row, 0], y=self.controls[gaze.row, 1])
        for own, inside in enumerate([hits.inside, membership(regions, controls, times_s)]):
            self._region[own, gaze.row] = codes[smallest_region(regions, inside)]
        self.overlapping += int(np.count_nonzero(hits.inside.sum(axis=0) > 1))
        measures = {n: v.ravel() for n, v in region_measures(hits.inside, showings).items()}
        measures["first_onset_ms"] -= 1000 * showings.stimulus.span_s[0]
        trial, region = np.divmod(np.arange(len(showings) * len(regions)), len(regions))
        self._add("by_trial", showings, {"trial": trial, "region": codes[region], **measures})
        self._add("transitions", showings, transitions(self._region[0, gaze.row], showings))
        return hits

    def add_scanpaths(self, showings: Showings, models: Mapping[str, ModelValues]) -> None:
        """Take the models' values on one stimulus, and compare its scanpaths."""
        for name, own in models.items():
            for end, lifts in zip(("", "_control"), own.lifts.T, strict=True):
                self._values[self.model_columns[name] + end][showings.gaze.row] = lifts
        if showings.are_samples:
            return
        found = {OBSERVERS: among_observers(showings, self._random)}
        for name, own in models.items():
            found |= {name: against_paths(showings, own.scanpaths)} if own.scanpaths else {}
        for name, columns in found.items():
            named = dict(zip(("trial", "pairs", *SIMILARITIES), columns.values(), strict=True))
            against = np.full(len(named["trial"]), self._rivals.index(name))
            self._add("similarity", showings, named | {"against": against})

    def tables(self) -> dict[str, pl.DataFrame]:
        """All four, once every stimulus has been added."""
        control_x, control_y = self.controls.T
        fixations = self._table.with_columns(
            *(pl.Series(name, values, nan_to_null=True) for name, values in self._values.items()),
            region=self._named(pl.Series(self._region[0])),
            control_x=control_x,
            control_y=control_y,
            control_region=self._named(pl.Series(self._region[1])),
            control_match=pl.Series(_MATCHES, dtype=pl.Categorical).gather(self._matches),
        )
        columns = [
            *self._table.drop("on_stimulus").columns,
            *_COLUMNS["by_fixation"],
            *self._values,
        ]
        tables = {"by_fixation": fixations.filter("on_stimulus").select(columns)}
        return tables | {kind: self._joined(kind) for kind in list(_COLUMNS)[1:]}

    def _add(self, kind: str, showings: Showings, columns: Mapping[str, Array]) -> None:
        for name, values in {**columns, "trial": showings.trial_rows[columns["trial"]]}.items():
            self._parts[kind, name].append(values)

    def _joined(self, kind: str) -> pl.DataFrame:
        """With each trial's labels and variables in place of its row."""
        rows, *found = (self._column(kind, name) for name in ("trial", *_COLUMNS[kind]))
        trials = self._table.select(*TRIAL_KEY, *self._variables)[rows]
        return pl.DataFrame([*trials.select(TRIAL_KEY), *found, *trials.drop(TRIAL_KEY)])

    def _column(self, kind: str, name: str) -> pl.Series:
        values = np.concatenate(self._parts.pop((kind, name), [np.zeros(0, np.uint32)]))
        if values.dtype.kind == "f":
            values.round(5, out=values)
        cells = pl.Series(name, values, nan_to_null=True)
        if name == "against":
            return pl.Series(name, self._rivals, pl.Categorical).gather(cells)
        if name == "first_ordinal":
            return cells.cast(pl.Int32)
        return self._named(cells).alias(name) if name.endswith("region") else cells

    def _named(self, codes: pl.Series) -> pl.Series:
        return self._names.gather(codes)


def _trial_variables(table: pl.DataFrame, showings: Sequence[Showings]) -> list[str]:
    """The further columns that never change within a trial."""
    rows = np.concatenate([own.gaze.row for own in showings])
    firsts = np.concatenate([own.trial_rows[own.trial] for own in showings])
    further = table.drop(_STUDY_COLUMNS)
    return [cells.name for cells in further if cells[rows].eq_missing(cells[firsts]).all()]


def _controls(
    count: int, showings: Sequence[Showings], random: np.random.Generator
) -> tuple[Array, Array]:
    """For each of a table's rows: its control point, and which of `_MATCHES` gave it."""
    stimuli, counts = [own.stimulus for own in showings], [len(own.gaze) for own in showings]
    rows, observer, x, y = (
        np.concatenate([getattr(own.gaze, name) for own in showings])
        for name in ("row", "observer", "x", "y")
    )
    sizes = np.repeat([(s.width, s.height) for s in stimuli], counts, axis=0)
    group = np.repeat(np.unique([s.group for s in stimuli], return_inverse=True)[1], counts)
    ordinal = np.concatenate([own.ordinal for own in showings])
    ordinal = np.unique(ordinal, return_inverse=True)[1]
    keys = [observer * np.int64(count) + ordinal, observer, np.zeros_like(observer)]
    places, matched = control_points(np.column_stack([x, y]) / sizes, group, keys, random)
    controls, matches = np.zeros((count, 2)), np.zeros(count, np.uint8)
    controls[rows], matches[rows] = np.minimum((places * sizes).round(2), sizes - 0.01), matched
    return controls, matches
