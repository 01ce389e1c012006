"""Where one showing ends and the next begins, among rows that have the same names."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazecast.study.importers.recording import Floats
from gazecast.study.importers.table_rows import TableRows

_NEW_SHOWING_MS = 500.0
_SHORT_FIXATION_MS = 100.0
_ROWS_OF_OTHER_EYES = 2
type Places = NDArray[np.intp]


def showings(rows: TableRows, group: slice, *, is_by_frame: bool) -> list[slice]:
    """Split where the clock starts again, or resumes after another stimulus."""
    columns = rows.columns
    if "time" in columns:
        steps = np.diff(columns["time"][group])
        jumps = np.flatnonzero(steps < 0 if is_by_frame else np.abs(steps) > _NEW_SHOWING_MS)
        # With more jumps, the rows are merely unsorted.
        is_sorted = len(jumps) < len(steps) / (3 if is_by_frame else 20)
    elif "onset" in columns and "trial" not in rows.groups.columns:
        numbers, onset_ms = rows.row_numbers[group], columns["onset"][group]
        if numbers[-1] - numbers[0] < len(numbers) and not (onset_ms[1:] < onset_ms[:-1]).any():
            return [group]
        steps, jumps = _jumps_between_fixations(rows, group)
        is_sorted = len(jumps) < len(steps) / 2
    else:
        return [group]
    if not len(jumps) or not is_sorted:
        return [group]
    others = _ROWS_OF_OTHER_EYES if "eye" in rows.groups.columns else 0
    skips = np.abs(np.diff(rows.row_numbers[group].astype(np.int64))) > 1 + others
    restarts = _not_pasted(rows, group, jumps[steps[jumps] < 0])
    resumes = jumps[skips[jumps] & (steps[jumps] > 0) & (skips.mean() < 0.4)]
    cuts = group.start + 1 + np.union1d(restarts, resumes)
    return [slice(first, last) for first, last in pairwise([group.start, *cuts, group.stop])]


def _jumps_between_fixations(rows: TableRows, group: slice) -> tuple[Floats, Places]:
    """Going back in time counts only if fixations would otherwise overlap."""
    onset_ms = rows.columns["onset"][group]
    duration_ms = np.full(len(onset_ms), _SHORT_FIXATION_MS)
    if "duration" in rows.columns:
        duration_ms = np.nan_to_num(rows.columns["duration"][group])
    steps = np.diff(onset_ms)
    is_jump = steps - duration_ms[:-1] > _NEW_SHOWING_MS
    if (steps < 0).any():
        order = np.argsort(onset_ms)
        if np.mean(np.diff(onset_ms[order]) < duration_ms[order][:-1] / 2) > 0.2:
            is_jump |= steps < 0
    return steps, np.flatnonzero(is_jump)


def _not_pasted(rows: TableRows, group: slice, jumps: Places) -> Places:
    """The jumps back in time after which the rows are new."""
    if not len(jumps):
        return jumps
    roles = ("time", "x", "y") if "time" in rows.columns else ("onset", "fix_x", "fix_y")
    table = pl.DataFrame(
        {role: rows.columns[role][group] for role in roles if role in rows.columns}
    )
    is_new = table.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
    time_ms = rows.columns[roles[0]][group]
    is_again = time_ms <= np.fmax.accumulate(np.append(-np.inf, time_ms[:-1]))
    new, again = (np.add.reduceat(flag & is_again, jumps + 1, dtype=int) for flag in (is_new, True))
    return np.asarray(jumps[new > 0.1 * again])


def second_eye(rows: TableRows, part: slice) -> NDArray[np.bool_] | None:
    """Which rows repeat the row before for the other eye, where no column says so."""
    columns, is_samples = rows.columns, "time" in rows.columns
    clock, axes = ("time", ("x", "y")) if is_samples else ("onset", ("fix_x", "fix_y"))
    if not {clock, *axes} <= set(columns) or part.stop - part.start < 4:
        return None
    steps = np.abs(np.diff(columns[clock][part]))
    if is_samples or "duration" not in columns:
        is_twin = steps == 0
    else:
        is_twin = steps < columns["duration"][part][:-1] / 4
    if is_twin.mean() < 0.4 or (is_twin[1:] & is_twin[:-1]).any():
        return None
    moves = np.nan_to_num(np.hypot(*(np.diff(columns[axis][part]) for axis in axes)))
    extent = np.fmax.reduce([np.fmax.reduce(np.abs(columns[axis][part])) for axis in axes])
    is_near = moves[is_twin].any() and np.median(moves[is_twin]) < 0.1 * extent
    return np.append(False, is_twin) if is_near else None
