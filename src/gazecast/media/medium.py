"""What every stimulus is to a model: frames in time. A still is a clip of one frame."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from gazecast.arrays import Image, Shape
from gazecast.media.images import Picture, PictureSource, load_picture

if TYPE_CHECKING:
    import av

SMALLEST_DECODED_WIDTH_PX = 1000
"""A large JPEG decodes faster at a fraction of its size, and no model looks closer than this."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One frame, as displayed. Its pixels are converted only when asked for."""

    time_s: float
    width: int
    height: int
    convert: Callable[[Shape], Image]
    """Gives the pixels at the shape asked for, or at another where that is cheaper."""
    source: Medium | None = None
    to_native: Callable[[], av.VideoFrame] | None = None
    sample: Callable[[Shape], Image] | None = None

    def rgb(self, shape: Shape | None = None) -> Image:
        """The pixels; at full size unless a smaller `shape` is enough."""
        return self.convert(shape or (self.height, self.width))

    def glimpse(self, shape: Shape) -> Image:
        """As `rgb`, but pixels may be picked rather than averaged, which is much faster."""
        return (self.sample or self.convert)(shape)

    def native(self) -> av.VideoFrame:
        """The frame for an encoder: 4:2:0 in 8 or 10 bits, in its own colours, with their tags."""
        from gazecast.media.native import from_picture

        return self.to_native() if self.to_native else from_picture(self.rgb())

    def part(self, x: float, y: float, width: int, height: int) -> Frame:
        """A rectangle of the frame, as a frame."""
        convert = partial(self._part_pixels, x, y, width, height)
        return Frame(self.time_s, width, height, convert, self.source)

    def _part_pixels(self, x: float, y: float, width: int, height: int, shape: Shape) -> Image:
        down, across = height / self.height, width / self.width
        rgb = self.rgb((round(shape[0] / down), round(shape[1] / across)))
        rows, columns = round(rgb.shape[0] * down), round(rgb.shape[1] * across)
        top = int((rgb.shape[0] - rows) * y / max(self.height - height, 1))
        left = int((rgb.shape[1] - columns) * x / max(self.width - width, 1))
        return rgb[top : top + rows, left : left + columns].copy()


class Element(NamedTuple):
    """Something that a web page shows, with its x, y, width and height."""

    kind: str
    label: str
    box: tuple[float, float, float, float]


class Medium(ABC):
    """A picture or a clip. It can be iterated any number of times."""

    path: Path | None
    width: int
    height: int
    is_video: ClassVar[bool]
    screen_px: float | None = None
    """The height of one screen, where that is known, as it is of a rendered page."""
    start_s = 0.0
    """When the first frame appears. Times that people read count from here."""
    address: str | None = None
    """Of a web page that is no file."""
    landmarks: Sequence[Element] | None = None
    """A web page's headings, buttons, links and pictures."""
    matches: Mapping[str, Sequence[Element]]
    """What can be seen of each CSS selector that a web page was opened with."""
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read."""

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    @abstractmethod
    def span_s(self) -> tuple[float, float]:
        """When the first frame appears and when the last one ends."""


class Still(Medium):
    """A picture. Given its `size`, it is not decoded until someone asks for its pixels."""

    is_video = False

    def __init__(self, source: PictureSource, size: tuple[int, int] | None = None) -> None:
        self._source = source
        self.path = Path(source) if isinstance(source, str | os.PathLike) else self.picture.path
        self.width, self.height = size or (self.picture.width, self.picture.height)

    @cached_property
    def picture(self) -> Picture:
        """What predicting, scoring and fitting all start from. It may be reduced."""
        return load_picture(self._source, min_width_px=SMALLEST_DECODED_WIDTH_PX)

    def __iter__(self) -> Iterator[Frame]:
        yield Frame(0.0, self.width, self.height, self._pixels, self)

    def span_s(self) -> tuple[float, float]:
        return 0.0, 0.0

    def _pixels(self, shape: Shape) -> Image:
        rgb = self.picture.rgb
        if self.path is None or rgb.shape[1] >= min(shape[1], self.width):
            return rgb
        return load_picture(self.path).rgb
