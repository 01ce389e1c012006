"""Quantiser offsets that move an encoder's bits to where people look."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazecast.analysis.footage import Footage
from gazecast.arrays import Array, Map, Shape
from gazecast.media.encoding import BLOCK_PX
from gazecast.vision.resample import blur, working_shape

LOOKS_PER_S = 3.5
_CELLS = 400
_QP_A_HALVING = 3
"""Three steps of QP double the squared error that a bit is worth."""


@dataclass(frozen=True)
class Guidance:
    """How attention becomes offsets. The values were chosen on `hevc`'s training clips."""

    strength: float = 1.0
    """Scales the offsets."""
    power: float = 0.7
    """Of the density, before any blur. To starve a lesser subject costs more than it saves."""
    spread: float = 0.055
    """Sigma over the frame, as a share of the root of its area. The eye sees around its target."""
    smoothing_s: float = 0.35
    """Sigma over time, within a shot. Offsets that changed faster would make the picture pump."""
    floor: float = 0.2
    """The least weight, as a share of the mean. It bounds how coarse an unwatched place gets."""


def offset_grid(width: int, height: int) -> Shape:
    """The cells that have an offset each. None is smaller than a block."""
    rows, columns = working_shape((height, width), _CELLS, min_side=1)
    return min(rows, -(-height // BLOCK_PX)), min(columns, -(-width // BLOCK_PX))


def frame_offsets(footage: Footage, guidance: Guidance) -> Iterator[Map]:
    """For each frame, what to add to the QP in each cell.

    Weighted by attention, the mean of each shot is 0. That of a frame is not, so that the
    background stays as it is when attention gathers or scatters.
    """
    looks_s, shot_of_look = footage.time_s[footage.looked_at], footage.shot[footage.looked_at]
    shots, starts = np.unique(footage.shot, return_index=True)
    for shot, times_s in zip(shots, np.split(footage.time_s, starts[1:]), strict=True):
        own = slice(*shot_of_look.searchsorted([shot, shot + 1]))
        looks = looks_s[own], np.power(footage.grids[own], guidance.power, dtype=np.float32)
        level = np.mean(
            [_at_the_gaze(_weights(*looks, time_s, guidance), guidance) for time_s in looks[0]]
        )
        for time_s in times_s:
            weights = _weights(*looks, time_s, guidance)
            yield guidance.strength * (_offsets(weights, guidance) - float(level))


def _weights(looks_s: Array, softened: Array, time_s: float, guidance: Guidance) -> Map:
    """How much an error counts in each cell, from the softened looks of a shot. The mean is 1."""
    reach_s = 4 * guidance.smoothing_s
    start, end = looks_s.searchsorted([time_s - reach_s, time_s + reach_s])
    near = slice(max(min(start, end - 1), 0), max(end, 1))
    distances = ((looks_s[near] - time_s) / guidance.smoothing_s) ** 2
    shares = np.exp((distances.min() - distances) / 2) / softened[near].sum(axis=(1, 2))
    weights = np.tensordot(shares.astype(np.float32), softened[near], 1)
    weights = blur(weights, guidance.spread * weights.size**0.5)
    weights /= weights.mean()
    return weights


def _offsets(weights: Map, guidance: Guidance) -> Map:
    offsets: Map = -_QP_A_HALVING * np.log2(np.maximum(weights, guidance.floor))
    return offsets


def _at_the_gaze(weights: Map, guidance: Guidance) -> float:
    return float(np.average(_offsets(weights, guidance), weights=weights ** (1 / guidance.power)))
