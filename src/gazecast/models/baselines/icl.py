"""Incremental Coding Length (Hou and Zhang, NIPS 2008)."""

import math
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper, LazyMap, Model
from gazecast.models.settings import ModelSettings, Positive
from gazecast.vision.bicubic import resize_bicubic
from gazecast.vision.patches import project_patches
from gazecast.vision.resample import minmax, resize_image

WORKING_SHAPE = (80, 120)
"""Whatever the aspect ratio, as in the authors' program."""
PATCH_PX = 8

_BLUR = cv2.getGaussianKernel(8, 8)


@dataclass(frozen=True, kw_only=True)
class IclSettings(ModelSettings):
    """`sharpen` follows the authors' demo; `memory_s` was chosen."""

    sharpen: bool = True
    """Whether to square the map once more and blur it."""
    memory_s: Positive = 1 / 6
    """On video, the time in which an earlier frame's weight falls by a factor of e."""


class Icl(Model[IclSettings]):
    """Energy goes to the sparse features whose use would raise the code's entropy."""

    settings_type = IclSettings
    input_pixels = 320 * 240

    def raw_map(self, image: Image) -> Map:
        activity = self._activity(image)
        return self._saliency(activity, activity_ratio(activity))

    def raw_stream(self) -> FrameMapper:
        """Features are weighted by how rare they were in the frames before."""
        remembered: Array | None = None
        latest, latest_s = np.empty(0), 0.0

        def step(image: Image, time_s: float) -> LazyMap:
            nonlocal remembered, latest, latest_s
            activity = self._activity(image)
            ratio = activity_ratio(activity)
            if remembered is None:
                remembered = ratio
            else:
                kept = math.exp(-max(time_s - latest_s, 0) / self.settings.memory_s)
                remembered = kept * remembered + (1 - kept) * latest
            latest, latest_s = ratio, time_s
            return partial(self._saliency, activity, remembered)

        return step

    def _activity(self, image: Image) -> Array:
        basis = self.arrays.shaped("basis", 3 * PATCH_PX**2, PATCH_PX, PATCH_PX, 3)
        responses = project_patches(working_picture(image), basis)
        return np.abs(responses, out=responses)

    def _saliency(self, activity: Array, ratio: Array) -> Map:
        energy = np.tensordot(coding_length_gains(ratio).astype(np.float32), activity, 1)
        saliency = minmax(np.square(_spread_over_patches(energy)))
        if not self.settings.sharpen:
            return saliency
        squared = np.square(saliency)
        return minmax(cv2.sepFilter2D(squared, -1, _BLUR, _BLUR, borderType=cv2.BORDER_CONSTANT))


def working_picture(image: Image) -> Array:
    """The picture at the working size. The filters respond to the finest detail, so how matters."""
    twice = resize_image(image, (2 * WORKING_SHAPE[0], 2 * WORKING_SHAPE[1]))
    planes = np.ascontiguousarray(twice.transpose(2, 0, 1), np.float32)
    return resize_bicubic(planes, WORKING_SHAPE).transpose(1, 2, 0)


def activity_ratio(activity: Array) -> Array:
    """Each feature's share of all activity."""
    flat = activity.reshape(len(activity), -1)
    totals = (flat @ np.ones(flat.shape[1], np.float32)).astype(np.float64) + 1e-9
    ratio: Array = totals / totals.sum()
    return ratio


def coding_length_gains(ratio: Array) -> Array:
    """How much more use of each feature would raise the entropy, if at all; scaled to sum 1."""
    bits = np.log2(ratio)
    entropy = -ratio @ bits
    gains: Array = np.maximum(-entropy - ratio - bits - ratio * bits, 0) + 1e-12
    gains /= gains.sum()
    return gains


def _spread_over_patches(energy: Map) -> Map:
    """Add each patch's energy to every pixel that it covers."""
    padded = np.pad(energy, ((0, PATCH_PX - 1), (0, PATCH_PX - 1)))
    window, corner = (PATCH_PX, PATCH_PX), (PATCH_PX - 1, PATCH_PX - 1)
    return cv2.blur(padded, window, anchor=corner, borderType=cv2.BORDER_CONSTANT)
