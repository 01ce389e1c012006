"""Cutting a table's rows into trials, each with its samples and the tracker's fixations."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gazecast.study.importers import timing
from gazecast.study.importers.formats import ANY_TABLE, TableFormat
from gazecast.study.importers.headers import GazeHeader
from gazecast.study.importers.options import ImportOptions, Rectangle
from gazecast.study.importers.recording import Floats, Gaze, Message, Trial
from gazecast.study.importers.runs import RowNumbers
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.importers.table_rows import FURTHER, TRIAL_NAMES, TableRows
from gazecast.study.importers.table_showings import second_eye, showings

type Names = dict[str, Any]


def trials_of(
    rows: TableRows, header: GazeHeader, stated: Names, options: ImportOptions
) -> list[Trial]:
    """`stated` has the stimulus, observer, eye and screen that hold where no column gives them."""
    table_format, is_by_frame = header.format, "frame" in header.positions
    if rows.messages["text"].str.contains(MEDIA_NAME).any():
        stated = stated | {"stimulus": None}
    parts, stop = [], 0
    for names in rows.groups.iter_rows(named=True):
        group = slice(stop, stop := stop + names["count"])
        parts += [(part, names) for part in showings(rows, group, is_by_frame=is_by_frame)]
    parts.sort(key=lambda pair: rows.row_numbers[pair[0].start])
    messages = _messages_of(parts, rows)
    trials, counts = [], Counter[object]()
    for at, (part, names) in enumerate(parts):
        described = _described(names, stated, table_format, messages.get(at, ()))
        if is_by_frame and not {"observer", "trial"} & set(names) and len(parts) > len(rows.groups):
            counts[key := (names.get("stimulus"), names.get("eye"))] += 1
            described = replace(described, place_in_file=str(counts[key]))
        eyes: dict[str | None, Any] = {described.eye: part}
        is_in_doubt = table_format is ANY_TABLE and "eye" not in names and not is_by_frame
        if is_in_doubt and (second := second_eye(rows, part)) is not None:
            eyes = {str(eye): part.start + np.flatnonzero(second == eye) for eye in (0, 1)}
        for eye, own in eyes.items():
            trial = described if eye == described.eye else replace(described, eye=eye)
            trials.append(_with_gaze(trial, rows, own, header, options))
    return trials


def _described(
    names: Names, stated: Names, table_format: TableFormat, messages: Sequence[Message]
) -> Trial:
    known = stated | {role: names[role] or "" for role in ("stimulus", "observer") if role in names}
    size: Any = (names.get("screen_width"), names.get("screen_height"))
    screen = size if all(size) else stated.get("screen")
    return Trial(
        stimulus=known.get("stimulus"),
        observer=known.get("observer"),
        label=re.sub(r"^(\d+)\.0$", r"\1", names.get("trial") or ""),
        session=str([text for key, text in names.items() if key == "session" or key[0] == FURTHER]),
        eye=names.get("eye") or stated["eye"],
        messages=messages,
        screen=screen,
        shown_at=_rectangle(names, screen, table_format),
    )


def _rectangle(names: Names, screen: Any, table_format: TableFormat) -> Rectangle | None:
    left, top, width, height = (names.get(side) for side in ("left", "top", "width", "height"))
    if not (width and height and width > 0 and height > 0):
        return None
    if left is not None and top is not None:
        return left, top, width, height
    is_from_corner = table_format.frame == "stimulus" or screen == (width, height)
    if is_from_corner or (table_format is ANY_TABLE and screen is None):
        return 0.0, 0.0, width, height
    return None


def _with_gaze(
    trial: Trial, rows: TableRows, own: Any, header: GazeHeader, options: ImportOptions
) -> Trial:
    columns = {role: values[own] for role, values in rows.columns.items()}
    flags = {role: values[own] for role, values in rows.flags.items()}
    numbers = rows.row_numbers[own] if rows.cells else None
    fixations = _fixations(columns, flags, numbers, header.format, options)
    samples = _samples(columns, numbers, fixations)
    clock = columns.get("time" if samples else "onset", columns.get("time", np.zeros(0)))
    first_row_ms, start_ms = float(np.fmin.reduce(clock, initial=np.nan)), None
    if header.format.start == "zero":
        start_ms = 0.0
    elif header.format.start and "stimulus" in header.positions:
        start_ms = first_row_ms
    elif header.format.start:  # The message that names the stimulus is the first row.
        named = [time_ms for time_ms, text in trial.messages if re.search(MEDIA_NAME, text)]
        first_row_ms = min([first_row_ms, *named])
    given = {
        role: float(np.fmin.reduce(columns[role], initial=np.inf))
        for role in ("trial_start", "trial_end")
        if role in columns
    }
    return replace(
        trial,
        fixations=fixations,
        samples=samples,
        first_row_ms=first_row_ms,
        start_ms=given.get("trial_start", start_ms),
        start_is_given="trial_start" in given,
        end_ms=given.get("trial_end", np.inf),
    )


def _messages_of(parts: list[tuple[slice, Names]], rows: TableRows) -> dict[int, list[Message]]:
    """A message belongs to the rows that it stands among, or else to the nearest in time."""
    found: dict[int, list[Message]] = defaultdict(list)
    if not rows.messages.height:
        return found
    clock = rows.columns.get("time", rows.columns.get("onset"))
    assert clock is not None
    firsts, lasts = np.array([(part.start, part.stop - 1) for part, _ in parts]).T
    first_rows, last_rows = (rows.row_numbers[ends].astype(float) for ends in (firsts, lasts))
    keys = [key for key in TRIAL_NAMES if key in rows.messages.columns]
    labels = {key: np.array([names[key] or "" for _, names in parts]) for key in keys}
    for said, time_ms in zip(rows.messages.iter_rows(named=True), rows.message_times, strict=True):
        differences = sum(((labels[key] != said[key]) for key in keys if said[key]), firsts * 0)
        rows_away = np.maximum(first_rows - said["row"] + 1, said["row"] - last_rows)
        ms_away = np.fmax(np.fmax(clock[firsts] - time_ms, time_ms - clock[lasts]), 0)
        best = np.lexsort((ms_away, np.clip(rows_away, 0, 2), differences))[0]
        if not differences[best] and np.isfinite(time_ms):
            found[int(best)].append(Message(float(time_ms), said["text"]))
    return found


def _samples(
    columns: dict[str, Floats], numbers: RowNumbers | None, fixations: Gaze | None
) -> Gaze | None:
    if "x" not in columns or "time" not in columns:
        return None
    if "fixation" in columns and fixations is not None and len(fixations) == len(columns["x"]):
        return None  # Gazepoint's list of fixations has the columns of its samples.
    return Gaze(columns["x"], columns["y"], columns["time"], rows=numbers)


def _fixations(
    columns: dict[str, Floats],
    flags: dict[str, NDArray[np.bool_]],
    numbers: RowNumbers | None,
    table_format: TableFormat,
    options: ImportOptions,
) -> Gaze | None:
    """The fixations that the tracker found, each once."""
    has_samples = "time" in columns
    if options.rows == "samples" and "x" in columns and has_samples:
        return None
    if "fix_x" not in columns and "fixation" not in columns and "is_fixation" not in flags:
        return None
    x, y = (
        (columns["fix_x"], columns["fix_y"]) if "fix_x" in columns else (columns["x"], columns["y"])
    )
    unknown = np.full(len(x), np.nan)
    onset_ms = columns.get("onset", columns.get("time", unknown))
    gaze = Gaze(x, y, onset_ms, columns.get("duration", unknown), numbers)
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
    duration_ms = np.where(np.isnan(stated_ms), span_ms, stated_ms)
    return Gaze(x, y, onset_ms, duration_ms, gaze[firsts].rows)
