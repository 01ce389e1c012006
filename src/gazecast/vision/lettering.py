"""Lettering over a photograph: rows of like marks that are very light, very dark or very sharp."""

from collections.abc import Callable

import cv2
import numpy as np

from gazecast.arrays import Array

WORD_GAP, LINE_GAP = 0.8, 0.75
"""The widest, in heights of a line."""
_LIGHT, _DARK, _BOLD_STEP = 215, 45, 90
_LEAST_HEIGHT_PX, _LEAST_LETTERS, _MOST_MARKS = 9, 5, 600
_LEAST_FILL = 0.2


def find_lettering(grey: Array) -> Array:
    """A box around each headline or paragraph, as rows of left, top, right and bottom."""
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    is_sharp = steps > _BOLD_STEP
    lines = [_lines(marks, steps) for marks in (grey > _LIGHT, grey < _DARK, is_sharp)]
    boxes = _joined(np.concatenate(lines), lambda a, b: _overlap(a, b) | _are_in_line(a, b))[0]
    boxes = _joined(boxes, _are_stacked)[0]
    while len(merged := _joined(boxes, _overlap)[0]) < len(boxes):
        boxes = merged
    return boxes


def _lines(marks: Array, steps: Array) -> Array:
    stats = cv2.connectedComponentsWithStats(marks.view(np.uint8))[2][1:]
    _, _, widths, heights, areas = stats.T
    is_letter = (heights >= _LEAST_HEIGHT_PX) & (widths <= 6 * heights)
    stats = stats[is_letter & (areas >= _LEAST_FILL * widths * heights)][:_MOST_MARKS]
    letters = np.column_stack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
    lines, counts = _joined(letters, _are_in_line)
    is_text = [
        count >= _LEAST_LETTERS
        and right - x >= 3 * (bottom - y)
        and (steps[y:bottom, x:right] > _BOLD_STEP).any(axis=0).mean() > 0.6
        for (x, y, right, bottom), count in zip(lines.tolist(), counts, strict=True)
    ]
    return np.compress(is_text, lines, axis=0)


def _gaps(a: Array, b: Array) -> tuple[Array, Array]:
    """Across and down; negative where they overlap."""
    across, down = (np.maximum(a[i], b[i]) - np.minimum(a[i + 2], b[i + 2]) for i in (0, 1))
    return across, down


def _heights(a: Array, b: Array) -> tuple[Array, Array]:
    return np.minimum(a[3] - a[1], b[3] - b[1]), np.maximum(a[3] - a[1], b[3] - b[1])


def _overlap(a: Array, b: Array) -> Array:
    across, down = _gaps(a, b)
    overlap: Array = (across < -1) & (down < -1)
    return overlap


def _are_in_line(a: Array, b: Array) -> Array:
    (across, down), (low, high) = _gaps(a, b), _heights(a, b)
    are_alike = high <= 2 * low
    return are_alike & (across <= WORD_GAP * low) & (-2 * down >= low)


def _are_stacked(a: Array, b: Array) -> Array:
    (across, down), (low, high) = _gaps(a, b), _heights(a, b)
    are_alike = high <= 1.6 * low
    return are_alike & (across < 0) & (down <= LINE_GAP * low)


def _joined(boxes: Array, belong: Callable[[Array, Array], Array]) -> tuple[Array, Array]:
    """A box around each chain of boxes that belong together, and how many it holds."""
    sides = np.ascontiguousarray(boxes.T)
    ones, others = np.nonzero(belong(sides[:, :, None], sides[:, None, :]))
    group, before = np.arange(len(boxes)), np.full(len(boxes), -1)
    while not np.array_equal(group, before):
        before = group.copy()
        np.minimum.at(group, ones, group[others])
        group = group[group]
    firsts, group, counts = np.unique(group, return_inverse=True, return_counts=True)
    joined = boxes[firsts]
    np.minimum.at(joined[:, :2], group, boxes[:, :2])
    np.maximum.at(joined[:, 2:], group, boxes[:, 2:])
    return joined, counts
