"""Regions in a table: a row for each box, and a row for each corner of a polygon."""

import math
from itertools import groupby
from pathlib import Path
from typing import Any

from gazecast.errors import GazecastError
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import read_table

_SPELLINGS = {
    "name": ("name", "region", "label", "aoi"),
    "x": ("x", "left", "x_px"),
    "y": ("y", "top", "y_px"),
    "width": ("width", "w", "width_px"),
    "height": ("height", "h", "height_px"),
}
_LAYOUT = "A box is a row of name, x, y, width, height; a polygon is 3 or more rows of name, x, y."


def read_region_table(path: Path) -> list[tuple[str, Any]]:
    """Each region's name, with the numbers of its box or the corners of its polygon."""
    spellings = [spelling for known in _SPELLINGS.values() for spelling in known]
    table = read_table(path, required=[], optional=spellings, line_numbers=True)
    found = {
        meaning: next((spelling for spelling in known if spelling in table.columns), None)
        for meaning, known in _SPELLINGS.items()
    }
    if not (found["x"] and found["y"]):
        raise GazecastError(f"{path}: no columns named x and y. {_LAYOUT}")
    empty = [None] * len(table)
    names = table[found["name"]].to_list() if found["name"] else empty
    columns = [
        numbers(table, spelling, source=path).to_list() if spelling else empty
        for meaning, spelling in found.items()
        if meaning != "name"
    ]
    regions: list[tuple[str, Any]] = []
    rows = (row for row in zip(names, *columns, strict=True) if row.count(None) < len(row))
    for (name, is_corner), run in groupby(rows, lambda row: (row[0] or "", row[3:] == (None,) * 2)):
        values = [row[1:3] if is_corner else row[1:] for row in run]
        if any(None in row for row in values) or (is_corner and (len(values) < 3 or not name)):
            raise GazecastError(f"{path}: region '{name}' lacks a value. {_LAYOUT}")
        regions += [(name, values)] if is_corner else [(name, box) for box in values]
    return regions[:-1] if _ends_in_totals(regions) else regions


def _ends_in_totals(regions: list[tuple[str, Any]]) -> bool:
    """Whether the last row is a spreadsheet's sum of the boxes above it."""
    boxes = [box for _, box in regions if isinstance(box, tuple)]
    if len(boxes) < 3 or "total" not in regions[-1][0].lower():
        return False
    return all(math.isclose(sum(side[:-1]), side[-1]) for side in zip(*boxes, strict=True))
