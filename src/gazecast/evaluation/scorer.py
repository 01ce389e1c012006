"""Scoring one stimulus: every model and metric, as a mean over its moments."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.evaluation.best_maps import UsualDensities, best_maps
from gazecast.evaluation.contenders import fitted, scored_maps
from gazecast.evaluation.formulas import MapStats
from gazecast.evaluation.humans import human_scores
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.others import CentrePrior, NegativePool
from gazecast.evaluation.panel import CENTRE, HUMAN, Row
from gazecast.evaluation.truth import Stage, Truth, scoring_grid
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Moment, Stimulus
from gazecast.study.walk import Walk


@dataclass(frozen=True, eq=False)
class Outcome:
    """Every model's scores on one stimulus, with the maps of its middle moment."""

    stimulus: Stimulus
    rows: list[Row] = field(default_factory=list)
    moment: Moment | None = None
    maps: Mapping[str, Array | Callable[[], Array]] = field(default_factory=dict)
    """For scores that were resumed, what makes the map again."""
    constant: frozenset[str] = frozenset()
    """The models that gave a constant map."""
    failure: str | None = None


@dataclass(frozen=True)
class Scorer:
    """What is the same for all pictures, or all clips, of a study. Threads may share it."""

    providers: Mapping[str, Provider]
    raw: bool
    metrics: tuple[str, ...]
    baselines: bool
    video_width: int | None
    pool: NegativePool
    prior: CentrePrior
    usual: UsualDensities | None
    """Given if each metric is to have its best map."""
    groups: Mapping[str, str]

    def outcome(self, stimulus: Stimulus) -> Outcome:
        """The scores; or none, if a clip has no moment to score or a file cannot be read."""
        try:
            walk = scored_maps(self.providers, stimulus, raw=self.raw)
            return self._score(stimulus, walk) if walk.moments else Outcome(stimulus)
        except GazecastError as error:
            cause = str(error)
            names_file = f"{stimulus.path.stem}." in cause or stimulus.name in cause
            return Outcome(stimulus, failure=cause if names_file else f"{stimulus.path}: {cause}")

    def map_at(self, model: str, stimulus: Stimulus, time_s: float) -> Array:
        """The map that one model is scored on at one of the moments."""
        walk = scored_maps({model: self.providers[model]}, stimulus, raw=self.raw)
        return next(maps[model][1] for moment, maps in walk if moment.time_s == time_s)

    def _score(self, stimulus: Stimulus, walk: Walk[Array]) -> Outcome:
        stage = Stage(stimulus, *scoring_grid(stimulus, self.video_width), self.pool, self.prior)
        usual = self.usual.without(stimulus) if self.usual else {}
        series: dict[str, list[dict[str, float]]] = defaultdict(list)
        middle, constant = walk.moments[len(walk.moments) // 2], set()
        for moment, outputs in walk:
            maps = {name: values for name, (_, values) in outputs.items()}
            truth = Truth(stage, moment.fixations)
            for name, values in maps.items():
                saliency = MapStats(fitted(values, stage.shape))
                series[name].append(self._measure(saliency, truth, usual.get(name)))
                if saliency.is_constant:
                    constant.add(name)
            if self.baselines:
                series[CENTRE].append(self._measure(stage.centre, truth, None))
            if self.baselines and not stimulus.map_path:
                series[HUMAN].append(human_scores(truth, self.metrics))
            if moment is middle:
                shown = maps
        rows = [self._row(stimulus, n, own, walk.time_ms(n)) for n, own in series.items()]
        return Outcome(stimulus, rows, middle, shown, frozenset(constant))

    def _measure(self, saliency: MapStats, truth: Truth, usual: Map | None) -> dict[str, float]:
        maps = best_maps(saliency, truth, self.metrics, usual) if self.usual else {}
        return {m: METRICS[m].measure(maps.get(m, saliency), truth) for m in self.metrics}

    def _row(
        self, stimulus: Stimulus, model: str, series: list[dict[str, float]], time_ms: float
    ) -> Row:
        columns = {name: [own.get(name, math.nan) for own in series] for name in self.metrics}
        means = {name: _mean(column) for name, column in columns.items()}
        moments = columns if stimulus.is_video else None
        names = stimulus.study, model, stimulus.name
        return Row(*names, stimulus.is_video, means, time_ms, moments, self.groups[stimulus.name])


def _mean(values: Sequence[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return sum(known) / len(known) if known else math.nan
