"""The map that does best on each metric, given a density (Kümmerer, Wallis, Bethge 2018)."""

import hashlib
from collections.abc import Mapping

import cv2
import numpy as np

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.evaluation.contenders import fitted, scored_maps
from gazecast.evaluation.formulas import EPS, MapStats
from gazecast.evaluation.human_map import blurred_counts
from gazecast.evaluation.others import PRIOR_SHAPE
from gazecast.evaluation.truth import Truth
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Stimulus
from gazecast.vision.resample import resize

_SIMULATIONS = 200
_CELLS_A_SIGMA = 3


class UsualDensities:
    """Each model's mean density over a study, which its best map for sAUC is divided by."""

    def __init__(self, own: Mapping[Stimulus, Mapping[str, Array]]) -> None:
        self._own = {stimulus.name: means for stimulus, means in own.items() if means}
        self._total: dict[str, Array] = {}
        for means in self._own.values():
            for name, mean in means.items():
                self._total[name] = self._total.get(name, np.zeros(PRIOR_SHAPE)) + mean

    def digest(self) -> str:
        """Stands for the means."""
        return hashlib.sha256(b"".join(mean.tobytes() for mean in self._total.values())).hexdigest()

    def without(self, stimulus: Stimulus) -> dict[str, Map]:
        """By model, over the other stimuli; empty if there are none."""
        own = self._own.get(stimulus.name, {}) if len(self._own) > 1 else {}
        return {name: np.maximum(self._total[name] - mean, 0) for name, mean in own.items()}


def mean_densities(providers: Mapping[str, Provider], stimulus: Stimulus) -> dict[str, Array]:
    """Each provider's density on a small grid, averaged over the moments of a stimulus."""
    means: dict[str, Array] = {}
    try:
        walk = scored_maps(providers, stimulus, raw=False)
        for _, maps in walk:
            for name, (_, values) in maps.items():
                density = MapStats(fitted(values, PRIOR_SHAPE)).distribution
                means[name] = means.get(name, 0) + density / len(walk.moments)
    except GazecastError:
        # The pass that scores meets the same fault, and reports it.
        return {}
    return means


def best_maps(
    density: MapStats, truth: Truth, metrics: tuple[str, ...], usual: Map | None
) -> dict[str, MapStats]:
    """A map for each metric. `usual` is the model's mean density on the other stimuli.

    Of `truth` only the blur and the number of fixations are used.
    """
    maps = dict.fromkeys(metrics, density)
    if truth.stage.stimulus.map_path:
        return maps  # How a published map was blurred, and from how many fixations, is not known.
    if "sauc" in metrics and usual is not None:
        maps["sauc"] = MapStats(density.distribution / (resize(usual, truth.stage.shape) + EPS))
    if {"cc", "kl"} & {*metrics}:
        down, across = truth.stage.sigma
        side = tuple(2 * int(4 * sigma + 0.5) + 1 for sigma in (across, down))
        blurred = cv2.GaussianBlur(
            density.distribution, side, across, sigmaY=down, borderType=cv2.BORDER_CONSTANT
        )
        maps["cc"] = maps["kl"] = MapStats(blurred)
    if "sim" in metrics:
        maps["sim"] = MapStats(_best_for_sim(density.distribution, truth))
    return maps


def _best_for_sim(density: Array, truth: Truth) -> Map:
    """The one quantile of simulated human maps, cell by cell, that sums to 1."""
    full, sigma = np.array(truth.stage.shape), np.array(truth.stage.sigma)
    rows, columns = np.minimum(full, np.ceil(full * _CELLS_A_SIGMA / sigma)).astype(int).tolist()
    down, across = sigma * (rows, columns) / full
    chances = resize(density, (rows, columns)).astype(np.float64).ravel()
    count = len(truth.fixations)
    drawn = np.random.default_rng(0).choice(
        chances.size, (_SIMULATIONS, count), p=chances / chances.sum()
    )
    simulated = np.sort(
        [
            blurred_counts(cells // columns, cells % columns, (rows, columns), (down, across))
            for cells in drawn
        ],
        axis=0,
    )
    quantile = min(int(simulated.sum(axis=(1, 2)).searchsorted(count)), _SIMULATIONS - 1)
    return resize(simulated[quantile], truth.stage.shape)
