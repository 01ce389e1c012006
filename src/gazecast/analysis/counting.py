"""What was recorded on a stimulus, counted and traced with no blur and no simulation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from gazecast.analysis.scanpath import Scanpath
from gazecast.analysis.shapes import Moving, Region
from gazecast.arrays import Array

if TYPE_CHECKING:
    from gazecast.study.showings import Showings
    from gazecast.study.stimulus import Fixations

_POINTS_AT_ONCE = 2**14


@dataclass(frozen=True, eq=False)
class RecordedPath(Scanpath):
    """The fixations of one trial that fell on the stimulus."""

    ordinal: Array
    observer: str
    trial: str

    @property
    def numbers(self) -> Array:
        return self.ordinal

    @property
    def label(self) -> str:
        """Who made it, and in which trial if that is not the first."""
        return self.observer if self.trial == "1" else f"{self.observer}, trial {self.trial}"


def recorded_paths(showings: Showings, fixations: int | None = None) -> Iterator[RecordedPath]:
    """Each trial that has gaze on the stimulus, up to its first `fixations`."""
    for (start, end), label in zip(pairwise(showings.starts), showings.labels.rows(), strict=True):
        if start < end:
            part = slice(start, min(end, start + (fixations or end)))
            own = showings.gaze[part]
            times_ms = own.onset_ms, own.duration_ms
            yield RecordedPath(own.x, own.y, *times_ms, showings.ordinal[part], *label)


def membership(
    regions: Sequence[Region | Moving], gaze: Fixations, times_s: Array | None = None
) -> Array:
    """Whether each fixation is in each region, as regions x fixations. Moving ones need times."""
    inside = np.zeros((len(regions), len(gaze)), bool)
    # A polygon compares every point with every edge.
    for start in range(0, len(gaze), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        for own, region in zip(inside, regions, strict=True):
            if isinstance(region, Moving):
                assert times_s is not None
                own[part] = region.contains(gaze.x[part], gaze.y[part], times_s[part])
            else:
                own[part] = region.contains(gaze.x[part], gaze.y[part])
    return inside


def counted_shares(inside: Array, showings: Showings) -> Array:
    """Each region's share of the fixations; on a clip, of the time that they last while it runs."""
    gaze, weights = showings.gaze, np.ones(inside.shape[1])
    if showings.stimulus.is_video:
        span_ms = 1000 * np.array(showings.stimulus.span_s)
        ends_ms = np.clip([gaze.onset_ms, gaze.onset_ms + gaze.duration_ms], *span_ms)
        weights = np.nan_to_num(ends_ms[1] - ends_ms[0])
    return np.array([weights[own].sum() / (weights.sum() or 1) for own in inside])


def counted_timeline(regions: Sequence[Region], showings: Showings, times_s: Array) -> Array:
    """The shares of the fixations in progress, as times x regions; NaN where there are none."""
    shares = np.full((len(times_s), len(regions)), np.nan)
    for own, time_s in zip(shares, times_s + showings.stimulus.span_s[0], strict=True):
        if len(gaze := showings.gaze.in_progress(time_s)):
            own[:] = membership(regions, gaze).mean(axis=1)
    return shares
