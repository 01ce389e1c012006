"""Intervals and tests over stimuli."""

import math
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array
from gazecast.evaluation.distributions import normal_below, signed_rank_tail, student_margin

ALPHA = 0.05
RESAMPLES = 4000
NEGLIGIBLE = 0.0025
"""Models that differ by less on every stimulus are one: errors of resampling can share a sign."""
_DRAWS_AT_ONCE = 2**19


class Estimate(NamedTuple):
    """A mean over stimuli and its 95% interval, which is NaN for a single stimulus."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        if math.isnan(self.mean):
            return "-"
        interval = "" if math.isnan(self.low) else f" [{self.low:z.3f}, {self.high:z.3f}]"
        return f"{self.mean:z.3f}{interval}"


def bootstrap(columns: Array, groups: Array | None = None) -> list[Estimate]:
    """The estimate for each column of a table with a row a stimulus. NaN cells are left out.

    Rows of one of `groups`, numbered from 0, are drawn together. The percentiles are widened as
    Hesterberg (2015) describes, since plain ones cover too little when stimuli are few.
    """
    values, known = _group_sums(columns, np.arange(len(columns)) if groups is None else groups)
    count, random = len(values), np.random.default_rng(0)
    means = np.empty((RESAMPLES, columns.shape[1]))
    for part in np.array_split(means, min(RESAMPLES, 1 + RESAMPLES * count // _DRAWS_AT_ONCE)):
        drawn = random.integers(count, size=(len(part), count))
        drawn += count * np.arange(len(part))[:, None]
        times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
        with np.errstate(invalid="ignore"):
            part[:] = (times @ values) / (times @ known)
    with np.errstate(invalid="ignore"):
        overall = (values.sum(axis=0) / known.sum(axis=0)).tolist()
    counts = np.count_nonzero(known, axis=0).tolist()
    return list(map(_estimate, overall, counts, means.T, strict=True))


def group_means(values: Array, groups: Array) -> Array:
    """The mean of each group's values, less NaN; NaN for a group that has no others."""
    totals, counts = _group_sums(values[:, None], groups)
    with np.errstate(invalid="ignore"):
        means: Array = (totals / counts)[:, 0]
    return means


def _group_sums(columns: Array, groups: Array) -> tuple[Array, Array]:
    """For each group and column, the sum of the cells that are not NaN, and their number."""
    totals, counts = np.zeros((2, groups.max() + 1, columns.shape[1]))
    np.add.at(totals, groups, np.nan_to_num(columns))
    np.add.at(counts, groups, ~np.isnan(columns))
    return totals, counts


def _estimate(mean: float, size: int, resampled: Array) -> Estimate:
    if size < 2:
        return Estimate(mean, math.nan, math.nan)
    tail = normal_below(-math.sqrt(size / (size - 1)) * student_margin(size - 1, ALPHA))
    low, high = np.quantile(resampled[~np.isnan(resampled)], [tail, 1 - tail])
    return Estimate(mean, float(low), float(high))


def t_interval(values: Array) -> Estimate:
    """Student's interval, for verdicts on so few stimuli that a bootstrap is too narrow."""
    mean, count = float(values.mean()), len(values)
    if count < 2:
        return Estimate(mean, math.nan, math.nan)
    margin = float(student_margin(count - 1, ALPHA) * values.std(ddof=1) / count**0.5)
    return Estimate(mean, mean - margin, mean + margin)


def signed_rank_p(differences: Array) -> float:
    """Two-sided p of Wilcoxon's signed-rank test. Zeros and NaN are left out."""
    return min(2 * signed_rank_tail(differences[np.abs(differences) > 0]), 1.0)


def holm(p_values: Array) -> Array:
    """Holm's correction, which holds the chance of any false finding in the family."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def fewest_stimuli(tests: int) -> int:
    """With fewer, none of `tests` corrected tests can pass, even if one model always wins."""
    return math.floor(math.log2(2 * tests / ALPHA)) + 1
