"""The heads that people look at, as boxes that a crop should not cut through."""

import math

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.vision.cascade import passing, summed_area
from gazecast.vision.faces import SMALLEST_FACE_PX, agreed_faces, face_stages
from gazecast.vision.resample import resize_image, shrunk_shape

_WORKING_PIXELS = 240 * 180
"""Enough for every face whose head is larger than the guess."""
_SCALE_STEP, _POSITION_STEP = 1.15, 2
_MOST_WINDOWS_A_SCALE = 200
_LEAST_SALIENCE = 1.5
"""A face is looked for only where the density is this many times its mean."""
_HEAD_AROUND_FACE = np.array([-0.2, -0.45, 1.4, 1.65])
"""Its x, y, width and height, in sides of the face: room for hair, ears and chin."""
_LEAST_PEAK, _MOST_PEAKS = 12, 6
_HEAD_AROUND_PEAK = np.array([-0.075, -0.16, 0.15, 0.22])
"""Likewise, in shorter sides of the picture: about the median of the heads that are found."""


def find_heads(image: Image, grid: Map, width: int) -> Array:
    """Rows of x, y, width and height, in a picture `width` wide of which `image` is a copy.

    A frontal face gives its head's size. Any other sharp peak of `grid` is taken for a head of
    a usual size, since the width of a peak says nothing of the head's.
    """
    found = _frontal_heads(image, grid) * width
    peaks = _peaks(grid) * (width, width * image.shape[0] / image.shape[1])
    inside = (found[:, :2] <= peaks[:, None]) & (peaks[:, None] <= found[:, :2] + found[:, 2:])
    peaks = peaks[~inside.all(axis=2).any(axis=1)]
    shorter_px = width * min(image.shape[0] / image.shape[1], 1)
    return np.vstack([found, np.pad(peaks, ((0, 0), (0, 2))) + _HEAD_AROUND_PEAK * shorter_px])


def _peaks(grid: Map) -> Array:
    """The x and y of the highest few, as shares of the sides."""
    is_peak = grid == cv2.dilate(grid, np.ones((5, 5), np.uint8))
    rows, columns = np.nonzero(is_peak & (grid * grid.size > _LEAST_PEAK))
    highest = np.argsort(-grid[rows, columns])[:_MOST_PEAKS]
    peaks: Array = (np.column_stack([columns, rows])[highest] + 0.5) / grid.shape[::-1]
    return peaks


def _frontal_heads(image: Image, grid: Map) -> Array:
    """In widths of the picture. Searching only where `grid` is dense is fast, and errs less."""
    shape = shrunk_shape(image.shape, _WORKING_PIXELS)
    if min(shape) <= SMALLEST_FACE_PX:
        return np.zeros((0, 4))
    level = resize_image(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), shape)
    scales, tops = _pyramid(shape)
    # With the sizes stacked in one picture, the cascade runs once for all.
    stack, salience, corners = np.zeros((tops[-1], shape[1]), np.uint8), grid * grid.size, []
    for scale, top in zip(scales, tops, strict=False):
        rows, columns = (round(side / scale) for side in shape)
        level = stack[top : top + rows, :columns] = resize_image(level, (rows, columns))
        corners.append(np.add(_likely_corners(salience, rows, columns), (top, 0)))
    top, left = np.concatenate(corners).T
    top, left = passing(face_stages(), summed_area(stack), top, left, 1).T
    number = np.searchsorted(tops, top, side="right") - 1
    squares = np.column_stack([top - tops[number], left, np.full(len(top), SMALLEST_FACE_PX)])
    faces = agreed_faces((squares * scales[number, None]).round().astype(int))
    heads: Array = faces[:, 2:] * _HEAD_AROUND_FACE
    heads[:, :2] += faces[:, 1::-1]
    return heads / shape[1]


def _pyramid(shape: tuple[int, int]) -> tuple[Array, Array]:
    """Each reduction, and the row at which it starts; then the row at which the last ends."""
    scales = _SCALE_STEP ** np.arange(math.log(min(shape) / SMALLEST_FACE_PX, _SCALE_STEP))
    return scales, np.cumsum([0, *(round(shape[0] / scale) for scale in scales)])


def _likely_corners(salience: Map, rows: int, columns: int) -> Array:
    """The top and left of the windows whose middles draw the most attention."""
    half = SMALLEST_FACE_PX // 2
    middles = resize_image(salience, (rows, columns))[
        half : rows - half + 1 : _POSITION_STEP, half : columns - half + 1 : _POSITION_STEP
    ]
    values = middles.ravel()
    likely = np.flatnonzero(values > _LEAST_SALIENCE)
    if len(likely) > _MOST_WINDOWS_A_SCALE:
        likely = likely[np.argpartition(-values[likely], _MOST_WINDOWS_A_SCALE)]
    steps = np.divmod(likely[:_MOST_WINDOWS_A_SCALE], middles.shape[1])
    corners: Array = _POSITION_STEP * np.column_stack(steps)
    return corners
