"""What moved between two looks at a video."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.vision.resample import resize_image

PIXELS_A_CELL = 4


@dataclass(frozen=True, eq=False)
class Movement:
    """Maps on the network's feature grid; lengths are in its cells."""

    velocity: Array
    """Rows x columns x 2: cells a second on the screen, x and y."""
    surprise: Map
    """The change in grey levels that the flow does not explain, such as lips and hands make."""
    elapsed_s: float
    grey: Image
    """The later picture, at `PIXELS_A_CELL`."""

    @cached_property
    def pan(self) -> Array:
        """Cells a second, x and y, at which most of the picture slides."""
        pan: Array = np.median(self.velocity[::2, ::2], axis=(0, 1))
        return pan

    def texture(self) -> Map:
        """How steeply the picture changes, in grey levels a pixel."""
        across, down = cv2.spatialGradient(self.grey)
        # The last bit of cv2.magnitude depends on where in memory its arrays lie.
        steepness = np.sqrt(np.square(across, dtype=np.float32) + np.square(down, dtype=np.float32))
        # Sobel's kernel gives eight times the slope.
        return resize_image(steepness, self.surprise.shape) / np.float32(8)

    def carried(self, earlier: Map) -> Map:
        """A map of the earlier picture, moved to where its content is now."""
        return _fetched(earlier, self.velocity * np.float32(-self.elapsed_s))


class MotionMeter:
    """Dense inverse search flow (Kroeger et al. 2016) from each picture to the one before."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._fine_shape = PIXELS_A_CELL * shape[0], PIXELS_A_CELL * shape[1]
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._before: Image | None = None

    def measure(self, image: Image, elapsed_s: float) -> Movement:
        """The movement since the last call, `elapsed_s` ago. The first picture has none."""
        grey = resize_image(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), self._fine_shape)
        before, self._before = self._before, grey
        if before is None:
            still = np.zeros((*self._shape, 2), np.float32)
            return Movement(still, np.zeros(self._shape, np.float32), elapsed_s, grey)
        back_px = self._flow.calc(grey, before, None)  # type: ignore[call-overload]
        unexplained = cv2.absdiff(grey, _fetched(before, back_px))
        surprise = resize_image(unexplained.astype(np.float32), self._shape)
        velocity = resize_image(back_px, self._shape) / np.float32(-PIXELS_A_CELL * elapsed_s)
        return Movement(velocity, surprise, elapsed_s, grey)


def _fetched(values: Array, offsets: Array) -> Array:
    """Each place takes the value that lies at its offset, x and y, from it."""
    sources = _places(*values.shape) + offsets
    return cv2.remap(values, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@lru_cache(maxsize=8)
def _places(rows: int, columns: int) -> Array:
    return np.dstack(list(np.indices((rows, columns), np.float32))[::-1])
