"""What a model says about one picture or frame."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from gazecast.arrays import Image, Map, Shape
from gazecast.vision.resample import resize, resize_image, shrunk_shape

STILL_PREVIEW_PIXELS = 320 * 240
FRAME_PREVIEW_PIXELS = 160 * 120


type Span = tuple[float, float]
"""Top and bottom, as fractions of the picture's height."""


@dataclass(frozen=True, eq=False)
class Screen:
    """The raw map of a whole picture, or of one screen of a tall page."""

    span: Span
    view: Image | None
    """What the method was given, if it is a model's."""
    grid_shape: Shape
    raw: Map
    """All zeros where there is nothing to look at."""


@dataclass(frozen=True, eq=False)
class Prediction:
    """Where people will look in a stimulus of `width` x `height` pixels."""

    grid: Map = field(repr=False)
    """The probability of a fixation in each cell of the model's own grid. Sums to 1."""
    raw: Map = field(repr=False)
    """The method's map as its paper defines it, before calibration."""
    width: int
    height: int
    time_s: float | None = None
    """When the frame is shown; None for a still."""
    preview: Image | None = field(default=None, repr=False)
    """A small copy of the stimulus, to draw on in a notebook."""
    screen_px: float = math.inf
    """The height of one screen; all of `height`, unless it is a page that scrolls."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "screen_px", min(self.screen_px, self.height))

    def first_screen(self) -> Prediction:
        """The prediction for what shows before any scrolling."""
        if self.screen_px == self.height:
            return self
        grid = self.grid[: round(len(self.grid) * self.screen_px / self.height)]
        return Prediction(grid / grid.sum(), grid, self.width, round(self.screen_px), self.time_s)

    def density(self, shape: Shape | None = None) -> Map:
        """The density at the stimulus's size, or at `shape` (rows, columns). Sums to 1."""
        resized = resize(self.grid, shape or (self.height, self.width))
        scale = np.float32(1 / resized.sum(dtype=np.float64))
        return resized * scale if resized is self.grid else np.multiply(resized, scale, out=resized)

    def _repr_png_(self) -> bytes:
        from gazecast.report.overlay import notebook_png

        return notebook_png(self)


def preview_of(image: Image, pixels: int) -> Image:
    """A copy of `image` that is cheap to keep: no more than `pixels`, or that many a screen."""
    screens = max(1, image.shape[0] // image.shape[1])
    rows, columns = shrunk_shape(image.shape, pixels * min(screens, 16))
    if len(image) > 2 * rows:  # Sixteen samples a pixel are enough, and far quicker than all.
        image = cv2.resize(image, (2 * columns, 2 * rows))
    return resize_image(image, (rows, columns)).copy()
