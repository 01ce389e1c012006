"""The learned model of Judd, Ehinger, Durand and Torralba (ICCV 2009), less two detectors.

The car and person detectors are absent, and the horizon is fixed at mid-height.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import Model
from gazecast.models.baselines.torralba import band_rarity
from gazecast.models.settings import ModelSettings
from gazecast.vision import itti_channels
from gazecast.vision.competition import normalise_iteratively
from gazecast.vision.faces import face_mask
from gazecast.vision.rarity import self_information
from gazecast.vision.resample import centre_offsets, minmax, resize, resize_image
from gazecast.vision.steerable import high_pass_residual, spectrum_of, steerable_bands

WORKING_SHAPE = (200, 200)
"""Whatever the aspect ratio, as in the authors' program."""

_SUBBAND_SCALES = 3
_SUBBAND_ORIENTATIONS = 4
_CHANNEL_BINS = 100
_JOINT_BINS = 10
_MEDIAN_WINDOWS_PX = (1, 3, 5, 9, 17)
"""The paper's 0, 2, 4, 8 and 16, made odd so that they do not shift the picture."""
_HORIZON_SIGMA = 0.094
"""As a fraction of the height: half gain at two cycles a picture."""


@dataclass(frozen=True, kw_only=True)
class JuddSettings(ModelSettings):
    """The features and their weights go together, so little can be set."""

    faces: bool = True
    """Whether to look for faces, which takes over half the time."""


class Judd(Model[JuddSettings]):
    """A linear classifier on low-level features, faces, and the distance from the centre."""

    settings_type = JuddSettings

    def raw_map(self, image: Image) -> Map:
        features = self.feature_maps(image)
        # The weights apply to features as they are; the z-scores only added a constant.
        return minmax(np.tensordot(self.arrays.shaped("weights", len(features)), features, 1))

    def feature_maps(self, image: Image) -> Array:
        """31 maps at the working size, in the order of the model's weights."""
        small = resize(resize_image(image, (400, 400)), WORKING_SHAPE)
        torralba = band_rarity(image)
        maps = [
            *_subband_energies(small),
            *_itti_conspicuities(image),
            *(plane / np.float32(255) for plane in cv2.split(small)),
            *(_channel_rarity(plane) for plane in cv2.split(small)),
            *(_colour_rarity(cv2.medianBlur(small, window)) for window in _MEDIAN_WINDOWS_PX),
            torralba / max(float(torralba.max()), 1e-6),
            _horizon(),
            face_mask(image) if self.settings.faces else np.zeros(WORKING_SHAPE, np.float32),
            _distance_from_centre(image.shape[1] / image.shape[0]),
        ]
        return np.stack([resize(values, WORKING_SHAPE) for values in maps])


def _subband_energies(small: Image) -> list[Map]:
    spectrum = spectrum_of(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32))
    bands = steerable_bands(spectrum, _SUBBAND_SCALES, _SUBBAND_ORIENTATIONS)
    energies = (
        cv2.GaussianBlur(np.abs(band), (7, 7), 2, borderType=cv2.BORDER_REPLICATE)
        for band in (high_pass_residual(spectrum), *bands)
    )
    return [energy / max(float(energy.mean()), 0.05) for energy in energies]


def _itti_conspicuities(image: Image) -> Array:
    seen = itti_channels.early_vision(image)
    channels = (itti_channels.colour, itti_channels.intensity, itti_channels.orientation)
    maps = np.stack([channel(seen, normalise_iteratively) for channel in channels])
    return normalise_iteratively(maps, floor=itti_channels.FAINT_CONSPICUITY)


def _channel_rarity(plane: Array) -> Map:
    return _relative(self_information(plane, _CHANNEL_BINS, faint=_CHANNEL_BINS))


def _colour_rarity(small: Image) -> Map:
    red, green, blue = cv2.split(small.astype(np.uint16) * _JOINT_BINS >> 8)
    bin_numbers = ((red * _JOINT_BINS + green) * _JOINT_BINS + blue).astype(np.intp)
    counts = np.bincount(bin_numbers.ravel(), minlength=_JOINT_BINS**3) + 1
    return _relative(-np.log(counts / counts.sum()).astype(np.float32)[bin_numbers])


def _relative(information: Map) -> Map:
    return (information - float(information.min())) / max(float(information.max()), 1e-6)


def _horizon() -> Map:
    band = np.exp(-0.5 * (centre_offsets(WORKING_SHAPE[0]) / _HORIZON_SIGMA) ** 2)
    return np.repeat(band[:, None], WORKING_SHAPE[1], axis=1)


def _distance_from_centre(aspect: float) -> Map:
    down, across = (centre_offsets(side) for side in WORKING_SHAPE)
    distance: Map = np.sqrt(down[:, None] ** 2 + (across * aspect) ** 2)
    return distance / float(distance.max())
