"""Minimising a smooth function of a few unknowns."""

import math
from collections.abc import Callable
from contextlib import suppress

import nlopt

from gazecast.arrays import Array

_LEAST_RELATIVE_GAIN = 1e-6
_MAX_EVALUATIONS = 5000


def minimize(
    loss_and_gradient: Callable[[Array], tuple[float, Array]],
    start: Array,
) -> tuple[float, Array]:
    """The lowest loss that L-BFGS finds, and its place."""
    best = math.inf, start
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
    solver.set_ftol_rel(_LEAST_RELATIVE_GAIN)
    solver.set_maxeval(_MAX_EVALUATIONS)
    # NLopt's line search gives up once the loss is as low as its own rounding can show.
    with suppress(nlopt.RoundoffLimited, nlopt.runtime_error, nlopt.ForcedStop):
        solver.optimize(start)
    if failures:
        raise failures[0]
    return best
