"""Two eyes are one observer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gazecast.errors import GazecastError, option
from gazecast.study.importers.options import Eye, column_option
from gazecast.study.importers.recording import Floats, Gaze, Recording, Trial, joined
from gazecast.study.importers.summary import Tally

type Positions = tuple[Floats, Floats]
BEYOND_ANY_SCREEN = 1e6
"""Trackers write values such as 1e8 for an eye that they have lost."""
_SIDES = ("left", "right")


def with_eyes_merged(recordings: Sequence[Recording], eye: Eye, tally: Tally) -> list[Recording]:
    """Leave one trial where the eyes have one each, in one file or in several."""
    groups: dict[object, list[Trial]] = defaultdict(list)
    firsts: dict[object, int] = {}
    for at, recording in enumerate(recordings):
        seen: Counter[object] = Counter()
        for trial in recording.trials:
            names = (
                trial.observer,
                trial.place_in_file,
                trial.session,
                trial.stimulus,
                trial.label,
            )
            seen[names, trial.eye] += 1
            key: object = (recording.session or at, names, seen[names, trial.eye])
            groups[key].append(trial)
            firsts.setdefault(key, at)
    if eye != "both":
        _check_labels(recordings)
    merged: list[list[Trial]] = [[] for _ in recordings]
    twice = 0
    for key, group in groups.items():
        if chosen := _chosen(group, eye, tally):
            merged[firsts[key]].append(trial := reduce(_merged, chosen))
            twice += sum(len(one.fixations or ()) for one in chosen) - len(trial.fixations or ())
            if len(chosen) > 1:
                tally.note("The two eyes are merged into one observer.")
    if twice:
        tally.note(f"Fixations that both eyes made count once: {twice:,}.")
    if not any(merged):
        raise GazecastError(f"{recordings[0].path}: the {eye} eye was not recorded.")
    return [replace(one, trials=trials) for one, trials in zip(recordings, merged, strict=True)]


def _check_labels(recordings: Sequence[Recording]) -> None:
    told = {r.session or r.path for r in recordings if any(t.eye in _SIDES for t in r.trials)}
    for recording in recordings:
        if (recording.session or recording.path) not in told:
            raise GazecastError(
                f"{recording.path}: the file does not say which eye is left and which is right. "
                f"Leave out {option('eye')}, or name a column that holds L and R with "
                f"{column_option('eye')}."
            )


def _chosen(group: list[Trial], eye: Eye, tally: Tally) -> list[Trial]:
    """The wanted eye, which for both is the tracker's own mean if there is one."""
    chosen = [trial for trial in group if trial.eye == eye]
    if not chosen and eye == "both":
        return sorted(group, key=lambda trial: str(trial.eye))
    for trial in group:
        if trial.eye != eye:
            reason = "of one eye, beside the mean of both" if eye == "both" else "of the other eye"
            tally.drop(trial.gaze, reason)
    messages = sorted({message for trial in group for message in trial.messages})
    return [replace(t, messages=messages) if len(messages) > len(t.messages) else t for t in chosen]


def _merged(one: Trial, other: Trial) -> Trial:
    def both(a: Gaze | None, b: Gaze | None, merge: Callable[[Gaze, Gaze], Gaze]) -> Gaze | None:
        return b if a is None else a if b is None else merge(a, b)

    starts_ms = [trial.start_ms for trial in (one, other) if trial.start_ms is not None]
    is_same = one.messages == other.messages
    return replace(
        one,
        fixations=both(one.fixations, other.fixations, merge_fixations),
        samples=both(one.samples, other.samples, merge_samples),
        first_row_ms=float(np.fmin(one.first_row_ms, other.first_row_ms)),
        start_ms=min(starts_ms, default=None),
        messages=one.messages if is_same else sorted({*one.messages, *other.messages}),
    )


def mean_of_eyes(left: Positions, right: Positions, eye: Eye = "both") -> Positions:
    """The mean position of simultaneous samples; where one eye is lost, the other's."""
    if eye != "both":
        return left if eye == "left" else right
    left_lost, right_lost = (~(np.abs(x) + np.abs(y) < BEYOND_ANY_SCREEN) for x, y in (left, right))
    x, y = (
        np.where(left_lost, other, np.where(right_lost, one, (one + other) / 2))
        for one, other in zip(left, right, strict=True)
    )
    return x, y


def merge_samples(left: Gaze, right: Gaze) -> Gaze:
    """Join two eyes' samples on their times."""
    if np.array_equal(left.time_ms, right.time_ms):
        x, y = mean_of_eyes((left.x, left.y), (right.x, right.y))
        return replace(left, x=x, y=y)
    both = joined([left, right])
    time_ms, firsts = np.unique(both.time_ms, return_index=True)

    def spread(gaze: Gaze) -> Positions:
        x, y = np.full((2, len(time_ms)), np.nan)
        rows = np.searchsorted(time_ms, gaze.time_ms)
        x[rows], y[rows] = gaze.x, gaze.y
        return x, y

    x, y = mean_of_eyes(spread(left), spread(right))
    return replace(both[firsts], x=x, y=y)


def merge_fixations(left: Gaze, right: Gaze) -> Gaze:
    """The fixations of the eye that was tracked for longer, each averaged with the other eye's.

    The other eye's fixation is the one in progress half-way through. Those that it made while
    the first eye was lost are added.
    """
    main, other = sorted((left, right), key=_tracked_ms, reverse=True)
    if not len(other):
        return main
    main, other = main.in_time_order(), other.in_time_order()
    partners, has_partner = _half_way_through(main, other)
    partner = np.where(has_partner, other.x[partners], np.nan), other.y[partners]
    x, y = mean_of_eyes((main.x, main.y), partner)
    is_alone = ~_half_way_through(other, main)[1] & ~np.isnan(other.end_ms)
    is_alone[partners[has_partner]] = False
    return joined([replace(main, x=x, y=y), other[is_alone]]).in_time_order()


def _half_way_through(own: Gaze, other: Gaze) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Which of the other's fixations had begun last, and whether it was still in progress."""
    middle_ms = (own.time_ms + own.end_ms) / 2
    rows = np.maximum(np.searchsorted(other.time_ms, middle_ms, side="right") - 1, 0)
    return rows, (middle_ms >= other.time_ms[rows]) & (middle_ms <= other.end_ms[rows])


def _tracked_ms(fixations: Gaze) -> tuple[float, int]:
    assert fixations.duration_ms is not None
    return float(np.nansum(fixations.duration_ms)), len(fixations)
