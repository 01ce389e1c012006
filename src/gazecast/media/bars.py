"""Finding the picture between black bars.

Bars come in pairs, stay black from first frame to last, and end in a sharp, straight edge. A dark
scene, a fade or a design on a black ground lacks one of these.
"""

import math
from collections.abc import Iterator

import numpy as np

from gazecast.arrays import Array, Image
from gazecast.media.medium import Medium, Still
from gazecast.media.schedule import Pace

_LOOKS_PER_S = 3
_LIGHTEST_BLACK, _VISIBLE_STEP = 24, 8
_EDGE_WIDTH_PX, _SAMPLES_ALONG = 3, 200
_LEAST_EDGE = 0.5
"""The share of its length along which an edge must show, in some frame."""
_MOST_LIT_IN_CLIP, _MOST_LIT_IN_STILL = 0.25, 0.01
"""Broadcasters put logos into bars, but on a still that would be part of the design."""
_MOST_LOPSIDED = 3
_LEAST_KEPT, _LEAST_KEPT_IN_FRAME = 0.2, 0.7
"""Of a side: between one pair of bars, and inside bars all round."""


def active_area(medium: Medium) -> tuple[int, int, int, int]:
    """The x, y, width and height inside any bars. In a clip, bars are rounded up to even sizes.

    A clip without bars is read only until that shows, which is usually in its first frame.
    """
    most_lit = _MOST_LIT_IN_CLIP if medium.is_video else _MOST_LIT_IN_STILL
    whole = 0, 0, medium.width, medium.height
    rows, columns = _Lines(most_lit), _Lines(most_lit)
    for image in _looks(medium):
        rows.add(image)
        columns.add(image.swapaxes(0, 1))
        if not (rows.may_have_bars() or columns.may_have_bars()):
            return whole
    across, down = columns.inside(), rows.inside()
    kept = [end - start for start, end in (across, down)]
    if min(kept) < (_LEAST_KEPT if max(kept) == 1 else _LEAST_KEPT_IN_FRAME):
        return whole
    step = 2 if medium.is_video else 1
    x, width = _in_pixels(across, medium.width, step)
    y, height = _in_pixels(down, medium.height, step)
    return (x, y, width, height) if min(width, height) > 0 else whole


class _Lines:
    """For each row, the most of it that was ever lit, and that was brighter than its neighbours."""

    def __init__(self, most_lit: float) -> None:
        self._most_lit = most_lit
        self._shares: Array = np.zeros((3, 1))

    def add(self, image: Image) -> None:
        sampled = image[:, :: image.shape[1] // _SAMPLES_ALONG + 1]
        levels = np.maximum.reduce(list(np.moveaxis(sampled, 2, 0))).astype(np.int16)
        black = min(np.median(levels[[0, -1]]), _LIGHTEST_BLACK)
        padded = np.pad(levels, ((_EDGE_WIDTH_PX, _EDGE_WIDTH_PX), (0, 0)), "edge")
        grounds = black, padded[: len(levels)], padded[-len(levels) :]
        shares = [(levels > ground + _VISIBLE_STEP).mean(axis=1) for ground in grounds]
        self._shares = np.maximum(self._shares, shares)

    def may_have_bars(self) -> bool:
        return bool(self._shares[0, [0, -1]].max() <= self._most_lit)

    def inside(self) -> tuple[float, float]:
        """Where the picture begins and ends, as shares of the side."""
        lit, over_previous, over_next = self._shares
        bars = self._bar(lit, over_previous), self._bar(lit[::-1], over_next[::-1])
        if min(bars) == 0 or max(bars) > _MOST_LOPSIDED * min(bars):
            return 0.0, 1.0
        return bars[0] / len(lit), 1 - bars[1] / len(lit)

    def _bar(self, lit: Array, steps: Array) -> int:
        first_lit = int(np.argmax(lit > self._most_lit))
        # An encoder's ringing, or a rescaled edge, lights a few rows of the bar.
        near = steps[first_lit : first_lit + 2 * _EDGE_WIDTH_PX]
        if first_lit == 0 or near.max() < _LEAST_EDGE:
            return 0
        return first_lit + int(np.argmax(near >= max(_LEAST_EDGE, 0.9 * near.max())))


def _looks(medium: Medium) -> Iterator[Image]:
    if isinstance(medium, Still):
        yield medium.picture.rgb
        return
    pace = Pace(1 / _LOOKS_PER_S)
    yield from (frame.rgb() for frame in medium if pace.takes(frame.time_s))


def _in_pixels(inside: tuple[float, float], side_px: int, step: int) -> tuple[int, int]:
    start, end = (round(share * side_px, 6) / step for share in inside)
    start, end = step * math.ceil(start), side_px if inside[1] == 1 else step * math.floor(end)
    return start, end - start
