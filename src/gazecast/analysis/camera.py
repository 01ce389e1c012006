"""A virtual camera: a window that follows attention through a video, and jumps only at cuts.

Each shot is planned whole. The path keeps the most attention less a toll on movement, found by
dynamic programming, and is then eased in time.
"""

import math
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np

from gazecast.analysis.footage import Footage
from gazecast.analysis.window import Track
from gazecast.arrays import Array

_EASING_STEPS_PER_S = 60


@dataclass(frozen=True, kw_only=True)
class Steadiness:
    """Chosen on the training clips. Distances are in sides of the frame."""

    looks_per_s: float = 10
    """How often the model sees a frame."""
    distance_toll_s: float = 0.3
    """Crossing the frame costs as much as losing all attention for this long; so it holds still."""
    speed_toll: float = 0.3
    """A second at one side per second costs this many more; so it pans slowly."""
    top_speed: float = 0.6
    easing_s: float = 0.3
    """Sigma of the smoothing that rounds off starts and stops."""


@dataclass(frozen=True, eq=False)
class CameraPath:
    """The top-left corner of the window in each frame."""

    time_s: Array
    x: Array
    y: Array
    shot: Array
    """Counts from 0, and rises at each cut."""


def plan(footage: Footage, size: tuple[int, int], steadiness: Steadiness) -> CameraPath:
    """The camera's path. With both axes free, it plans across and then down."""
    rows, columns = footage.grids.shape[1:]
    across, down = Track(footage.width, size[0], columns), Track(footage.height, size[1], rows)
    x, y = np.zeros((2, len(footage.time_s)), np.intp)
    shot_of_look = footage.shot[footage.looked_at]
    for shot, members in groupby(range(len(shot_of_look)), shot_of_look.__getitem__):
        looks = list(members)
        grids = footage.grids[looks[0] : looks[-1] + 1]
        looks_s = footage.time_s[footage.looked_at[looks]]
        frames = slice(*np.searchsorted(footage.shot, [shot, shot + 1]))
        by_column = grids.sum(axis=1, dtype=np.float32)
        stops_x = _best_stops(by_column, across, footage.width, looks_s, steadiness)
        by_row = np.array([g @ across.cover[stop] for g, stop in zip(grids, stops_x, strict=True)])
        stops_y = _best_stops(by_row, down, footage.height, looks_s, steadiness)
        for path, stops_px in ((x, across.stops_px[stops_x]), (y, down.stops_px[stops_y])):
            path[frames] = _eased(stops_px, looks_s, footage.time_s[frames], steadiness.easing_s)
    return CameraPath(footage.time_s, x, y, footage.shot)


def kept_share(footage: Footage, path: CameraPath, size: tuple[int, int]) -> float:
    """The mean share of predicted attention inside the window."""
    rows, columns = footage.grids.shape[1:]

    def cover(starts_px: Array, window_px: int, length_px: int, cells: int) -> Array:
        edges_px = np.linspace(0, length_px, cells + 1) - starts_px[footage.looked_at, None]
        return np.diff(edges_px.clip(0, window_px)) * (cells / length_px)

    down = cover(path.y, size[1], footage.height, rows)
    across = cover(path.x, size[0], footage.width, columns)
    return min(float(np.einsum("tr,trc,tc->t", down, footage.grids, across).mean()), 1.0)


def _best_stops(
    attention: Array, track: Track, length_px: int, times_s: Array, steadiness: Steadiness
) -> Array:
    """Viterbi over the stops of one axis. `attention` is looks x cells."""
    kept = attention @ track.cover.T - track.pull
    distance = np.abs(track.stops_px[:, None] - track.stops_px) / length_px
    steps_s = np.maximum(np.diff(times_s, prepend=times_s[0] - 1 / steadiness.looks_per_s), 1e-3)
    came_from = np.zeros(kept.shape, np.int16)
    merit = np.zeros(len(distance))
    for look, step_s in enumerate(steps_s):
        speed = distance / step_s
        toll = distance * (steadiness.distance_toll_s + steadiness.speed_toll * speed)
        arriving = np.where(speed <= steadiness.top_speed, merit - toll, -np.inf)
        came_from[look] = arriving.argmax(axis=1)
        merit = arriving.max(axis=1) + kept[look] * step_s
    stops = [int(merit.argmax())]
    for earlier in came_from[:0:-1]:
        stops.append(earlier[stops[-1]])
    return np.array(stops[::-1])


def _eased(stops_px: Array, looks_s: Array, frames_s: Array, easing_s: float) -> Array:
    # Frames need not be evenly spaced, so the smoothing is done on a clock that is.
    steps = int(np.ptp(frames_s) * _EASING_STEPS_PER_S) + 2
    even_s = frames_s.min() + np.arange(steps) / _EASING_STEPS_PER_S
    path_px = np.interp(even_s, looks_s, stops_px)[None]
    sigma = easing_s * _EASING_STEPS_PER_S
    kernel = 2 * math.ceil(3 * sigma) + 1, 1
    smooth_px = cv2.GaussianBlur(path_px, kernel, sigma, borderType=cv2.BORDER_REPLICATE)[0]
    eased_px: Array = np.interp(frames_s, even_s, smooth_px)
    return eased_px.round()
