"""What models say at recorded fixations and their control points, and the scanpaths they draw."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gazecast.analysis.multimatch import MOST_FIXATIONS
from gazecast.analysis.scanpath import Scanpath, Viewers
from gazecast.analysis.similarity import PARTNERS
from gazecast.arrays import Array
from gazecast.models.provider import Provider
from gazecast.study.showings import Showings
from gazecast.study.stimulus import Moment
from gazecast.study.walk import Walk


class ModelValues(NamedTuple):
    """One model on one stimulus."""

    lifts: Array
    """The density over a uniform one, as fixations x (own place, control point)."""
    scanpaths: list[Scanpath]
    """None are drawn from recorded gaze."""


def model_values(
    models: Mapping[str, Provider], showings: Showings, controls: Array, seed: int
) -> dict[str, ModelValues]:
    """On a clip, values are from the frame halfway through each fixation, or NaN outside it."""
    stimulus, count = showings.stimulus, len(showings.gaze)
    places = np.stack([np.column_stack([showings.gaze.x, showings.gaze.y]), controls], axis=1)
    x, y = np.minimum(places.astype(np.intp), [stimulus.width - 1, stimulus.height - 1]).T
    lifts = {name: np.full((count, 2), np.nan, np.float32) for name in models}
    longest = min(int(np.diff(showings.starts).max()), MOST_FIXATIONS)
    viewers = {
        name: Viewers(PARTNERS, seed=seed, fixations=longest)
        for name, model in models.items()
        if not model.is_recorded
    }
    readers = {name: model.follow for name, model in models.items()}
    blind = [name for name, model in models.items() if not model.reads_pixels]
    for moment, outputs in Walk(stimulus, readers, _moments(showings), blind=blind):
        own = moment.fixations.row
        for name, (_, prediction) in outputs.items():
            density = prediction.density((stimulus.height, stimulus.width))
            lifts[name][own] = density[y[:, own], x[:, own]].T * density.size
            if viewer := viewers.get(name):
                (viewer.watch if stimulus.is_video else viewer.inspect)(prediction)
    return {
        name: ModelValues(own, viewers[name].scanpaths() if name in viewers else [])
        for name, own in lifts.items()
    }


def _moments(showings: Showings) -> list[Moment]:
    """Each with the fixations whose values it gives. Their `row` is their place in `showings`."""
    gaze, stimulus = replace(showings.gaze, row=np.arange(len(showings.gaze))), showings.stimulus
    if not stimulus.is_video:
        return [Moment(0.0, gaze)]
    (start_s, end_s), fps, middles_s = stimulus.span_s, stimulus.clip().fps, showings.middles_s
    during = np.flatnonzero((middles_s >= 0) & (middles_s < end_s - start_s))
    during = during[np.argsort(middles_s[during], kind="stable")]
    frames, firsts = np.unique(np.floor(middles_s[during] * fps + 1e-6), return_index=True)
    parts = zip(frames, np.split(during, firsts[1:]), strict=False)
    return [Moment(start_s + (frame + 0.5) / fps, gaze[own]) for frame, own in parts]
