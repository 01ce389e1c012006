"""Each model's best and worst stimuli, drawn beside the human maps."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.errors import GazecastError
from gazecast.evaluation.human_map import blurred_counts
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.scorer import Outcome
from gazecast.evaluation.selection import Mapper
from gazecast.media.schedule import frames_shown_at
from gazecast.report.overlay import heat_overlay
from gazecast.report.pages import picture_url
from gazecast.study.stimulus import Moment, Stimulus
from gazecast.vision.resample import resize, working_shape

CASES_AN_END = 3
_THUMBNAIL_PIXELS = 280 * 210


@dataclass(frozen=True, eq=False)
class Specimen:
    """One model on one stimulus; for a clip, the score is the clip's and the map its middle's."""

    stimulus: Stimulus
    moment: Moment
    score: float
    saliency: Map | Callable[[], Map]
    model_picture: str = ""
    """A data URL, as is `human_picture`."""
    human_picture: str = ""


class Ends(NamedTuple):
    """Each from the extreme inwards."""

    best: list[Specimen]
    worst: list[Specimen]


type ModelKey = tuple[str, bool, str]
"""Study, whether it is video, and model."""


class Extremes:
    """Keeps only the maps that are so far among a model's best or worst."""

    def __init__(self, metric: str) -> None:
        self._metric = metric
        self._kept: dict[ModelKey, list[Specimen]] = defaultdict(list)

    def add(self, outcome: Outcome) -> None:
        for row in outcome.rows:
            metric = self._metric if self._metric in row.values else next(iter(row.values))
            score = row.values[metric]
            if outcome.moment is None or row.model not in outcome.maps or math.isnan(score):
                continue
            kept = self._kept[row.study, row.is_video, row.model]
            kept.append(Specimen(outcome.stimulus, outcome.moment, score, outcome.maps[row.model]))
            kept.sort(key=lambda case: case.score, reverse=METRICS[metric].higher_is_better)
            del kept[CASES_AN_END:-CASES_AN_END]
            kept[:] = map(_with_small_map, kept)

    def illustrated(self, mapper: Mapper = map) -> dict[ModelKey, Ends]:
        """The cases with their pictures. Each stimulus is read once."""
        one_each = {case.stimulus.path: case for kept in self._kept.values() for case in kept}
        backdrops = dict(zip(one_each, mapper(_backdrop, list(one_each.values())), strict=True))
        ends = {}
        for key, kept in self._kept.items():
            drawn = [_drawn(case, *backdrops[case.stimulus.path]) for case in mapper(_made, kept)]
            half = (len(drawn) + 1) // 2
            ends[key] = Ends(drawn[:half], drawn[half:][::-1])
        return ends


def _shape(stimulus: Stimulus) -> Shape:
    return working_shape((stimulus.height, stimulus.width), _THUMBNAIL_PIXELS)


def _with_small_map(case: Specimen) -> Specimen:
    if callable(case.saliency) or case.saliency.size <= 2 * _THUMBNAIL_PIXELS:
        return case
    return replace(case, saliency=resize(case.saliency, _shape(case.stimulus)))


def _made(case: Specimen) -> Specimen:
    if not callable(case.saliency):
        return case
    return _with_small_map(replace(case, saliency=case.saliency()))


def _backdrop(case: Specimen) -> tuple[Image, str]:
    """The stimulus, small, and its picture under the human map."""
    stimulus, shape = case.stimulus, _shape(case.stimulus)
    try:
        shown = frames_shown_at(stimulus.medium(), [case.moment.time_s])
        image = resize(next(frame.rgb(shape) for frame, wanted in shown if wanted), shape)
    except GazecastError:  # Ready-made maps are scored without the picture, which may be damaged.
        image = np.full((*shape, 3), 128, np.uint8)
    if (human := stimulus.published_map()) is None:
        sigma = stimulus.sigma_px * shape[1] / stimulus.width
        human = blurred_counts(*stimulus.cells(case.moment.fixations, shape), shape, (sigma, sigma))
    return image, _overlay_url(image, human)


def _drawn(case: Specimen, image: Image, human_picture: str) -> Specimen:
    assert not callable(case.saliency)
    picture = _overlay_url(image, case.saliency)
    return replace(case, model_picture=picture, human_picture=human_picture)


def _overlay_url(image: Image, values: Array) -> str:
    return picture_url(heat_overlay(image, values))
