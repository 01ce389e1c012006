"""What a table's clocks say: whether its rows are samples or fixations, and their unit."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gazecast.errors import GazecastError, option
from gazecast.study.importers import timing
from gazecast.study.importers.headers import GazeHeader
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.recording import Floats
from gazecast.study.importers.table_rows import TableRows


def settle_rows(rows: TableRows, header: GazeHeader, options: ImportOptions) -> GazeHeader:
    """Decide whether a plain table's x and y are samples or fixations, and name them so."""
    columns = rows.columns
    if options.rows == "samples" or (
        options.rows is None and _holds_samples(rows, header, options)
    ):
        renames = {"onset": "time", "fix_x": "x", "fix_y": "y"}
        unused = ["duration", "end"] if "fix_x" not in columns or "x" not in columns else []
    else:
        renames = {"x": "fix_x", "y": "fix_y", "time": "onset"}
        unused = list(renames)
        rows.flags["fix_valid"] = rows.flags.get("valid", np.ones(len(rows.row_numbers), bool))
    positions = dict(header.positions)
    for old, new in renames.items():
        if old in columns and new not in columns:
            columns[new] = columns.pop(old)
            positions[new] = positions.pop(old)
    for role in unused:
        columns.pop(role, None)
        positions.pop(role, None)
    return replace(header, positions=positions)


def _holds_samples(rows: TableRows, header: GazeHeader, options: ImportOptions) -> bool:
    columns = rows.columns
    if "x" not in columns or "time" not in columns:
        return False
    if "fix_x" in columns:
        return True
    if "frame" in header.positions:
        return True
    steps = _steps(rows, "time")
    if "duration" in columns:  # Some exports repeat each fixation's duration on its samples.
        repeats = np.diff(columns["duration"][:100_000]) == 0
        return len(repeats) > 20 and 0.75 < repeats.mean() < 1 and _is_fast(steps, header, options)
    if "end" in columns:
        return False
    step = timing.typical(steps)
    if np.isnan(step):
        return False
    if options.time_unit or timing.unit_in_name(header.name("time")):
        return _is_fast(steps, header, options)
    could_be_fixations = 0.11 <= step < 2 or 110 <= step < 2000
    return timing.is_regular(steps) or not could_be_fixations


def _is_fast(steps: Floats, header: GazeHeader, options: ImportOptions) -> bool:
    unit = options.time_unit or timing.unit_in_name(header.name("time"))
    step = timing.typical(steps)
    if unit is None:
        return 2 <= step < timing.SAMPLE_INTERVAL_MS[1] or step < 0.05
    return step * timing.MS_PER_UNIT[unit] < timing.SAMPLE_INTERVAL_MS[1]


def _steps(rows: TableRows, role: str) -> Floats:
    """Steps of the clock within trials, from the first million rows."""
    ends = np.cumsum(rows.groups["count"].to_numpy())[:1000]
    times = rows.columns[role][: min(ends[-1], 1_000_000)]
    return np.concatenate([np.diff(np.sort(part)) for part in np.split(times, ends)])


def times_to_ms(
    rows: TableRows, header: GazeHeader, path: Path, options: ImportOptions
) -> list[str]:
    """Convert the time columns in place. Returns a note for each unit that was concluded."""
    columns = rows.columns
    if "x" in columns and "time" not in columns and "fix_x" not in columns:
        raise GazecastError(f"{path}: samples need a time. Name it with {column_option('time')}.")
    units: dict[str, str] = {}
    notes: list[str] = []
    if "frame" in header.positions:
        return notes
    if not {"time", "onset"} & set(columns):
        notes.append(f"No column of onsets was recognised. {column_option('onset')} names one.")
    for role in ("duration", "time", "onset", "end", "trial_start", "trial_end"):
        if role not in columns:
            continue
        if timing.lost_its_digits(columns[role]):
            raise GazecastError(
                f"{path}: {header.name(role)!r} has been rounded to six digits, as spreadsheets "
                "do to long numbers. Import the tracker's original export."
            )
        unit = (
            timing.unit_in_name(header.name(role))
            or header.format.time_units.get(role)
            or (units.get("time", units.get("onset")) if role.startswith("trial") else None)
            or options.time_unit
            or (units.get("onset") if role == "end" else None)
        )
        if unit is None and (unit := _measured_unit(rows, role, units)):
            notes.append(f"{header.name(role)!r} is read as {unit}, the only unit that fits.")
        if unit is None and np.isfinite(columns[role]).any():
            raise GazecastError(
                f"{path}: cannot tell the unit of {header.name(role)!r}. "
                f"Give {option('time_unit')}: s, ms, us or ns."
            )
        units[role] = unit or "ms"
    for role, unit in units.items():
        columns[role] *= timing.MS_PER_UNIT[unit]
    for clock in ("time", "onset"):
        if clock in units:
            rows.message_times[:] *= timing.MS_PER_UNIT[units[clock]]
            break
    if "end" in columns and "onset" in columns:
        columns.setdefault("duration", columns["end"] - columns["onset"])
    return notes


def _measured_unit(rows: TableRows, role: str, known: dict[str, str]) -> str | None:
    if role == "duration":
        typical = timing.typical(rows.columns[role])
        return timing.only_plausible_unit(typical, timing.FIXATION_DURATION_MS)
    step = timing.typical(_steps(rows, role))
    if np.isnan(step):
        return known.get("duration")
    return timing.only_plausible_unit(
        step, timing.SAMPLE_INTERVAL_MS if role == "time" else timing.FIXATION_INTERVAL_MS
    )
