"""A clip as a few frames, each under its own heat. Its mean would mix every shot's."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gazecast.arrays import Image, Map
from gazecast.report.overlay import heat_overlay
from gazecast.report.sheet import INK, WHITE, Sheet
from gazecast.vision.resample import resize

_GAP = 8


class Snapshot(NamedTuple):
    """A frame, and the density at that moment."""

    time_s: float
    image: Image
    grid: Map


def storyboard(
    snapshots: Sequence[Snapshot], width: int, marked: Callable[[Image], Image]
) -> Image:
    """The frames in rows, `width` across, with their times and whatever `marked` draws."""
    rows, columns = snapshots[0].image.shape[:2]
    across = min(len(snapshots), 2 if columns > rows else 3)
    cell_width = max((width + _GAP) // across - _GAP, 1)
    cell_height = max(round(cell_width * rows / columns), 1)
    sheet = Sheet(width, -(-len(snapshots) // across) * (cell_height + _GAP))
    for index, (time_s, image, grid) in enumerate(snapshots):
        x, y = index % across * (cell_width + _GAP), index // across * (cell_height + _GAP)
        sheet.paste(marked(heat_overlay(resize(image, (cell_height, cell_width)), grid)), x, y)
        sheet.bar(x + cell_width - 68, y + cell_height - 22, 68, 22, INK)
        sheet.text(
            x + cell_width - 34, y + cell_height - 11, f"{time_s:.1f} s", 14, WHITE, align="m"
        )
    return sheet.pixels
