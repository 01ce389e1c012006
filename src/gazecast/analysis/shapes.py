"""Named parts of a stimulus, and how much of each cell of a grid they cover."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.vision.resample import resize

_SCAN_LINES_A_CELL = 8


def sides_overlap(one: Sequence[float], other: Sequence[float]) -> bool:
    """Whether two boxes, each given as left, top, right and bottom, have any area in common."""
    (left, top, right, bottom), (left2, top2, right2, bottom2) = one, other
    return left < right2 and left2 < right and top < bottom2 and top2 < bottom


class Patch(NamedTuple):
    """The covered fraction of each cell in one part of a grid."""

    rows: slice
    columns: slice
    cover: Map


@dataclass(frozen=True, eq=False)
class Region(ABC):
    """A named part of a stimulus, in its pixels."""

    name: str

    @abstractmethod
    def scaled(self, across: float, down: float) -> Self:
        """The same region on a stimulus that is larger by these factors."""

    @abstractmethod
    def outlines(self) -> list[Array]:
        """Closed lines around the region, each as points x 2."""

    @abstractmethod
    def patch(self, shape: Shape) -> Patch:
        """The cover of a grid of `shape` whose cells are this region's pixels."""

    @abstractmethod
    def contains(self, x: Array, y: Array) -> Array:
        """Whether each point is inside."""

    def bounds(self) -> tuple[float, float, float, float]:
        """The x, y, width and height of the smallest box around the region."""
        points = np.concatenate(self.outlines())
        (x, y), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
        return x, y, width, height


@dataclass(frozen=True, eq=False)
class Box(Region):
    """An upright rectangle with its top-left corner at x, y."""

    x: float
    y: float
    width: float
    height: float

    def scaled(self, across: float, down: float) -> Self:
        x, width = self.x * across, self.width * across
        return replace(self, x=x, y=self.y * down, width=width, height=self.height * down)

    def outlines(self) -> list[Array]:
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)
        return [corners * (self.width, self.height) + (self.x, self.y)]

    def bounds(self) -> tuple[float, float, float, float]:
        return float(self.x), float(self.y), float(self.width), float(self.height)

    def patch(self, shape: Shape) -> Patch:
        rows, down = _overlaps(self.y, self.y + self.height, shape[0])
        columns, across = _overlaps(self.x, self.x + self.width, shape[1])
        return Patch(rows, columns, np.outer(down, across))

    def contains(self, x: Array, y: Array) -> Array:
        across = (self.x <= x) & (x < self.x + self.width)
        inside: Array = across & (self.y <= y) & (y < self.y + self.height)
        return inside


@dataclass(frozen=True, eq=False)
class Polygon(Region):
    """Corners in order, as points x 2. Where it crosses itself, the even-odd rule applies."""

    points: Array

    def scaled(self, across: float, down: float) -> Self:
        return replace(self, points=self.points * (across, down))

    def outlines(self) -> list[Array]:
        return [self.points]

    def patch(self, shape: Shape) -> Patch:
        x, y, width, height = self.bounds()
        rows, down = _overlaps(y, y + height, shape[0])
        columns, across = _overlaps(x, x + width, shape[1])
        # Each row of cells gets scan lines, spread over the part of it that the polygon spans.
        tops = np.maximum(np.arange(rows.start, rows.stop), y)
        spread = (np.arange(_SCAN_LINES_A_CELL) + 0.5) / _SCAN_LINES_A_CELL
        lines = (tops[:, None] + down[:, None] * spread).ravel()
        line, crossing = self._crossings(lines)
        crossing = np.clip(crossing - columns.start, 0, len(across))
        cell, sign = crossing.astype(np.intp), np.resize([1.0, -1.0], len(line))
        steps = np.zeros((len(down), len(across) + 2))
        np.add.at(steps, (line // _SCAN_LINES_A_CELL, cell), sign * (cell + 1 - crossing))
        np.add.at(steps, (line // _SCAN_LINES_A_CELL, cell + 1), sign * (crossing - cell))
        cover = steps.cumsum(axis=1)[:, :-2] * down[:, None] / _SCAN_LINES_A_CELL
        return Patch(rows, columns, cover.clip(0, 1).astype(np.float32))

    def contains(self, x: Array, y: Array) -> Array:
        point, crossing = self._crossings(y)
        inside: Array = np.bincount(point[x[point] < crossing], minlength=len(x)) % 2 == 1
        return inside

    def _crossings(self, lines: Array) -> tuple[Array, Array]:
        """The index of the line and the x of each crossing, left to right within each line."""
        (x0, y0), (x1, y1) = self.points.T, np.roll(self.points, -1, axis=0).T
        line, edge = np.nonzero((y0 <= lines[:, None]) != (y1 <= lines[:, None]))
        x = x0[edge] + (lines[line] - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
        order = np.lexsort((x, line))
        return line[order], x[order]


@dataclass(frozen=True, eq=False)
class Mask(Region):
    """The true pixels of `inside`, stretched over `width` x `height` from the top-left corner."""

    inside: Array = field(repr=False)
    width: float
    height: float

    def scaled(self, across: float, down: float) -> Self:
        return replace(self, width=self.width * across, height=self.height * down)

    def outlines(self) -> list[Array]:
        lines, _ = cv2.findContours(
            self.inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
        )
        return [(line[:, 0] + 0.5) * self._pixel() for line in lines]

    def bounds(self) -> tuple[float, float, float, float]:
        box = np.multiply(cv2.boundingRect(self.inside.astype(np.uint8)), self._pixel() * 2)
        x, y, width, height = box.tolist()
        return x, y, width, height

    def patch(self, shape: Shape) -> Patch:
        own = max(round(self.height), 1), max(round(self.width), 1)
        cover = resize(self.inside.astype(np.float32), own)[: shape[0], : shape[1]]
        return Patch(slice(0, cover.shape[0]), slice(0, cover.shape[1]), cover)

    def contains(self, x: Array, y: Array) -> Array:
        (across, down), (rows, columns) = self._pixel(), self.inside.shape
        row, column = np.floor(y / down).astype(np.intp), np.floor(x / across).astype(np.intp)
        on_mask = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        inside: Array = on_mask & self.inside[row * on_mask, column * on_mask]
        return inside

    def _pixel(self) -> tuple[float, float]:
        return self.width / self.inside.shape[1], self.height / self.inside.shape[0]


@dataclass(frozen=True, eq=False)
class Moving:
    """A box or polygon whose corners move evenly from one key time to the next.

    Before the first of them and after the last, it is not there.
    """

    name: str
    times_s: Array
    corners: Array
    """As times x corners x 2."""

    def contains(self, x: Array, y: Array, time_s: Array) -> Array:
        """Whether each point is inside at its own time, by the even-odd rule."""
        inside = np.zeros(len(x), bool)
        last = self._corner(-1, time_s)
        for index in range(self.corners.shape[1]):
            (x0, y0), (x1, y1) = last, (last := self._corner(index, time_s))
            with np.errstate(divide="ignore", invalid="ignore"):
                inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        there: Array = (self.times_s[0] <= time_s) & (time_s <= self.times_s[-1]) & inside
        return there

    def bounds(self) -> tuple[float, float, float, float]:
        """The mean of the boxes around it at its key times."""
        corner, size = self.corners.min(axis=1), np.ptp(self.corners, axis=1)
        x, y, width, height = np.hstack([corner, size]).mean(axis=0).tolist()
        return x, y, width, height

    def _corner(self, index: int, time_s: Array) -> list[Array]:
        return [np.interp(time_s, self.times_s, axis) for axis in self.corners[:, index].T]


def _overlaps(start: float, end: float, cells: int) -> tuple[slice, Map]:
    """The cells of an axis that a span touches, and how much of each it covers."""
    first = min(max(math.floor(start), 0), cells)
    last = max(min(math.ceil(end), cells), first)
    edges = np.clip(np.arange(first, last + 1), start, end)
    return slice(first, last), np.diff(edges).astype(np.float32)
