"""Each trial's fixations, dwell and visits in each region, and its moves between regions."""

import math
from collections.abc import Sequence

import numpy as np

from gazecast.analysis.shapes import Moving, Region
from gazecast.arrays import Array
from gazecast.study.showings import Showings

_CELLS_AT_ONCE = 2**21


def region_measures(inside: Array, showings: Showings) -> dict[str, Array]:
    """Each measure as trials x regions, from `inside` as regions x fixations. NaN is unknown."""
    step = max(_CELLS_AT_ONCE // max(inside.shape[1], 1), 1)
    parts = [_measures(inside[at : at + step], showings) for at in range(0, len(inside), step)]
    return {
        name: np.concatenate([part[name] for part in parts]).reshape(len(inside), -1).T
        for name in parts[0]
    }


def smallest_region(regions: Sequence[Region | Moving], inside: Array) -> Array:
    """Each fixation's one region, or -1. Of several, the first with the smallest box around it."""
    chosen = np.full(inside.shape[1], -1, np.int32)
    sizes = [math.prod(region.bounds()[2:]) for region in regions]
    for index in np.argsort(sizes, kind="stable")[::-1]:
        chosen[inside[index]] = index
    return chosen


def transitions(region: Array, showings: Showings) -> dict[str, Array]:
    """How often each trial went from one region to another, given each fixation's region or -1.

    Fixations in no region may lie between the two; in a `direct` transition, none does.
    """
    held = region >= 0
    region, trial, ordinal = region[held], showings.trial[held], showings.ordinal[held]
    moves = (np.diff(trial) == 0) & (np.diff(region) != 0)
    shape = len(showings), *[region.max(initial=0) + 1] * 2
    keys = np.ravel_multi_index((trial[1:][moves], region[:-1][moves], region[1:][moves]), shape)
    keys, kind, counts = np.unique(keys, return_inverse=True, return_counts=True)
    direct = np.bincount(kind[np.diff(ordinal)[moves] == 1], minlength=len(keys))
    columns = *np.unravel_index(keys, shape), counts, direct
    names = "trial", "from_region", "to_region", "transitions", "direct"
    return {name: own.astype(np.int32) for name, own in zip(names, columns, strict=True)}


def _measures(inside: Array, showings: Showings) -> dict[str, Array]:
    """Each measure for every cell, which is a region in a trial."""
    gaze, trials, cells = showings.gaze, len(showings), len(inside) * len(showings)
    region, at = np.nonzero(inside)
    cell, ordinal = region * trials + showings.trial[at], showings.ordinal[at]
    is_first = np.diff(cell, prepend=-1) != 0
    enters = is_first | (np.diff(ordinal, prepend=np.nan) != 1)
    visit, duration_ms = enters.cumsum() - 1, gaze.duration_ms[at]

    def of_first(values: Array) -> Array:
        firsts = np.full(cells, np.nan)
        firsts[cell[is_first]] = values
        return firsts

    fixations = np.bincount(cell, minlength=cells).astype(np.int32)
    trial_fixations = np.tile(np.diff(showings.starts), len(inside)).astype(np.int32)
    trial_ms = np.tile(np.bincount(showings.trial, gaze.duration_ms, trials), len(inside))
    # Where nobody's durations are known, a zero would be the only value, and bias every mean.
    unknown = np.nan if len(gaze) and np.isnan(gaze.duration_ms).all() else 0.0
    return {
        "fixations": fixations,
        "dwell_ms": np.bincount(cell, duration_ms, cells) + unknown,
        "first_onset_ms": of_first(gaze.onset_ms[at[is_first]]),
        "first_ordinal": of_first(ordinal[is_first]),
        "first_fixation_ms": of_first(duration_ms[is_first]),
        "first_visit_ms": of_first(np.bincount(visit, duration_ms)[visit[is_first]]),
        "visits": np.bincount(cell[enters], minlength=cells).astype(np.int32),
        "trial_fixations": trial_fixations,
        "trial_dwell_ms": trial_ms + unknown,
    }
