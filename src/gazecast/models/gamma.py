"""Gamma Saliency (Burt, Santana, Principe, Thigpen and Keil, ICASSP 2016)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import msgspec
import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.errors import GazecastError
from gazecast.models.base import Model
from gazecast.models.settings import ModelSettings, NonNegative, Positive
from gazecast.vision.colour import lab_planes
from gazecast.vision.fourier import dct_matrix
from gazecast.vision.resample import (
    centre_gaussian,
    minmax,
    resize_image,
    working_shape,
    zero_padded_blur_matrix,
)

_FAINT_CONTRAST = 1e-3 / 3

_Order = Annotated[float, msgspec.Meta(ge=1, le=1000)]


@dataclass(frozen=True, kw_only=True)
class GammaSettings(ModelSettings):
    """`k`, `mu` and `alpha` are the paper's. It gives no value for the rest."""

    k: tuple[_Order, ...] = (1, 1, 1, 26, 25, 19)
    """Kernel orders: first the centres, then as many surrounds."""
    mu: tuple[Positive, ...] = (2, 1, 0.5, 2, 1, 0.5)
    """Decay rates, per working pixel. A surround is a ring of radius (k - 1) / mu."""
    alpha: Positive = 5
    centre_sigma: Positive = 0.15
    """Of the centre weight, as a fraction of each side. Picked on the Toronto set."""
    blur_px: NonNegative = 10
    """Sigma of the final blur, in working pixels. Picked on the Toronto set."""
    working_pixels: Annotated[int, msgspec.Meta(ge=64, le=640 * 480)] = 128 * 171
    """The area that the picture is brought to; the size of the paper's timings."""
    support_px: Annotated[int, msgspec.Meta(ge=1, le=500)] = 50
    """How far each kernel reaches from its middle."""

    def __post_init__(self) -> None:
        if len(self.k) != len(self.mu) or len(self.k) % 2 or not self.k:
            raise GazecastError("k and mu must list the centres and then as many surrounds")


class Gamma(Model[GammaSettings]):
    """Centre-surround contrast in Lab, from one multi-scale gamma kernel."""

    settings_type = GammaSettings

    def raw_map(self, image: Image) -> Map:
        small = resize_image(image, working_shape(image.shape, self.settings.working_pixels))
        return gamma_saliency(lab_planes(small), self.settings)


def gamma_saliency(lab: Array, settings: GammaSettings) -> Map:
    """The poster's map of Lab planes at the working size, scaled to [0, 1]."""
    shape = lab.shape[1], lab.shape[2]
    # Equations 1 and 2: g is the centres less the surrounds.
    g = _total_kernel_response(settings, shape)
    # Equation 3: S = (|g * L| + |g * a| + |g * b|) / 3.
    saliency = np.abs(_convolved(lab, g)).sum(axis=0) / 3
    # Equation 4: S = (S^alpha G(centre_sigma)) * G(blur_px).
    saliency = _power(saliency, settings.alpha) * _centre_weight(shape, settings.centre_sigma)
    return minmax(_blurred(saliency, settings.blur_px))


def gamma_kernel(k: float, mu: float, support_px: int) -> Array:
    """Equation 1: r^(k-1) exp(-mu r), sampled on a square and scaled to sum 1."""
    offsets = np.arange(-support_px, support_px + 1)
    radius = np.hypot(offsets[:, None], offsets)
    log_kernel = (k - 1) * np.log(np.maximum(radius, 1e-300)) - mu * radius
    kernel: Array = np.exp(log_kernel - log_kernel.max())
    kernel /= kernel.sum()
    return kernel


def total_kernel(settings: GammaSettings) -> Array:
    """Equation 2. It sums to zero, so flat regions give no response."""
    kernels = [
        gamma_kernel(k, mu, settings.support_px)
        for k, mu in zip(settings.k, settings.mu, strict=True)
    ]
    scales = len(kernels) // 2
    total: Array = np.sum(kernels[:scales], axis=0) - np.sum(kernels[scales:], axis=0)
    return total


@lru_cache(maxsize=16)
def _total_kernel_response(settings: GammaSettings, shape: Shape) -> Map:
    """The factor by which the total kernel multiplies each DCT coefficient."""
    offsets = np.arange(-settings.support_px, settings.support_px + 1)
    down, across = (np.cos(np.pi * np.outer(np.arange(side), offsets) / side) for side in shape)
    response: Map = down @ total_kernel(settings) @ across.T
    return response.astype(np.float32)


def _convolved(planes: Array, response: Map) -> Array:
    """With mirrored borders, a symmetric kernel only scales a plane's DCT coefficients."""
    _, rows, columns = planes.shape
    down, across = dct_matrix(rows), dct_matrix(columns)
    spectrum = down @ (planes.reshape(-1, columns) @ across.T).reshape(planes.shape)
    spectrum *= response
    return np.reshape((down.T @ spectrum).reshape(-1, columns) @ across, planes.shape)


def _power(values: Map, alpha: float) -> Map:
    """Dividing by the peak first keeps any power in range; the floor avoids denormal numbers."""
    relative = values / max(float(values.max()), _FAINT_CONTRAST)
    powers: Map = np.maximum(relative, np.float32(1e-20 ** (1 / alpha))) ** np.float32(alpha)
    return powers


@lru_cache(maxsize=16)
def _centre_weight(shape: Shape, sigma: float) -> Map:
    return centre_gaussian(shape, sigma, sigma)


def _blurred(values: Map, sigma_px: float) -> Map:
    down, across = (zero_padded_blur_matrix(side, sigma_px) for side in values.shape)
    blurred: Map = down @ values @ across
    return blurred
