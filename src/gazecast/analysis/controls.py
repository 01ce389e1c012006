"""Control points: places that an observer might have looked at, had the content not mattered."""

from collections.abc import Sequence

import numpy as np

from gazecast.arrays import Array

UNMATCHED = "uniform"


def control_points(
    places: Array, group: Array, matches: Sequence[Array], random: np.random.Generator
) -> tuple[Array, Array]:
    """For each of `places`, as fractions x 2, that of a fixation on another group of stimuli.

    It is drawn from those that agree with it in the first of `matches` that leaves any, or else
    uniformly. Also gives the index of that match, or `len(matches)`. All codes count from 0.
    """
    controls, matched = random.random(places.shape), np.full(len(places), len(matches))
    for index, key in enumerate(matches):
        if (matched < index).all():
            break
        donors = _donors(key.astype(np.int64), group, random)
        wanted = (donors >= 0) & (matched > index)
        controls[wanted], matched[wanted] = places[donors[wanted]], index
    return controls, matched


def _donors(key: Array, group: Array, random: np.random.Generator) -> Array:
    """For each row, a random one of the same key and another group; -1 if there is none."""
    order = np.lexsort((group, key))
    start, count = _runs(np.diff(key[order], prepend=-1) != 0)
    own_start, own_count = _runs(
        (np.diff(key[order], prepend=-1) != 0) | (np.diff(group[order], prepend=-1) != 0)
    )
    drawn = start + (random.random(len(key)) * (count - own_count)).astype(np.intp)
    drawn += own_count * (drawn >= own_start)
    donors = np.empty(len(key), np.intp)
    donors[order] = np.where(count > own_count, order[drawn.clip(max=len(key) - 1)], -1)
    return donors


def _runs(begins: Array) -> tuple[Array, Array]:
    """For each item, where its run starts and how long it is."""
    starts = np.flatnonzero(begins)
    lengths = np.diff(starts, append=len(begins))
    return np.repeat(starts, lengths), np.repeat(lengths, lengths)
