"""Fixation candidates: Gaussian blobs fitted to the modes of each channel (section 2.2.1).

Positions are in cells of the 20 x 15 grid, x right and y down; cell (0, 0) covers
[0, 1) x [0, 1).
"""

from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array
from gazecast.models.bank.compiled import Floats, Indices, kernel

_VARIANCE_OF_A_CELL = 1 / 12
_STEPS = 60
_SETTLED_CELLS = 0.01


class Blobs(NamedTuple):
    """The blobs of one frame, ordered by channel."""

    channel: Indices
    centre: Floats
    """x and y of each mode."""
    covariance: Floats
    """xx, xy and yy of each cluster."""
    mass: Floats
    """Each cluster's share of its channel."""
    cluster: Floats
    """One map a blob: the cells that climb to its mode, scaled to hold its mass."""


def find_blobs(
    channels: Floats, *, bandwidth_cells: float, least_mass: float, variance_share: float
) -> Blobs:
    """Cluster what rises above the mean of each map by mean shift.

    The paper clusters random samples of the map. Weighting every cell is the limit of
    many samples, and repeatable.
    """
    channels = np.maximum(channels - channels.mean(axis=(1, 2), keepdims=True), 0)
    _, rows, columns = channels.shape
    y, x = np.arange(rows) + 0.5, np.arange(columns) + 0.5
    down, across = (np.exp(-0.5 * ((v[:, None] - v) / bandwidth_cells) ** 2) for v in (y, x))
    smoothed = down @ channels
    density = smoothed @ across + 1e-30
    mean_x = smoothed @ (across * x).T / density
    mean_y = (down * y) @ channels @ across / density

    found, clusters = [], []
    for channel, weight in enumerate(channels):
        moments, mode_of = _cluster(weight, mean_x[channel], mean_y[channel], bandwidth_cells / 2)
        total = weight.sum()
        kept = np.flatnonzero(moments[:, 0] > least_mass * total)
        found.append(np.column_stack([np.full(len(kept), channel), moments[kept]]))
        clusters.append((mode_of == kept[:, None, None]) * weight / total)
    table = np.concatenate(found)
    channel_of, mass = table[:, 0].astype(np.int32), table[:, 1]
    mode, mean, square = table[:, 2:4], table[:, 4:6] / mass[:, None], table[:, 6:] / mass[:, None]
    covariance = square - mean[:, [0, 0, 1]] * mean[:, [0, 1, 1]]
    covariance[:, ::2] += _VARIANCE_OF_A_CELL
    covariance *= variance_share
    share = mass / channels.sum(axis=(1, 2))[channel_of]
    described = (mode, covariance, share, np.concatenate(clusters))
    return Blobs(channel_of, *(values.astype(np.float32) for values in described))


def render(blobs: Blobs, shape: tuple[int, int]) -> Floats:
    """Return one map per blob: its Gaussian, scaled to hold its mass."""
    xx, xy, yy = blobs.covariance.T[:, :, None, None]
    centre_x, centre_y = blobs.centre.T[:, :, None, None]
    dx = np.arange(0.5, shape[1], dtype=np.float32) - centre_x
    dy = np.arange(0.5, shape[0], dtype=np.float32)[:, None] - centre_y
    determinant = xx * yy - xy**2
    distance = (yy * dx**2 - 2 * xy * dx * dy + xx * dy**2) / determinant
    # The cap keeps far tails out of the subnormal range, where arithmetic is slow.
    bell = np.exp(-0.5 * np.minimum(distance, 50))
    return np.asarray(bell * blobs.mass[:, None, None] / (2 * np.pi * np.sqrt(determinant)))


def territories(gaussians: Floats) -> Floats:
    """Share each cell out among the blobs, as their Gaussians do. The maps add up to 1."""
    return np.asarray(gaussians / gaussians.sum(axis=0))


@kernel
def _cluster(
    weight: Floats, mean_x: Array, mean_y: Array, same_mode_cells: float
) -> tuple[Array, Array]:
    """Return a row per mode, and the row that each cell belongs to.

    A row holds the mass, the mode's x and y, and the weighted sums of x, y, xx, xy and yy.
    """
    rows, columns = weight.shape
    modes = np.zeros((rows * columns, 8))
    mode_of = np.zeros((rows, columns), np.int32)
    count = 0
    for row in range(rows):
        for column in range(columns):
            w = weight[row, column]
            if w <= 0:
                continue
            x, y = column + 0.5, row + 0.5
            at_x, at_y = x, y
            for _ in range(_STEPS):
                to_x, to_y = _sample(mean_x, at_x, at_y), _sample(mean_y, at_x, at_y)
                moved = abs(to_x - at_x) + abs(to_y - at_y)
                at_x, at_y = to_x, to_y
                if moved < _SETTLED_CELLS:
                    break
            m = 0
            while m < count and (
                (modes[m, 1] - at_x) ** 2 + (modes[m, 2] - at_y) ** 2 > same_mode_cells**2
            ):
                m += 1
            count = max(count, m + 1)
            mode, mode_of[row, column] = modes[m], m
            mode[0] += w
            mode[1] += (at_x - mode[1]) * w / mode[0]
            mode[2] += (at_y - mode[2]) * w / mode[0]
            mode[3] += w * x
            mode[4] += w * y
            mode[5] += w * x * x
            mode[6] += w * x * y
            mode[7] += w * y * y
    return modes[:count], mode_of


@kernel
def _sample(field: Array, x: float, y: float) -> float:
    """Interpolate between cell centres."""
    column = max(min(int(x - 0.5), field.shape[1] - 2), 0)
    row = max(min(int(y - 0.5), field.shape[0] - 2), 0)
    right, down = x - 0.5 - column, y - 0.5 - row
    above = field[row, column] * (1 - right) + field[row, column + 1] * right
    below = field[row + 1, column] * (1 - right) + field[row + 1, column + 1] * right
    return float(above * (1 - down) + below * down)
