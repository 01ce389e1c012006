"""Fast and Efficient Saliency (Tavakoli, Rahtu and Heikkila, SCIA 2011)."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import msgspec
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import Model
from gazecast.models.settings import ModelSettings, Positive
from gazecast.vision.colour import lab_planes
from gazecast.vision.resample import minmax, resize_image

WORKING_SHAPE = (128, 171)
"""Whatever the aspect ratio, as in the authors' program."""

_SAMPLE_ANGLES = np.arange(8) * np.pi / 4
_BLUR_WINDOW_PX = 27
_BLUR_SIGMA_PX = 5.2


@dataclass(frozen=True, kw_only=True)
class FesSettings(ModelSettings):
    """The defaults of the authors' program."""

    radii_px: Annotated[
        tuple[Annotated[int, msgspec.Meta(ge=1, le=128)], ...], msgspec.Meta(min_length=1)
    ] = (13, 25, 38)
    """Of the circles on which the surround is sampled, in working pixels."""
    surround_sigma: Annotated[float, msgspec.Meta(ge=0.01, le=1000)] = 10
    """The width of the surround's kernel, in Lab units."""
    centre_sigma: Annotated[float, msgspec.Meta(ge=0.01, le=1000)] = 1
    alpha: Positive = 30
    """The power to which each scale's map is raised."""
    location_prior: bool = True
    """Whether to use the learned prior, which favours the centre, or 0.5 everywhere."""


class Fes(Model[FesSettings]):
    """The posterior that a pixel is salient, given a few samples of its surround."""

    settings_type = FesSettings
    input_pixels = 320 * 240

    def raw_map(self, image: Image) -> Map:
        settings = self.settings
        lab = lab_planes(resize_image(image, WORKING_SHAPE), linearise=False)
        prior = self.arrays.shaped("prior", *WORKING_SHAPE) if settings.location_prior else 0.5
        odds = (1 - prior) / prior * (settings.centre_sigma / settings.surround_sigma)
        likeness = surround_likeness(lab, settings.radii_px, settings.surround_sigma)
        posteriors = np.stack([_blurred(1 / (1 + odds * scale)) for scale in likeness])
        # Dividing by the peak first keeps any power in range; the floor avoids denormal numbers.
        relative = np.maximum(posteriors / posteriors.max(), 1e-20 ** (1 / settings.alpha))
        return minmax(np.exp(settings.alpha * np.log(relative + 1e-30)).sum(axis=0))


def surround_likeness(lab: Array, radii_px: tuple[int, ...], sigma: float) -> Array:
    """For each radius, the mean Gaussian likeness of a pixel to eight points on a circle."""
    _, rows, columns = lab.shape
    reach = max(radii_px)
    scaled = lab * np.float32(0.5**0.5 / sigma)
    padded = np.pad(scaled, ((0, 0), (reach, reach), (reach, reach)), mode="edge")
    likeness = np.zeros((len(radii_px), rows, columns), np.float32)
    difference, negative_ones = np.empty_like(scaled), np.full(3, -1, np.float32)
    for total, radius in zip(likeness, radii_px, strict=True):
        for angle in _SAMPLE_ANGLES:
            top, left = reach + round(radius * np.sin(angle)), reach + round(radius * np.cos(angle))
            np.copyto(difference, padded[:, top : top + rows, left : left + columns])
            difference -= scaled
            exponent = negative_ones @ np.square(difference, out=difference).reshape(3, -1)
            total += cv2.exp(cv2.max(exponent.reshape(rows, columns), -30.0))
    return likeness / len(_SAMPLE_ANGLES)


def _blurred(values: Map) -> Map:
    window = (_BLUR_WINDOW_PX, _BLUR_WINDOW_PX)
    return cv2.GaussianBlur(values, window, _BLUR_SIGMA_PX, borderType=cv2.BORDER_CONSTANT)
