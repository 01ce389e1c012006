"""`evaluate`: scoring models on studies."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from gazecast.errors import GazecastError
from gazecast.evaluation.contenders import Contenders, load_contenders
from gazecast.evaluation.protocol import chosen_metrics, score
from gazecast.evaluation.scorer import Outcome
from gazecast.evaluation.scores import Scores
from gazecast.files import PathLike
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.evaluating import Evaluating
from gazecast.jobs.result import Outputs, Result, Tables
from gazecast.jobs.score_text import score_tables
from gazecast.jobs.text import Block, plain
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.models.registry import Where
from gazecast.report.cases import Extremes
from gazecast.study.folder import StudySource, load_study
from gazecast.study.stimulus import Stimulus
from gazecast.study.study import Study
from gazecast.words import told_apart

_NAMES = {"scores": "scores.csv", "json": "summary.json", "page": "report.html"}


@dataclass(frozen=True, eq=False)
class Evaluation(Result, Scores):
    """Every model's scores on every stimulus, with intervals, tests and a report."""

    resumed: int = 0
    """How many stimuli an earlier run to the same `out` had scored."""
    _studies: Sequence[Study] = field(default=(), repr=False)
    _extremes: Extremes = field(default=Extremes("nss"), repr=False)
    _workers: int | None = field(default=None, repr=False)

    @classmethod
    def _of(cls, scores: Scores, inputs: Sequence[Path], **more: Any) -> Evaluation:
        found = {part.name: getattr(scores, part.name) for part in fields(scores)}
        for part in ("method", "notes", "failures"):
            found[part] = _without_folders(found[part], inputs)
        return cls(**found, **more, _outputs=Outputs(_NAMES, inputs))

    def tables(self) -> Tables:
        """`scores`, as `table` gives it."""
        return {"scores": self.table()}

    def page(self) -> str:
        """The report: the ranking, the tests, charts, and each model's best and worst cases."""
        from gazecast.report.evaluation import report_page

        cases = self._extremes.illustrated(partial(in_parallel, workers=self._workers))
        return report_page(self, cases, self._studies)

    def to_dict(self) -> dict[str, Any]:
        """`summary`, with None for what is undefined."""
        content: dict[str, Any] = plain(self.summary())
        return content

    def _body(self) -> Iterator[Block]:
        yield from score_tables(self)
        if self.resumed:
            yield f"already scored: {self.resumed} of the stimuli"


def evaluate(
    studies: StudySource | Sequence[StudySource],
    models: Contenders = None,
    *,
    split: str | None = None,
    where: Where = None,
    raw: bool = False,
    out: PathLike | None = None,
    overwrite: bool = False,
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
) -> Evaluation:
    """Score one or more models against recorded gaze, beside a centre baseline and the humans.

    A model is a name, a `Model`, a model file, a folder of maps, a study folder, or a function
    from an RGB array to a map; a dict names them. Stimuli that any of them was trained on are
    left out for all, unless `include_seen`. `pair` names the two models to test without
    correction. `best_maps` scores each metric on its own best map. `video_width` replaces the
    20 x 15 grid. `out` takes scores.csv, summary.json and report.html, and a later run to it
    resumes: it scores only what is new or changed. `scheduler` is the address of a Dask cluster
    that sees the same files. `where` chooses the gaze that is scored.

    >>> scores = gazecast.evaluate("lab", ["gamma", "center"], metrics="nss")
    >>> scores.mean("gamma", "nss") > scores.mean("center", "nss")
    True
    """
    loaded, providers = load_studies(studies, where), load_contenders(models)
    stimuli = [stimulus for study in loaded for stimulus in _split_of(study, split)]
    if scheduler:
        stimuli = list(map(_with_absolute_paths, stimuli))
    names, ranking = chosen_metrics(metrics, rank_by)
    inputs = inputs_in(
        *(study.path for study in loaded),
        *(file for provider in providers.values() for file in provider.files),
        *(v for v in (settings or {}).values() if isinstance(v, str) and Path(v).is_absolute()),
    )
    destination = Outputs(_NAMES, inputs).claim(out, overwrite)
    everyone = [stimulus for study in loaded for stimulus in study.stimuli]
    passes = Evaluating(everyone, split, destination, workers, scheduler)
    extremes = Extremes(ranking)
    places = {(s.study, s.name): place for place, s in enumerate(stimuli, 1)}

    def watch(outcome: Outcome) -> None:
        extremes.add(outcome)
        progress(places[outcome.stimulus.study, outcome.stimulus.name], len(stimuli))

    scores = score(
        providers,
        stimuli,
        metrics=names,
        raw=raw,
        include_seen=include_seen,
        best_maps=best_maps,
        video_width=video_width,
        settings=settings,
        rank_by=ranking,
        pair=pair,
        prior_from=everyone,
        mapper=passes.map,
        outcomes=passes.outcomes,
        watch=watch,
    )
    if split:
        scores = replace(scores, method=[f"Split: {split}.", *scores.method])
    chosen = [f"{s.name}: only where {' and '.join(s.tests)}." for s in loaded if s.tests]
    scores = replace(scores, method=[*chosen, *scores.method])
    result = Evaluation._of(
        scores,
        inputs,
        resumed=passes.resumed,
        _studies=loaded,
        _extremes=extremes,
        _workers=workers,
    )
    return result._written_to(destination)


def load_studies(sources: StudySource | Iterable[StudySource], where: Where) -> list[Study]:
    """One study or several: each once, under a name of its own."""
    given = [sources] if isinstance(sources, str | os.PathLike | Study) else sources
    studies = list({study.path.resolve(): study for study in map(load_study, given)}.values())
    tests = [where] if isinstance(where, str) else list(where or ())
    studies = [study.where(tests) for study in studies]
    names = told_apart([study.name for study in studies], [study.path for study in studies])
    return [
        s if s.name == name else _renamed(s, name) for s, name in zip(studies, names, strict=True)
    ]


def _renamed(study: Study, name: str) -> Study:
    return replace(study, name=name, stimuli=tuple(replace(s, study=name) for s in study.stimuli))


def _with_absolute_paths(stimulus: Stimulus) -> Stimulus:
    map_path = stimulus.map_path and stimulus.map_path.absolute()
    return replace(stimulus, path=stimulus.path.absolute(), map_path=map_path)


def _split_of(study: Study, split: str | None) -> list[Stimulus]:
    if stimuli := study.split(split):
        return stimuli
    if split is None:
        raise GazecastError(f"{study.path}: the study has no stimuli")
    splits = ", ".join(sorted({stimulus.split for stimulus in study.stimuli if stimulus.split}))
    found = f"its splits are {splits}" if splits else "its stimuli.csv gives no splits"
    raise GazecastError(f"{study.path}: has no split '{split}'; {found}")


def _without_folders(lines: Sequence[str], inputs: Sequence[Path]) -> list[str]:
    """Results are sent to others, so a path starts at its study or its folder of maps."""
    roots = {path.parent if path.name == "stimuli" else path for path in inputs}
    roots = {root for root in roots if roots.isdisjoint(root.parents)}
    short = {str(form): root.resolve().name for root in roots for form in (root, root.resolve())}
    for long in sorted(short, key=len, reverse=True):
        lines = [line.replace(long, short[long]) for line in lines]
    return list(lines)
