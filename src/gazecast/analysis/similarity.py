"""How alike each trial's scanpath is to other observers', and to a model's."""

from collections.abc import Sequence

import numpy as np

from gazecast.analysis.multimatch import DIMENSIONS, FEWEST_FIXATIONS, multimatch
from gazecast.analysis.scanpath import Scanpath
from gazecast.arrays import Array
from gazecast.study.showings import Showings
from gazecast.study.stimulus import Fixations

PARTNERS = 8
"""How many scanpaths each trial is compared with, so that the work grows with the trials."""


def among_observers(showings: Showings, random: np.random.Generator) -> dict[str, Array]:
    """Each trial's mean similarity to its neighbours in a random ring of trials, bar its own."""
    spans = _spans(showings.starts)
    ring = random.permutation(np.flatnonzero(np.diff(spans)[:, 0] >= FEWEST_FIXATIONS))
    around = [np.column_stack([ring, np.roll(ring, n)]) for n in range(1, PARTNERS // 2 + 1)]
    keys = np.unique(np.sort(np.concatenate(around), axis=1) @ [len(spans), 1])
    pairs = np.column_stack(np.divmod(keys, len(spans)))
    observers = showings.gaze.observer[spans[pairs, 0]]
    first, second = pairs[observers[:, 0] != observers[:, 1]].T
    size = showings.stimulus.width, showings.stimulus.height
    found = multimatch(_stacked([showings.gaze]), spans[first], spans[second], *size)
    return _means(np.concatenate([first, second]), np.concatenate([found, found]))


def against_paths(showings: Showings, paths: Sequence[Scanpath]) -> dict[str, Array]:
    """Each trial's mean similarity to `paths`. Both of a pair are cut to the shorter's length."""
    spans = _spans(showings.starts)
    others = len(showings.gaze) + _spans(np.cumsum([0, *map(len, paths)]))
    lengths = np.minimum(np.diff(spans), np.diff(others).T)
    trial, path = np.nonzero(lengths >= FEWEST_FIXATIONS)
    cut = lengths[trial, path, None] * [0, 1]
    size = showings.stimulus.width, showings.stimulus.height
    fixations = _stacked([showings.gaze, *paths])
    return _means(
        trial, multimatch(fixations, spans[trial, :1] + cut, others[path, :1] + cut, *size)
    )


def _spans(starts: Array) -> Array:
    return np.column_stack([starts[:-1], starts[1:]])


def _stacked(paths: Sequence[Scanpath | Fixations]) -> Array:
    return np.concatenate([np.column_stack([path.x, path.y, path.duration_ms]) for path in paths])


def _means(trial: Array, found: Array) -> dict[str, Array]:
    trials, own, pairs = np.unique(trial, return_inverse=True, return_counts=True)
    means = (np.bincount(own, values) / pairs for values in found.T)
    return {"trial": trials, "pairs": pairs} | dict(zip(DIMENSIONS, means, strict=True))
