"""Fixations from raw samples, by a velocity threshold (I-VT).

The steps and their values follow the defaults of Tobii's I-VT filter: bridge short gaps, measure
speed over a window, merge fixations that are close in time and space, drop short ones. The
threshold also rises with the noise, so that a noisy tracker's fixations do not fall apart.
"""

from dataclasses import dataclass

import numpy as np

from gazecast.study.importers.recording import Gaze
from gazecast.study.importers.timing import typical

_SPEED_WINDOW_MS = 20.0
_MIN_STEP_MS = 1e-3
_MAX_DEGREES_PER_S = 30.0
# Gaussian jitter exceeds three times its median speed in 0.2% of samples.
_NOISE_FACTOR = 3.0


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """What counts as a fixation."""

    saccade_speed: float | None = None
    """In degrees a second. Unless it is given, it rises with the noise."""
    min_fixation_ms: float = 60.0
    max_gap_ms: float = 75.0
    merge_degrees: float = 0.5


_USUAL = Thresholds()


def detect_fixations(
    samples: Gaze, *, px_per_degree: float, thresholds: Thresholds = _USUAL
) -> Gaze:
    """Find the fixations in samples that are in time order and all have a position."""
    time_ms = samples.time_ms
    position = (samples.x + 1j * samples.y) / px_per_degree
    steps_ms = np.diff(time_ms)
    step_ms = typical(steps_ms)
    if not step_ms > _MIN_STEP_MS:
        return Gaze(*np.empty((4, 0)))

    # Each step between two samples is judged by the speed over a window centred on it.
    reach = min(int(_SPEED_WINDOW_MS / step_ms / 2), len(samples))
    rows = np.arange(len(steps_ms))
    before, after = np.maximum(rows - reach, 0), np.minimum(rows + 1 + reach, len(rows))
    elapsed_s = np.maximum(time_ms[after] - time_ms[before], step_ms) / 1000
    speed = np.abs(position[after] - position[before]) / elapsed_s
    noise = np.partition(speed, len(speed) // 2)[len(speed) // 2]
    max_gap_ms = thresholds.max_gap_ms + step_ms
    max_speed = thresholds.saccade_speed or max(_MAX_DEGREES_PER_S, _NOISE_FACTOR * noise)
    still = (speed <= max_speed) & (steps_ms <= max_gap_ms)

    edges = np.flatnonzero(np.diff(np.concatenate(([False], still, [False]))))
    first, last = edges[::2], edges[1::2]
    if not len(first):
        return Gaze(*np.empty((4, 0)))
    total = np.append(0, np.cumsum(position))
    sums, counts = total[last + 1] - total[first], last + 1 - first

    apart = (time_ms[first[1:]] - time_ms[last[:-1]] > max_gap_ms) | (
        np.abs(np.diff(sums / counts)) > thresholds.merge_degrees
    )
    opens = np.flatnonzero(np.append(True, apart))
    center = np.add.reduceat(sums, opens) / np.add.reduceat(counts, opens) * px_per_degree
    onset_ms = time_ms[first[opens]]
    duration_ms = time_ms[last[np.append(apart, True)]] - onset_ms + step_ms
    middle_rows = None if samples.rows is None else samples.rows[(first + last)[opens] // 2]
    found = Gaze(center.real, center.imag, onset_ms, duration_ms, middle_rows)
    return found[duration_ms >= thresholds.min_fixation_ms]
