"""`measure`: a study's recorded gaze as tidy tables, pictures and tests."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.analysis.controls import UNMATCHED
from gazecast.analysis.levels import Hits, Levels, LevelTest
from gazecast.analysis.model_values import ModelValues, model_values
from gazecast.analysis.multimatch import DIMENSIONS, MOST_FIXATIONS
from gazecast.analysis.permutation import ALPHA
from gazecast.analysis.region_input import (
    RegionSource,
    read_study_regions,
    region_files,
    rereadable,
)
from gazecast.analysis.wording import percent, points
from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError, option
from gazecast.evaluation.contenders import Contenders, load_contenders
from gazecast.file_names import folded, portable
from gazecast.files import PathLike
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.measure_tables import SIMILARITIES, TidyTables
from gazecast.jobs.result import Outputs, Result, Tables
from gazecast.jobs.text import Block, TextTable
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.media.images import save_picture
from gazecast.models.provider import Provider
from gazecast.models.registry import Where
from gazecast.report.study_sheets import level_sheet, scanpath_sheet
from gazecast.study.folder import StudySource, load_study
from gazecast.study.names import without_suffix
from gazecast.study.showings import Showings, showings_in
from gazecast.study.study import Study
from gazecast.study.tables import write_table
from gazecast.study.where import find_column
from gazecast.words import counted

MOST_SCENE_FILES = 40
_WHOLE = "whole=0,0,100%,100%"
_SCENES_ON_A_SHEET, _MOST_ROWS_PRINTED = 6, 24
_TABLES = ("by_fixation", "by_trial", "transitions", "similarity")
_SCENE = "scene "


@dataclass(frozen=True, eq=False)
class MeasureResult(Result):
    """A study's fixations and trials as tables, and how the levels of a column differ."""

    study: str
    stimuli: int
    observers: int
    trials: int
    fixations: int
    by: str | None
    regions: list[dict[str, Any]]
    """For each region and level, the means over trials."""
    models: list[dict[str, Any]]
    """For each model, its mean value at the fixations and at their control points."""
    similarity: list[dict[str, Any]]
    """The mean similarity of a scanpath to other observers' and to each model's."""
    tests: list[LevelTest]
    """With `by`, the rows of the table `tests`: each has a `difference`, `p` and `p_corrected`."""
    _tables: Mapping[str, pl.DataFrame] = field(repr=False)
    _showings: Sequence[Showings] = field(repr=False)
    _levels: Levels | None = field(repr=False)

    def tables(self) -> Tables:
        """`by_fixation`, `by_trial`, `transitions`, `similarity`, and with `by` also `tests`."""
        return {name: own.cast({pl.Categorical: pl.String}) for name, own in self._tables.items()}

    def maps(self, scene: str) -> dict[str, Map]:
        """With `by`: the density at each level, on the stimulus or group of this name."""
        if not self._levels or scene not in self._levels.scenes:
            raise GazecastError(f"no levels were compared on '{scene}'; see `tests` for the names")
        return self._levels.maps(scene)

    def _draw(self) -> Image:
        if not self._levels:
            return scanpath_sheet(self.study, self._showings)
        ranked = sorted(
            (t for t in self.tests if t.of == "map"), key=lambda t: (t.p_corrected, t.p)
        )
        scenes = list(dict.fromkeys(str(test.name) for test in ranked))[:_SCENES_ON_A_SHEET]
        return level_sheet(self.study, self._levels, scenes, self.tests)

    def _write(self, kind: str, path: Path) -> None:
        if kind == "scanpaths":
            save_picture(scanpath_sheet(self.study, self._showings), path)
        elif self._levels and kind.startswith(_SCENE):
            scene = kind.removeprefix(_SCENE)
            save_picture(level_sheet(self.study, self._levels, [scene], self.tests), path)
        elif kind in self._tables:
            write_table(self._tables[kind], path)
        else:
            super()._write(kind, path)

    def _body(self) -> Iterator[Block]:
        yield (
            f"{self.study}: {counted(self.fixations, 'fixation')} in "
            f"{counted(self.trials, 'trial')} of {counted(self.observers, 'observer')} on "
            f"{counted(self.stimuli, 'stimulus', 'stimuli')}."
        )
        by = [self.by] if any(row["level"] is not None for row in self.regions) and self.by else []
        means = {"fixations": 1, "dwell_ms": 0, "first_onset_ms": 0}
        rows = [
            [row["region"], *[row["level"]] * len(by), row["trials"], percent(row["looked_at"])]
            + [_number(row[name], places) for name, places in means.items()]
            for row in self.regions
        ]
        yield from _listed(["region", *by, "trials", "looked at in", *means], rows)
        rows = [[_number(cell, 2) for cell in row.values()] for row in self.models]
        yield from _listed(["model", "mean at fixations", "at control points"], rows)
        rows = [[_number(cell, 2) for cell in row.values()] for row in self.similarity]
        yield from _listed(["scanpaths like", *DIMENSIONS], rows)
        yield from self._test_blocks()

    def _test_blocks(self) -> Iterator[Block]:
        rows = [
            [
                f"{test.second} - {test.first}",
                test.name or test.of,
                f"{test.design}: {test.second_observers} and {test.first_observers}",
                f"{points(test.difference)} points"
                if test.name
                else f"{percent(test.difference)} moved; by chance {percent(test.by_chance or 0)}",
                f"{test.p_corrected:.2g}" + " *" * (test.p_corrected < ALPHA),
            ]
            for test in sorted(self.tests, key=lambda test: test.of)
            if test.of != "map"
        ]
        yield from _listed([str(self.by), "tested", "observers", "difference", "corrected p"], rows)
        if maps := [test.p_corrected < ALPHA for test in self.tests if test.of == "map"]:
            yield f"Single maps with a corrected p < {ALPHA}: {sum(maps)} of {len(maps):,}."


def measure(
    study: StudySource,
    regions: RegionSource | None = None,
    *,
    models: Contenders = None,
    where: Where = None,
    by: str | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    overwrite: bool = False,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> MeasureResult:
    """Count a study's gaze by fixation, and by trial and region; by default the whole stimulus.

    `models` adds each one's value at every fixation and at a matched control point. `by` names a
    column whose levels are mapped and tested against each other. `seed` fixes all that is drawn
    at random. `out` takes the tables and pictures.

    >>> result = gazecast.measure("lab", "left=0,0,50%,100%", where="ordinal<=3")
    >>> result.tables()["by_trial"].row(0)[:5]
    ('0.png', 'p0', '1', 'left', 1)
    """
    if seed < 0:
        raise GazecastError(f"{option('seed')} must be at least 0, not {seed}")
    whole = load_study(study)
    chosen, random = whole.where(where), np.random.default_rng(seed)
    if not any(len(stimulus.fixations) for stimulus in chosen):
        raise GazecastError(f"{chosen.path}: has no fixations to measure, as in a study of maps")
    providers = load_contenders(models) if models else {}
    regions = rereadable(regions)
    shapes = read_study_regions(_WHOLE if regions is None else regions, whole.stimuli)
    # Labels take a quarter of the memory of text.
    table = chosen.table(with_dropped=True).cast({pl.String: pl.Categorical})
    showings = list(showings_in(chosen, table))
    by = None if by is None else _column(table, by)
    levels = Levels(table[by], showings) if by else None
    files = (file for provider in providers.values() for file in provider.files)
    outputs = Outputs(_names(levels), inputs_in(chosen.path, *region_files(regions), *files))
    destination = outputs.claim(out, overwrite)

    tidy = TidyTables(table, showings, shapes, providers, random)
    hits = {own.stimulus.name: tidy.add_regions(own) for own in showings}
    if regions is None:
        hits = {name: Hits([], own.inside[:0]) for name, own in hits.items()}
    tests = levels.tests(hits, random) if levels else []
    del hits
    failures, notes = _add_scanpaths(tidy, showings, providers, seed, workers, progress)
    tables = tidy.tables()
    if levels:
        tables["tests"] = pl.DataFrame(map(asdict, tests), infer_schema_length=None).with_columns(
            pl.col(pl.Float64).round(5)
        )
    return MeasureResult(
        chosen.name + f" ({', '.join(chosen.tests)})" * bool(chosen.tests),
        len(showings),
        table["observer"].n_unique(),
        sum(map(len, showings)),
        len(tables["by_fixation"]),
        by,
        _region_means(tables["by_trial"], by and tidy.renamed.get(by, by)),
        _model_means(tables["by_fixation"], tidy.model_columns),
        tables["similarity"]
        .group_by("against", maintain_order=True)
        .agg(pl.mean(*SIMILARITIES))
        .to_dicts(),
        tests,
        tables,
        showings,
        levels,
        notes=[*_notes(chosen, showings, tidy, tables), *notes, *_level_notes(levels)],
        failures=failures,
        _outputs=outputs,
    )._written_to(destination)


def _column(table: pl.DataFrame, by: str) -> str:
    try:
        return find_column(by, table.drop("on_stimulus").columns)
    except GazecastError as error:
        raise GazecastError(
            f"{error}. For a property of the stimuli, add a column to stimuli.csv"
        ) from None


def _names(levels: Levels | None) -> dict[str, str]:
    names = {kind: f"{kind}.csv" for kind in _TABLES}
    if levels is None:
        return names | {"scanpaths": "scanpaths.png"}
    names |= {"tests": "tests.csv", "picture": "levels.png", "scanpaths": "scanpaths.png"}
    scenes = list(levels.scenes)[:MOST_SCENE_FILES]
    stems = [portable(re.sub(r"[^\w-]+", "_", without_suffix(scene))[:100]) for scene in scenes]
    if len(set(map(folded, stems))) < len(stems):
        stems = [f"{number}_{stem}" for number, stem in enumerate(stems, 1)]
    return names | {_SCENE + a: f"levels/{b}.png" for a, b in zip(scenes, stems, strict=True)}


def _add_scanpaths(
    tidy: TidyTables,
    showings: Sequence[Showings],
    models: Mapping[str, Provider],
    seed: int,
    workers: int | None,
    progress: Progress,
) -> tuple[list[str], list[str]]:
    """Run the models and compare the scanpaths. Gives the failures and the notes."""
    viewed = [own for own in showings if len(own.gaze)]
    lacking = {name: m.lacking([own.stimulus.path for own in viewed]) for name, m in models.items()}
    failures, seen = [], dict.fromkeys(models, 0)
    work = partial(_run_models, models, lacking, tidy.controls, seed)
    for done, (own, found) in enumerate(
        zip(viewed, in_parallel(work, viewed, workers), strict=True), 1
    ):
        if isinstance(found, GazecastError):
            failures.append(f"{own.stimulus.name}: {found}")
        values, known = ({}, []) if isinstance(found, GazecastError) else found
        tidy.add_scanpaths(own, values)
        seen |= {name: seen[name] + 1 for name in known}
        progress(done, len(viewed))
    notes = [
        f"{name} was made from the gaze on {count:,} of these stimuli, so its values are too high."
        for name, count in seen.items()
        if count
    ]
    notes += [
        f"{name} has no map for {counted(len(paths), 'stimulus', 'stimuli')}; its cells are empty."
        for name, paths in lacking.items()
        if paths
    ]
    return failures, notes


def _run_models(
    models: Mapping[str, Provider],
    lacking: Mapping[str, set[Path]],
    controls: Array,
    seed: int,
    showings: Showings,
) -> tuple[dict[str, ModelValues], list[str]] | GazecastError:
    """The models' values on one stimulus, and the models that have learned from it."""
    able = {name: m for name, m in models.items() if showings.stimulus.path not in lacking[name]}
    if not able:
        return {}, []
    try:
        values = model_values(able, showings, controls[showings.gaze.row], seed)
        return values, [name for name, model in able.items() if model.has_seen(showings.stimulus)]
    except GazecastError as error:
        return error


def _region_means(trials: pl.DataFrame, by: str | None) -> list[dict[str, Any]]:
    # A column that changes within a trial is not among the trials' own.
    level = pl.col(by) if by in trials.columns and by else pl.lit(None)
    means = trials.group_by("region", level.alias("level"), maintain_order=True).agg(
        pl.len().alias("trials"),
        (pl.col("fixations") > 0).mean().alias("looked_at"),
        pl.mean("fixations", "dwell_ms", "first_onset_ms"),
    )
    means = means.with_row_index("order").with_columns(pl.min("order").over("region"))
    return means.sort("order", "level").drop("order").to_dicts()


def _model_means(fixations: pl.DataFrame, columns: Mapping[str, str]) -> list[dict[str, Any]]:
    return [
        {
            "model": name,
            "fixations": fixations[own].mean(),
            "controls": fixations[f"{own}_control"].mean(),
        }
        for name, own in columns.items()
    ]


def _notes(
    study: Study, showings: Sequence[Showings], tidy: TidyTables, tables: Mapping[str, pl.DataFrame]
) -> Iterator[str]:
    fixations = tables["by_fixation"]
    if dropped := sum(stimulus.dropped for stimulus in study):
        yield f"Left out {counted(dropped, 'row')} off the stimulus, repeated or empty."
    if samples := sum(own.are_samples for own in showings):
        yield (
            f"The rows on {counted(samples, 'stimulus', 'stimuli')} are raw samples: `fixations` "
            "counts samples there, and scanpaths are not compared."
        )
    for name, lost in (("duration_ms", "dwell"), ("onset_ms", "first onset")):
        if blank := fixations[name].null_count():
            yield f"{name} is missing for {counted(blank, 'fixation')}, so {lost} is empty there."
    if tidy.overlapping:
        yield (
            f"{counted(tidy.overlapping, 'fixation is', 'fixations are')} in several regions: "
            "by_trial counts each, and the other tables take the smallest."
        )
    if bare := len(showings) - tables["by_trial"]["stimulus"].n_unique():
        yield f"by_trial has no rows for {counted(bare, 'stimulus', 'stimuli')} without regions."
    if (fixations["control_match"] == UNMATCHED).any():
        yield "Control points are uniform, since matching needs gaze on another group of stimuli."
    if any(np.diff(own.starts).max() > MOST_FIXATIONS for own in showings if not own.are_samples):
        yield f"Scanpaths are compared on their first {MOST_FIXATIONS} fixations."
    for name, new in tidy.renamed.items():
        yield f"The study's own column {name} is written as {new}."


def _level_notes(levels: Levels | None) -> Iterator[str]:
    yield from levels.notes if levels else ()
    if levels and len(levels.scenes) > MOST_SCENE_FILES:
        yield (
            f"All {len(levels.scenes):,} scenes are tested, and the first {MOST_SCENE_FILES} get a "
            f"picture of their own; {option('where')} chooses others."
        )


def _listed(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[Block]:
    if rows:
        yield TextTable(header, rows[:_MOST_ROWS_PRINTED])
    if len(rows) > _MOST_ROWS_PRINTED:
        yield f"and {len(rows) - _MOST_ROWS_PRINTED:,} more rows"


def _number(value: object, places: int) -> str:
    return "-" if value is None else value if isinstance(value, str) else f"{value:.{places}f}"
