"""Cutting a table's rows into viewings, each with its samples and the tracker's fixations."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazecast.study.importers import timing
from gazecast.study.importers.formats import TableFormat
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Floats, Gaze, RecordedViewing
from gazecast.study.importers.table_rows import TableRows

_NEW_SHOWING_MS = 500.0


def viewings_of(
    rows: TableRows, table_format: TableFormat, stated: dict[str, Any], options: ImportOptions
) -> Iterator[RecordedViewing]:
    """`stated` has the stimulus, observer and screen that hold where no column gives them."""
    clock = rows.columns.get("time", rows.columns.get("onset"))
    announced_ms: dict[tuple[Any, ...], float] = {}
    stop = 0
    for names in rows.viewings.iter_rows(named=True):
        start, stop = stop, stop + names["count"]
        known = stated | {
            role: names[role] or "" for role in ("stimulus", "observer") if role in names
        }
        screen: Any = (names.get("screen_width"), names.get("screen_height"))
        place: Any = tuple(names.get(side) for side in ("left", "top", "width", "height"))
        for number, part in enumerate(_showings(rows, start, stop)):
            first_row_ms = np.nan if clock is None else float(np.fmin.reduce(clock[part]))
            start_ms = None
            if table_format.start == "zero":
                start_ms = 0.0
            elif table_format.start and "stimulus" in names:
                showing = (names["stimulus"], names.get("observer"), names.get("trial"), number)
                start_ms = announced_ms.setdefault(showing, first_row_ms)
            is_gaze = rows.flags["is_gaze"][part] if "is_gaze" in rows.flags else np.True_
            if not is_gaze.any():
                continue
            gaze_rows = part if is_gaze.all() else part.start + np.flatnonzero(is_gaze)
            columns = {role: values[gaze_rows] for role, values in rows.columns.items()}
            flags = {role: values[gaze_rows] for role, values in rows.flags.items()}
            fixations = _fixations(columns, flags, table_format, options)
            yield RecordedViewing(
                stimulus=known.get("stimulus"),
                observer=known.get("observer"),
                trial=f"{names.get('trial')}/{number}",
                eye=names.get("eye"),
                fixations=fixations,
                samples=_samples(columns, fixations),
                start_ms=start_ms,
                first_row_ms=first_row_ms,
                screen=screen if all(screen) else stated.get("screen"),
                shown_at=place if None not in place and all(place[2:]) else None,
            )


def _showings(rows: TableRows, start: int, stop: int) -> Iterator[slice]:
    """Split samples where the clock starts again, or resumes after another stimulus."""
    cuts: list[int] = []
    if "time" in rows.columns:
        steps = np.diff(rows.columns["time"][start:stop])
        jumps = np.flatnonzero(np.abs(steps) > _NEW_SHOWING_MS)
        if 0 < len(jumps) < len(steps) / 20:  # With more jumps, the rows are merely unsorted.
            numbers = rows.row_numbers[start:stop]
            resumes = numbers[jumps + 1] - numbers[jumps] > 1
            cuts = list(start + 1 + jumps[(steps[jumps] < 0) | resumes])
    return (slice(first, last) for first, last in pairwise([start, *cuts, stop]))


def _samples(columns: dict[str, Floats], fixations: Gaze | None) -> Gaze | None:
    if "x" not in columns or "time" not in columns:
        return None
    if "fixation" in columns and fixations is not None and len(fixations) == len(columns["x"]):
        return None  # Gazepoint's list of fixations has the columns of its samples.
    return Gaze(columns["x"], columns["y"], columns["time"])


def _fixations(
    columns: dict[str, Floats],
    flags: dict[str, NDArray[np.bool_]],
    table_format: TableFormat,
    options: ImportOptions,
) -> Gaze | None:
    """The fixations that the tracker found, each once."""
    has_samples = "time" in columns
    if options.rows == "samples" and "x" in columns:
        return None
    if "fix_x" not in columns and "fixation" not in columns and "is_fixation" not in flags:
        return None
    x, y = (
        (columns["fix_x"], columns["fix_y"]) if "fix_x" in columns else (columns["x"], columns["y"])
    )
    unknown = np.full(len(x), np.nan)
    onset_ms = columns.get("onset", columns.get("time", unknown))
    gaze = Gaze(x, y, onset_ms, columns.get("duration", unknown))
    inside = flags.get("is_fixation", np.ones(len(x), bool))
    if "fixation" in columns:
        ids = columns["fixation"]
    elif has_samples:
        changes = ~inside[:-1]
        if "fix_x" in columns:
            changes |= (x[1:] != x[:-1]) | (y[1:] != y[:-1])
            inside = inside & ~np.isnan(x)
        ids = np.cumsum(np.append(0.0, changes))
    else:
        return gaze[inside]
    inside = inside & ~np.isnan(ids)
    if "fix_x" not in columns and not inside.any():
        return None
    step_ms = timing.typical(np.diff(onset_ms)) if has_samples else 0.0
    return _one_row_each(gaze[inside], ids[inside], step_ms, table_format.running_fixations)


def _one_row_each(gaze: Gaze, ids: Floats, step_ms: float, running: bool) -> Gaze:
    if not len(gaze):
        return gaze
    order = np.argsort(ids, kind="stable")
    gaze, firsts = gaze[order], np.unique(ids[order], return_index=True)[1]
    assert gaze.duration_ms is not None
    seen = ~np.isnan(gaze.x + gaze.y)
    if running:
        last = np.maximum.reduceat(np.where(seen, np.arange(len(gaze)), -1), firsts)
        return gaze[np.maximum(last, firsts)]
    count = np.add.reduceat(seen.astype(float), firsts)
    count[count == 0] = np.nan
    x, y = (np.add.reduceat(np.where(seen, axis, 0), firsts) / count for axis in (gaze.x, gaze.y))
    onset_ms = np.fmin.reduceat(gaze.time_ms, firsts)
    span_ms = np.fmax.reduceat(gaze.time_ms, firsts) - onset_ms + step_ms
    stated_ms = np.fmax.reduceat(gaze.duration_ms, firsts)
    return Gaze(x, y, onset_ms, np.where(np.isnan(stated_ms), span_ms, stated_ms))
