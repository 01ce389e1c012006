"""Laying one version of a design over another."""

from typing import Literal, Protocol

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.prediction import Prediction
from gazecast.vision.resample import resize


class Sized(Protocol):
    """Anything with a size in pixels."""

    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...


def stretch(source: Sized, target: Sized) -> tuple[float, float]:
    """The factors, across and down, from the pixels of one version to those of another.

    Versions of one width are pages of different lengths, so they line up at the top.
    """
    if source.width == target.width:
        return 1.0, 1.0
    return target.width / source.width, target.height / source.height


def per_screen(prediction: Prediction) -> Map:
    """The grid, scaled so that its first screen sums to 1, however long the page is."""
    rows = len(prediction.first_screen().grid)
    scaled: Map = prediction.grid / prediction.grid[:rows].sum()
    return scaled


def laid_over(source: Prediction, target: Prediction) -> Map:
    """The attention of `source`, `per_screen`, in each cell of the grid of `target`."""
    rows, columns = target.grid.shape
    own_rows = max(round(rows * source.height * stretch(source, target)[1] / target.height), 1)
    grid = resize(source.grid, (own_rows, columns))
    grid = grid / grid.sum() * per_screen(source).sum()
    return with_rows(grid, rows, "constant")


def with_rows(page: Array, rows: int, fill: Literal["constant", "edge"]) -> Array:
    """A picture or grid, cut off at the bottom or lengthened with zeros or its last row."""
    if rows <= len(page):
        return page[:rows]
    return np.pad(page, {0: (0, rows - len(page))}, fill)
