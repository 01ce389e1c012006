"""The human score: each observer predicted by the blurred map of the others."""

from collections.abc import Iterator, Sequence

import numpy as np

from gazecast.arrays import Array
from gazecast.evaluation import formulas
from gazecast.evaluation.formulas import MapStats
from gazecast.evaluation.human_map import blurred_counts, profiles
from gazecast.evaluation.truth import Truth

HUMAN_METRICS = ("auc", "auc_borji", "sauc", "nss", "ig")
"""The others depend on how many fixations there are, so one observer's are no ceiling."""
PRIOR_SHARE = 0.1
"""For IG the others' map is mixed with the centre prior, since it is zero in places."""
_SAMPLES_A_SIGMA = 4
_MOST_FIXATIONS_IN_PAIRS = 2000
"""Past this, as with raw gaze samples, whole maps cost less than all pairs of fixations."""


def human_scores(truth: Truth, metrics: Sequence[str]) -> dict[str, float]:
    """The mean over fixations, for those of `metrics` that have one."""
    stage, observers = truth.stage, truth.fixations.observer
    wanted = [name for name in metrics if name in HUMAN_METRICS]
    if not wanted or observers.min() == observers.max():
        return {}
    # The map is smooth: a lattice gives its spread of values. Those at the gaze are exact.
    lattice = [_lattice(*axis) for axis in zip(stage.shape, stage.sigma, strict=True)]
    everyone, at_gaze = truth.human.values[np.ix_(*lattice)], truth.human.values[truth.cells]
    rounding = 1e-6 * float(everyone.max())
    negatives = _negatives_on(lattice, truth) if "sauc" in wanted else np.zeros(0)
    scores, weights = [], []
    for own, own_map, own_at_gaze in _each_observer(truth, lattice):
        others, fixated = everyone - own_map, at_gaze[own] - own_at_gaze
        others[others < rounding] = fixated[fixated < rounding] = 0
        stats = MapStats(others)
        scores.append([_score(name, stats, fixated, negatives, truth, own) for name in wanted])
        weights.append(own.sum())
    return dict(zip(wanted, np.average(scores, axis=0, weights=weights).tolist(), strict=True))


def _each_observer(truth: Truth, lattice: list[Array]) -> Iterator[tuple[Array, Array, Array]]:
    """Which fixations are an observer's, and the map of these on the lattice and at themselves."""
    stage, observers, (rows, columns) = truth.stage, truth.fixations.observer, truth.cells
    masks = (observers == observer for observer in np.unique(observers))
    if len(observers) > _MOST_FIXATIONS_IN_PAIRS:
        for own in masks:
            whole = blurred_counts(rows[own], columns[own], stage.shape, stage.sigma)
            yield own, whole[np.ix_(*lattice)], whole[rows[own], columns[own]]
        return
    all_down, all_across = map(profiles, truth.cells, stage.shape, stage.sigma, strict=True)
    for own in masks:
        down, across = all_down[own], all_across[own]
        pairs = down[:, rows[own]] * across[:, columns[own]]
        yield own, down[:, lattice[0]].T @ across[:, lattice[1]], pairs.sum(axis=0)


def _score(
    name: str, others: MapStats, fixated: Array, negatives: Array, truth: Truth, own: Array
) -> float:
    if name == "sauc":
        cells = negatives.nonzero()[0]
        if not len(cells):
            return np.nan
        return formulas.shuffled_auc(fixated, others.values.take(cells), negatives[cells])
    if name == "ig":
        if truth.stage.prior is None:
            return np.nan
        prior = truth.stage.prior[truth.cells][own]
        density = (1 - PRIOR_SHARE) * fixated / (~own).sum() + PRIOR_SHARE * prior
        return formulas.information_gain(density, prior)
    measure = {"auc": formulas.auc, "auc_borji": formulas.auc_borji, "nss": formulas.nss}[name]
    return measure(others, fixated)


def _lattice(length: int, sigma: float) -> Array:
    count = min(length, max(32, int(np.ceil(length * _SAMPLES_A_SIGMA / sigma))))
    return ((np.arange(count) + 0.5) * length / count).astype(np.intp)


def _negatives_on(lattice: list[Array], truth: Truth) -> Array:
    """How many shuffled negatives lie nearest to each point of the lattice."""
    (cells, counts), (height, width) = truth.stage.negatives, truth.stage.shape
    rows, columns = len(lattice[0]), len(lattice[1])
    points = cells // width * rows // height * columns + cells % width * columns // width
    return np.bincount(points, counts)
