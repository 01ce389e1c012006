"""The size of a crop, and how well each place of it frames a picture."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.vision.resample import resize

type Pair = str | float | tuple[float, float]
"""Width and height: `"9:16"`, `"1080x1920"`, `(9, 16)`, or for an aspect ratio one number."""
type Size = tuple[int, int]
"""Width and height in pixels."""

_CELLS_A_WINDOW, _MOST_CELLS = 48, 256 * 256
_TIE_BREAK, _TINY = 1e-4, 1e-20
_BODIES_ACROSS, _BODY_IN_HEADS = 5, 1.5
_DOME = 0.15
"""Between the margins, the middle is a little better still."""
_LARGEST_HEAD = 0.9
"""Of the window's side. Of a larger head only the middle can be kept."""
_ROOMIEST_HEAD = 0.7
"""Likewise. More room around it would leave hardly a place that holds it."""
_SLIVER = 0.1
"""The share of a head on the wrong side of an edge at which it counts as wholly cut."""


class Window(NamedTuple):
    """A crop, in the pixels of the stimulus."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, kw_only=True)
class Taste:
    """What makes a good still. Chosen on the training splits."""

    subject_share: float = 0.3
    """Of the merit, for seating the subject well. The rest is for keeping attention at all."""
    focus: float = 3.0
    """The subject is the density to this power."""
    margin: float = 0.18
    """This near an edge, in shorter sides of the picture, the subject counts ever less."""
    top_weight: float = 4.0
    """What has all its column's attention below it counts this much more, being likely a head."""
    head_toll: float = 1.0
    """Cutting through a head costs this many times the attention on it."""
    head_room: float = 0.0
    """To either side of a head, in shorter sides of the picture."""
    centre_pull: float = 0.0
    """Merit fades at this rate with the distance from the middle, in sides of the picture, times
    what the best place misses. So a lone subject is followed anywhere, and an empty middle never
    wins."""


class Track:
    """The places that a window can take along one side of an area."""

    def __init__(
        self, start_px: int, length_px: int, window_px: int, finest_px: float, margin_px: float
    ) -> None:
        self.window_px, self.length_px, room_px = window_px, length_px, length_px - window_px
        cells_a_px = min(_CELLS_A_WINDOW / window_px, 1 / finest_px)
        seats = max(round(window_px * cells_a_px), 1) if room_px else 1
        # An odd number of stops puts one in the middle.
        steps = 2 * math.ceil(room_px * cells_a_px / 2)
        self.cells, self.stops = seats + steps, np.arange(steps + 1)
        self.stops_px: Array = start_px + np.linspace(0, room_px, steps + 1).round()
        """Where the window starts."""
        self.off_centre: Array = np.abs(self.stops - steps / 2) / self.cells
        from_edge = np.minimum(np.arange(seats), np.arange(seats)[::-1]) + 0.5
        depths = from_edge / seats / min(margin_px / window_px, 0.5)
        dome = 1 - _DOME + _DOME * np.sin(np.pi * from_edge / seats)
        self.seats: Array = (dome * np.sin(np.pi / 2 * depths.clip(0, 1)) ** 2).astype(np.float32)
        """What each cell of the window is worth to the subject."""

    def hold(self, start_px: float, end_px: float) -> None:
        """Leave only the stops at which the window holds this span, which must fit."""
        allowed_px = self.stops_px.clip(end_px - self.window_px, start_px)
        first, last = np.abs(self.stops_px[:, None] - allowed_px[[0, -1]]).argmin(axis=0)
        left = slice(first, last + 1)
        self.stops, self.stops_px = self.stops[left], allowed_px[left]
        self.off_centre = self.off_centre[left]

    def share_of(self, start_px: float, length_px: float) -> Array:
        """How much of a span the window holds at each stop."""
        kept_px = min(length_px, _LARGEST_HEAD * self.window_px)
        offsets_px = start_px + (length_px - kept_px) / 2 - self.stops_px
        inside_px = (offsets_px + kept_px).clip(0, self.window_px)
        shares: Array = (inside_px - offsets_px.clip(0, self.window_px)) / kept_px
        return shares


class Viewfinder:
    """Rates every place for a window of `size` inside `area` of a frame, that holds `keep`."""

    def __init__(
        self,
        frame: Size,
        area: Window,
        size: Size,
        keep: Window | None = None,
        taste: Taste = Taste(),
    ) -> None:
        self.frame, self.area, self.size, self._taste = frame, area, size, taste
        finest_px = math.sqrt(area.width * area.height / _MOST_CELLS)
        margin_px = taste.margin * min(area.width, area.height)
        self.across = Track(area.x, area.width, size[0], finest_px, margin_px)
        self.down = Track(area.y, area.height, size[1], finest_px, margin_px)
        if keep:
            self.across.hold(keep.x, keep.x + keep.width)
            self.down.hold(keep.y, keep.y + keep.height)

    def merits(self, grid: Map, heads: Array) -> Array:
        """Stops down x stops across; 1 if all attention were in the best seat.

        `grid` covers the frame. `heads` are rows of x, y, width and height in pixels.
        """
        across, down, taste = self.across, self.down, self._taste
        attention = grid / (self.part(grid, self.area).sum() + _TINY)
        inside = self.part(attention, self.area)
        kept = self._seen(inside, np.ones_like(across.seats), np.ones_like(down.seats))
        seated = self._seen(self._subject(inside), across.seats, down.seats)
        merits: Array = kept + taste.subject_share * (seated - kept)
        off_centre = down.off_centre[:, None] + across.off_centre
        merits *= np.exp(-taste.centre_pull * (1 - merits.max()) * off_centre)
        merits -= _TIE_BREAK * off_centre
        spare_px = (_ROOMIEST_HEAD * self.size[0] - heads[:, 2:3]) / 2
        for head in heads + spare_px.clip(0, taste.head_room * min(self.area[2:])) * (-1, 0, 2, 0):
            merits -= taste.head_toll * self.part(attention, head).sum() * self._cuts(*head)
        return merits

    def window(self, row: int, column: int) -> Window:
        """The window at these stops."""
        return Window(int(self.across.stops_px[column]), int(self.down.stops_px[row]), *self.size)

    def part(self, grid: Array, box: Window | Array) -> Array:
        """The cells of a grid over the frame that are nearest to `box`; at least one."""
        spans = []
        for start, length, side, cells in zip(
            box[:2], box[2:], self.frame, grid.shape[::-1], strict=True
        ):
            first = min(max(round(start / side * cells), 0), cells - 1)
            spans.append(slice(first, max(round((start + length) / side * cells), first + 1)))
        return grid[spans[1], spans[0]]

    def _cuts(self, x: float, y: float, width: float, height: float) -> Array:
        """From 0 to 1 at each stop: how surely it cuts through a head, or shows only its body."""
        wide, high = self.across.share_of(x, width), self.down.share_of(y, height)
        shown = np.outer(high, wide)
        # A head that the picture's own edge cuts is whole when no more of it is lost.
        sliced = np.minimum(np.minimum(shown, shown.max() - shown) / _SLIVER, 1)
        body = self.down.share_of(y + height, _BODY_IN_HEADS * height)
        cuts: Array = np.maximum(sliced, np.outer((body > 0) & (high == 0) & high.any(), wide))
        return cuts

    def _subject(self, attention: Map) -> Map:
        peaks = (attention / (attention.max() + _TINY)) ** self._taste.focus
        if len(self.down.stops) > 1:
            columns = cv2.blur(attention, (attention.shape[1] // _BODIES_ACROSS + 1, 1))
            above = np.cumsum(columns, axis=0)
            peaks *= np.exp(-self._taste.top_weight * above / (above[-1] + _TINY))
        subject: Map = peaks / (peaks.sum() + _TINY)
        return subject

    def _seen(self, shares: Map, seats_across: Array, seats_down: Array) -> Array:
        """At each stop, the sum of `shares` by their seats."""
        across, down = self.across, self.down
        cells = resize(shares, (down.cells, across.cells))
        cells = cells * (shares.size / cells.size)
        seen = cv2.sepFilter2D(cells, -1, seats_across, seats_down, anchor=(0, 0))
        return seen[np.ix_(down.stops, across.stops)]


def share_inside(grid: Map, frame: Size, windows: list[Window]) -> float:
    """The share of a density over the frame that lies in one window, or in either of two."""

    def cover(start_px: int, window_px: int, length_px: int, cells: int) -> Array:
        edges_px = np.linspace(0, length_px, cells + 1) - start_px
        return np.diff(edges_px.clip(0, window_px)) * (cells / length_px)

    rows, columns = grid.shape
    covers = [
        np.outer(cover(y, height, frame[1], rows), cover(x, width, frame[0], columns))
        for x, y, width, height in windows
    ]
    return min(float((grid * np.maximum.reduce(covers)).sum()), 1.0)


def largest_size(within: Size, aspect: tuple[float, float], *, even: bool) -> Size:
    """The largest window of `aspect`. Video needs `even` sides."""
    scale, step = min(within[0] / aspect[0], within[1] / aspect[1]), 2 if even else 1
    return _side(aspect[0] * scale, within[0], step), _side(aspect[1] * scale, within[1], step)


def _side(wanted_px: float, most_px: int, step: int) -> int:
    return min(max(round(wanted_px / step), 1) * step, most_px - most_px % step or most_px)


def parse_pair(given: Pair, expected: str, *, lone_number: bool) -> tuple[float, float]:
    """Two positive numbers, or an error that says what was `expected`."""
    try:
        if isinstance(given, str):
            parts = re.split(r"[:/x*\u00d7]", given.lower().removesuffix("px"))
            numbers = [float(part.replace(",", ".") if len(parts) == 2 else part) for part in parts]
        else:
            numbers = np.ravel(given).astype(float).tolist()
    except TypeError, ValueError:
        numbers = []
    if lone_number and len(numbers) == 1:
        numbers.append(1)
    if len(numbers) != 2 or not all(1e-6 < number < 1e9 for number in numbers):
        raise GazecastError(f"expected {expected}, not {given!r}")
    return numbers[0], numbers[1]
