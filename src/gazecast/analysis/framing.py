"""From what a user asks of a crop to its windows: their size, their number and what they hold."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gazecast.analysis.heads import find_heads
from gazecast.analysis.window import Pair, Size, Taste, Viewfinder, Window, largest_size, parse_pair
from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError, option
from gazecast.limits import MAX_FRAME_PIXELS, MAX_PICTURE_PIXELS, check_size

if TYPE_CHECKING:
    from gazecast.analysis.region_input import RegionSource

LAYOUTS = ("window", "split", "pad")
_SAME_SHAPE = 0.02
"""Two aspect ratios that are nearer than this differ only by rounding."""
_OF_VIDEO = Taste(subject_share=0.45, focus=4, margin=0.21, head_room=0.04, centre_pull=2.5)
"""Heads move and turn. Viewers do not keep up with a busy scene, and stay near its middle."""
_OF_A_PANE = Taste(subject_share=0.4, margin=1)
"""In a pane of its own, a person belongs in the middle."""


@dataclass(frozen=True, eq=False)
class Framing:
    """How one picture or clip is cropped."""

    layout: str
    finder: Viewfinder
    """For the window, or for either of a split screen's."""
    output: Size

    @property
    def panes(self) -> int:
        """How many windows there are."""
        return 2 if self.layout == "split" else 1

    def merits(self, grid: Map, image: Image, lasting: Map | None = None) -> list[Array]:
        """For each pane. A split screen divides `grid` where it divides `lasting` best."""
        heads = find_heads(image, grid, self.finder.frame[0])
        if self.panes == 1:
            return [self.finder.merits(grid, heads)]
        is_wide = self.finder.area.width >= self.finder.area.height
        before = _first_of_two((grid if lasting is None else lasting).sum(axis=0 if is_wide else 1))
        before = before if is_wide else before[:, None]
        return [self.finder.merits(grid * side, heads) for side in (before, ~before)]

    def best(self, grid: Map, image: Image) -> tuple[list[Window], float]:
        """The windows for a picture that stands alone, and their mean merit."""
        merits = self.merits(grid, image)
        windows = [self.finder.window(*divmod(int(m.argmax()), m.shape[1])) for m in merits]
        return windows, float(np.mean([m.max() for m in merits]))


@dataclass(frozen=True, eq=False)
class Request:
    """A crop's options, which may be for many inputs."""

    shape: tuple[float, float]
    size: Size | None
    resize: Size | None
    layout: str
    keep: RegionSource | None

    @classmethod
    def of(
        cls,
        *,
        aspect: Pair | None = None,
        size: Pair | None = None,
        resize: Pair | None = None,
        layout: str = "window",
        keep: RegionSource | None = None,
    ) -> Request:
        """Check the options against each other."""
        if layout not in LAYOUTS:
            raise GazecastError(f"{option('layout')} is {', '.join(LAYOUTS)}; got '{layout}'")
        if (layout != "window" and size is not None) or (layout == "split" and keep is not None):
            named = option("keep") if size is None else option("size")
            raise GazecastError(f"{named} is for one window, not for {option('layout', layout)}")
        window, output = _in_pixels(size), _in_pixels(resize)
        shape: tuple[float, float] | None = window
        if aspect is not None:
            shape = parse_pair(aspect, "an aspect ratio such as 9:16", lone_number=True)
        if (delivered := output or shape) is None or (aspect is not None and window):
            raise GazecastError(
                f"give either {option('aspect', '9:16')} or {option('size', (400, 300))}, or for "
                f"a thumbnail only {option('resize', (200, 200))}"
            )
        if shape and abs(delivered[0] / delivered[1] * shape[1] / shape[0] - 1) > _SAME_SHAPE:
            raise GazecastError(
                f"{option('resize', output)} would stretch a window of {shape[0]:g}:{shape[1]:g}; "
                "give it alone, or with a window of its shape"
            )
        return cls(delivered, window, output, layout, _from_anywhere(keep))

    def framing(self, frame: Size, inside_bars: Sequence[int], *, is_video: bool) -> Framing:
        """For a stimulus of the size `frame`. Its bars stay only if the request needs them."""
        if is_video and any(side % 2 for side in (*(self.size or ()), *(self.resize or ()))):
            raise GazecastError("the sides of this crop must be even numbers, since it is a video")
        keep, area = self._kept_box(frame), Window(*inside_bars)
        is_too_small = self.size and (self.size[0] > area.width or self.size[1] > area.height)
        if is_too_small or (keep and _around([keep, area]) != area):
            area = Window(0, 0, *frame)
        size, output = self._sizes(area, even=is_video)
        check_size("the crop", *output, MAX_FRAME_PIXELS if is_video else MAX_PICTURE_PIXELS)
        if keep and (keep.width > size[0] or keep.height > size[1]):
            raise GazecastError(
                f"what {option('keep')} names spans {keep.width} x {keep.height} pixels, and "
                f"cannot fit in the {size[0]} x {size[1]} window; choose another shape, or "
                f"{option('layout', 'pad')}"
            )
        taste = _OF_A_PANE if self.layout == "split" else _OF_VIDEO if is_video else Taste()
        return Framing(self.layout, Viewfinder(frame, area, size, keep, taste), output)

    def _sizes(self, area: Window, *, even: bool) -> tuple[Size, Size]:
        """That of a window, and that of the output."""
        across, down = self.shape
        if self.layout == "pad":
            scale = min(area[2:]) / min(self.shape)
            room = math.ceil(across * scale) + 1, math.ceil(down * scale) + 1
            within = (min(area[2:]), room[1]) if across < down else (room[0], min(area[2:]))
            return area[2:], self.resize or largest_size(within, self.shape, even=even)
        if self.layout == "split":
            columns, rows = (2, 1) if across > down else (1, 2)
            half = -(-max(area[2:]) // 2)
            within = (half, area.height) if area.width >= area.height else (area.width, half)
            size = largest_size(within, (across / columns, down / rows), even=even)
            return size, self.resize or (size[0] * columns, size[1] * rows)
        size = self.size or largest_size(area[2:], self.shape, even=even)
        if size[0] > area.width or size[1] > area.height:
            raise GazecastError(
                f"a {size[0]} x {size[1]} window does not fit in {area.width} x {area.height} "
                f"pixels; {option('resize', size)} scales the largest one of that shape"
            )
        return size, self.resize or size

    def _kept_box(self, frame: Size) -> Window | None:
        if self.keep is None:
            return None
        from gazecast.analysis.region_input import read_regions

        x, y, width, height = _around([r.bounds() for r in read_regions(self.keep, *frame)])
        left, top = max(x, 0), max(y, 0)
        return Window(left, top, min(x + width, frame[0]) - left, min(y + height, frame[1]) - top)


def _from_anywhere(regions: RegionSource | None) -> RegionSource | None:
    """The same, to be read many times and from another working folder."""
    if isinstance(regions, str | os.PathLike):
        return Path(regions).absolute() if Path(regions).is_file() else regions
    if isinstance(regions, list | tuple | Iterator):
        return [_from_anywhere(part) for part in regions]  # type: ignore[misc]
    return regions


def _in_pixels(given: Pair | None) -> Size | None:
    if given is None:
        return None
    across, down = parse_pair(given, "a size in pixels such as 400x300", lone_number=False)
    if across % 1 or down % 1:
        raise GazecastError("the sides of this crop must be whole numbers")
    return int(across), int(down)


def _around(boxes: Sequence[Sequence[float]]) -> Window:
    starts, sides = np.hsplit(np.array(boxes, float), 2)
    start, end = (
        np.floor(starts.min(axis=0).round(6)),
        np.ceil((starts + sides).max(axis=0).round(6)),
    )
    return Window(*map(int, (*start, *(end - start))))


def _first_of_two(profile: Array) -> Array:
    """The cells before the division that leaves the least spread on both sides (Otsu 1979)."""
    cells = np.arange(len(profile))
    mass, moment = np.cumsum(profile, dtype=float), np.cumsum(profile * cells)
    between = (moment[-1] * mass - moment * mass[-1]) ** 2 / (mass * (mass[-1] - mass) + 1e-12)
    before: Array = cells <= between[:-1].argmax()
    return before
