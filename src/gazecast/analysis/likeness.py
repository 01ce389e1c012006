"""How much two versions of a picture differ to the eye, in a region and around it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.analysis.alignment import laid_over, per_screen, stretch
from gazecast.analysis.shapes import Box, Region
from gazecast.analysis.shares import screen_of
from gazecast.arrays import Array, Image, Map
from gazecast.prediction import Prediction
from gazecast.vision.resample import blur, resize, resize_image, shrunk_shape

_CELLS_A_SCREEN = 128 * 80
_SMALLEST_CELL_PX = 4
_UNSEEN, _PLAIN = 0.06, 0.16
"""Distances in YCbCr between blurred cells, where black to white is 1. JPEG stays under both."""
_NUDGE, _NUDGE_PX = 0.02, 17
"""Up to the larger of these, the first of the root of a screen's area, a move is no change."""


class Version(NamedTuple):
    """A picture, its prediction and its regions, which are in one order in every version."""

    image: Image
    prediction: Prediction
    shapes: Sequence[Region]


class Unlikeness(NamedTuple):
    """For each region, from 0 where the versions look the same to 1 where nothing does."""

    inside: Array
    elsewhere: Array
    """On the rest of its screen, weighted by the attention in both versions."""


def unlikeness(before: Version, after: Version) -> Unlikeness:
    """A region that has moved or changed size counts as wholly unlike inside."""
    page, scale = after.prediction, stretch(before.prediction, after.prediction)
    root_px = math.sqrt(page.width * page.screen_px)
    nudge_px = max(_NUDGE * root_px, _NUDGE_PX)
    cell_px = max(root_px / math.sqrt(_CELLS_A_SCREEN), _SMALLEST_CELL_PX)
    earlier = resize_image(before.image, (max(round(len(before.image) * scale[1]), 1), page.width))
    differs = _visible_difference(earlier, after.image, cell_px, nudge_px)
    both = per_screen(page) + laid_over(before.prediction, page)
    attention = resize(both, (differs.shape[0], differs.shape[1]))
    to_cells = differs.shape[1] / page.width, differs.shape[0] / page.height

    def total(values: Map, box: Box) -> float:
        rows, columns, cover = box.scaled(*to_cells).patch((differs.shape[0], differs.shape[1]))
        return float((values[rows, columns] * cover).sum(dtype=np.float64))

    found, ones, drawn = [], np.ones_like(differs), attention * differs
    for old, new in zip(before.shapes, after.shapes, strict=True):
        box, (top, bottom) = Box("", *new.bounds()), screen_of(new, page)
        screen = Box("", 0, top, page.width, bottom - top)
        has_moved = np.abs(np.subtract(old.scaled(*scale).bounds(), new.bounds())).max() > nudge_px
        inside = 1.0 if has_moved else total(differs, box) / max(total(ones, box), 1e-9)
        rest = max(total(attention, screen) - total(attention, box), 1e-9)
        found.append((inside, (total(drawn, screen) - total(drawn, box)) / rest))
    return Unlikeness(*np.reshape(found, (-1, 2)).clip(0, 1).T)


def _visible_difference(before: Image, after: Image, cell_px: float, nudge_px: float) -> Map:
    """From 0 to 1 on cells of `after`, which is as wide as `before` and lined up at the top."""
    rows, width = min(len(before), len(after)), after.shape[1]
    across, down = _slight_shift(before[:rows], after[:rows], nudge_px)
    shape = max(round(rows / cell_px), 1), max(round(width / cell_px), 1)
    colours = []
    for image, (x, y) in ((before, (-across, -down)), (after, (across, down))):
        shared = image[max(y, 0) : rows + min(y, 0), max(x, 0) : width + min(x, 0)]
        cells = blur(resize_image(shared, shape).astype(np.float32) / 255, 1)
        colours.append(cv2.cvtColor(cells, cv2.COLOR_RGB2YCrCb))
    distance = np.linalg.norm(colours[0] - colours[1], axis=2)
    differs = np.clip((distance - _UNSEEN) / (_PLAIN - _UNSEEN), 0, 1).astype(np.float32)
    added_rows = round((len(after) - rows) / cell_px) * (len(after) - rows > nudge_px)
    return np.pad(differs, ((0, added_rows), (0, 0)), constant_values=1)


def _slight_shift(before: Image, after: Image, most_px: float) -> tuple[int, int]:
    """How far right and down everything has moved, if only by a nudge."""
    height, width = min(len(before), 2 * before.shape[1]), before.shape[1]
    if min(height, width) < 3 * most_px:
        return 0, 0
    rows, columns = shrunk_shape((height, width), 480 * 300)
    shape = cv2.getOptimalDFTSize(rows // 2) * 2, cv2.getOptimalDFTSize(columns // 2) * 2
    first, second = (
        resize_image(cv2.cvtColor(image[:height], cv2.COLOR_RGB2GRAY), shape).astype(np.float32)
        for image in (before, after)
    )
    window = cv2.createHanningWindow(shape[::-1], cv2.CV_32F)
    (x, y), _ = cv2.phaseCorrelate(first, second, window)
    x, y = x * width / shape[1], y * height / shape[0]
    return (round(x), round(y)) if max(abs(x), abs(y)) <= most_px else (0, 0)
