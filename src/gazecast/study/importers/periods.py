"""Cutting a stretch of gaze into periods of time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gazecast.study.importers.recording import Gaze, Trial
from gazecast.study.importers.summary import Tally

OUTSIDE = "outside a trial"


def cut(trial: Trial, periods_ms: Sequence[tuple[float, float]], tally: Tally) -> list[Trial]:
    """The trial once for each period, with the gaze of that time. The rest is counted."""
    fixations, samples = trial.fixations, trial.samples and trial.samples.in_time_order()
    used = np.zeros(len(trial.gaze), bool)
    pieces = []
    for first_ms, until_ms in periods_ms:
        its_fixations = its_samples = None
        if fixations is not None:
            is_on = (fixations.end_ms > first_ms) | (fixations.time_ms >= first_ms)
            is_on &= fixations.time_ms < until_ms
            its_fixations = fixations[is_on]
        if samples is not None:
            rows = slice(*np.searchsorted(samples.time_ms, (first_ms, until_ms)))
            its_samples = samples[rows]
        used[rows if fixations is None else is_on] = True
        pieces.append(
            replace(
                trial,
                fixations=its_fixations,
                samples=its_samples,
                first_row_ms=_first_row_ms(its_samples or its_fixations, first_ms, trial),
                end_ms=min(trial.end_ms, until_ms),
            )
        )
    tally.count(trial.gaze.kind, OUTSIDE, len(used) - int(np.count_nonzero(used)))
    return pieces


def _first_row_ms(gaze: Gaze | None, first_ms: float, whole: Trial) -> float:
    if not gaze or first_ms <= whole.first_row_ms:
        return whole.first_row_ms
    return max(first_ms, float(gaze.time_ms.min()))
