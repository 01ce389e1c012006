"""Frontal faces, found by the LBP cascade that OpenCV publishes (Apache-2.0)."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.vision.cascade import CascadeStage, passing, read_stages, summed_area
from gazecast.vision.resample import resize_image, working_shape

_WORKING_PIXELS = 320 * 240
SMALLEST_FACE_PX = 24
_SCALE_STEP = np.float32(1.15)
_POSITION_STEP = 1.5
_LEAST_AGREEING_WINDOWS = 2
_SAME_FACE_OVERLAP = 0.5


def face_mask(image: Image) -> Map:
    """1 inside each face's box, else 0. Faces under a tenth of the height are missed."""
    shape = working_shape(image.shape, _WORKING_PIXELS, min_side=2 * SMALLEST_FACE_PX)
    grey = cv2.cvtColor(resize_image(image, shape), cv2.COLOR_RGB2GRAY)
    mask = np.zeros(shape, np.float32)
    for top, left, side in agreed_faces(_face_windows(grey)):
        mask[top : top + side, left : left + side] = 1
    return mask


def _face_windows(grey: Array) -> Iterator[Array]:
    """The top, left and side of each square that the cascade accepts, small ones first."""
    table, (rows, columns) = summed_area(grey), grey.shape
    sizes = math.log(min(rows, columns) / SMALLEST_FACE_PX, _SCALE_STEP)
    for scale in _SCALE_STEP ** np.arange(sizes, dtype=np.float32):
        side, step = int(SMALLEST_FACE_PX * scale), int(_POSITION_STEP * scale + 0.5)
        top, left = np.mgrid[: rows - side : step, : columns - side : step].reshape(2, -1)
        for corner in passing(face_stages(), table, top, left, scale):
            yield np.append(corner, side)


def agreed_faces(windows: Iterable[Array]) -> Array:
    """The mean square of each group of windows; one joins the group that it overlaps most."""
    totals, counts = np.zeros((0, 3), int), np.zeros((0, 1), int)
    for window in windows:
        means = totals // counts
        ends = np.minimum(means[:, :2] + means[:, 2:], window[:2] + window[2])
        shared = (ends - np.maximum(means[:, :2], window[:2])).clip(min=0).prod(axis=1)
        overlap = shared / np.minimum(means[:, 2], window[2]) ** 2
        if overlap.max(initial=0) > _SAME_FACE_OVERLAP:
            totals[overlap.argmax()] += window
            counts[overlap.argmax()] += 1
        else:
            totals, counts = np.vstack([totals, window]), np.vstack([counts, 1])
    return (totals // counts)[counts[:, 0] >= _LEAST_AGREEING_WINDOWS]


@cache
def face_stages() -> list[CascadeStage]:
    """The cascade, for windows of `SMALLEST_FACE_PX`."""
    return read_stages(Path(__file__).with_name("lbpcascade_frontalface.xml"))
