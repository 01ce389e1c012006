"""Attention by Information Maximisation (Bruce and Tsotsos, Journal of Vision, 2009)."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import msgspec
import numpy as np

from gazecast.arrays import Image, Map
from gazecast.models.base import Model
from gazecast.models.settings import ModelSettings
from gazecast.vision.patches import project_patches
from gazecast.vision.rarity import self_information
from gazecast.vision.resample import minmax, resize_image, working_shape

WORKING_PIXELS = 320 * 240
PATCH_PX = 11
"""Bruce's default of 21 pixels, at half his size."""
FILTERS = 25

_FAINT = 1e-3


@dataclass(frozen=True, kw_only=True)
class AimSettings(ModelSettings):
    """The values of Bruce's program, brought to half size."""

    bins: Annotated[int, msgspec.Meta(ge=2, le=256)] = 250
    """Of each filter's histogram. Bruce has 1,000 for four times the pixels."""
    blur_px: Annotated[float, msgspec.Meta(ge=0, le=50)] = 4
    """Sigma, in working pixels. The blur pads with zeros, which darkens the rim."""


class Aim(Model[AimSettings]):
    """The self-information of each patch, in a basis of independent components."""

    settings_type = AimSettings
    input_pixels = WORKING_PIXELS

    def raw_map(self, image: Image) -> Map:
        basis = self.arrays.shaped("basis", FILTERS, PATCH_PX, PATCH_PX, 3)
        responses = project_patches(working_picture(image), basis)
        information = np.zeros(responses.shape[1:], np.float32)
        for response in responses:
            information += self_information(response, self.settings.bins, _FAINT)
        smooth = minmax(_blurred(information, self.settings.blur_px))
        return np.pad(smooth, basis.shape[1] // 2)


def working_picture(image: Image) -> Image:
    """The picture at the size that the basis was learned at."""
    return resize_image(image, working_shape(image.shape, WORKING_PIXELS, min_side=32))


def _blurred(values: Map, sigma_px: float) -> Map:
    side = 2 * int(15 / 8 * sigma_px) + 1
    return cv2.GaussianBlur(values, (side, side), sigma_px, borderType=cv2.BORDER_CONSTANT)
