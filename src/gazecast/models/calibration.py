"""The one step that turns any model's raw map into a density."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import msgspec
import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.vision.resample import blur, centre_offsets, resize

FLOOR = 0.01
KNOTS = np.linspace(np.log(FLOOR), np.log(1000), 16)
"""Where the curve may bend, in log(salience / mean salience + FLOOR)."""
PRIOR_TERMS = ("x", "y", "x^2", "y^2", "r")
_MAX_LOG_RANGE = 30

_Slope = Annotated[float, msgspec.Meta(ge=0, le=100)]
_Weight = Annotated[float, msgspec.Meta(ge=-1e4, le=1e4)]


@dataclass(frozen=True)
class Calibration:
    """log density = curve(blurred salience) + centre prior + a constant.

    The defaults leave a map as it is, but for a small uniform floor.
    """

    blur: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    """Sigma, as a fraction of the square root of the picture's area."""
    slopes: Annotated[
        tuple[_Slope, ...], msgspec.Meta(min_length=len(KNOTS) - 1, max_length=len(KNOTS) - 1)
    ] = (1.0,) * (len(KNOTS) - 1)
    """Of the monotone curve, between successive `KNOTS`."""
    prior: tuple[_Weight, _Weight, _Weight, _Weight, _Weight] = (0.0,) * 5
    """Weights of `PRIOR_TERMS`, with x and y from the centre as fractions of each side."""

    def density(self, raw: Map, shape: Shape) -> Map:
        """The density for `raw` on a grid of `shape`: finite, positive, and summing to 1."""
        heights, log_prior = _tables(self, shape)
        position = (log_salience(raw, shape, self.blur) - KNOTS[0]) / (KNOTS[1] - KNOTS[0])
        logit = np.interp(position, np.arange(len(KNOTS)), heights).astype(np.float32)
        logit += log_prior
        logit -= logit.max()
        density: Map = np.exp(np.maximum(logit, -_MAX_LOG_RANGE, out=logit), out=logit)
        density /= density.sum()
        return density


CENTRE_PRIOR = Calibration(prior=(0.0, 0.0, -8.0, -8.0, 0.0))
"""For pictures with nothing to look at: a Gaussian with sigma a quarter of each side."""


def log_salience(raw: Map, shape: Shape, blur_fraction: float) -> Map:
    """The input of the curve. It does not depend on the scale or offset of `raw`."""
    salience = resize(raw, shape)
    low = salience.min()
    salience = blur(salience - low, blur_fraction * (shape[0] * shape[1]) ** 0.5)
    mean = float(salience.mean())
    if mean <= max(1e-6 * abs(float(low)), 1e-30):
        return np.zeros(shape, np.float32)
    logs: Map = np.log(salience * (1 / mean) + FLOOR)
    return logs


def prior_terms(x: Array, y: Array) -> Array:
    """`PRIOR_TERMS` along a new last axis."""
    x, y = np.broadcast_arrays(x, y)
    return np.stack([x, y, x * x, y * y, np.hypot(x, y)], axis=-1)


@lru_cache(maxsize=64)
def _tables(calibration: Calibration, shape: Shape) -> tuple[Array, Map]:
    heights = np.concatenate([[0], np.cumsum(np.diff(KNOTS) * calibration.slopes)])
    terms = prior_terms(centre_offsets(shape[1]), centre_offsets(shape[0])[:, None])
    return heights, terms @ np.array(calibration.prior, np.float32)
