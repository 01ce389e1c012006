"""The last, linear step of a network: from its features to the log of a density."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.errors import GazecastError
from gazecast.vision.resample import centre_offsets, resize

SUBCELLS = 2
"""Each feature cell yields this many map cells along each side."""
POSITION_TERMS = 12
_MISFIT = "the model file's readout is damaged: it does not fit its network"


class Features(NamedTuple):
    """What a network's graph says about a picture."""

    cells: Array
    """Channels x rows x columns."""
    prior: Array
    """Weights of the position terms that suit this kind of picture."""
    context: Array | None = None
    """Deeper, coarser features. They carry more of what a new kind of picture needs."""


@dataclass(frozen=True, eq=False)
class Readout:
    """log density = weights . features + (the picture's prior + `prior`) . position terms."""

    weights: Array
    """One row of channel weights for each subcell."""
    prior: Array
    context: Array | None = None
    """Weights of the context's channels, which add to that. Zero until a fit sets them."""

    def log_density(self, features: Features) -> Map:
        """The log density up to a constant, `SUBCELLS` times as fine as the features."""
        channels, rows, columns = features.cells.shape
        if (self.weights.shape, self.prior.shape) != ((SUBCELLS**2, channels), (POSITION_TERMS,)):
            raise GazecastError(_MISFIT)
        content = self.weights @ features.cells.reshape(channels, -1)
        interleaved = content.reshape(SUBCELLS, SUBCELLS, rows, columns).transpose(2, 0, 3, 1)
        shape = SUBCELLS * rows, SUBCELLS * columns
        position = (features.prior + self.prior) @ grid_basis(*shape).reshape(POSITION_TERMS, -1)
        logits: Map = interleaved.reshape(shape) + position.reshape(shape)
        if self.context is not None and features.context is not None and self.context.any():
            if self.context.shape != features.context.shape[:1]:
                raise GazecastError(_MISFIT)
            logits += resize(np.tensordot(self.context, features.context, 1), shape)
        return logits


def on_grid(channels: Array, shape: Shape) -> Array:
    """Channels x rows x columns, resized to another grid."""
    return np.stack([resize(channel, shape) for channel in channels])


def to_density(logits: Map) -> Map:
    """The density whose log is `logits` plus a constant."""
    odds: Map = np.exp(np.maximum(logits - logits.max(), -30))
    odds /= odds.sum()
    return odds


def position_basis(x: Array, y: Array) -> Array:
    """The position terms, stacked, at coordinates that run from -1 to 1 across the picture."""
    x, y = np.broadcast_arrays(x, y)
    xx, yy = x * x, y * y
    radius = np.sqrt(xx + yy)
    spot = np.exp(-16 * (xx + yy))
    return np.stack([x, y, xx, yy, x * y, xx * x, yy * y, xx * xx, yy * yy, xx * yy, radius, spot])


@lru_cache(maxsize=32)
def grid_basis(rows: int, columns: int) -> Array:
    """`position_basis` on a grid that covers the picture."""
    return position_basis(2 * centre_offsets(columns), 2 * centre_offsets(rows)[:, None])
