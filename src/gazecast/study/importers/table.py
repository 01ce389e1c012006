"""Reading any table that `formats` declares."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.study.importers.eyes import mean_of_eyes
from gazecast.study.importers.formats import ANY_TABLE, SMI_EVENTS
from gazecast.study.importers.headers import GazeHeader, find_header, not_recognised, recognise
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Recording
from gazecast.study.importers.table_rows import MESSAGE, TableRows, load_rows
from gazecast.study.importers.table_times import settle_rows, times_to_ms
from gazecast.study.importers.table_viewings import viewings_of

_MIN_CONFIDENCE = 0.6  # Pupil Player's own default


def read_gaze_table(path: Path, options: ImportOptions) -> Recording:
    """Read a CSV, TSV or Excel export."""
    layout, header = find_header(path, options.columns)
    columns = dict(header.positions)
    message_position = header.format.message_position
    if "kind" in columns and message_position and message_position < len(header.cells):
        columns[MESSAGE] = message_position
    blocks = layout.blocks(columns, ragged=header.format is SMI_EVENTS)
    return _recording(blocks, header, path, layout.head[: layout.header_line], options)


def read_gaze_frame(table: pl.DataFrame, options: ImportOptions) -> Recording:
    """Read a table that is in memory."""
    source = Path("DataFrame")
    header = recognise(table.columns, options.columns)
    if header is None:
        raise not_recognised(source, [table.columns], options.columns)
    block = table.select(pl.nth(at).alias(role) for role, at in header.positions.items())
    return _recording([block], header, source, (), options)


def _recording(
    blocks: Iterable[pl.DataFrame],
    header: GazeHeader,
    path: Path,
    preamble: Sequence[str],
    options: ImportOptions,
) -> Recording:
    table_format = header.format
    rows = load_rows(blocks, header, path)
    if "is_fixation" in rows.flags and not rows.flags["is_fixation"].any():
        del rows.flags["is_fixation"]  # A column such as "type" that means something else.
    if table_format is ANY_TABLE:
        header = settle_rows(rows, header, options)
    notes = times_to_ms(rows, header, path, options)
    _blank_lost_positions(rows, options)
    stated = _stated_outside_the_rows(header, path, preamble)
    viewings = list(viewings_of(rows, table_format, stated, options))
    first_rows_ms = np.array([viewing.first_row_ms for viewing in viewings])
    is_study_table = (
        table_format is ANY_TABLE
        and "onset" in header.positions
        and header.name("onset").lower().startswith("onset")
        and not (np.median(first_rows_ms) > 10_000)
    )
    x_name = header.name("x" if "x" in header.positions else "fix_x")
    is_normalized = table_format is ANY_TABLE and "norm" in x_name.lower()
    return Recording(
        path=path,
        format=table_format.name,
        viewings=viewings,
        frame=table_format.frame,
        units="normalized" if is_normalized else table_format.units,
        origin=table_format.origin,
        clock="frame times" if is_study_table else "tracker",
        observer_path=_in_name(table_format.observer_in_name, path),
        lost=table_format.lost,
        notes=notes,
    )


def _blank_lost_positions(rows: TableRows, options: ImportOptions) -> None:
    columns, flags = rows.columns, rows.flags
    if "fix_x" in columns and "fix_valid" in flags:
        columns["fix_x"][~flags["fix_valid"]] = np.nan
    if "x" not in columns:
        return
    lost = ~flags.get("valid", np.True_) | flags.get("is_blink", np.False_)
    if "confidence" in columns:
        lost = lost | (columns["confidence"] < _MIN_CONFIDENCE)
    for x_role, y_role in (("x", "y"), ("x2", "y2")):
        if x_role in columns:
            x, y = columns[x_role], columns[y_role]
            # Trackers write (0, 0) or (-1, -1) for an eye that they have lost.
            blank = (x == y) & (x <= 0) & (options.origin in (None, "top-left", "bottom-left"))
            x[lost | blank | np.isnan(y)] = np.nan
    if "x2" in columns:
        left, right = (columns["x"], columns["y"]), (columns.pop("x2"), columns.pop("y2"))
        columns["x"], columns["y"] = mean_of_eyes(left, right, options.eye)


def _stated_outside_the_rows(
    header: GazeHeader, path: Path, preamble: Sequence[str]
) -> dict[str, Any]:
    """What a tracker writes above the header, or in the file's name."""
    if header.format is ANY_TABLE:
        return {}
    text, stated = "\n".join(preamble), dict[str, Any]()
    for role, label in (("observer", "subject|participant"), ("stimulus", "stimulus")):
        if match := re.search(rf'(?im)^\W*(?:{label}):[ \t,;|"]*([^\t,;|"\n]*\w)', text):
            stated[role] = match[1]
    size = r"(?i)(?:screen resolution|calibration area):\W*([1-9]\d{1,4})[\Wx]+([1-9]\d{1,4})"
    if match := re.search(size, text):
        stated["screen"] = (float(match[1]), float(match[2]))
    if stimulus := _in_name(header.format.stimulus_in_name, path):
        stated["stimulus"] = stimulus
    return stated


def _in_name(pattern: str, path: Path) -> str:
    match = re.search(pattern, path.absolute().with_suffix("").as_posix()) if pattern else None
    return match[1] if match else ""
