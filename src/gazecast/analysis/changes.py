"""The 90% interval of the true change in a region's share, between two versions.

A model's error in the log odds of a share has a part that both versions have, which only scales
the change, and a part that one has alone. That part grows with how much the versions differ.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from gazecast.analysis.intervals import LEVEL, Margins, to_angle
from gazecast.analysis.likeness import Unlikeness
from gazecast.arrays import Array

CHANGES_PATH = Path(__file__).with_name("fitted") / "changes.json"
FLOOR = 0.005
"""Added to each side of the odds, since below it no share is told from another."""
SDS_TO_AN_END = 1.645

_DRAWS = 2000


@dataclass(frozen=True)
class ChangeErrors:
    """What `recipes/change_errors.py` measured on `neural`, in log odds."""

    share_sd: float
    """Of the error of one share."""
    variances: tuple[float, ...]
    """Of the error of a change, for each of `change_terms`."""
    usual_width: float
    """The `usual_width` of its margins, to which other models' are compared."""

    def interval(
        self, before: Array, after: Array, unlike: Unlikeness, margins: Margins
    ) -> tuple[Array, Array]:
        """The ends of each change in share, for a model whose shares have these `margins`."""
        roughness = max(usual_width(margins) / self.usual_width, 1)
        predicted = log_odds(after) - log_odds(before)
        own_sd = roughness * np.sqrt(change_terms(predicted, unlike) @ self.variances)
        shared_sd = np.sqrt(np.maximum((roughness * self.share_sd) ** 2 - own_sd**2 / 4, 0))
        shared_draws, own_draws = _normal_draws()
        shared, own = np.outer(shared_sd, shared_draws), np.outer(own_sd / 2, own_draws)
        changes = _share(log_odds(after)[:, None] + shared + own)
        changes -= _share(log_odds(before)[:, None] + shared - own)
        low, high = np.quantile(changes, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1).clip(-1, 1)
        # Between versions that look the same, whatever a model sees is its own noise.
        reach = np.where(unlike.inside + unlike.elsewhere == 0, 0, after - before)
        return np.minimum(low, reach), np.maximum(high, reach)


def log_odds(shares: Array) -> Array:
    """The scale on which small and large shares err alike."""
    odds: Array = np.log((shares + FLOOR) / (1 - shares + FLOOR))
    return odds


def change_terms(predicted: Array, unlike: Unlikeness) -> Array:
    """What the error of a `predicted` change in log odds depends on, along a new last axis."""
    return np.stack([np.ones_like(predicted), *unlike, np.abs(predicted)], axis=-1)


def usual_width(margins: Margins) -> float:
    """The mean width of some usual shares' intervals, as one measure of a model's error."""
    low, high = margins.interval(np.array([0.03, 0.1, 0.3]), np.array([0.01, 0.03, 0.1]))
    return float(np.mean(to_angle(high) - to_angle(low)))


@cache
def change_errors() -> ChangeErrors:
    """The shipped constants."""
    return msgspec.json.decode(CHANGES_PATH.read_bytes(), type=ChangeErrors)


def _share(odds: Array) -> Array:
    """The inverse of `log_odds`."""
    shares: Array = (1 + 2 * FLOOR) / (1 + np.exp(-odds)) - FLOOR
    return shares


@cache
def _normal_draws() -> tuple[Array, Array]:
    """Mirrored in the second, so that swapping the versions only swaps the ends."""
    shared, own = np.random.default_rng(0).standard_normal((2, _DRAWS // 2))
    own *= SDS_TO_AN_END / np.quantile(np.abs(own), LEVEL)
    return np.tile(shared, 2), np.concatenate([own, -own])
