"""Recording what a model has learned from."""

from collections.abc import Sequence

import numpy as np

from gazecast.models.file import TrainedOn
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Stimulus


def having_seen[P: Provider](model: P, stimuli: Sequence[Stimulus]) -> P:
    """A copy of `model` that lists `stimuli`, so that evaluation leaves them out."""
    if not stimuli:
        return model
    studies = tuple(dict.fromkeys(stimulus.study for stimulus in stimuli))
    seen = TrainedOn(studies, np.stack([stimulus.fingerprint.own for stimulus in stimuli]))
    return model.having_learned_from(seen)
