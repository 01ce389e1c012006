"""Feature maps paired with the gaze on them, which the bank and its baseline learn from."""

from collections.abc import Iterator
from math import nan
from typing import Any, NamedTuple

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.media.schedule import MOMENTS_PER_S
from gazecast.models.bank.channels import GRID
from gazecast.models.base import Model
from gazecast.study.stimulus import Moment, Stimulus
from gazecast.study.walk import walk_screens

_GAZE_SIGMA_CELLS = 1.0


class Sample(NamedTuple):
    """One picture, one screen of a tall page, or one moment of a clip."""

    channels: Array
    gaze: Map
    """The paper's inter-observer map, summing to 1."""
    time_s: float
    """NaN for a still."""


def samples_of(
    model: Model[Any], stimulus: Stimulus, moments_per_s: float = MOMENTS_PER_S
) -> Iterator[Sample]:
    """The samples of one stimulus. A frame that spans several moments gives one."""
    # A study with few observers never has the five at once that scoring asks for.
    observers = len(np.unique(stimulus.fixations.observer))
    moments = stimulus.moments(per_s=moments_per_s, min_fixations=min(max(observers // 2, 1), 5))
    first_moment_of: dict[float, Moment] = {}
    for viewed in walk_screens(stimulus, model.read_features, moments):
        time_s = viewed.frame.time_s
        if first_moment_of.setdefault(time_s, viewed.moment) is viewed.moment:
            gaze = viewed.shares(GRID, _GAZE_SIGMA_CELLS)
            yield Sample(viewed.screen.raw, gaze, time_s if stimulus.is_video else nan)
