"""A permutation test, over observers, of the difference between two levels' gaze.

An observer who met both levels has them swapped, or not, in all of their trials at once. Observers
who met one level are shuffled among each other. So one test serves a within-observer design, a
between-observer one and a mix, and whatever is peculiar to a person stays with that person.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from gazecast.arrays import Array

ALPHA = 0.05
PERMUTATIONS = 1999
_TIE = 1e-4
"""In standard deviations. Labellings that are the same but for rounding must count as ties."""
_CHANCE_LABELLINGS = 20
_CELLS_AT_ONCE = 2**21

type Design = Literal["within", "between", "mixed"]


class SceneGaze(NamedTuple):
    """The gaze on one scene, with a row for each observer at each of two levels."""

    observer: Array
    """Codes from 0, the same in every scene."""
    is_second: Array
    maps: Array
    """As rows x cells."""
    shares: Array
    """As rows x the scene's regions."""
    regions: Array
    """The codes of those regions, from 0."""


class Significance(NamedTuple):
    """Uncorrected and family-wise p-values, and the sizes of the maps' differences."""

    moved: Array
    """The share of gaze that lies elsewhere at the other level, as (real, by chance) x scenes."""
    overall: float
    scenes: Array
    """As 2 x scenes."""
    regions: Array
    """As 2 x regions."""


def design_of(met: Array) -> Design:
    """From whether each observer met each of two levels, as observers x 2."""
    both, one = met.all(axis=1), met[:, 0] != met[:, 1]
    return "between" if not both.any() else "mixed" if one.any() else "within"


def permutation_test(
    samples: Iterable[SceneGaze], met: Array, regions: int, random: np.random.Generator
) -> Significance:
    """Test all scenes together, each scene, and each of so many regions over its scenes."""
    swapped = _swaps(met, random)
    by_scene, moved, by_region = [], [], np.zeros((len(swapped), regions))
    for sample in samples:
        distances, contrasts = _statistics(sample, swapped)
        by_scene.append(distances)
        moved.append(_moved(sample, swapped[: _CHANCE_LABELLINGS + 1]))
        by_region[:, sample.regions] += contrasts
    scenes = np.column_stack(by_scene)
    overall = _p_values(scenes.sum(axis=1, keepdims=True))[0, 0]
    return Significance(
        np.transpose(moved), float(overall), _p_values(scenes), _p_values(np.abs(by_region))
    )


def _swaps(met: Array, random: np.random.Generator) -> Array:
    """Whether each observer's levels are swapped, as labellings x observers. The first is real."""
    swapped = random.integers(0, 2, (PERMUTATIONS + 1, len(met)), bool)
    single = met[:, 0] != met[:, 1]
    levels = np.broadcast_to(met[single, 1], (len(swapped), single.sum()))
    swapped[:, single] = random.permuted(levels, axis=1) != levels
    swapped[0] = False
    return swapped


def _statistics(sample: SceneGaze, swapped: Array) -> tuple[Array, Array]:
    """For each labelling, how far apart the levels' mean maps are, and their mean shares.

    The squared distance has its expected noise taken off, or the level with fewer fixations would
    seem to differ. Both are scaled to vary alike however evenly a labelling splits the rows.
    """
    maps = (sample.maps - sample.maps.mean(axis=0)).astype(np.float32)
    shares = (sample.shares - sample.shares.mean(axis=0)).astype(np.float32)
    rows, squares = len(maps), np.square(maps).sum(axis=1)
    gram = maps @ maps.T if rows < maps.shape[1] else None
    distances, contrasts = [], []
    for part in np.array_split(
        swapped, min(1 + len(swapped) * rows // _CELLS_AT_ONCE, len(swapped))
    ):
        second = (part[:, sample.observer] != sample.is_second).astype(np.float32)
        # The rows sum to zero, so one level's sum is the other's with its sign changed.
        if gram is None:
            total = np.square(second @ maps).sum(axis=1)
        else:
            total = np.einsum("ij,ij->i", second @ gram, second)
        count, own = second.sum(axis=1, dtype=float), second @ squares
        counts, sums = np.array([rows - count, count]), np.array([squares.sum() - own, own])
        sizes = np.maximum(counts, 1)
        weight, reach = counts.prod(axis=0) / rows, (1 / sizes).sum(axis=0)
        noise = ((sums - total / sizes) / (sizes * np.maximum(sizes - 1, 1))).sum(axis=0)
        distances.append(weight * (total * reach**2 - noise))
        contrasts.append((np.sqrt(weight) * reach)[:, None] * (second @ shares))
    return np.concatenate(distances), np.concatenate(contrasts)


def _moved(sample: SceneGaze, swapped: Array) -> tuple[float, float]:
    second = swapped[:, sample.observer] != sample.is_second
    second = second[second.any(axis=1) & ~second.all(axis=1)]
    weights = second / second.sum(axis=1, keepdims=True) - ~second / (~second).sum(1, keepdims=True)
    moved = np.abs(weights.astype(np.float32) @ sample.maps).sum(axis=1) / 2
    return float(moved[0]), float(moved[-_CHANCE_LABELLINGS:].mean())


def _p_values(statistics: Array) -> Array:
    """For each column of labellings x tests: its own p, and that against each labelling's largest.

    The second holds the chance of any false finding among the columns (Westfall and Young).
    """
    spread = statistics.std(axis=0)
    varies = spread > _TIE * np.abs(statistics).max(axis=0)
    scores = (statistics - statistics.mean(axis=0)) / np.where(varies, spread, np.inf)
    real, largest = scores[0] - _TIE, scores.max(axis=1, keepdims=True, initial=-np.inf)
    return np.array([(scores >= real).mean(axis=0), (largest >= real).mean(axis=0)])
