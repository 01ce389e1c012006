"""Fitting the shared calibration by maximum likelihood."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.media.images import load_picture
from gazecast.models.base import Model, Screen
from gazecast.models.calibration import KNOTS, Calibration, log_salience, prior_terms
from gazecast.optimize import minimize
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.training.provenance import having_seen
from gazecast.vision.resample import centre_offsets, resize

M = TypeVar("M", bound=Model[Any])

BLURS = (0.0, 0.008, 0.016, 0.025, 0.036, 0.05, 0.07, 0.1)
MAX_EXAMPLES = 1500
"""More than this changes twenty numbers too little to be worth the time."""
_USUAL_BLUR = 0.025
_MIN_SLOPE = 0.02
_SMOOTHNESS = 2e-3
_PULL_OF_ONE_STIMULUS = 0.05
_SLOPES = len(KNOTS) - 1
# Makes each prior term about as large as a curve term, which speeds up the search.
_PRIOR_SCALE = np.array([4, 4, 12, 12, 8], np.float32)


@dataclass(frozen=True, eq=False)
class Example:
    """A raw map on its grid, and the cells where people looked."""

    raw: Map
    rows: Array
    columns: Array
    weight: float
    view: Image | None = None
    """The picture, for fits that have to make the raw map again."""


def calibrate(model: M, stimuli: Sequence[Stimulus], *, cautious: bool = False) -> M:
    """`model` with its calibration for stills, for video or both fitted to `stimuli`.

    Every study counts the same, and within it every stimulus. `cautious` keeps the fit near
    the present values as far as the stimuli are few.
    """
    for kind, is_video in (("still", False), ("video", True)):
        chosen = [s for s in stimuli if s.is_video == is_video and len(s.fixations)]
        if examples := collect_examples(model, chosen):
            pull = _PULL_OF_ONE_STIMULUS / len(chosen) if cautious else 0.0
            model = model.replace(**{kind: fit_calibration(examples, getattr(model, kind), pull)})
    return having_seen(model, stimuli)


def collect_examples(
    model: Model[Any],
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
        own = [
            example if keep_views else replace(example, view=None)
            for example in _examples_of(model, stimulus, most // len(stimuli))
        ]
        total = sum(example.weight for example in own) * study_sizes[stimulus.study]
        examples += [replace(example, weight=example.weight / total) for example in own]
    return examples


def fit_calibration(
    examples: Sequence[Example], start: Calibration, pull: float = 0.0
) -> Calibration:
    """The most likely calibration. For a given blur the problem is convex."""
    anchor = np.concatenate([start.slopes, np.array(start.prior) / _PRIOR_SCALE])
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
    neutral = np.concatenate([np.ones(_SLOPES), np.zeros(len(_PRIOR_SCALE))])
    return _fit_weights(examples, _USUAL_BLUR, neutral / 2, neutral, 0.0)[0]


def _shape(example: Example) -> Shape:
    return example.raw.shape[0], example.raw.shape[1]


def thinned(items: Sequence[Any], most: int) -> list[Any]:
    """At most `most` of `items`, evenly spaced."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]


def _examples_of(model: Model[Any], stimulus: Stimulus, most_moments: int) -> Iterator[Example]:
    if not stimulus.is_video:
        reduced = model.reduce(load_picture(stimulus.path).rgb)
        yield from _screen_examples(model.read(reduced), stimulus, stimulus.fixations)
        return
    moments = thinned(stimulus.moments(min_fixations=1), most_moments)
    readings = model.read_clip(stimulus.clip(), [moment.time_s for moment in moments])
    for moment, (_, screens) in zip(moments, readings, strict=True):
        yield from _screen_examples(screens, stimulus, moment.fixations)


def _screen_examples(
    screens: list[Screen], stimulus: Stimulus, fixations: Fixations
) -> Iterator[Example]:
    for screen in screens:
        top, bottom = screen.span
        down = (fixations.y / stimulus.height - top) / (bottom - top)
        inside = (down >= 0) & (down < 1)
        if screen.raw.any() and inside.any():
            rows = (down[inside] * screen.grid_shape[0]).astype(np.intp)
            _, columns = stimulus.cells(fixations[inside], screen.grid_shape)
            raw = resize(screen.raw, screen.grid_shape)
            yield Example(raw, rows, columns, float(inside.sum()), screen.view)


def _features(salience: Array, x: Array, y: Array) -> Array:
    """The terms whose weighted sum is the log density; one row a cell."""
    step = np.float32(KNOTS[1] - KNOTS[0])
    curve = np.clip(salience[:, None] - KNOTS[:-1].astype(np.float32), 0, step)
    return np.concatenate([curve, prior_terms(x, y) * _PRIOR_SCALE], axis=1)


def _design(examples: Sequence[Example], blur: float) -> tuple[Array, Array, Array]:
    """Features of a lattice of cells of every example, where each starts, and means at the gaze."""
    lattices, fixated = [], []
    for index, example in enumerate(examples):
        salience = log_salience(example.raw, _shape(example), blur)
        y, x = centre_offsets(salience.shape[0]), centre_offsets(salience.shape[1])
        # One cell in four estimates the normaliser well; the lattice shifts to cancel its bias.
        rows, columns = np.mgrid[index % 2 : len(y) : 2, index // 2 % 2 : len(x) : 2].reshape(2, -1)
        lattices.append(_features(salience[rows, columns], x[columns], y[rows]))
        rows, columns = example.rows, example.columns
        fixated.append(_features(salience[rows, columns], x[columns], y[rows]).mean(axis=0))
    return np.concatenate(lattices), np.array([len(cells) for cells in lattices]), np.array(fixated)


def _fit_weights(
    examples: Sequence[Example], blur: float, first_guess: Array, anchor: Array, pull: float
) -> tuple[float, Array]:
    features, sizes, fixated = _design(examples, blur)
    starts = np.cumsum(sizes) - sizes
    shares = np.array([example.weight for example in examples])
    shares /= shares.sum()
    target = shares @ fixated

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        logits = features @ weights.astype(np.float32)
        peaks = np.maximum.reduceat(logits, starts)
        odds = np.exp(np.maximum(logits - np.repeat(peaks, sizes), -40))
        totals = np.add.reduceat(odds, starts, dtype=np.float64)
        loss = shares @ (np.log(totals) + peaks) - target @ weights
        gradient = (
            odds * np.repeat((shares / totals).astype(np.float32), sizes)
        ) @ features - target
        bends, drift = np.diff((weights - anchor)[:_SLOPES]), weights - anchor
        gradient[:_SLOPES] -= 2 * _SMOOTHNESS * np.diff(bends, prepend=0, append=0)
        penalty = _SMOOTHNESS * bends @ bends + pull * drift @ drift
        return float(loss + penalty), gradient + 2 * pull * drift

    bounds = [(_MIN_SLOPE, 20.0)] * _SLOPES + [(-20.0, 20.0)] * len(_PRIOR_SCALE)
    return minimize(loss_and_gradient, first_guess, bounds)
