"""`evaluate`: scoring models on studies, and writing the results."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from gazecast.errors import GazecastError
from gazecast.evaluation.contenders import Contenders
from gazecast.evaluation.protocol import chosen_metrics, score
from gazecast.evaluation.scorer import Outcome
from gazecast.evaluation.scores import Scores
from gazecast.files import atomic_path
from gazecast.jobs.cluster import on_cluster
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.models.catalogue import DEFAULT_MODEL
from gazecast.report.cases import Extremes
from gazecast.study.folder import Study, StudySource, load_study
from gazecast.study.stimulus import Stimulus
from gazecast.study.tables import write_table

OUTPUTS = ("scores.csv", "summary.json", "report.html")


def evaluate(
    studies: StudySource | Sequence[StudySource],
    models: "Contenders | None" = None,
    *,
    split: str | None = None,
    raw: bool = False,
    out: str | os.PathLike[str] | None = None,
    metrics: str | Iterable[str] | None = None,
    rank_by: str | None = None,
    pair: Sequence[str] | None = None,
    best_maps: bool = False,
    video_width: int | None = None,
    include_seen: bool = False,
    settings: Mapping[str, object] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Scores:
    """Score one or more models against recorded gaze, beside a centre baseline and the humans.

    A model is a name, a `Model`, a model file, a folder of maps, a study folder, or a function
    from an RGB array to a map; a dict names them. Stimuli that any of them was trained on are
    left out for all, unless `include_seen`. `pair` names the two models to test without
    correction. `best_maps` scores each metric on its own best map. `video_width` replaces the
    20 x 15 grid. `out` is a folder for scores.csv, summary.json and report.html. `scheduler`
    is the address of a Dask cluster that sees the same files.
    """
    loaded = _load_all(studies)
    stimuli = [stimulus for study in loaded for stimulus in _split_of(study, split)]
    if scheduler:
        stimuli = [replace(stimulus, path=stimulus.path.absolute()) for stimulus in stimuli]
    names, ranking = chosen_metrics(metrics, rank_by)
    if out is not None:
        # Better to fail before the work than after it.
        Path(out).mkdir(parents=True, exist_ok=True)
    extremes, places = (
        Extremes(ranking),
        {(s.study, s.name): place for place, s in enumerate(stimuli, 1)},
    )

    def watch(outcome: Outcome) -> None:
        if out is not None:
            extremes.add(outcome)
        progress(places[outcome.stimulus.study, outcome.stimulus.name], len(stimuli))

    scores = score(
        DEFAULT_MODEL if models is None else models,
        stimuli,
        metrics=names,
        raw=raw,
        include_seen=include_seen,
        best_maps=best_maps,
        video_width=video_width,
        settings=settings,
        rank_by=ranking,
        pair=pair,
        prior_from=[stimulus for study in loaded for stimulus in study.stimuli],
        mapper=partial(on_cluster, scheduler=scheduler)
        if scheduler
        else partial(in_parallel, workers=workers),
        watch=watch,
    )
    if split:
        scores = replace(scores, method=[f"Split: {split}.", *scores.method])
    if out is not None:
        _write(scores, extremes, loaded, Path(out), workers)
    return scores


def _load_all(sources: StudySource | Sequence[StudySource]) -> list[Study]:
    given = [sources] if isinstance(sources, str | os.PathLike | Study) else sources
    studies = list({study.path.resolve(): study for study in map(load_study, given)}.values())
    uses = Counter(study.name for study in studies)
    return [_renamed(s, str(s.path)) if uses[s.name] > 1 else s for s in studies]


def _renamed(study: Study, name: str) -> Study:
    return replace(study, name=name, stimuli=tuple(replace(s, study=name) for s in study.stimuli))


def _split_of(study: Study, split: str | None) -> list[Stimulus]:
    if stimuli := study.split(split):
        return stimuli
    if split is None:
        raise GazecastError(f"{study.path}: the study has no stimuli")
    splits = ", ".join(sorted({stimulus.split for stimulus in study.stimuli if stimulus.split}))
    found = f"its splits are {splits}" if splits else "its stimuli.csv gives no splits"
    raise GazecastError(f"{study.path}: has no split '{split}'; {found}")


def _write(
    scores: Scores, extremes: Extremes, studies: list[Study], out: Path, workers: int | None
) -> None:
    from gazecast.report.evaluation import write_report

    table, summary, report = (out / name for name in OUTPUTS)
    write_table(scores.table(), table)
    with atomic_path(summary) as partial_path:
        partial_path.write_bytes(msgspec.json.format(msgspec.json.encode(scores.summary())))
    cases = extremes.illustrated(partial(in_parallel, workers=workers))
    write_report(scores, cases, studies, report)
