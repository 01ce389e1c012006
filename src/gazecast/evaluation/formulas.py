"""The arithmetic of each metric, on inputs that are already checked."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.vision.resample import resize

EPS = 2.2204e-16
EMD_CELL_PX = 32
MAX_EMD_CELLS = 12_500
_BORJI_THRESHOLDS = np.arange(11) / 10


@dataclass(frozen=True, eq=False)
class MapStats:
    """A map, and what several metrics need of it, each computed once."""

    values: Array

    @cached_property
    def ascending(self) -> Array:
        return np.sort(self.values, axis=None)

    @cached_property
    def low(self) -> float:
        return float(self.values.min())

    @cached_property
    def span(self) -> float:
        return float(self.values.max()) - self.low

    @property
    def is_constant(self) -> bool:
        return self.span == 0

    @cached_property
    def distribution(self) -> Array:
        return self.as_probability(self.values)

    @cached_property
    def centred(self) -> tuple[Array, float]:
        """The map less its mean, and the mean, on a scale of 0 to 1: no offset costs digits."""
        scaled = self.values - self.low
        scaled /= self.span
        mean = float(scaled.mean())
        return np.subtract(scaled, mean, out=scaled), mean

    @cached_property
    def deviation(self) -> float:
        """The standard deviation of `centred`."""
        return math.sqrt(_dot(self.centred[0], self.centred[0]) / self.values.size)

    def as_probability(self, values: Array) -> Array:
        """Values of this map, on the scale on which the map is non-negative and sums to 1."""
        if self.is_constant:
            return np.full_like(values, 1 / self.values.size)
        return self._lifted(values) / self._total

    @cached_property
    def _total(self) -> float:
        return float(self._lifted(self.values).sum())

    def _lifted(self, values: Array) -> Array:
        return values - self.low if self.low < 0 else values


def auc(saliency: MapStats, fixated: Array) -> float:
    """The share of all pixels below a fixated value, with ties as halves."""
    return rank_share(fixated, saliency.ascending)


def rank_share(positives: Array, ascending: Array, weights: Array | None = None) -> float:
    """The chance that a positive exceeds one of the sorted negatives, with ties as halves."""
    below = ascending.searchsorted(positives, "left")
    not_above = ascending.searchsorted(positives, "right")
    if weights is None:
        return float((below + not_above).sum() / (2 * len(ascending) * len(positives)))
    running = np.concatenate([[0], weights.cumsum()])
    return float((running[below] + running[not_above]).sum() / (2 * running[-1] * len(positives)))


def shuffled_auc(fixated: Array, negatives: Array, weights: Array | None = None) -> float:
    """`auc` against given values; `weights` says how often each one counts."""
    if weights is None:
        return rank_share(fixated, np.sort(negatives))
    order = negatives.argsort()
    return rank_share(fixated, negatives[order], weights[order])


def auc_judd(saliency: MapStats, fixated_once: Array) -> float:
    """The mean over all ways to break ties, which the original draws from with noise."""
    positives, pixels = np.sort(fixated_once), saliency.ascending
    others = len(pixels) - len(positives)
    if not others:
        return float("nan")
    first, last = (positives.searchsorted(positives, side) for side in ("left", "right"))
    below = pixels.searchsorted(positives, "left") - first
    tied = pixels.searchsorted(positives, "right") - last - below
    place = np.arange(1, len(positives) + 1) - first
    false_rate = 1 - (below + tied * place / (last - first + 1)) / others
    return float(1 - (false_rate.sum() - false_rate[0] / 2) / len(positives))


def auc_borji(saliency: MapStats, fixated: Array) -> float:
    """The expectation over the original's random negatives."""
    pixels = saliency.ascending
    low, high = float(pixels[0]), float(pixels[-1])
    thresholds = (low + _BORJI_THRESHOLDS * (high - low)).clip(max=high).astype(pixels.dtype)
    true_rate, false_rate = (
        np.append(1 - values.searchsorted(thresholds) / len(values), 0)
        for values in (np.sort(fixated), pixels)
    )
    return float(-np.trapezoid(true_rate, false_rate))


def nss(saliency: MapStats, fixated: Array) -> float:
    """Standard deviations above the map's mean."""
    if saliency.is_constant:
        return 0.0
    scaled = (float(fixated.mean(dtype=np.float64)) - saliency.low) / saliency.span
    return (scaled - saliency.centred[1]) / saliency.deviation


def information_gain(probability: Array, baseline: Array) -> float:
    """Bits a fixation, from both densities' values at the fixations."""
    return float(np.log2((probability + EPS) / (baseline + EPS)).mean(dtype=np.float64))


def cc(saliency: MapStats, human: MapStats) -> float:
    """Pearson's correlation."""
    if human.is_constant:
        return float("nan")
    if saliency.is_constant:
        return 0.0
    covariance = _dot(saliency.centred[0], human.centred[0]) / human.values.size
    return covariance / (saliency.deviation * human.deviation)


def sim(saliency: MapStats, human: MapStats) -> float:
    """Histogram intersection."""
    return float(np.minimum(saliency.distribution, human.distribution).sum())


def kl(saliency: MapStats, human: MapStats) -> float:
    """Nats lost when `saliency` stands in for `human`."""
    terms = saliency.distribution + EPS
    np.divide(human.distribution, terms, out=terms)
    terms += EPS
    return _dot(human.distribution, np.log(terms, out=terms))


def chi_square(saliency: MapStats, human: MapStats) -> float:
    """The symmetric form, from 0 to 1."""
    difference = saliency.distribution - human.distribution
    total = saliency.distribution + human.distribution
    total += np.finfo(total.dtype).tiny
    return 0.5 * _dot(difference, np.divide(difference, total, out=total))


def emd(saliency: MapStats, human: MapStats, cell_px: int) -> float:
    """The least mean distance, in cells, over which one distribution moves onto the other."""
    from gazecast.evaluation.transport import least_transport

    rows, columns = (-(-side // cell_px) for side in human.values.shape)
    if rows * columns > MAX_EMD_CELLS:
        raise GazecastError(
            f"EMD on {columns} x {rows} cells is past the limit of {MAX_EMD_CELLS:,} cells"
        )
    first, second = (
        resize(stats.distribution, (rows, columns)).astype(np.float64)
        for stats in (saliency, human)
    )
    # Mass that both have in one cell never moves, which makes the problem a quarter the size.
    surplus = first / first.sum() - second / second.sum()
    return least_transport(surplus)


def _dot(first: Array, second: Array) -> float:
    # Row by row, so that single precision never has to hold a long sum.
    return float(np.vecdot(first, second).sum(dtype=np.float64))
