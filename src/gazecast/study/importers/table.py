"""Reading any table that `formats` declares."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.study.importers.eyes import BEYOND_ANY_SCREEN, mean_of_eyes
from gazecast.study.importers.formats import ANY_TABLE, SMI_EVENTS
from gazecast.study.importers.headers import (
    GazeHeader,
    chosen_columns,
    find_header,
    not_recognised,
    recognise,
    snapshot_headers,
)
from gazecast.study.importers.options import ImportOptions, Units
from gazecast.study.importers.recording import Recording
from gazecast.study.importers.table_rows import FURTHER, SPARE, TableRows, load_rows, worth_keeping
from gazecast.study.importers.table_times import settle_rows, times_to_ms
from gazecast.study.importers.table_trials import trials_of
from gazecast.study.importers.variables import is_chosen, is_technical
from gazecast.study.table_files import TableLayout
from gazecast.study.tables import column_key

_MIN_CONFIDENCE = 0.6  # Pupil Player's own default
_LOST_FROM = 9999
_CELLS_BEFORE_A_MESSAGE = 8
_SCREEN = re.compile(
    r"(?i)(?:(?:screen|display) resolution|calibration area)\W+([1-9]\d{1,4})[\Wx]+([1-9]\d{1,4})"
)


def read_gaze_table(path: Path, options: ImportOptions) -> list[Recording]:
    """Read a CSV, TSV or Excel export. Gaze that is mapped to several stimuli gives several."""
    layout, first = find_header(path, chosen := chosen_columns(options))
    recordings = []
    for header in snapshot_headers(first.cells, chosen) if first.snapshot else [first]:
        further = _further_columns(header, options)
        steady = worth_keeping(layout.first_rows(header.positions | further), options)
        columns = header.positions | {name: further[name] for name in steady}
        if header.format.message_prefix:
            unread = set(range(len(header.cells))[:_CELLS_BEFORE_A_MESSAGE]) - set(columns.values())
            columns |= {f"{SPARE}{at}": at for at in unread}
        if is_smi_events := header.format.name == SMI_EVENTS.name:
            _check_smi_messages(layout, header)
        blocks = layout.blocks(columns, ragged=is_smi_events)
        preamble = layout.head[: layout.header_line]
        recordings.append(_recording(blocks, header, path, preamble, options))
    return recordings


def read_gaze_frame(
    table: pl.DataFrame, options: ImportOptions, source: Path = Path("DataFrame")
) -> Recording:
    """Read a table that is in memory."""
    header = recognise(table.columns, chosen := chosen_columns(options))
    if header is None:
        raise not_recognised(source, [table.columns], chosen)
    further = _further_columns(header, options)
    plain = {name: at for name, at in further.items() if _is_plain(table.dtypes[at])}
    block = table.select(pl.nth(at).alias(name) for name, at in (header.positions | plain).items())
    return _recording([block], header, source, (), options)


def _is_plain(dtype: pl.DataType) -> bool:
    return not (dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration))


def _further_columns(header: GazeHeader, options: ImportOptions) -> dict[str, int]:
    # What the user wrote into Gazepoint's column of messages may be a variable too.
    taken = {at for role, at in header.positions.items() if role != "message"}
    return {
        f"{FURTHER}{cell}": at
        for at, cell in enumerate(header.cells)
        if at not in taken and column_key(cell)
        if is_chosen(cell, options)
        or not (is_technical(cell) or cell.startswith("#") or at in header.positions.values())
    }


def _check_smi_messages(layout: TableLayout, header: GazeHeader) -> None:
    """Each kind of row has a header of its own, and all are read by that of the fixations."""
    for line in layout.head:
        keys = [column_key(cell) for cell in line.split(layout.separator)]
        if {"eventtype", "start", "description"} <= set(keys) and any(
            keys[header.positions[role] :][:1] != [column_key(header.name(role))]
            for role in ("kind", "trial", "onset")
        ):
            raise _wrong_order(layout.path, "user events and fixations have them in other orders")


def _wrong_order(path: Path, evidence: str) -> GazecastError:
    return GazecastError(
        f"{path}: the columns do not fit the header: {evidence}. Export the events again, or keep "
        f"only the rows of fixations and give the columns by number, such as "
        f"{option('columns', dict(onset='4', end='5', x='7', y='8'))}."
    )


def _recording(
    blocks: Iterable[pl.DataFrame],
    header: GazeHeader,
    path: Path,
    preamble: Sequence[str],
    options: ImportOptions,
) -> Recording:
    table_format = header.format
    rows = load_rows(blocks, header, path, options)
    if "is_fixation" in rows.flags and not rows.flags["is_fixation"].any():
        del rows.flags["is_fixation"]  # A column such as "type" that means something else.
    if table_format.name == SMI_EVENTS.name and "end" in rows.columns:
        onset, end, duration = (rows.columns[role] for role in ("onset", "end", "duration"))
        if np.mean(np.abs(end - onset - duration) > 0.1 * np.abs(duration)) > 0.5:
            raise _wrong_order(path, "End less Start is not the Duration")
    units = _units(header)
    header, eye = _with_one_position(rows, header, options)
    used = {role: header.name(role) for role in header.positions}
    if "x" not in header.positions and "x" in rows.columns:
        side = "left" if "left_x" in used else "right"
        axes = {axis: header.positions[f"{side}_{axis}"] for axis in "xy"}
        header = replace(header, positions=header.positions | axes)
    if table_format is ANY_TABLE:
        header = settle_rows(rows, header, options)
    notes = times_to_ms(rows, header, path, options)
    _blank_lost_positions(rows, header, options)
    stated = _stated_outside_the_rows(header, path, preamble) | {"eye": eye}
    trials = trials_of(rows, header, stated, options)
    if any(trial.place_in_file for trial in trials):
        notes.append("Where the frames start again, the next observer is taken to begin.")
    is_study_table = (
        table_format is ANY_TABLE
        and "onset" in header.positions
        and header.name("onset").lower().startswith("onset")
        and not (np.median([trial.first_row_ms for trial in trials]) > 10_000)
    )
    return Recording(
        path=path,
        format=table_format.name,
        trials=trials,
        frame=table_format.frame,
        units=units,
        origin=table_format.origin,
        clock="frame numbers"
        if "frame" in used
        else "frame times"
        if is_study_table
        else "unknown",
        columns=used,
        cells=rows.cells,
        observer_path=_in_name(table_format.observer_in_name, path),
        lost=table_format.lost,
        notes=notes,
    )


def _units(header: GazeHeader) -> Units:
    if header.format is not ANY_TABLE:
        return header.format.units
    role = next(role for role in ("x", "fix_x", "left_x", "right_x") if role in header.positions)
    name = header.name(role).lower()
    return "normalized" if "norm" in name else "deg" if re.search("deg|dva", name) else "px"


def _with_one_position(
    rows: TableRows, header: GazeHeader, options: ImportOptions
) -> tuple[GazeHeader, str | None]:
    """Make `x` and `y` the wanted eye's, or the mean of both. Also returns whose they are."""
    columns = rows.columns
    eyes = {}
    for side in ("left", "right"):
        if f"{side}_x" in columns:
            eyes[side] = x, y = columns.pop(f"{side}_x"), columns.pop(f"{side}_y")
            x[_is_blank(x, y, header, options) | ~rows.flags.pop(f"{side}_valid", np.True_)] = (
                np.nan
            )
    unused, eye = list(eyes), None
    if options.eye in eyes:
        if len(eyes) == 2 and "time" in columns:  # The tracker's fixations are those of both.
            for role in ("fix_x", "fix_y", "fixation", "is_fixation"):
                columns.pop(role, rows.flags.pop(role, None))
        eyes = {options.eye: eyes[options.eye]}
    if eyes and (options.eye in eyes or "x" not in columns):
        eye = next(iter(eyes)) if len(eyes) == 1 else None
        columns["x"], columns["y"] = eyes[eye] if eye else mean_of_eyes(eyes["left"], eyes["right"])
        unused = ["x", "y", *(side for side in unused if side not in eyes)]
    positions = {
        role: at for role, at in header.positions.items() if role.split("_")[0] not in unused
    }
    return replace(header, positions=positions), eye


def _is_blank(x: Any, y: Any, header: GazeHeader, options: ImportOptions) -> Any:
    """Trackers write (0, 0), (-1, -1) or a huge number for an eye that they have lost."""
    origin = options.origin or header.format.origin
    is_corner = origin in ("top-left", "bottom-left") and options.units not in ("height", "norm")
    is_stand_in = (np.abs(x) >= _LOST_FROM) | ((x <= 0) & is_corner)
    return ((x == y) & is_stand_in) | ~(np.abs(x) + np.abs(y) < BEYOND_ANY_SCREEN)


def _blank_lost_positions(rows: TableRows, header: GazeHeader, options: ImportOptions) -> None:
    columns, flags = rows.columns, rows.flags
    if "fix_x" in columns and "fix_valid" in flags:
        columns["fix_x"][~flags["fix_valid"]] = np.nan
    if "x" in columns:
        lost = ~flags.get("valid", np.True_) | flags.get("is_blink", np.False_)
        if "confidence" in columns:
            lost = lost | (columns["confidence"] < _MIN_CONFIDENCE)
        columns["x"][lost | _is_blank(columns["x"], columns["y"], header, options)] = np.nan


def _stated_outside_the_rows(
    header: GazeHeader, path: Path, preamble: Sequence[str]
) -> dict[str, Any]:
    """What a tracker writes above the header, or in the file's name."""
    text, stated = "\n".join(preamble), dict[str, Any]()
    if match := _SCREEN.search(text):
        stated["screen"] = (float(match[1]), float(match[2]))
    if header.format is ANY_TABLE:
        return stated
    for role, label in (("observer", "subject|participant"), ("stimulus", "stimulus")):
        if match := re.search(rf'(?im)^\W*(?:{label}):[ \t,;|"]*([^\t,;|"\n]*\w)', text):
            stated[role] = match[1]
    if stimulus := header.snapshot or _in_name(header.format.stimulus_in_name, path):
        stated["stimulus"] = stimulus
    return stated


def _in_name(pattern: str, path: Path) -> str:
    match = re.search(pattern, path.absolute().with_suffix("").as_posix()) if pattern else None
    return match[1] if match else ""
