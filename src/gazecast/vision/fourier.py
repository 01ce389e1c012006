"""Filtering by multiplication in the Fourier domain, with coarse scales on coarse grids."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from gazecast.arrays import Array, Map, Shape


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The Fourier transform of a padded plane."""

    values: Array
    shape: Shape
    """Of the plane, without its padding."""

    @classmethod
    def of(cls, plane: Map, margin_px: int, border: int = cv2.BORDER_REFLECT) -> Spectrum:
        """Pad by at least `margin_px` all round, and transform. It can be halved three times."""
        rows, columns = plane.shape
        down, across = (
            16 * cv2.getOptimalDFTSize(-(-(side + 2 * margin_px) // 16)) - side
            for side in (rows, columns)
        )
        top, left = down // 2, across // 2
        padded = cv2.copyMakeBorder(plane, top, down - top, left, across - left, border)
        # The transform is periodic, so the plane can start at the origin whatever the grid.
        padded = np.roll(padded, (-top, -left), axis=(0, 1))
        pairs = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT | cv2.DFT_SCALE)
        return cls(pairs.view(np.complex64)[..., 0], (rows, columns))

    @property
    def padded_shape(self) -> Shape:
        """The shape that a filter's frequency response must have."""
        return self.values.shape[0], self.values.shape[1]

    def halved(self) -> Spectrum:
        """The lower half of the frequencies: the plane at half size, with centres aligned."""
        kept, shifts = [], []
        for side in self.padded_shape:
            cycles = np.fft.ifftshift(np.arange(side // 2) - side // 4)
            kept.append(cycles)
            shifts.append(np.exp(1j * np.pi * cycles / side).astype(np.complex64))
        values = self.values[kept[0]].take(kept[1], axis=1) * np.outer(*shifts)
        return Spectrum(values, (self.shape[0] // 2, self.shape[1] // 2))

    def filtered(self, response: Array) -> tuple[Map, Map]:
        """The real and imaginary parts of the plane under a filter."""
        real, imaginary = cv2.split(self._pairs(response))
        return real, imaginary

    def energy(self, response: Array) -> Map:
        """The modulus of the plane under a one-sided filter."""
        # The last bit of `cv2.magnitude` depends on where its arrays lie in memory.
        modulus: Map = np.abs(self._pairs(response).view(np.complex64)[..., 0])
        return modulus

    def _pairs(self, response: Array) -> Array:
        product = self.values * response
        return cv2.idft(product[..., None].view(np.float32))[: self.shape[0], : self.shape[1]]


@lru_cache(maxsize=16)
def dct_matrix(length: int) -> Map:
    """The orthonormal DCT-II: one cosine a row, the smoothest first."""
    index = np.arange(length)
    basis: Map = np.cos(np.pi * np.outer(index, index + 0.5) / length) * np.sqrt(2 / length)
    basis[0] /= np.sqrt(2)
    return basis.astype(np.float32)


def polar_frequencies(shape: Shape) -> tuple[Map, Map]:
    """Each Fourier coefficient's frequency in cycles a pixel, and its angle in radians."""
    down, across = (np.fft.fftfreq(side).astype(np.float32) for side in shape)
    radius = np.sqrt(down[:, None] ** 2 + across**2)
    return np.maximum(radius, np.float32(1e-9)), np.arctan2(down[:, None], across)


def bell(distance: Array) -> Map:
    """exp(-distance^2 / 2), cut at five sigma so that no product with it is denormal."""
    values: Map = np.exp(-0.5 * np.minimum(distance * distance, 25)) * (np.abs(distance) < 5)
    return values.astype(np.float32, copy=False)
