"""Fitting the `regression` baseline."""

from collections.abc import Sequence

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.baselines.regression import Regression
from gazecast.study.stimulus import Stimulus
from gazecast.training.channel_samples import samples_of
from gazecast.training.provenance import having_seen


def fit_regression(model: Regression, stimuli: Sequence[Stimulus]) -> Regression:
    """`model` with the weights for stills, for video or both fitted to `stimuli`.

    A kind without stimuli keeps its weights, or if it has none takes the other's.
    """
    fitted = {}
    for name, is_video in (("still_weights", False), ("video_weights", True)):
        weights = _least_squares(model, [s for s in stimuli if s.is_video == is_video])
        if weights is not None:
            fitted[name] = weights
    if not fitted:
        raise GazecastError("no stimulus has both something to see and gaze to learn from")
    fallback = dict.fromkeys(("still_weights", "video_weights"), next(iter(fitted.values())))
    return having_seen(model.replace(arrays={**fallback, **model.arrays, **fitted}), stimuli)


def _least_squares(model: Regression, stimuli: Sequence[Stimulus]) -> Array | None:
    """Solve the normal equations, which take no memory a sample."""
    terms = len(model.channels.names) + 1
    gram, moments = np.zeros((terms, terms)), np.zeros(terms)
    for stimulus in stimuli:
        for channels, gaze, _ in samples_of(model, stimulus):
            design = np.vstack([channels.reshape(terms - 1, -1), np.ones(gaze.size)])
            gram += design @ design.T
            moments += design @ gaze.ravel()
    return np.linalg.lstsq(gram, moments)[0].astype(np.float32) if gram.any() else None
