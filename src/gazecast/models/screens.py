"""Reading a tall page screen by screen."""

from collections.abc import Sequence

import numpy as np

from gazecast.arrays import Map
from gazecast.prediction import Span
from gazecast.vision.resample import resize

TALLEST_SINGLE_SCREEN = 2.4
"""Height over width. The tallest phones have 2.33."""
SCREEN_ASPECT = 0.75
OVERLAP = 0.25
MAX_SCREENS = 64


def screen_spans(width: int, height: int) -> list[Span]:
    """The overlapping screens of a tall page, or one span for any other picture."""
    if height <= TALLEST_SINGLE_SCREEN * width:
        return [(0.0, 1.0)]
    count = min(round((height / width / SCREEN_ASPECT - OVERLAP) / (1 - OVERLAP)), MAX_SCREENS)
    extent = 1 / (count * (1 - OVERLAP) + OVERLAP)
    return [(top, min(1.0, top + extent)) for top in np.linspace(0, 1 - extent, count).tolist()]


def rows_of(span: Span, rows: int) -> slice:
    """The rows that `span` covers; at least one."""
    top = min(round(span[0] * rows), rows - 1)
    return slice(top, max(round(span[1] * rows), top + 1))


def join_screens(maps: Sequence[Map], spans: Sequence[Span]) -> Map:
    """One map for the page, fading from each screen's map into the next."""
    if len(maps) == 1:
        return maps[0]
    screen_rows, columns = max(values.shape for values in maps)
    rows = round(screen_rows / (spans[0][1] - spans[0][0]))
    total, weights = np.zeros((rows, columns), np.float32), np.zeros((rows, 1), np.float32)
    for values, span in zip(maps, spans, strict=True):
        window = rows_of(span, rows)
        steps = np.arange(1, window.stop - window.start + 1, dtype=np.float32)[:, None]
        fade = np.minimum(steps, steps[::-1])
        total[window] += fade * resize(values, (len(steps), columns))
        weights[window] += fade
    return total / weights
