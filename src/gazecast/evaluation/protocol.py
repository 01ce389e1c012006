"""The scoring protocol: every model on the same stimuli, and a word on whatever is left out."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from gazecast.errors import GazecastError
from gazecast.evaluation.best_maps import UsualDensities, mean_densities
from gazecast.evaluation.contenders import Contenders, load_contenders
from gazecast.evaluation.metric_table import MAP_METRICS, METRICS, metric_names
from gazecast.evaluation.others import CentrePrior, NegativePool
from gazecast.evaluation.panel import CENTRE, Row
from gazecast.evaluation.scorer import Outcome, Scorer
from gazecast.evaluation.scores import Scores
from gazecast.evaluation.selection import (
    Mapper,
    gaze_notes,
    independent_groups,
    named,
    select,
    unit_of,
)
from gazecast.media.schedule import MOMENTS_PER_S
from gazecast.study.stimulus import MIN_FIXATIONS_A_MOMENT, Stimulus


def score(
    models: Contenders,
    stimuli: Sequence[Stimulus],
    *,
    metrics: str | Iterable[str] | None = None,
    raw: bool = False,
    baselines: bool = True,
    include_seen: bool = False,
    best_maps: bool = False,
    video_width: int | None = None,
    settings: Mapping[str, object] | None = None,
    rank_by: str | None = None,
    pair: Sequence[str] | None = None,
    prior_from: Sequence[Stimulus] | None = None,
    mapper: Mapper = map,
    outcomes: Callable[[Scorer, Sequence[Stimulus]], Iterable[Outcome]] | None = None,
    watch: Callable[[Outcome], None] | None = None,
) -> Scores:
    """Score `models` on `stimuli`, which may come from several studies.

    `baselines` adds the centre Gaussian and the human score. IG's centre prior comes from
    `prior_from`, by default `stimuli`. `mapper` may be a parallel `map`, `outcomes` takes its
    place in the pass that scores, and `watch` is shown each outcome. The other options are those of
    `gazecast.evaluate`.
    """
    if not stimuli:
        raise GazecastError("there are no stimuli to score")
    if raw and best_maps:
        raise GazecastError("best maps are derived from densities, so they cannot be raw")
    if video_width is not None and video_width < 2:
        raise GazecastError(f"the video width must be at least 2 cells, not {video_width}")
    names, ranking = chosen_metrics(metrics, rank_by)
    providers = load_contenders(models, settings)
    paths = [stimulus.path for stimulus in stimuli]
    lacking = {name: provider.lacking(paths) for name, provider in providers.items()}
    tested = _checked_pair(pair, [*providers, *[CENTRE] * baselines])
    priors = _by_panel(s for s in prior_from or stimuli if len(s.fixations))
    rows: list[Row] = []
    notes, failures = [], []
    for key, group in _by_panel(stimuli).items():
        said = list(gaze_notes(group))
        viewed = [stimulus for stimulus in group if stimulus.is_viewed]
        applicable = names
        if viewed and viewed[0].map_path:
            applicable = tuple(name for name in names if name in MAP_METRICS)
            said.append(f"it has maps and no fixations, so only {', '.join(MAP_METRICS)} apply")
        if viewed and applicable:
            chosen = select(providers, viewed, lacking, mapper, include_seen=include_seen)
            usual = None
            if best_maps:
                needed = chosen.stimuli if "sauc" in applicable else []
                means = mapper(partial(mean_densities, chosen.providers), needed)
                usual = UsualDensities(
                    {s: own for s, own in zip(needed, means, strict=True) if isinstance(own, dict)}
                )
            groups = independent_groups(chosen.stimuli)
            others = NegativePool(viewed), CentrePrior(priors.get(key, viewed))
            scorer = Scorer(
                chosen.providers, raw, applicable, baselines, video_width, *others, usual, groups
            )
            tally = _Tally(scorer)
            due = chosen.stimuli
            for outcome in outcomes(scorer, due) if outcomes else mapper(scorer.outcome, due):
                tally.add(outcome)
                if watch:
                    watch(outcome)
            rows += tally.rows
            failures += chosen.failures + tally.failures
            said += [*chosen.notes, *tally.notes(unit_of(viewed))]
        notes += [f"{key[0]}: {note}." for note in said]
    if not rows:
        raise GazecastError("\n  ".join(["nothing is left to score", *notes, *failures[:10]]))
    method = list(_method(stimuli, raw, best_maps, video_width, settings))
    return Scores(rows, names, ranking, tested, method, notes, failures)


def chosen_metrics(
    metrics: str | Iterable[str] | None, rank_by: str | None
) -> tuple[tuple[str, ...], str]:
    """The metrics to compute, and the one that ranks: by default NSS, or else the first."""
    names = metric_names(metrics)
    ranking = metric_names(rank_by)[0] if rank_by else "nss" if "nss" in names else names[0]
    return tuple(dict.fromkeys([*names, ranking])), ranking


def _checked_pair(pair: Sequence[str] | None, models: list[str]) -> tuple[str, str] | None:
    if pair is None:
        return None
    if len(pair) != 2 or len({*pair} & {*models}) != 2:
        raise GazecastError(f"the pair to test must be two of {', '.join(models)}")
    return pair[0], pair[1]


def _by_panel(stimuli: Iterable[Stimulus]) -> dict[tuple[str, bool], list[Stimulus]]:
    groups = defaultdict(list)
    for stimulus in stimuli:
        groups[stimulus.study, stimulus.is_video].append(stimulus)
    return groups


def _method(
    stimuli: Sequence[Stimulus],
    raw: bool,
    best_maps: bool,
    video_width: int | None,
    settings: Mapping[str, object] | None,
) -> Iterator[str]:
    maps = "raw maps" if raw else "densities"
    changes = ", ".join(f"{name}={_short(value)}" for name, value in (settings or {}).items())
    yield (
        f"Models are scored on {'the best map for each metric, from ' if best_maps else ''}"
        f"their {maps}{changes and f', with {changes}'}."
    )
    for (study, is_video), group in _by_panel(stimuli).items():
        if any(stimulus.map_path for stimulus in group):
            yield f"{study}: maps at the size of the study's own."
            continue
        low, high = (extreme(stimulus.sigma_px for stimulus in group) for extreme in (min, max))
        sigma = f"{low:.3g} px" if low == high else f"{low:.3g} to {high:.3g} px"
        where = "at stimulus size"
        if is_video:
            grid = f"up to {video_width} cells wide" if video_width else "on a 20 x 15 grid"
            where = f"{grid}, {MOMENTS_PER_S} moments a second"
            sigma = sigma if video_width else "1 cell"
        yield f"{study}: maps {where}; the human map has sigma {sigma}."
    yield "Intervals are 95%, by bootstrap over whole stimuli, or groups of related ones."


def _short(value: object) -> object:
    """A setting that is a path loses its folders, as results are sent to others."""
    return Path(str(value)).name if Path(str(value)).is_absolute() else value


class _Tally:
    """Collects outcomes, and lets go of their maps."""

    def __init__(self, scorer: Scorer) -> None:
        self.rows: list[Row] = []
        self.failures: list[str] = []
        self._scorer = scorer
        self._sparse: list[Stimulus] = []
        self._lone: list[Stimulus] = []
        self._constant: dict[str, list[Stimulus]] = defaultdict(list)

    def add(self, outcome: Outcome) -> None:
        self.rows += outcome.rows
        if outcome.failure:
            self.failures.append(outcome.failure)
        elif outcome.moment is None:
            self._sparse.append(outcome.stimulus)
        elif self._scorer.baselines and len(np.unique(outcome.stimulus.fixations.observer)) == 1:
            self._lone.append(outcome.stimulus)
        for name in sorted(outcome.constant):
            self._constant[name].append(outcome.stimulus)

    def notes(self, unit: str) -> Iterator[str]:
        if self._sparse:
            yield (
                f"skipped {named(self._sparse)} with no moment at which "
                f"{MIN_FIXATIONS_A_MOMENT} fixations are in progress"
            )
        for name, stimuli in self._constant.items():
            yield f"{name} gave a constant map on {named(stimuli)}, for AUC 0.5, NSS 0 and CC 0"
        if self._lone:
            yield f"there is no human score for {named(self._lone)} with a single observer"
        for name in [name for name in self._scorer.metrics if name in ("sauc", "ig")]:
            if self.rows and all(math.isnan(row.values[name]) for row in self.rows):
                yield f"{METRICS[name].title} is undefined, as it needs gaze on another {unit}"
        if "sauc" in self._scorer.metrics and (step := self._scorer.pool.step) > 1:
            yield f"sAUC takes one in {step} of the other fixations as its negatives"
