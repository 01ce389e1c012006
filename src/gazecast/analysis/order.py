"""When each observer first looks at each region, and the order that most of them follow."""

from collections.abc import Sequence

import numpy as np

from gazecast.analysis.scanpath import Scanpath
from gazecast.analysis.shapes import Region
from gazecast.arrays import Array

ORDER_FIXATIONS = 3
"""The order is that of these first fixations: about a second."""
_LEAST_REACHED = 0.02
_MOST_PLACES = 20


def first_looks(inside: Array, observer: Array, ordinal: Array, observers: int) -> Array:
    """The ordinal of each observer's first fixation in each region, or infinity.

    `inside` is regions x fixations, and the result regions x observers.
    """
    firsts = np.full((len(inside), observers), np.inf)
    for first, own in zip(firsts, inside, strict=True):
        np.minimum.at(first, observer[own], ordinal[own])
    return firsts


def first_looks_along(regions: Sequence[Region], scanpaths: Sequence[Scanpath]) -> Array:
    """The `first_looks` of an observer for each of `scanpaths`."""
    x, y = (np.concatenate([getattr(path, axis) for path in scanpaths]) for axis in "xy")
    lengths = [len(path) for path in scanpaths]
    observer = np.repeat(np.arange(len(scanpaths)), lengths)
    ordinal = np.concatenate([np.arange(1, length + 1) for length in lengths])
    inside = np.array([region.contains(x, y) for region in regions])
    return first_looks(inside, observer, ordinal, len(scanpaths))


def likeliest_order(firsts: Array) -> list[int | None]:
    """Each region's place from 1, or None if few reach it.

    Each place goes to the region that most observers reach first, of those not yet placed.
    """
    firsts = np.where(firsts <= ORDER_FIXATIONS, firsts, np.inf)
    waiting = np.flatnonzero(np.isfinite(firsts).mean(axis=1) >= _LEAST_REACHED).tolist()
    places: list[int | None] = [None] * len(firsts)
    for place in range(1, min(len(waiting), _MOST_PLACES) + 1):
        left = firsts[waiting]
        votes = (np.isfinite(left) & (left == left.min(axis=0))).sum(axis=1)
        places[waiting.pop(int(votes.argmax()))] = place
    return places
