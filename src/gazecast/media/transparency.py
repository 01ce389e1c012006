"""What shows through a transparent picture: white, unless the artwork would vanish on it."""

from collections.abc import Iterable

import cv2
import numpy as np

from gazecast.arrays import Array

WHITE, BLACK = 255, 0
SAMPLED_SIDE_PX = 400
_VISIBLE_STEP = 16
_LEAST_SHARE_CLEAR = 0.1
_LEAST_SHARE_ON_WHITE = 0.4


def ground_for(pictures: Iterable[Array]) -> int:
    """Black if white would hide most edges of cut-out artwork. Alpha is the last 8-bit channel."""
    on_white = on_black = 0
    for sample in map(sampled, pictures):
        if np.mean(sample[:, :, -1] < _VISIBLE_STEP) >= _LEAST_SHARE_CLEAR:
            on_white += _edges(flattened(sample, WHITE))
            on_black += _edges(flattened(sample, BLACK))
    return BLACK if on_white < _LEAST_SHARE_ON_WHITE * on_black else WHITE


def sampled(picture: Array) -> Array:
    """Enough of its pixels to choose its ground by."""
    step = -(-max(picture.shape[:2]) // SAMPLED_SIDE_PX)
    return picture[::step, ::step]


def flattened(picture: Array, ground: int) -> Array:
    """The picture without its last channel, which is alpha, on a white or black ground."""
    colour = np.ascontiguousarray(picture[:, :, :-1])
    opacity = np.repeat(picture[:, :, -1:], colour.shape[2], axis=2)
    flip = np.uint8(ground)
    ink: Array = cv2.multiply(colour ^ flip, opacity, scale=1 / 255)
    return ink.reshape(colour.shape) ^ flip


def _edges(picture: Array) -> int:
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return int((np.atleast_3d(steps) > _VISIBLE_STEP).any(axis=2).sum())
