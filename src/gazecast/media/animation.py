"""Animated GIF, PNG, WebP and AVIF files, which are clips."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageSequence

from gazecast.arrays import Array, Image, Shape
from gazecast.errors import GazecastError
from gazecast.limits import MAX_FRAME_PIXELS, check_size
from gazecast.media.clips import Clip
from gazecast.media.images import displayed_size, rgba_sample, shown
from gazecast.media.medium import Frame
from gazecast.media.picture_file import opened_picture
from gazecast.media.transparency import ground_for

# The further pictures of a TIFF, a HEIC or a phone's JPEG are pages, bursts or depth maps.
_SUFFIXES = frozenset({".gif", ".png", ".apng", ".webp", ".avif"})
_FORMATS = frozenset({"GIF", "PNG", "WEBP", "AVIF"})
_TOO_BRIEF_MS, _USUAL_MS = 10, 100
"""Browsers show a frame that asks for the first, or less, for the second."""


def is_animated(path: Path) -> bool:
    """Whether a file is a picture that moves. One that cannot be read is left to fail later."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    try:
        with opened_picture(path) as image:
            return image.format in _FORMATS and bool(getattr(image, "is_animated", False))
    except GazecastError:
        return False


class Animation(Clip):
    """An animated picture, played once."""

    path: Path

    def __init__(self, path: Path) -> None:
        self.path, self.is_transparent = path, False
        durations_ms: list[float] = []

        def samples(image: PIL.Image.Image) -> Iterator[Array]:
            for frame in _frames(image):
                frame.load()
                stated_ms = frame.info.get("duration") or 0
                durations_ms.append(stated_ms if stated_ms > _TOO_BRIEF_MS else _USUAL_MS)
                if frame.has_transparency_data:
                    sample = rgba_sample(frame)
                    self.is_transparent |= bool(np.any(sample[:, :, 3] < 255))
                    yield sample

        with opened_picture(path) as image:
            self.width, self.height = displayed_size(image)
            check_size(path, self.width, self.height, MAX_FRAME_PIXELS)
            self._ground = ground_for(samples(image))
        *self._times_s, self._end_s = (ms / 1000 for ms in accumulate(durations_ms, initial=0.0))
        self.frame_count = len(durations_ms)
        self.fps = self.frame_count / self._end_s

    def __iter__(self) -> Iterator[Frame]:
        with opened_picture(self.path) as image:
            for time_s, frame in zip(self._times_s, _frames(image), strict=True):
                convert = partial(self._pixels, frame.copy())
                yield Frame(time_s, self.width, self.height, convert, self)

    def span_s(self) -> tuple[float, float]:
        return 0.0, self._end_s

    def _pixels(self, frame: PIL.Image.Image, _shape: Shape) -> Image:
        return shown(frame, self._ground)


def _frames(image: PIL.Image.Image) -> Iterator[PIL.Image.Image]:
    # A PNG may begin with a picture that is only for viewers that cannot animate.
    return islice(ImageSequence.Iterator(image), int(image.info.get("default_image", 0)), None)
