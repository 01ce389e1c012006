"""MultiMatch (Jarodzka, Holmqvist and Nyström 2010), without its simplification of scanpaths.

Two sequences of saccades are aligned by the cheapest path through their vector differences. Five
similarities are then one less the median difference along it, over the largest possible.
"""

import math

import numpy as np

from gazecast.arrays import Array
from gazecast.models.bank.compiled import kernel

DIMENSIONS = ("shape", "direction", "length", "position", "duration")
FEWEST_FIXATIONS = 3
MOST_FIXATIONS = 100
"""Longer scanpaths are cut, since aligning takes the product of two lengths."""


def multimatch(fixations: Array, first: Array, second: Array, width: float, height: float) -> Array:
    """The `DIMENSIONS` for pairs of scanpaths, each given by its start and end in `fixations`.

    That holds x, y and a duration, which may be NaN. `first` and `second` are pairs x 2.
    """
    step = np.diff(fixations[:, :2], axis=0, append=0)
    saccades = np.column_stack(
        [step, np.arctan2(step[:, 1], step[:, 0]), np.hypot(*step.T), np.nan_to_num(fixations)]
    )
    starts, ends = np.array([first, second], np.int64).transpose(2, 1, 0)
    counts = np.minimum(ends - starts, MOST_FIXATIONS)
    assert (counts >= FEWEST_FIXATIONS).all()
    medians = _median_differences(saccades, starts.copy(), (counts - 1).copy())
    untimed = np.append(0, np.isnan(fixations[:, 2]).cumsum())
    medians[(untimed[starts + counts - 1] > untimed[starts]).any(axis=1), -1] = np.nan
    diagonal = math.hypot(width, height)
    similarities: Array = 1 - medians / (2 * diagonal, math.pi, diagonal, diagonal, 1)
    return similarities


@kernel
def _median_differences(saccades: Array, starts: Array, counts: Array) -> Array:
    medians = np.empty((len(starts), 5))
    cost = np.full((MOST_FIXATIONS + 1, MOST_FIXATIONS + 1), 1e300)
    cost[0, 0] = 0
    along = np.empty((5, 2 * MOST_FIXATIONS))
    for pair in range(len(starts)):
        a, b = starts[pair, 0] - 1, starts[pair, 1] - 1
        for i in range(1, counts[pair, 0] + 1):
            for j in range(1, counts[pair, 1] + 1):
                dx, dy = (
                    saccades[a + i, 0] - saccades[b + j, 0],
                    saccades[a + i, 1] - saccades[b + j, 1],
                )
                before = min(cost[i - 1, j - 1], cost[i - 1, j], cost[i, j - 1])
                cost[i, j] = before + math.sqrt(dx * dx + dy * dy)
        i, j, steps = counts[pair, 0], counts[pair, 1], 0
        while i > 0:
            one, other = saccades[a + i], saccades[b + j]
            turn = abs(one[2] - other[2])
            along[0, steps] = math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)
            along[1, steps] = min(turn, 2 * math.pi - turn)
            along[2, steps] = abs(one[3] - other[3])
            along[3, steps] = math.sqrt((one[4] - other[4]) ** 2 + (one[5] - other[5]) ** 2)
            along[4, steps] = abs(one[6] - other[6]) / max(one[6], other[6], 1e-9)
            steps += 1
            both, up, left = cost[i - 1, j - 1], cost[i - 1, j], cost[i, j - 1]
            if both <= up and both <= left:
                i, j = i - 1, j - 1
            elif up <= left:
                i -= 1
            else:
                j -= 1
        for dimension in range(5):
            medians[pair, dimension] = _median(along[dimension], steps)
    return medians


@kernel
def _median(values: Array, count: int) -> float:
    """Of the first `count`. Numba takes seconds to compile its own, which also allocates."""
    lower = upper = 1e300
    for i in range(count):
        at_most = 0
        for j in range(count):
            at_most += values[j] <= values[i]
        lower = min(lower, values[i] if at_most > (count - 1) // 2 else 1e300)
        upper = min(upper, values[i] if at_most > count // 2 else 1e300)
    return (lower + upper) / 2
