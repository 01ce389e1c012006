"""How much attention falls in each region."""

from collections.abc import Iterable, Sequence

import numpy as np

from gazecast.analysis.scanpath import Scanpath
from gazecast.analysis.shapes import Region
from gazecast.arrays import Array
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
        self._patches = [
            region.scaled(columns / like.width, rows / like.height).patch(self._shape)
            for region in regions
        ]
        covered = np.array([patch.cover.sum(dtype=np.float64) for patch in self._patches])
        screens = np.array([screen_of(region, like) for region in regions]).reshape(-1, 2)
        self._screen_rows = screens * (rows / like.height)
        self.areas: Array = (covered / (np.diff(self._screen_rows)[:, 0] * columns)).clip(0, 1)
        """The fraction of its screen that each region covers."""

    def shares(self, prediction: Prediction) -> Array:
        """The probability that a fixation on a region's screen falls in the region."""
        density = prediction.density(self._shape)
        sums = [(density[rows, columns] * cover).sum() for rows, columns, cover in self._patches]
        above = np.concatenate([[0], density.sum(axis=1).cumsum(dtype=np.float64)])
        on_screen = np.diff(np.interp(self._screen_rows, np.arange(len(above)), above))[:, 0]
        shares: Array = (sums / on_screen).clip(0, 1)
        return shares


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


def chances_of_being_seen(regions: Sequence[Region], scanpaths: Sequence[Scanpath]) -> Array:
    """For each region, the fraction of `scanpaths` with a fixation in it."""
    x, y = (np.concatenate([getattr(path, axis) for path in scanpaths]) for axis in "xy")
    observer = np.repeat(np.arange(len(scanpaths)), [len(path) for path in scanpaths])
    seen_by = [len(np.unique(observer[region.contains(x, y)])) for region in regions]
    return np.array([count / len(scanpaths) for count in seen_by])
