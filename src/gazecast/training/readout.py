"""Fitting the linear parts of the networks to a study, without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gazecast.arrays import Array
from gazecast.media.schedule import thinned
from gazecast.models.neural.network import Network
from gazecast.study.stimulus import Stimulus
from gazecast.study.walk import walk_screens
from gazecast.training.log_linear import Case, derivatives, fit_log_linear, mean_loss
from gazecast.training.provenance import having_seen

MAX_CASES = 400
"""Pictures or moments. More would change the few weights too little to be worth the memory."""
PULLS = (256.0, 64.0, 16.0, 4.0, 1.0)
"""For how many groups of stimuli the stock model counts against the new gaze, strongest first."""
RIDGE = 0.05
"""Holds the weights of features that the study hardly shows, but other pictures will."""
FOLDS = 5
FEWEST_GROUPS_TO_CHOOSE = 4
_GAZE_SIGMA_CELLS = 0.5

type Groups = dict[tuple[str, str], list[Case]]


def fit_readout[N: Network[Any]](model: N, stimuli: Sequence[Stimulus]) -> N:
    """`model` with its readout fitted to the pictures, and its video part to the clips.

    Both are pulled towards their present values, as strongly as cross-validation over groups of
    stimuli advises. The calibration is left as it is, and should be fitted afterwards.
    """
    for is_video in (False, True):
        chosen = [s for s in stimuli if s.is_viewed and s.is_video == is_video]
        if groups := cases_by_group(model, chosen):
            model = model.reweighted(_cautious_change(groups), is_video=is_video)
    return having_seen(model, stimuli)


def cases_by_group(
    model: Network[Any], stimuli: Sequence[Stimulus], most_cases: int = MAX_CASES
) -> Groups:
    """Pictures, or clips' moments, as cases for a change of weights. Each clip weighs the same."""
    groups: Groups = {}
    for stimulus in thinned(stimuli, most_cases):
        moments = thinned(stimulus.moments(min_fixations=1), max(1, most_cases // len(stimuli)))
        for viewed in walk_screens(stimulus, model.read_features, moments):
            count, rows, columns = viewed.screen.raw.shape
            planes = viewed.screen.raw.reshape(count, -1)
            gaze = viewed.shares((rows, columns), _GAZE_SIGMA_CELLS).ravel()
            case = Case(planes[1:], planes[0], gaze, 1 / len(moments))
            groups.setdefault((stimulus.study, stimulus.group), []).append(case)
    return groups


def _cautious_change(groups: Groups) -> Array:
    cases = [case for group in groups.values() for case in group]
    change = np.zeros(len(cases[0].terms))
    # With this metric the penalty is the divergence from the stock map, whatever the terms' units.
    _, metric = derivatives(cases, change)
    metric = (metric + RIDGE * np.eye(len(metric))) / len(groups)
    pull = PULLS[0]
    if len(groups) >= FEWEST_GROUPS_TO_CHOOSE:
        pull = _best_pull(list(groups.values()), metric)
    return fit_log_linear(cases, pull * metric).astype(np.float32)


def _best_pull(groups: list[list[Case]], metric: Array) -> float:
    folds = [
        [case for group in groups[start::FOLDS] for case in group]
        for start in range(min(FOLDS, len(groups)))
    ]
    losses = np.zeros(len(PULLS))
    for held_out in folds:
        rest = [case for fold in folds if fold is not held_out for case in fold]
        change = None
        for index, pull in enumerate(PULLS):
            change = fit_log_linear(rest, pull * metric, change)
            losses[index] += mean_loss(held_out, change) * sum(case.weight for case in held_out)
    return PULLS[int(losses.argmin())]
