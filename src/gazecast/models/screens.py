"""Reading a page that scrolls, screen by screen."""

import math
from collections.abc import Sequence

import numpy as np

from gazecast.arrays import Map
from gazecast.prediction import Span
from gazecast.vision.resample import resize

OVERLAP = 0.25
MAX_SCREENS = 64


def screen_spans(height: int, screen_px: float) -> list[Span]:
    """The first screen, then overlapping ones. A longer page moves none of them but its last."""
    if height < screen_px + 1:
        return [(0.0, 1.0)]
    first = screen_px / height
    extent = max(first, 1 / ((MAX_SCREENS - 1) * (1 - OVERLAP)))
    start, step = first * (1 - OVERLAP), extent * (1 - OVERLAP)
    tops = [start + index * step for index in range(math.ceil((1 - extent - start) / step))]
    return [(0.0, first), *((top, top + extent) for top in tops), (1 - extent, 1.0)]


def rows_of(span: Span, rows: int) -> slice:
    """The rows that `span` covers; at least one."""
    top = min(round(span[0] * rows), rows - 1)
    return slice(top, max(round(span[1] * rows), top + 1))


def join_screens(maps: Sequence[Map], spans: Sequence[Span]) -> Map:
    """One map for the page. The first screen stays as it is; the rest fade into each other."""
    if len(maps) == 1:
        return maps[0]
    first_rows, columns = maps[0].shape
    rows = round(first_rows / spans[0][1])
    total, weights = np.zeros((rows, columns), np.float32), np.zeros((rows, 1), np.float32)
    for values, span in zip(maps, spans, strict=True):
        window = rows_of(span, rows)
        steps = np.arange(1, window.stop - window.start + 1, dtype=np.float32)[:, None]
        fade = np.minimum(steps, steps[::-1])
        total[window] += fade * resize(values, (len(steps), columns))
        weights[window] += fade
    joined: Map = total / np.maximum(weights, 1)
    joined[:first_rows] = maps[0]
    return joined
