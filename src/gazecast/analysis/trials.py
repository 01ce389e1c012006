"""Predicted against recorded shares on trial regions, and the margins that follow from them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gazecast.analysis.hot_spots import hot_spots
from gazecast.analysis.intervals import LEVEL, Kind, Margins, margin_terms, to_angle
from gazecast.analysis.scanpath import Field
from gazecast.analysis.shapes import Box, Region
from gazecast.analysis.shares import Meter, mean_prediction
from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.provider import Provider
from gazecast.optimize import minimize
from gazecast.prediction import Prediction
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.study.walk import Walk

BOXES_A_STIMULUS = 80
AREAS = (0.005, 0.6)
MIN_STILLS = 30
MIN_CLIPS = 8

_MAX_ASPECT = 3
_RIDGE = 2e-5


class Look(NamedTuple):
    """A prediction, and the gaze recorded on that picture or at that moment."""

    prediction: Prediction
    gaze: Fixations


class Trials(NamedTuple):
    """Parallel arrays, with an entry for each region."""

    predicted: Array
    area: Array
    recorded: Array


def looks_at(
    models: Sequence[Provider], stimulus: Stimulus, *, most_moments: int | None = None
) -> list[list[Look]]:
    """For each model, one look at a still, or one at each of a clip's first moments."""
    readers = {str(index): model.follow for index, model in enumerate(models)}
    looks: list[list[Look]] = [[] for _ in models]
    for moment, outputs in Walk(stimulus, readers, stimulus.moments()[:most_moments]):
        for own, (_, prediction) in zip(looks, outputs.values(), strict=True):
            own.append(Look(prediction, moment.fixations))
    return looks


def random_boxes(
    prediction: Prediction,
    random: np.random.Generator,
    count: int,
    *,
    areas: tuple[float, float] = AREAS,
    on_attention: bool = False,
) -> list[Box]:
    """Boxes placed anywhere on the stimulus, or centred on draws from the density."""
    area = np.exp(random.uniform(np.log(areas[0]), np.log(areas[1]), count))
    across = np.clip(np.sqrt(area * _MAX_ASPECT ** random.uniform(-1, 1, count)), area, 1)
    size = np.array([across * prediction.width, area / across * prediction.height])
    room = np.array([[prediction.width], [prediction.height]]) - size
    corner = room * random.random((2, count))
    if on_attention:
        corner = np.clip(
            np.vstack(Field(prediction).sample(random, (1, count))) - size / 2, 0, room
        )
    return [Box("", *box) for box in np.vstack([corner, size]).T.tolist()]


def try_regions(regions: Sequence[Region], looks: Sequence[Look]) -> Trials:
    """The shares of each region, as looks x regions."""
    meter = Meter(regions, looks[0].prediction)
    predicted = np.array([meter.shares(look.prediction) for look in looks])
    x, y = (np.concatenate([getattr(look.gaze, axis) for look in looks]) for axis in "xy")
    counts = np.array([len(look.gaze) for look in looks])
    inside = np.array([region.contains(x, y) for region in regions], float).T
    recorded = np.add.reduceat(inside, np.cumsum(counts) - counts) / counts[:, None]
    return Trials(predicted, np.broadcast_to(meter.areas, predicted.shape), recorded)


def over_time(trials: Trials) -> Trials:
    """The shares of a whole clip, from those of its moments."""
    return Trials(*(values.mean(axis=0) for values in trials))


def pooled(trials: Iterable[Trials]) -> Trials:
    """Many stimuli's trials as flat arrays."""
    return Trials(*(np.concatenate(part, axis=None) for part in zip(*trials, strict=True)))


def try_usual_regions(looks: Sequence[Look], random: np.random.Generator) -> Trials:
    """Trials of boxes anywhere, of boxes on what draws attention, and of the hot spots."""
    overall = mean_prediction(look.prediction for look in looks)
    regions = [
        *random_boxes(overall, random, BOXES_A_STIMULUS // 2),
        *random_boxes(overall, random, BOXES_A_STIMULUS // 2, on_attention=True),
        *hot_spots(overall.grid, overall.width, overall.height),
    ]
    return try_regions(regions, looks)


def margins_from(stills: Sequence[Trials], clips: Sequence[Trials]) -> dict[Kind, Margins]:
    """Margins for stills and for video, where there are enough stimuli of the kind."""
    margins: dict[Kind, Margins] = {}
    if len(stills) >= MIN_STILLS:
        margins["still"] = fit_margins(pooled(stills))
    if len(clips) >= MIN_CLIPS:
        margins["clip"] = fit_margins(pooled(map(over_time, clips)))
        margins["moment"] = fit_margins(pooled(clips))
    return margins


def measure_margins(model: Provider, stimuli: Iterable[Stimulus]) -> dict[Kind, Margins]:
    """Margins from those of `stimuli` that have gaze and that the model has not learned from."""
    random = np.random.default_rng(0)
    stills: list[Trials] = []
    clips: list[Trials] = []
    for stimulus in stimuli:
        if len(stimulus.fixations) and not model.has_seen(stimulus):
            for looks in filter(None, looks_at([model], stimulus)):
                (clips if stimulus.is_video else stills).append(try_usual_regions(looks, random))
    if not (margins := margins_from(stills, clips)):
        raise GazecastError(
            f"measuring errors takes {MIN_STILLS} viewed pictures, or for video {MIN_CLIPS} clips, "
            f"that {model.name} has not learned from; the study has {len(stills) + len(clips)}"
        )
    return margins


def fit_margins(trials: Trials) -> Margins:
    """Quantile regression of each end of the interval."""
    terms = margin_terms(trials.predicted, trials.area)
    predicted, recorded = to_angle(trials.predicted), to_angle(trials.recorded)
    return Margins(
        below=_fit_margin(terms, predicted - recorded, room=predicted),
        above=_fit_margin(terms, recorded - predicted, room=np.pi / 2 - predicted),
    )


def _fit_margin(terms: Array, errors: Array, *, room: Array) -> tuple[float, ...]:
    """A margin that takes all its `room` reaches a share of 0 or 1, and costs no more beyond."""
    quantile = (1 + LEVEL) / 2
    ridge = _RIDGE * (np.arange(terms.shape[1]) > 0)

    def pinball(weights: Array) -> tuple[float, Array]:
        margin = np.exp(np.minimum(terms @ weights, 2))
        excess = errors - np.minimum(margin, room)
        slope = quantile - (excess <= 0)
        gradient = -(slope * margin * (margin < room)) @ terms / len(errors)
        return np.mean(slope * excess) + ridge @ weights**2, gradient + 2 * ridge * weights

    start = np.zeros(terms.shape[1])
    start[0] = np.log(max(np.quantile(errors, quantile), 1e-3))
    return tuple(minimize(pinball, start)[1].round(4).tolist())
