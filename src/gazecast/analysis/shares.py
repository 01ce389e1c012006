"""How much attention falls in each region."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from gazecast.analysis.shapes import Box, Region
from gazecast.arrays import Array, Map
from gazecast.prediction import Prediction

SIMULATED_OBSERVERS = 1000
"""Keeps the standard error of a chance under 1.6 points."""

_CELLS_A_GRID_CELL = 4


class Meter:
    """Measures fixed regions on predictions of one size, each against its own screen."""

    def __init__(self, regions: Sequence[Region], like: Prediction) -> None:
        # Finer than this changes no share, since the density is smooth within a cell.
        rows = min(like.height, _CELLS_A_GRID_CELL * like.grid.shape[0])
        columns = min(like.width, _CELLS_A_GRID_CELL * like.grid.shape[1])
        self._shape = rows, columns
        scaled = [region.scaled(columns / like.width, rows / like.height) for region in regions]
        # Boxes are read from running sums, since a clip may have a thousand of them at each moment.
        self._is_box = np.array([isinstance(region, Box) for region in scaled], bool)
        boxes = np.reshape([box.bounds() for box in scaled if isinstance(box, Box)], (-1, 2, 2))
        self._corners = boxes.cumsum(axis=1).clip(0, (columns, rows))
        self._patches = [one.patch(self._shape) for one in scaled if not isinstance(one, Box)]
        covered = self._sums(np.ones(self._shape, np.float32))
        screens = np.array([screen_of(region, like) for region in regions]).reshape(-1, 2)
        self._screen_rows = screens * (rows / like.height)
        self.areas: Array = (covered / (np.diff(self._screen_rows)[:, 0] * columns)).clip(0, 1)
        """The fraction of its screen that each region covers."""

    def shares(self, prediction: Prediction) -> Array:
        """The probability that a fixation on a region's screen falls in the region."""
        density = prediction.density(self._shape)
        above = np.concatenate([[0], density.sum(axis=1).cumsum(dtype=np.float64)])
        on_screen = np.diff(np.interp(self._screen_rows, np.arange(len(above)), above))[:, 0]
        shares: Array = (self._sums(density) / on_screen).clip(0, 1)
        return shares

    def _sums(self, values: Map) -> Array:
        running = cv2.integral(values, sdepth=cv2.CV_64F)
        cell = np.minimum(self._corners.astype(np.intp), np.subtract(self._shape[::-1], 1))
        part = self._corners - cell
        # For each box and axis, the two cells around each end, with their signed weights.
        x, y = np.concatenate([cell, cell + 1], axis=1).transpose(2, 0, 1)
        across, down = np.concatenate([1 - part, part], axis=1).transpose(2, 0, 1) * (-1, 1, -1, 1)
        sums = np.empty(len(self._is_box))
        around = running[y[:, :, None], x[:, None, :]]
        sums[self._is_box] = np.einsum("by,byx,bx->b", down, around, across)
        sums[~self._is_box] = [(values[r, c] * cover).sum() for r, c, cover in self._patches]
        return sums


def screen_of(region: Region, page: Prediction) -> tuple[float, float]:
    """The top and bottom of the screen that a region begins on, scrolled until all of it shows."""
    _, y, _, height = region.bounds()
    first, last = np.clip([y, y + height], 0, page.height).tolist()
    bottom = min(max((first // page.screen_px + 1) * page.screen_px, last), page.height)
    return min(bottom - page.screen_px, first), bottom


def mean_prediction(predictions: Iterable[Prediction]) -> Prediction:
    """The mean of some predictions of one size, of which there is at least one."""
    remaining = iter(predictions)
    first = next(remaining)
    total = sum((prediction.grid for prediction in remaining), first.grid.astype(np.float64))
    grid = (total / total.sum()).astype(np.float32)
    return Prediction(grid, grid, first.width, first.height, screen_px=first.screen_px)
