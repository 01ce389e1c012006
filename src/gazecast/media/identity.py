"""Whether two files show the very same thing, though one was resized or compressed again."""

import filecmp
import math
from collections.abc import Iterator

import cv2
import numpy as np

from gazecast.arrays import Image, Shape
from gazecast.media.medium import Medium
from gazecast.media.schedule import frames_shown_at, times_between

_MOST_PIXELS, _MOST_FRAME_PIXELS = 4_000_000, 320 * 240
_FINE_PX, _FINE_LEVELS = 2.0, 22
"""Blurred this much, a changed letter differs by more in brightness, and compression by less."""
_BROAD_PX, _BROAD_LEVELS = 8.0, 12
"""Likewise for a changed colour."""
_SAME_LENGTH_S = 0.1


def same_content(one: Medium, other: Medium) -> bool:
    """Whether they agree at every place and, for clips, at every moment to the end."""
    if one.is_video != other.is_video or not _same_aspect(one, other):
        return False
    files = [medium.path for medium in (one, other) if medium.path and medium.path.is_file()]
    if len(files) == 2 and filecmp.cmp(files[0], files[1], shallow=False):
        return True
    length_s, other_length_s = (end - start for start, end in (one.span_s(), other.span_s()))
    if abs(length_s - other_length_s) > _SAME_LENGTH_S:
        return False
    width, height = min((one.width, one.height), (other.width, other.height))
    most = _MOST_FRAME_PIXELS if one.is_video else _MOST_PIXELS
    scale = min(1, math.sqrt(most / (width * height)))
    shape = max(1, round(height * scale)), max(1, round(width * scale))
    # A little after each moment, so that rounded timestamps do not pick neighbouring frames.
    offsets_s = times_between(0.005, length_s) or [0.0]
    pictures = (_pictures(medium, offsets_s, shape) for medium in (one, other))
    return all(map(_alike, *pictures, strict=False))


def _same_aspect(one: Medium, other: Medium) -> bool:
    """To within the rounding of the smaller one's sides to even numbers."""
    small, large = sorted((one, other), key=lambda medium: medium.width)
    return abs(small.height * large.width - large.height * small.width) <= 2 * max(
        large.width, large.height
    )


def _pictures(medium: Medium, offsets_s: list[float], shape: Shape) -> Iterator[Image]:
    start_s = medium.span_s()[0]
    for frame, count in frames_shown_at(medium, [start_s + offset for offset in offsets_s]):
        if count:
            picture = cv2.resize(frame.rgb(shape), shape[::-1], interpolation=cv2.INTER_AREA)
            yield from [picture] * count


def _alike(one: Image, other: Image) -> bool:
    difference = one.astype(np.float32) - other
    fine = cv2.GaussianBlur(cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY), (0, 0), _FINE_PX)
    if np.abs(fine).max() > _FINE_LEVELS:
        return False
    return bool(np.abs(cv2.GaussianBlur(difference, (0, 0), _BROAD_PX)).max() <= _BROAD_LEVELS)
