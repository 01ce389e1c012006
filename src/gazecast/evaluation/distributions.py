"""The two distributions that intervals and tests need."""

import math
from functools import cache

import numpy as np

from gazecast.arrays import Array

_MOST_RANKS_COUNTED = 50


def normal_below(z: float) -> float:
    """The chance that a standard normal value is below `z`."""
    return math.erfc(-z / math.sqrt(2)) / 2


@cache
def student_margin(degrees: int, alpha: float) -> float:
    """The size that Student's t exceeds with chance `alpha`, in either direction."""
    # With t = sqrt(degrees) tan(angle), the density is a power of the angle's cosine.
    edges = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(degrees)), 2**15)
    within = np.cumsum(np.cos(edges[1:] - edges[1] / 2) ** (degrees - 1))
    return math.sqrt(degrees) * math.tan(np.interp(1 - alpha, within / within[-1], edges[1:]))


def signed_rank_tail(differences: Array) -> float:
    """The chance that, with random signs, one sign's ranks add up to as little as they do here.

    Ties share their mean rank. Past 50 differences the sum is taken to be normal.
    """
    _, group, ties = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * ties.cumsum() - ties + 1)[group]
    least = min(doubled_ranks[differences > 0].sum(), doubled_ranks[differences < 0].sum())
    if len(differences) > _MOST_RANKS_COUNTED:
        spread = float(np.linalg.norm(doubled_ranks)) / 2
        return normal_below((least - doubled_ranks.sum() / 2) / spread)
    chances = np.ones(1)
    for rank in doubled_ranks:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return float(chances[: least + 1].sum())
