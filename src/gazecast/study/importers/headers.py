"""Recognising a table's format from its header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.study.importers.formats import ANY_TABLE, TABLE_FORMATS, TableFormat
from gazecast.study.importers.options import column_option
from gazecast.study.importers.timing import TIME_ROLES, UNIT_SUFFIX
from gazecast.study.table_files import TableLayout, layouts, only_sheet
from gazecast.study.tables import column_key

_GAZE_ROLES = {"observer", *TIME_ROLES}


class NotGazeError(GazecastError):
    """A file holds no gaze that can be recognised. In a folder, it is skipped."""


@dataclass(frozen=True)
class GazeHeader:
    """A format, and the position of the column that plays each of its roles."""

    format: TableFormat
    positions: dict[str, int]
    cells: Sequence[str]

    def name(self, role: str) -> str:
        """The role's column, as the file spells it."""
        return self.cells[self.positions[role]]


def recognise(cells: Sequence[str], chosen: Mapping[str, str]) -> GazeHeader | None:
    """The first format that fits a header, with the user's `chosen` columns in their roles."""
    keys = [column_key(cell) for cell in cells]
    if not all(column_key(name) in keys for name in chosen.values()):
        return None
    if not any("x" in key for key in keys) and "x" not in chosen:
        return None
    given = {role: keys.index(column_key(name)) for role, name in chosen.items()}
    free = ["" if at in given.values() else key for at, key in enumerate(keys)]
    for table_format in [ANY_TABLE] if "x" in given or "y" in given else TABLE_FORMATS:
        positions = _positions(table_format, free if table_format is ANY_TABLE else keys) | given
        if table_format is ANY_TABLE:
            _keep_one_source(positions, given, keys)
            if {"width", "height"} <= set(keys) and not (given or _GAZE_ROLES & set(positions)):
                return None  # A list of regions.
        has_position = "x" in positions and "y" in positions
        has_position |= "fix_x" in positions and "fix_y" in positions
        if has_position and all(role in positions for role in table_format.needs):
            return GazeHeader(table_format, _without_lone_axes(positions), cells)
    return None


def _positions(table_format: TableFormat, keys: Sequence[str]) -> dict[str, int]:
    patterns = {}
    for role, pattern in table_format.columns.items():
        patterns[role] = pattern.replace("{}", "x")
        if "{}" in pattern:
            patterns[re.sub("x(2?)$", r"y\1", role)] = pattern.replace("{}", "y")
    positions = {}
    for role, alternatives in patterns.items():
        suffix = f"(?:{UNIT_SUFFIX})?" if role in TIME_ROLES else ""
        matches = (
            position
            for pattern in alternatives.split()
            for position, key in enumerate(keys)
            if re.fullmatch(pattern + suffix, key)
        )
        if (position := next(matches, None)) is not None:
            positions[role] = position
    return positions


def _keep_one_source(positions: dict[str, int], given: dict[str, int], keys: list[str]) -> None:
    """Keep columns that were only recognised from overruling or diluting the main ones."""
    rivals = []
    if "x" in given:
        rivals += ["fix_x", "x2"]
    if "x" in positions and not re.search("left|^(gaze)?(l(eye|gaze)?x|xl)", keys[positions["x"]]):
        rivals.append("x2")
    if "time" in given:
        rivals.append("onset")
    for role in set(rivals) - set(given):
        positions.pop(role, None)


def _without_lone_axes(positions: dict[str, int]) -> dict[str, int]:
    for pair in (("x", "y"), ("x2", "y2"), ("fix_x", "fix_y")):
        if not all(role in positions for role in pair):
            positions = {role: at for role, at in positions.items() if role not in pair}
    return positions


def find_header(path: Path, chosen: Mapping[str, str]) -> tuple[TableLayout, GazeHeader]:
    """The line of a file that is the header of a gaze table."""
    candidates = layouts(path)
    if candidates and chosen and all(name.isdecimal() for name in chosen.values()):
        candidates = _numbered_columns(candidates)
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


def _numbered_columns(candidates: list[TableLayout]) -> list[TableLayout]:
    """Read a file without a header from its first line of several cells."""
    for layout in candidates:
        if len(layout.header) > 1:
            numbers = tuple(str(position + 1) for position in range(len(layout.header)))
            return [replace(layout, header=numbers, header_line=0)]
    return []


def not_recognised(
    source: Path, headers: Sequence[Sequence[str]], chosen: Mapping[str, str]
) -> NotGazeError:
    """The error for a table in which no gaze was found."""
    if not headers:
        return NotGazeError(f"{source}: the file is empty.")
    cells = max(headers[:20], key=lambda cells: sum(map(bool, cells)))
    keys = set(map(column_key, cells))
    seen = "".join(filter(str.isprintable, ", ".join(filter(None, cells))[:400]))
    if missing := [name for name in chosen.values() if column_key(name) not in keys]:
        return NotGazeError(f"{source}: no column is named {missing[0]!r}. It has: {seen}.")
    return NotGazeError(
        f"{source}: found no columns of gaze positions. Name them with {column_option('x', 'y')}, "
        f"or by number if there is no header. It has: {seen}."
    )
