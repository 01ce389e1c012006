"""Fitting a density whose log is a weighted sum of maps, by penalised likelihood."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array

_MAX_STEPS = 30
_TOLERANCE_NATS = 1e-4


class Case(NamedTuple):
    """One picture or moment, with its cells in a row: log density = offset + weights . terms."""

    terms: Array
    """Terms x cells."""
    offset: Array
    gaze: Array
    """The share of the fixations in each cell."""
    weight: float = 1.0


def fit_log_linear(
    cases: Sequence[Case],
    penalty: Array,
    start: Array | None = None,
    bounds: tuple[Array, Array] | None = None,
) -> Array:
    """The weights w that minimise the cases' `mean_loss` plus w . `penalty` . w / 2.

    The problem is convex and has few unknowns, so Newton's method needs about five passes.
    `bounds` are each weight's lowest and highest value.
    """
    low, high = bounds or (np.array(-np.inf), np.array(np.inf))
    weights: Array = np.clip(np.zeros(len(penalty)) if start is None else start, low, high)

    def objective(weights: Array) -> float:
        return mean_loss(cases, weights) + float(weights @ penalty @ weights) / 2

    value = objective(weights)
    for _ in range(_MAX_STEPS):
        gradient, curvature = derivatives(cases, weights)
        gradient += penalty @ weights
        step = _bounded_step(gradient, curvature + penalty, weights - high, weights - low)
        while gradient @ step > _TOLERANCE_NATS and (tried := objective(weights - step)) >= value:
            step /= 2
        if not gradient @ step > _TOLERANCE_NATS:
            break
        weights, value = weights - step, tried
    return weights


def _bounded_step(gradient: Array, curvature: Array, least: Array, most: Array) -> Array:
    """Newton's step within bounds that hold zero, by the method of active sets."""
    step, held = np.zeros(len(gradient)), np.zeros(len(gradient), bool)
    for _ in range(4 * len(step)):
        change = np.zeros(len(step))
        downhill = gradient - curvature @ step
        change[~held] = np.linalg.solve(curvature[np.ix_(~held, ~held)], downhill[~held])
        room = np.where(change > 0, most - step, least - step)
        reach = np.divide(room, change, out=np.full(len(step), np.inf), where=change != 0)
        if reach.min() < 1:
            step += reach.min() * change
            held[reach.argmin()] = True
            continue
        step += change
        inwards = np.where(step - least < most - step, 1, -1) * (gradient - curvature @ step)
        if not (inwards[held] > 1e-12).any():
            break
        held[np.where(held, inwards, 0).argmax()] = False
    return step


def mean_loss(cases: Sequence[Case], weights: Array) -> float:
    """Cross-entropy in nats a fixation."""
    losses = [-case.gaze @ _log_density(case, weights) for case in cases]
    return float(np.average(losses, weights=[case.weight for case in cases]))


def derivatives(cases: Sequence[Case], weights: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian of `mean_loss`."""
    gradient, curvature = np.zeros(len(weights)), np.zeros((len(weights), len(weights)))
    total = sum(case.weight for case in cases)
    for case in cases:
        density = np.exp(np.maximum(_log_density(case, weights), -40))
        centred = case.terms - (case.terms @ density)[:, None]
        gradient -= case.weight / total * (centred @ case.gaze)
        centred *= np.sqrt(density)
        curvature += case.weight / total * (centred @ centred.T)
    return gradient, curvature


def _log_density(case: Case, weights: Array) -> Array:
    logits: Array = case.offset + weights.astype(np.float32) @ case.terms
    logits -= logits.max()
    logits -= np.log(np.exp(np.maximum(logits, -40)).sum())
    return logits
