"""Cropped, turned, mirrored and recoloured views of a picture.

A warp is a matrix from a view's coordinates to the picture's, both running from -1 to 1.
"""

import math

import cv2
import numpy as np

from gazecast.models.neural.readout import position_basis
from gazecast.vision.resample import centre_offsets

WHOLE = np.eye(3)


def random_warp(rng, is_page, mirror_chance=0.45):
    strength = 0.25 if rng.random() < 0.3 else 1.0
    span = np.exp(strength * (rng.uniform(-0.4, 0.2) + rng.uniform(-0.08, 0.08, 2)))
    shift = rng.uniform(-1, 1, 2) * (np.abs(1 - span) + 0.06 * strength)
    angle = 0 if is_page else rng.normal(0, 0.07 * strength)
    mirror = -1 if not is_page and rng.random() < mirror_chance else 1
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    warp = np.eye(3)
    warp[:2, :2], warp[:2, 2] = turn * span * (mirror, 1), shift
    return warp


def warped(grid, warp, shape, fill=0):
    def to_indices(height, width):
        return np.array(
            [[width / 2, 0, (width - 1) / 2], [0, height / 2, (height - 1) / 2], [0, 0, 1]]
        )

    matrix = to_indices(*grid.shape[:2]) @ warp @ np.linalg.inv(to_indices(*shape))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(grid, matrix[:2], shape[::-1], flags=flags, borderValue=(fill,) * 4)


def warped_density(density, warp, shape):
    """It sums to the share of the density that is in view."""
    seen = warped(density, warp, shape)
    return seen * np.float32(abs(np.linalg.det(warp)) * density.size / seen.size)


def warped_basis(warp, shape):
    """The position terms follow the warp: viewers' centre bias belongs to the picture they saw."""
    x, y = 2 * centre_offsets(shape[1]), 2 * centre_offsets(shape[0])[:, None]
    return position_basis(*((a * x + b * y + c).clip(-1, 1) for a, b, c in warp[:2].tolist()))


def degraded(pixels, rng):
    """Vary saturation, white balance, contrast, brightness and sharpness."""
    saturation = 0 if rng.random() < 0.04 else rng.uniform(0.7, 1.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11])
    contrast = rng.uniform(0.75, 1.2)
    mixing *= contrast * rng.uniform(0.92, 1.08, (3, 1))
    offset = np.full(3, 128 * (1 - contrast) + rng.uniform(-20, 20))
    varied = cv2.transform(pixels, np.column_stack([mixing, offset]))
    if rng.random() < 0.15:
        varied = cv2.GaussianBlur(varied, (5, 5), rng.uniform(0.4, 1.0))
    return varied
