"""Fitting the shared calibration by maximum likelihood."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.media.schedule import thinned
from gazecast.models.calibration import KNOTS, Calibration, log_salience, prior_terms
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Stimulus
from gazecast.study.walk import walk_screens
from gazecast.training.log_linear import Case, fit_log_linear, mean_loss
from gazecast.training.provenance import having_seen
from gazecast.vision.resample import centre_offsets, resize

BLURS = (0.0, 0.008, 0.016, 0.025, 0.036, 0.05, 0.07, 0.1)
MAX_EXAMPLES = 1500
"""More than this changes twenty numbers too little to be worth the time."""
_USUAL_BLUR = 0.025
_SMOOTHNESS = 2e-3
_PULL_OF_ONE_STIMULUS = 0.05
_LEAST_PULL = 1e-7
_SLOPES = len(KNOTS) - 1
# Makes each prior term about as large as a curve term, so that one pull suits both.
_PRIOR_SCALE = np.array([4, 4, 12, 12, 8], np.float32)
_LOWEST = np.array([0.02] * _SLOPES + [-20.0] * len(_PRIOR_SCALE))
_HIGHEST = np.full(len(_LOWEST), 20.0)
_OUT_OF_SIGHT_NATS = 40
_FEWEST_FOR_A_LATTICE = 60


@dataclass(frozen=True, eq=False)
class Example:
    """A raw map on its grid, and how much gaze fell in each cell."""

    raw: Map
    gaze: Map
    weight: float
    study: str = ""
    view: Image | None = None
    """The picture, for fits that have to make the raw map again."""


def calibrate[P: Provider](model: P, stimuli: Sequence[Stimulus], *, cautious: bool = False) -> P:
    """`model` with its calibration for stills, for video or both fitted to `stimuli`.

    Every study counts the same, and within it every stimulus. `cautious` keeps the fit near
    the present values as far as the stimuli are few.
    """
    for start, is_video in ((model.still, False), (model.video, True)):
        chosen = [s for s in stimuli if s.is_video == is_video and s.is_viewed]
        if examples := collect_examples(model, chosen):
            pull = _PULL_OF_ONE_STIMULUS / len(chosen) if cautious else 0.0
            fitted = fit_calibration(examples, start or Calibration(), pull)
            model = model.calibrated(fitted, is_video=is_video)
    return having_seen(model, stimuli)


def collect_examples(
    model: Provider,
    stimuli: Sequence[Stimulus],
    *,
    most: int = MAX_EXAMPLES,
    keep_views: bool = False,
) -> list[Example]:
    """The model's raw maps of the pictures, or of the clips' moments, with their gaze."""
    stimuli = thinned(stimuli, most)
    study_sizes = Counter(stimulus.study for stimulus in stimuli)
    examples = []
    for stimulus in stimuli:
        own = []
        moments = thinned(stimulus.moments(min_fixations=1), most // len(stimuli))
        for viewed in walk_screens(stimulus, model.read, moments):
            screen = viewed.screen
            raw = resize(screen.raw, screen.grid_shape).astype(np.float32, copy=False)
            gaze, view = viewed.counts(screen.grid_shape), screen.view if keep_views else None
            own.append(Example(raw, gaze, float(gaze.sum()), stimulus.study, view))
        total = sum(example.weight for example in own) * study_sizes[stimulus.study]
        examples += [replace(example, weight=example.weight / total) for example in own]
    return examples


def fit_calibration(
    examples: Sequence[Example], start: Calibration, pull: float = 0.0
) -> Calibration:
    """The most likely calibration. For a given blur the problem is convex."""
    anchor = _weights_of(start)
    fits: dict[int, tuple[float, Array]] = {}
    best = int(np.abs(np.array(BLURS) - (start.blur if pull else _USUAL_BLUR)).argmin())
    # Likelihood has one peak along the blur, so walk downhill until both neighbours are worse.
    while untried := [
        i for i in (best, best - 1, best + 1) if 0 <= i < len(BLURS) and i not in fits
    ]:
        first_guess = fits[best][1] if fits else anchor
        fits[untried[0]] = _fit_weights(examples, BLURS[untried[0]], first_guess, anchor, pull)
        best = min(fits, key=lambda index: fits[index][0])
    weights = fits[best][1]
    slopes, prior = weights[:_SLOPES], weights[_SLOPES:] * _PRIOR_SCALE
    return Calibration(BLURS[best], tuple(slopes.round(4).tolist()), tuple(prior.round(4).tolist()))


def best_loss(examples: Sequence[Example]) -> float:
    """How well a usual blur and the best curve and prior explain the gaze; lower is better."""
    neutral = _weights_of(Calibration())
    return _fit_weights(examples, _USUAL_BLUR, neutral / 2, neutral, 0.0)[0]


def _weights_of(calibration: Calibration) -> Array:
    return np.concatenate([calibration.slopes, np.array(calibration.prior) / _PRIOR_SCALE])


def _terms(salience: Map, rows: Array, columns: Array) -> Array:
    """The terms whose weighted sum is the log density, as terms x cells."""
    step = np.float32(KNOTS[1] - KNOTS[0])
    curve = np.clip(salience[rows, columns] - KNOTS[:-1, None].astype(np.float32), 0, step)
    y, x = centre_offsets(salience.shape[0])[rows], centre_offsets(salience.shape[1])[columns]
    return np.concatenate([curve, (prior_terms(x, y) * _PRIOR_SCALE).T])


def _cases(examples: Sequence[Example], blur: float) -> list[Case]:
    """A lattice of each example's cells, and one more cell that holds the mean terms at the gaze.

    That cell is too unlikely to count in the normaliser, and the loss is linear in its terms.
    """
    # Over many maps, a shifting lattice of one cell in four estimates the normaliser well.
    cases, step = [], 2 if len(examples) >= _FEWEST_FOR_A_LATTICE else 1
    for index, example in enumerate(examples):
        height, width = example.raw.shape
        salience = log_salience(example.raw, (height, width), blur)
        lattice = np.mgrid[index % step : height : step, index // 2 % step : width : step]
        fixated = example.gaze.nonzero()
        at_gaze = _terms(salience, *fixated) @ (example.gaze[fixated] / example.gaze.sum())
        terms = np.column_stack([_terms(salience, *lattice.reshape(2, -1)), at_gaze])
        gaze = np.zeros(terms.shape[1], np.float32)
        gaze[-1] = 1
        cases.append(Case(terms, -_OUT_OF_SIGHT_NATS * gaze, gaze, example.weight))
    return cases


def _fit_weights(
    examples: Sequence[Example], blur: float, first_guess: Array, anchor: Array, pull: float
) -> tuple[float, Array]:
    """The penalised loss and the weights. The unknowns are the weights' drift from `anchor`."""
    cases = [
        case._replace(offset=case.offset + anchor.astype(np.float32) @ case.terms)
        for case in _cases(examples, blur)
    ]
    bends = np.diff(np.eye(len(anchor))[:_SLOPES], axis=0)
    penalty = 2 * (_SMOOTHNESS * bends.T @ bends + max(pull, _LEAST_PULL) * np.eye(len(anchor)))
    bounds = _LOWEST - anchor, _HIGHEST - anchor
    drift = fit_log_linear(cases, penalty, first_guess - anchor, bounds)
    return mean_loss(cases, drift) + float(drift @ penalty @ drift) / 2, anchor + drift
