"""Maps that hardly depend on where a picture's pixels fall on a method's grid."""

import math
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import Model
from gazecast.models.provider import Provider

# In units of the root of a screen's area. No two share a row or a column, and their spacing is a
# multiple of none of the network's strides. Thirteen looks were hardly steadier than these four.
_SHIFTS = 0.0075 * np.array([(-3, -1), (-1, 3), (1, -3), (3, 1)])


def steadied(model: Provider) -> Provider:
    """A copy for stills, whose map of each screen is the mean of four slightly shifted looks."""
    if not isinstance(model, Model):
        return model
    return model._copy(raw_map=partial(_mean_of_shifted, model.raw_map))


def shifted(array: Array, across: float, down: float) -> Array:
    """`array` moved right and down, with its edges drawn out to fill the gap."""
    move = np.array([[1, 0, across], [0, 1, down]], float)
    return cv2.warpAffine(array, move, array.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def _mean_of_shifted(raw_map: Callable[[Image], Map], image: Image) -> Map:
    size = np.array(image.shape[1::-1])
    total = weight = np.zeros((), np.float32)
    for shift in np.round(_SHIFTS * min(math.sqrt(size.prod()), 2 * size.min())):
        raw = np.asarray(raw_map(shifted(image, *shift)), np.float32)
        if raw.ndim != 2 or not raw.size:
            return raw  # The model refuses it, with the reason.
        back = -shift / size * raw.shape[::-1]
        # What a shift pushed off the screen counts only in the looks that saw it.
        seen = shifted(np.pad(np.ones_like(raw), 1), *back)[1:-1, 1:-1]
        total, weight = total + seen * shifted(raw, *back), weight + seen
    mean: Map = total / weight
    return mean
