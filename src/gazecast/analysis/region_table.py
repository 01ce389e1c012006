"""Regions in a table: a row for each box, and a row for each corner of a polygon."""

import math
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from gazecast.errors import GazecastError
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import read_table

_SPELLINGS = {
    "name": ("name", "region", "label", "aoi"),
    "stimulus": ("stimulus",),
    "time_s": ("time_s",),
    "x": ("x", "left", "x_px"),
    "y": ("y", "top", "y_px"),
    "width": ("width", "w", "width_px"),
    "height": ("height", "h", "height_px"),
}
_LAYOUT = "A box is a row of name, x, y, width, height; a polygon is 3 or more rows of name, x, y."


class TableRegion(NamedTuple):
    """A box as a tuple of numbers, or a polygon as a list of corners."""

    name: str
    stimulus: str | None
    time_s: float | None
    value: Any


def read_region_table(path: Path) -> list[TableRegion]:
    """Each box or polygon, in the table's order."""
    spellings = [spelling for known in _SPELLINGS.values() for spelling in known]
    table = read_table(path, required=[], optional=spellings, line_numbers=True)
    found = {
        meaning: next((spelling for spelling in known if spelling in table.columns), None)
        for meaning, known in _SPELLINGS.items()
    }
    if not (found["x"] and found["y"]):
        raise GazecastError(f"{path}: no columns named x and y. {_LAYOUT}")
    empty = [None] * len(table)
    texts = [table[s].to_list() if (s := found.pop(m)) else empty for m in ("name", "stimulus")]
    columns = [
        numbers(table, spelling, source=path).to_list() if spelling else empty
        for spelling in found.values()
    ]
    regions: list[TableRegion] = []
    rows = (row for row in zip(*texts, *columns, strict=True) if row.count(None) < len(row))
    for (key, is_corner), run in groupby(rows, lambda row: (row[:3], row[5:] == (None,) * 2)):
        name, values = key[0] or "", [row[3:5] if is_corner else row[3:] for row in run]
        if any(None in row for row in values) or (is_corner and (len(values) < 3 or not name)):
            raise GazecastError(f"{path}: region '{name}' lacks a value. {_LAYOUT}")
        shapes: list[Any] = [values] if is_corner else values
        regions += [TableRegion(name, key[1], key[2], shape) for shape in shapes]
    return regions[:-1] if _ends_in_totals(regions) else regions


def _ends_in_totals(regions: list[TableRegion]) -> bool:
    """Whether the last row is a spreadsheet's sum of the boxes above it."""
    boxes = [region.value for region in regions if isinstance(region.value, tuple)]
    if len(boxes) < 3 or "total" not in regions[-1].name.lower():
        return False
    return all(math.isclose(sum(side[:-1]), side[-1]) for side in zip(*boxes, strict=True))
