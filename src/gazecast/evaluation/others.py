"""What a study's other stimuli tell of one: shuffled negatives, and the centre prior."""

import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.evaluation.human_map import profiles
from gazecast.study.stimulus import Stimulus
from gazecast.vision.resample import resize

MAX_NEGATIVES = 250_000
"""Past this, evenly spaced fixations stand for all, so that time stays linear in the stimuli."""
PRIOR_SHAPE = (60, 80)
_BANDWIDTHS = (0.02, 0.03, 0.045, 0.07, 0.1, 0.15, 0.22)
_UNIFORM_SHARES = (0.001, 0.01, 0.05, 0.2)
_MAX_STIMULI_TO_CHOOSE_ON = 100
_CHOOSING = threading.Lock()
"""Without it, every worker would make the same slow choice."""


class NegativePool:
    """The fixations of several stimuli, to be laid over each of them in turn."""

    def __init__(self, stimuli: Sequence[Stimulus]) -> None:
        self.step = max(1, -(-sum(len(s.fixations) for s in stimuli) // MAX_NEGATIVES))
        self._own: dict[str, slice] = {}
        parts, seen, kept = [], 0, 0
        for stimulus in stimuli:
            gaze = stimulus.fixations[-seen % self.step :: self.step]
            parts.append([gaze.y / stimulus.height, gaze.x / stimulus.width])
            self._own[stimulus.name] = slice(kept, kept + len(gaze))
            seen, kept = seen + len(stimulus.fixations), kept + len(gaze)
        self._down, self._across = np.concatenate(parts, axis=1)
        self._latest: tuple[Shape, Array] = (0, 0), np.zeros(0)

    def without(self, stimulus: Stimulus, shape: Shape) -> Array:
        """The flat cell of every fixation on the other stimuli."""
        latest = self._latest
        if latest[0] != shape:
            latest = self._latest = shape, self._flat_cells(shape)
        return np.delete(latest[1], self._own[stimulus.name])

    def _flat_cells(self, shape: Shape) -> Array:
        # The nudge keeps x / width * width from rounding into the pixel before.
        rows, columns = (
            np.minimum((fractions * side + 1e-9).astype(np.intp), side - 1)
            for fractions, side in ((self._down, shape[0]), (self._across, shape[1]))
        )
        cells: Array = rows * shape[1] + columns
        return cells


class CentrePrior:
    """A kernel estimate of where people look whatever the stimulus, each one counting the same.

    Its bandwidth and uniform share are those under which left-out stimuli are most likely.
    """

    def __init__(self, stimuli: Sequence[Stimulus]) -> None:
        self._stimuli = {stimulus.name: stimulus for stimulus in stimuli}

    def without(self, stimulus: Stimulus, shape: Shape) -> Map | None:
        """The density from all stimuli but this one, or None if there are none."""
        if all(name == stimulus.name for name in self._stimuli):
            return None
        with _CHOOSING:
            bandwidth, uniform_share = self._smoothing
        grid = _mixed(_blurred(self._others(stimulus), bandwidth), uniform_share)
        density = resize(grid.astype(np.float32), shape)
        density /= density.sum()
        return density

    @cached_property
    def _total(self) -> Array:
        return sum(map(_shares, self._stimuli.values()), np.zeros(PRIOR_SHAPE))

    @cached_property
    def _smoothing(self) -> tuple[float, float]:
        if len(self._stimuli) < 2:
            return _BANDWIDTHS[-1], _UNIFORM_SHARES[-1]
        stimuli = list(self._stimuli.values())
        likelihood = np.zeros((len(_BANDWIDTHS), len(_UNIFORM_SHARES)))
        for stimulus in stimuli[:: -(-len(stimuli) // _MAX_STIMULI_TO_CHOOSE_ON)]:
            own, others = _shares(stimulus), self._others(stimulus)
            fixated = own.nonzero()
            at_gaze = np.array([_blurred(others, width)[fixated] for width in _BANDWIDTHS])
            mixed = _mixed(at_gaze[:, None], np.array(_UNIFORM_SHARES)[:, None])
            likelihood += np.log(mixed) @ own[fixated]
        best, share = np.unravel_index(likelihood.argmax(), likelihood.shape)
        return _BANDWIDTHS[best], _UNIFORM_SHARES[share]

    def _others(self, stimulus: Stimulus) -> Array:
        own = self._stimuli.get(stimulus.name)
        others = np.maximum(self._total - _shares(own), 0) if own else self._total
        shares: Array = others / others.sum()
        return shares


def _shares(stimulus: Stimulus) -> Array:
    return stimulus.counts(stimulus.fixations, PRIOR_SHAPE) / np.float64(len(stimulus.fixations))


def _blurred(shares: Array, bandwidth: float) -> Array:
    down, across = (_blur_matrix(side, bandwidth) for side in PRIOR_SHAPE)
    blurred: Array = down @ shares.astype(np.float32) @ across
    return blurred


@lru_cache(maxsize=2 * len(_BANDWIDTHS))
def _blur_matrix(side: int, bandwidth: float) -> Map:
    return profiles(np.arange(side), side, bandwidth * side)


def _mixed(density: Array, uniform_share: float | Array) -> Array:
    return (1 - uniform_share) * density + uniform_share / (PRIOR_SHAPE[0] * PRIOR_SHAPE[1])
