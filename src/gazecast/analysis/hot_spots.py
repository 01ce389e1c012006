"""Boxes around the main peaks of a density, which follow the blocks of a layout."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from gazecast.analysis.shapes import Box, sides_overlap
from gazecast.arrays import Array, Image, Map
from gazecast.models.screens import rows_of
from gazecast.prediction import Prediction
from gazecast.vision.blocks import find_blocks

MOST_HOT_SPOTS, _MOST_BELOW = 5, 3
_EDGE_OF_PEAK = 0.35
"""A hot spot ends where the density has fallen to this fraction of its peak."""
_MIN_PEAK_LIFT, _MIN_BLOCK_LIFT, _MIN_BLOCK_SHARE = 1.5, 0.3, 0.01
_MIN_SHARE_OF_LARGEST = 0.08
_MOST_PEAKS = 100
_MOST_ON_BLOCKS = 0.25
"""A peak that lies among blocks by more than this is theirs."""

type _Spot = tuple[float, Sequence[float]]
"""A share of attention, and its left, top, right and bottom."""


def hot_spots_by_screen(grid: Map, page: Prediction, pictures: Sequence[Image] = ()) -> list[Box]:
    """The hot spots of each screen of `page` in turn, on a grid like its own.

    They follow the blocks of the `pictures`, which are versions of it.
    """
    boxes = []
    for index in range(max(1, round(page.height / page.screen_px))):
        top, bottom = index * page.screen_px, min((index + 1) * page.screen_px, page.height)
        span = top / page.height, bottom / page.height
        own = grid[rows_of(span, len(grid))]
        screens = (picture[rows_of(span, len(picture))] for picture in pictures)
        blocks = [block for screen in screens for block in find_blocks(screen).tolist()]
        prefix, most = (f"screen {index + 1} ", _MOST_BELOW) if index else ("", MOST_HOT_SPOTS)
        for box in hot_spots(own / own.sum(), page.width, round(bottom - top), blocks, most=most):
            boxes.append(replace(box, name=prefix + box.name, y=box.y + round(top)))
    return boxes


def hot_spots(
    grid: Map,
    width: int,
    height: int,
    blocks: Sequence[Sequence[float]] = (),
    *,
    most: int = MOST_HOT_SPOTS,
) -> list[Box]:
    """Boxes that do not overlap, by falling share of attention. A flat density has none.

    `blocks`, as `find_blocks` gives them, are taken whole or not at all. Of those that overlap,
    that with the most attention is.
    """
    lift = grid * grid.size
    is_peak = (lift == cv2.dilate(lift, np.ones((3, 3), np.uint8))) & (lift >= _MIN_PEAK_LIFT)
    peaks = np.argwhere(is_peak)[np.argsort(-lift[is_peak], kind="stable")][:_MOST_PEAKS]
    rows, columns = grid.shape
    taken = np.zeros(grid.shape, bool)
    found: list[_Spot] = []
    for block in blocks if len(peaks) else ():
        x, y, right, bottom = np.multiply(block, (columns, rows) * 2)
        down, across, cover = Box("", x, y, right - x, bottom - y).patch(grid.shape)
        taken[down, across] = True
        if (lift[down, across] * cover).sum() >= _MIN_BLOCK_LIFT * cover.sum():
            found.append((float((grid[down, across] * cover).sum()), block))
    found, on_blocks = _apart(found), taken.copy()
    for row, column in peaks.tolist():
        if not taken[row, column]:
            around = _around_peak(lift, row, column)
            if on_blocks[around].mean() <= _MOST_ON_BLOCKS:
                down, across = _clear_of(taken, around, row, column)
                taken[down, across] = True
                sides = (
                    across.start / columns,
                    down.start / rows,
                    across.stop / columns,
                    down.stop / rows,
                )
                found.append((float(grid[down, across].sum()), sides))
    found.sort(key=lambda spot: -spot[0])
    boxes = []
    for number, (share, place) in enumerate(found[:most], 1):
        if share >= _MIN_SHARE_OF_LARGEST * found[0][0] or (
            place in blocks and share >= _MIN_BLOCK_SHARE
        ):
            x, y, right, bottom = map(round, np.multiply(place, (width, height) * 2).tolist())
            boxes.append(Box(f"hot spot {number}", x, y, max(right - x, 1), max(bottom - y, 1)))
    return boxes


def _apart(spots: list[_Spot]) -> list[_Spot]:
    kept: list[_Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot[0]):
        if not any(sides_overlap(spot[1], sides) for _, sides in kept):
            kept.append(spot)
    return kept


def _around_peak(lift: Map, row: int, column: int) -> tuple[slice, slice]:
    """The box of the cells that lie downhill from a peak and are still hot."""
    floor = max(_EDGE_OF_PEAK * lift[row, column], 1.2)
    hot = (lift >= floor).astype(np.uint8)
    # Steps may fall by any amount but not rise, so the fill stops in the valley between two peaks.
    barrier = np.pad(1 - hot, 1)
    _, _, _, (x, y, width, height) = cv2.floodFill(
        lift, barrier, (column, row), (0,), (1e30,), (0,), 4 | cv2.FLOODFILL_MASK_ONLY
    )
    return slice(y, y + height), slice(x, x + width)


def _clear_of(
    taken: Array, cells: tuple[slice, slice], row: int, column: int
) -> tuple[slice, slice]:
    """Shrink a box, a side at a time and never past its peak, until it covers no taken cell."""
    top, bottom, left, right = cells[0].start, cells[0].stop, cells[1].start, cells[1].stop
    while (overlap := taken[top:bottom, left:right]).any():
        crowding = [
            overlap[0].mean() if top < row else -1,
            overlap[-1].mean() if bottom > row + 1 else -1,
            overlap[:, 0].mean() if left < column else -1,
            overlap[:, -1].mean() if right > column + 1 else -1,
        ]
        side = int(np.argmax(crowding))
        top, bottom = top + (side == 0), bottom - (side == 1)
        left, right = left + (side == 2), right - (side == 3)
    return slice(top, bottom), slice(left, right)
