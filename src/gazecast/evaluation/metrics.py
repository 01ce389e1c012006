"""The metrics as plain functions on arrays.

Fixations are `x` and `y` in pixels of the map, and each counts for the pixel that holds it. Those
off the map are dropped, with a warning that counts them. Where a metric needs a distribution, a
map is raised by its minimum if that is negative, then divided by its sum; a constant map is
uniform. Nothing is random.

>>> import numpy as np
>>> saliency = np.array([[0, 1], [2, 3]])
>>> auc(saliency, x=[1], y=[1])
0.875
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from gazecast.arrays import Array, Map, Shape
from gazecast.errors import GazecastError
from gazecast.evaluation import formulas
from gazecast.evaluation.formulas import EMD_CELL_PX, MapStats
from gazecast.evaluation.human_map import blurred_counts
from gazecast.media.maps import checked_map


def human_map(x: ArrayLike, y: ArrayLike, shape: Shape, *, sigma_px: float) -> Map:
    """Fixation counts under a Gaussian that is cut at four sigma and mirrored at the borders."""
    if not 0 <= sigma_px <= 1e5:
        raise GazecastError(f"sigma_px must be from 0 to 100,000, not {sigma_px}")
    return blurred_counts(*_cells(x, y, shape), shape, (sigma_px, sigma_px))


def auc(saliency: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """The share of all pixels below a fixated one, with ties as halves (MIT/Tuebingen)."""
    stats = _stats(saliency)
    return formulas.auc(stats, stats.values[_cells(x, y, stats.values.shape)])


def auc_judd(saliency: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """Trapezoids through each fixated pixel, counted once, against all other pixels.

    The MIT scripts break ties with noise; this is the mean over all ways to break them.
    """
    stats = _stats(saliency)
    flat = np.ravel_multi_index(_cells(x, y, stats.values.shape), stats.values.shape)
    return formulas.auc_judd(stats, stats.values.take(np.unique(flat)))


def auc_borji(saliency: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """Trapezoids through thresholds a tenth of the map's range apart.

    The MIT scripts draw negatives at random; this takes all pixels, which is their expectation.
    """
    stats = _stats(saliency)
    return formulas.auc_borji(stats, stats.values[_cells(x, y, stats.values.shape)])


def shuffled_auc(
    saliency: ArrayLike, x: ArrayLike, y: ArrayLike, other_x: ArrayLike, other_y: ArrayLike
) -> float:
    """`auc` with fixations on other stimuli, in pixels of this map, as the negatives."""
    values = _stats(saliency).values
    return formulas.shuffled_auc(
        values[_cells(x, y, values.shape)], values[_cells(other_x, other_y, values.shape)]
    )


def nss(saliency: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """The mean of (S - mean) / standard deviation at the fixations; 0 for a constant map."""
    stats = _stats(saliency)
    return formulas.nss(stats, stats.values[_cells(x, y, stats.values.shape)])


def information_gain(
    density: ArrayLike, x: ArrayLike, y: ArrayLike, baseline: ArrayLike | None = None
) -> float:
    """The mean of log2(S / baseline) at the fixations, in bits. The default baseline is uniform."""
    maps = _pair(density, np.ones(np.shape(density)) if baseline is None else baseline)
    cells = _cells(x, y, maps[0].values.shape)
    return formulas.information_gain(*(own.as_probability(own.values[cells]) for own in maps))


def cc(saliency: ArrayLike, human: ArrayLike) -> float:
    """Pearson's correlation; 0 for a constant `saliency`, NaN for a constant `human`."""
    return formulas.cc(*_pair(saliency, human))


def sim(saliency: ArrayLike, human: ArrayLike) -> float:
    """The sum of min(S, Q), with no min-max scaling first (pysaliency, unlike the MIT scripts)."""
    return formulas.sim(*_pair(saliency, human))


def kl(saliency: ArrayLike, human: ArrayLike) -> float:
    """The sum of Q ln(eps + Q / (S + eps)), in nats, with eps 2.2204e-16. Lower is better."""
    return formulas.kl(*_pair(saliency, human))


def chi_square(saliency: ArrayLike, human: ArrayLike) -> float:
    """Half the sum of (S - Q)^2 / (S + Q), from 0 to 1. Lower is better."""
    return formulas.chi_square(*_pair(saliency, human))


def emd(saliency: ArrayLike, human: ArrayLike, *, cell_px: int = EMD_CELL_PX) -> float:
    """The exact earth mover's distance, in cells of `cell_px`. Lower is better.

    Maps are reduced by averaging areas, where the MIT scripts interpolate.
    """
    if cell_px < 1:
        raise GazecastError(f"cell_px must be at least 1, not {cell_px}")
    return formulas.emd(*_pair(saliency, human), cell_px)


def _stats(values: ArrayLike) -> MapStats:
    return MapStats(checked_map(values, "a map"))


def _pair(first: ArrayLike, second: ArrayLike) -> tuple[MapStats, MapStats]:
    one, other = _stats(first), _stats(second)
    if one.values.shape != other.values.shape:
        raise GazecastError(f"the maps differ in shape: {one.values.shape}, {other.values.shape}")
    return one, other


def _cells(x: ArrayLike, y: ArrayLike, shape: tuple[int, ...]) -> tuple[Array, Array]:
    across, down = (np.atleast_1d(np.asarray(values, np.float64)) for values in (x, y))
    if across.ndim != 1 or across.shape != down.shape:
        raise GazecastError("x and y must be two lists of the same length")
    inside = (across >= 0) & (across < shape[1]) & (down >= 0) & (down < shape[0])
    if not inside.any():
        raise GazecastError(f"no fixation lies on the map of {shape[1]} x {shape[0]} pixels")
    if not inside.all():
        message = f"dropped {(~inside).sum()} of {len(inside)} fixations, which are off the map"
        warnings.warn(message, stacklevel=3)
    return down[inside].astype(np.intp), across[inside].astype(np.intp)
