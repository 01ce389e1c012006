"""Several models on the same stimuli: means, intervals, gaps and tests."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.statistics import (
    ALPHA,
    NEGLIGIBLE,
    Estimate,
    bootstrap,
    fewest_stimuli,
    group_means,
    holm,
    signed_rank_p,
)
from gazecast.words import counted

CENTRE = "centre-baseline"
HUMAN = "human"


@dataclass(frozen=True, slots=True)
class Row:
    """One model's scores on one stimulus."""

    study: str
    model: str
    stimulus: str
    is_video: bool
    values: Mapping[str, float]
    time_ms: float = np.nan
    """What the model took for each map scored."""
    moments: Mapping[str, Sequence[float]] | None = None
    """For a clip, the scores that `values` are the means of."""
    group: str | None = None
    """Stimuli of one group are one piece of evidence. None stands for a group of its own."""


class PairedTest(NamedTuple):
    """A paired test. `difference` is the first model's score less the second's."""

    first: str
    second: str
    metric: str
    difference: Estimate
    wins: int
    """On how many stimuli the first is better."""
    p: float
    p_corrected: float

    @property
    def is_significant(self) -> bool:
        return self.p_corrected < ALPHA

    @property
    def p_text(self) -> str:
        """The corrected p, starred if it passes."""
        return f"{self.p_corrected:.2g}{' *' * self.is_significant}"


class Panel:
    """Several models on the very same stimuli: one study's pictures, or its clips."""

    def __init__(self, rows: Sequence[Row], metrics: Sequence[str]) -> None:
        self.study, self.is_video = rows[0].study, rows[0].is_video
        self.metrics = tuple(metric for metric in metrics if metric in rows[0].values)
        """Of those asked for, the ones that apply to this study."""
        self._rows: dict[str, dict[str, Row]] = defaultdict(dict)
        for row in rows:
            self._rows[row.model][row.stimulus] = row
        self.models = sorted(self._rows, key=lambda model: (model == HUMAN, model == CENTRE))
        """As they were given, then the baselines."""
        self.stimuli = [
            name
            for name in self._rows[self.models[0]]
            if all(name in own for own in self._rows.values())
        ]
        numbers: dict[str, int] = {}
        labels = (row.group or row.stimulus for row in self.rows(self.models[0]))
        self.groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
        """The number of each stimulus's group."""
        self.group_count = len(numbers)

    @property
    def title(self) -> str:
        """Such as `osie: 100 pictures`."""
        grouped = f" in {counted(self.group_count, 'group')}" * self._has_groups
        return f"{self.study}: {counted(len(self.stimuli), self.unit)}{grouped}"

    @property
    def unit(self) -> str:
        return "clip" if self.is_video else "picture"

    def rows(self, model: str) -> list[Row]:
        """A model's row for each of `stimuli`."""
        if model not in self.models:
            raise GazecastError(
                f"'{model}' has no scores on {self.study}: {', '.join(self.models)}"
            )
        return [self._rows[model][name] for name in self.stimuli]

    def values(self, model: str, metric: str) -> Array:
        """A model's score on each of `stimuli`; NaN where it is undefined."""
        if metric not in self.metrics:
            raise GazecastError(f"'{metric}' is not among the scores: {', '.join(self.metrics)}")
        return np.array([row.values.get(metric, np.nan) for row in self.rows(model)])

    def estimate(self, model: str, metric: str) -> Estimate:
        """The mean over stimuli, with its bootstrap interval."""
        return self._estimates.get((model, metric)) or self._bootstrap(self.values(model, metric))

    def difference(self, first: str, second: str, metric: str) -> Estimate:
        """The mean of `first` less `second`, stimulus by stimulus, with its interval."""
        return self._bootstrap(self.values(first, metric) - self.values(second, metric))

    def gains_bits(self, first: str, second: str) -> Array:
        """Bits a fixation that `first` gains on each group: by IG, or by KL against a map."""
        metric, scale = ("ig", 1.0) if "ig" in self.metrics else ("kl", -1 / math.log(2))
        gains = scale * (self.values(first, metric) - self.values(second, metric))
        return group_means(gains, self.groups)

    def gap_to_humans(self, model: str, metric: str) -> Estimate:
        """How far below the human score a model is; NaN where there is none."""
        return self._gaps.get((model, metric), Estimate(np.nan, np.nan, np.nan))

    def ranking(self, metric: str) -> list[str]:
        """The models, best first."""
        costs = [-_sign(metric) * self.estimate(model, metric).mean for model in self.models]
        return [self.models[index] for index in np.argsort(costs, kind="stable")]

    def time_ms(self, model: str) -> float:
        """The median time that a model took for a map, or NaN."""
        return float(np.median([row.time_ms for row in self.rows(model)]))

    def compare(self, metric: str, pairs: Sequence[tuple[str, str]] = ()) -> list[PairedTest]:
        """Wilcoxon tests with Holm's correction, of `pairs` or by default of all pairs."""
        ranked = [model for model in self.ranking(metric) if model != HUMAN]
        pairs = pairs or list(combinations(ranked, 2))
        values = {model: self.values(model, metric) for pair in pairs for model in pair}
        differences = np.array([values[first] - values[second] for first, second in pairs])
        if np.isnan(differences).all():
            return []
        differences[~(np.abs(differences) > NEGLIGIBLE).any(axis=1)] *= 0
        p_values = np.array([signed_rank_p(group_means(own, self.groups)) for own in differences])
        wins = (_sign(metric) * differences > 0).sum(axis=1).tolist()
        estimates, corrected = bootstrap(differences.T, self.groups), holm(p_values)
        return [
            PairedTest(
                *pair, metric, estimates[i], wins[i], float(p_values[i]), float(corrected[i])
            )
            for i, pair in enumerate(pairs)
        ]

    @staticmethod
    def neighbours(tests: Sequence[PairedTest]) -> list[PairedTest]:
        """Of the tests of all pairs, those of each model with the next in the ranking."""
        return [next(own) for _, own in groupby(tests, key=lambda test: test.first)]

    def too_few_for(self, tests: int) -> str | None:
        """Says so if, with this few stimuli, none of `tests` corrected tests can pass."""
        count, needed, for_one = self.group_count, fewest_stimuli(tests or 1), fewest_stimuli(1)
        if not tests or count >= needed:
            return None
        unit = "group" if self._has_groups else self.unit
        test = "test" if count < for_one else "corrected test"
        return (
            f"With {counted(count, unit)} no {test} can reach p < {ALPHA}, whatever the "
            f"scores; that takes at least {needed} {unit}s"
            + (f", or {for_one} for one pair named in advance." if tests > 1 else ".")
            + " The intervals are too narrow as well." * (1 < count < for_one)
        )

    @property
    def _has_groups(self) -> bool:
        return self.group_count < len(self.stimuli)

    @cached_property
    def _estimates(self) -> dict[tuple[str, str], Estimate]:
        return self._for_every_score(np.zeros((len(self.metrics), 1)), 1)

    @cached_property
    def _gaps(self) -> dict[tuple[str, str], Estimate]:
        if HUMAN not in self.models:
            return {}
        return self._for_every_score(np.array([self.values(HUMAN, m) for m in self.metrics]), -1)

    def _for_every_score(self, offset: Array, sign: int) -> dict[tuple[str, str], Estimate]:
        keys = [(model, metric) for model in self.models for metric in self.metrics]
        columns = np.tile(offset, (len(self.models), 1)) + sign * np.array(
            [self.values(*key) for key in keys]
        )
        return dict(zip(keys, bootstrap(columns.T, self.groups), strict=True))

    def _bootstrap(self, values: Array) -> Estimate:
        return bootstrap(values[:, None], self.groups)[0]


def _sign(metric: str) -> int:
    return 1 if METRICS[metric].higher_is_better else -1
