"""Fixations as a blurred map."""

import numpy as np

from gazecast.arrays import Array, Map, Shape

type Sigma = tuple[float, float]
"""Down and across, in cells."""


def blurred_counts(rows: Array, columns: Array, shape: Shape, sigma: Sigma) -> Map:
    """The fixation counts under a Gaussian, cut at four sigma and mirrored at the borders.

    Only fixated rows and columns take part, which makes it two small matrix products.
    """
    (rows, row_of), (columns, column_of) = (
        np.unique(cells, return_inverse=True) for cells in (rows, columns)
    )
    counts = np.zeros((len(rows), len(columns)), np.float32)
    np.add.at(counts, (row_of, column_of), 1)
    return profiles(rows, shape[0], sigma[0]).T @ (counts @ profiles(columns, shape[1], sigma[1]))


def profiles(cells: Array, length: int, sigma: float) -> Map:
    """For each of `cells` on an axis, the row of `length` weights that it is blurred into."""
    reach = int(4 * sigma + 0.5)
    offsets = np.arange(-reach, reach + 1)
    kernel = np.exp(-0.5 * (offsets / sigma) ** 2) if reach else np.ones(1)
    # Mirrored, the axis repeats every two lengths, and a cell has one image in each period.
    period = np.bincount(offsets % (2 * length), kernel / kernel.sum(), 2 * length)
    windows = np.lib.stride_tricks.sliding_window_view(
        np.tile(period.astype(np.float32), 2), length
    )
    spread: Map = windows[2 * length - cells] + windows[cells + 1]
    return spread
