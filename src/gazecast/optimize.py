"""Minimising a smooth function of a few unknowns."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import nlopt
import numpy as np

from gazecast.arrays import Array

_LEAST_RELATIVE_GAIN = 1e-6
_MAX_EVALUATIONS = 5000


def minimize(
    loss_and_gradient: Callable[[Array], tuple[float, Array]],
    start: Array,
    bounds: Sequence[tuple[float, float]] | None = None,
) -> tuple[float, Array]:
    """The lowest loss that L-BFGS finds, and its place."""
    low, high = np.transpose(bounds or [(-math.inf, math.inf)] * len(start))
    best = math.inf, np.clip(start, low, high)
    failures: list[BaseException] = []

    def objective(place: Array, gradient: Array) -> float:
        nonlocal best
        try:
            loss, gradient[:] = loss_and_gradient(place)
        except BaseException as failure:  # NLopt would report it, even Ctrl-C, as its own.
            failures.append(failure)
            solver.force_stop()
            return best[0]
        if loss < best[0]:
            best = float(loss), place.copy()
        return float(loss)

    solver = nlopt.opt(nlopt.LD_LBFGS, len(start))
    solver.set_min_objective(objective)
    solver.set_lower_bounds(low)
    solver.set_upper_bounds(high)
    solver.set_ftol_rel(_LEAST_RELATIVE_GAIN)
    solver.set_maxeval(_MAX_EVALUATIONS)
    # NLopt's line search gives up once the loss is as low as its own rounding can show.
    with suppress(nlopt.RoundoffLimited, nlopt.runtime_error, nlopt.ForcedStop):
        solver.optimize(best[1])
    if failures:
        raise failures[0]
    return best
