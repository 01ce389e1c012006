"""Recognising a table's format from its header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.study.importers.formats import ANY_TABLE, SNAPSHOT_COLUMN, TABLE_FORMATS, TableFormat
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.timing import TIME_ROLES, UNIT_SUFFIX
from gazecast.study.table_files import TableLayout, layouts, only_sheet
from gazecast.study.table_numbers import MISSING
from gazecast.study.tables import column_key

_GAZE_ROLES = {"observer", *TIME_ROLES}
_POSITIONS = ("", "left_", "right_", "fix_")
_OF_TRIALS = ("stimulus", "observer", "trial", "message", "trial_start", "trial_end", "target")
"""Roles that a trial variable, a message or a table of events may play in place of a column."""


class NotGazeError(GazecastError):
    """A file holds no gaze that can be recognised. In a folder, it is skipped."""


@dataclass(frozen=True)
class GazeHeader:
    """A format, and the position of the column that plays each of its roles."""

    format: TableFormat
    positions: dict[str, int]
    cells: Sequence[str]
    snapshot: str = ""
    """The stimulus whose columns these are, where each has its own."""

    def name(self, role: str) -> str:
        """The role's column, as the file spells it."""
        return self.cells[self.positions[role]]


def chosen_columns(options: ImportOptions) -> dict[str, str]:
    """The names that the user gave, by role."""
    times = {"trial_start": options.start_message, "trial_end": options.end_message}
    return {**options.columns, **{role: name for role, name in times.items() if name}}


def recognise(cells: Sequence[str], chosen: Mapping[str, str]) -> GazeHeader | None:
    """The first format that fits a header, with the user's `chosen` columns in their roles."""
    if "x" not in chosen and (snapshots := snapshot_headers(cells, chosen)):
        return snapshots[0]
    return _first_format(cells, [column_key(cell) for cell in cells], chosen)


def snapshot_headers(cells: Sequence[str], chosen: Mapping[str, str]) -> list[GazeHeader]:
    """One header for each stimulus that gaze was mapped to."""
    names = dict.fromkeys(found[1] for cell in cells if (found := re.match(SNAPSHOT_COLUMN, cell)))
    headers = []
    for name in names:
        keys = [column_key(cell.replace(f"[{name}]", "")) for cell in cells]
        if header := _first_format(cells, keys, chosen):
            headers.append(replace(header, snapshot=name))
    return headers


def _first_format(
    cells: Sequence[str], keys: list[str], chosen: Mapping[str, str]
) -> GazeHeader | None:
    if _missing(keys, chosen) or (not any("x" in key for key in keys) and "x" not in chosen):
        return None
    wanted = {role: column_key(name) for role, name in chosen.items() if role != "target"}
    given = {role: keys.index(key) for role, key in wanted.items() if key and key in keys}
    free = ["" if at in given.values() else key for at, key in enumerate(keys)]
    for table_format in [ANY_TABLE] if "x" in given or "y" in given else TABLE_FORMATS:
        positions = find_roles(table_format.columns, free if table_format is ANY_TABLE else keys)
        if "stimulus" in given and given["stimulus"] != positions.get("stimulus"):
            # The format's clock began with its own stimulus, of which this one is a part.
            start = table_format.start and "stimulus rows"
            table_format = replace(table_format, start=start) if start else table_format
        if positions.get("message") in given.values():
            del positions["message"]
        positions = _whole_positions(positions | given)
        if table_format is ANY_TABLE:
            _keep_one_source(positions, given)
            if {"width", "height"} <= set(keys) and not (given or _GAZE_ROLES & set(positions)):
                return None  # A list of regions.
        has_position = any(f"{kind}x" in positions for kind in _POSITIONS)
        is_signed = any(re.match(table_format.signature, cell) for cell in cells)
        if has_position and is_signed and all(role in positions for role in table_format.needs):
            return GazeHeader(table_format, positions, cells)
    return None


def _missing(keys: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    return [n for role, n in chosen.items() if role not in _OF_TRIALS and column_key(n) not in keys]


def find_roles(columns: Mapping[str, str], keys: Sequence[str]) -> dict[str, int]:
    """The position of the best column for each role, by the patterns of `formats`."""
    patterns = {}
    for role, pattern in columns.items():
        patterns[role] = pattern.replace("{}", "x")
        if "{}" in pattern:
            patterns[f"{role[:-1]}y"] = pattern.replace("{}", "y")
    positions = {}
    for role, alternatives in patterns.items():
        suffix = f"(?:{UNIT_SUFFIX})?" if role in TIME_ROLES else ""
        for pattern in alternatives.split():
            fits = re.compile(pattern + suffix).fullmatch
            if (position := next((at for at, key in enumerate(keys) if fits(key)), -1)) >= 0:
                positions[role] = position
                break
    return positions


def _keep_one_source(positions: dict[str, int], given: dict[str, int]) -> None:
    """Keep columns that were only recognised from overruling or diluting the main ones."""
    rivals = []
    if "x" in given:
        rivals += [f"{kind}{axis}" for kind in _POSITIONS for axis in "xy"]
    if "time" in given:
        rivals.append("onset")
    if "onset" in given:
        rivals.append("time")
    if "frame" in given:
        rivals += ["time", "onset", "end", "duration"]
    for role in set(rivals) - set(given):
        positions.pop(role, None)


def _whole_positions(positions: dict[str, int]) -> dict[str, int]:
    for pair in ((f"{kind}x", f"{kind}y") for kind in _POSITIONS):
        if not all(role in positions for role in pair):
            positions = {role: at for role, at in positions.items() if role not in pair}
    return positions


def find_header(path: Path, chosen: Mapping[str, str]) -> tuple[TableLayout, GazeHeader]:
    """The line of a file that is the header of a gaze table."""
    candidates = layouts(path)
    if chosen.get("x", "").isdecimal() and candidates:
        candidates = _numbered_columns(candidates, path, chosen)
    found = [
        (layout, header)
        for layout in candidates
        if (header := recognise(layout.header, chosen)) is not None
    ]
    if not found:
        raise not_recognised(path, [layout.header for layout in candidates], chosen)
    layout, header = max(
        found,
        key=lambda pair: (
            pair[0].separator != " ",
            pair[1].format is not ANY_TABLE,
            len(pair[1].positions),
        ),
    )
    keys = [column_key(cell) for cell in layout.header]
    for role, position in header.positions.items():
        if header.format is ANY_TABLE and keys.count(keys[position]) > 1:
            raise GazecastError(f"{path}: two columns are named {header.name(role)!r}. Rename one.")
    return only_sheet(layout, candidates), header


def numbered(count: int) -> tuple[str, ...]:
    """Names for columns that have none."""
    return tuple(f"#{position + 1}" for position in range(count))


def _numbered_columns(
    candidates: list[TableLayout], path: Path, chosen: Mapping[str, str]
) -> list[TableLayout]:
    """Read a file without a header from its first line that has a position."""
    places = [int(name) - 1 for axis in "xy" if (name := chosen.get(axis, "")).isdecimal()]

    def has_position(layout: TableLayout) -> bool:
        cells = [layout.header[at].lower() for at in places if 0 <= at < len(layout.header)]
        is_number = [re.fullmatch(r"([-+]?[\d.,]+(e[-+]?\d+)?)?", cell) for cell in cells]
        return len(cells) == len(places) and all(
            fits or cell in MISSING for fits, cell in zip(is_number, cells, strict=True)
        )

    first = min(filter(has_position, candidates), key=lambda one: one.header_line, default=None)
    if first is None:
        raise NotGazeError(f"{path}: no line has numbers in the columns of x and y.")
    return [replace(first, header=numbered(len(first.header)), header_line=first.header_line - 1)]


def not_recognised(
    source: Path, headers: Sequence[Sequence[str]], chosen: Mapping[str, str]
) -> NotGazeError:
    """The error for a table in which no gaze was found."""
    if not headers:
        return NotGazeError(f"{source}: the file is empty.")
    cells = max(headers[:20], key=lambda cells: sum(map(bool, cells)))
    seen = "".join(filter(str.isprintable, ", ".join(filter(None, cells))[:400]))
    if missing := _missing([column_key(cell) for cell in cells], chosen):
        return NotGazeError(f"{source}: no column is named {missing[0]!r}. It has: {seen}.")
    return NotGazeError(
        f"{source}: found no columns of gaze positions. Name them with {column_option('x', 'y')}, "
        f"or by number if there is no header. It has: {seen}."
    )
