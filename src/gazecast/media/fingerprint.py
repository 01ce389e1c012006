"""Recognising a stimulus by its content, through renaming, resizing and re-encoding."""

from collections.abc import Iterable

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.media.clips import Clip
from gazecast.media.schedule import frames_shown_at

FINGERPRINT_BYTES = 32
MAX_DIFFERING_BITS = 24
_CLIP_OFFSETS_S = (0.0, 0.5, 1.0, 1.5, 2.0)


def picture_fingerprint(image: Image) -> Array:
    """256 bits: the signs of the picture's lowest spatial frequencies."""
    return _fingerprint([image])


def clip_fingerprint(clip: Clip) -> Array:
    """The fingerprint of the mean of a few frames from the clip's first two seconds."""
    start_s = next(iter(clip)).time_s
    shown = frames_shown_at(clip, [start_s + offset + 1e-3 for offset in _CLIP_OFFSETS_S])
    shape = min(clip.height, 128), min(clip.width, 128)
    return _fingerprint(frame.rgb(shape) for frame, count in shown if count)


def is_among(fingerprint: Array, known: Array) -> bool:
    """Whether `fingerprint` matches a row of `known`."""
    differing = np.bitwise_count(known ^ fingerprint).sum(axis=1)
    # A plain layout sets few bits, so there a few differing bits already mean another picture.
    allowed = min(MAX_DIFFERING_BITS, int(np.bitwise_count(fingerprint).sum()) // 5)
    return bool((differing <= allowed).any())


def _fingerprint(images: Iterable[Image]) -> Array:
    greys = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images)
    thumbnails = [cv2.resize(grey, (64, 64), interpolation=cv2.INTER_AREA) for grey in greys]
    frequencies = cv2.dct(np.mean(thumbnails, axis=0, dtype=np.float32))[:16, :16]
    # The margin keeps frequencies that are absent from flipping with rounding noise.
    return np.packbits(frequencies > 2)
