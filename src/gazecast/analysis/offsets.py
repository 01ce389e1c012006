"""Quantiser offsets that move an encoder's bits to where people look."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gazecast.analysis.footage import Footage
from gazecast.arrays import Map, Shape
from gazecast.media.encoding import BLOCK_PX
from gazecast.vision.resample import blur, working_shape

LOOKS_PER_S = 6
_CELLS = 340


@dataclass(frozen=True)
class Guidance:
    """How attention becomes offsets. The values were chosen on `hevc`'s training clips."""

    strength: float = 1.0
    """Scales the offsets."""
    qp_a_halving: float = 2.0
    """Theory gives 3 for gaze that is known. A prediction deserves less."""
    floor: float = 0.05
    """Added to the density over its mean. It bounds how coarse an unwatched place gets."""
    spread: float = 0.05
    """Sigma over the frame, as a share of the root of its area. The eye sees around its target."""
    smoothing_s: float = 0.6
    """Sigma over time, within a shot. Offsets that changed faster would make the picture pump."""


def offset_grid(width: int, height: int) -> Shape:
    """The cells that have an offset each. None is smaller than a block."""
    rows, columns = working_shape((height, width), _CELLS, min_side=1)
    return min(rows, -(-height // BLOCK_PX)), min(columns, -(-width // BLOCK_PX))


def frame_offsets(footage: Footage, guidance: Guidance) -> Iterator[Map]:
    """For each frame, what to add to the QP in each cell. Weighted by attention, the mean is 0."""
    looks_s, shot_of_look = footage.time_s[footage.looked_at], footage.shot[footage.looked_at]
    reach_s = 4 * guidance.smoothing_s
    for time_s, shot in zip(footage.time_s.tolist(), footage.shot.tolist(), strict=True):
        first, last = shot_of_look.searchsorted([shot, shot + 1])
        start, end = first + looks_s[first:last].searchsorted([time_s - reach_s, time_s + reach_s])
        near = slice(max(min(start, end - 1), first), max(end, first + 1))
        distances = ((looks_s[near] - time_s) / guidance.smoothing_s) ** 2
        weights = np.exp((distances.min() - distances) / 2).astype(np.float32)
        attention = np.tensordot(weights, footage.grids[near].astype(np.float32), 1)
        attention = blur(attention, guidance.spread * attention.size**0.5)
        attention /= attention.mean()
        offsets = -guidance.qp_a_halving * np.log2(attention + guidance.floor)
        yield guidance.strength * (offsets - (offsets * attention).mean())
