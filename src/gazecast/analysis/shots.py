"""Dividing a clip into shots. Unlike a model's cut detector, this one may change its mind."""

import math

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.media.medium import Frame
from gazecast.vision.resample import resize_image
from gazecast.vision.temporal import CutDetector

_DECODED_SHAPE, _COMPARED_SHAPE = (96, 128), (12, 16)
_LONGEST_FLASH_S = 0.3


class Shots:
    """Finds hard cuts, and takes one back if the picture soon returns, as after a flash."""

    def __init__(self) -> None:
        self.times_s: list[float] = []
        self._detector = CutDetector()
        self._cuts: list[int] = []
        self._previous: Image = np.zeros((*_COMPARED_SHAPE, 3), np.uint8)
        self._before_cut = self._previous
        self._settled_cuts, self._settles_s = 0, -math.inf

    def begins_one(self, frame: Frame) -> bool:
        """Take the next frame, and say whether it seems to begin a shot."""
        image = frame.rgb(_DECODED_SHAPE)
        # The detector knows the usual movement only from the third frame on.
        is_cut = self._detector.is_cut(image) and len(self.times_s) > 1
        small = resize_image(image, _COMPARED_SHAPE)
        if frame.time_s > self._settles_s:
            if is_cut:
                self._before_cut, self._settled_cuts = self._previous, len(self._cuts)
                self._settles_s = frame.time_s + _LONGEST_FLASH_S
        elif cv2.absdiff(small, self._before_cut).mean() < CutDetector.MIN_CHANGE_LEVELS / 2:
            del self._cuts[self._settled_cuts :]
            is_cut, self._settles_s = False, -math.inf
        if is_cut:
            self._cuts.append(len(self.times_s))
        self.times_s.append(frame.time_s)
        self._previous = small
        return is_cut

    def numbers(self) -> Array:
        """The shot of each frame so far, from 0."""
        return np.searchsorted(self._cuts, np.arange(len(self.times_s)), side="right")
