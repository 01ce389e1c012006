"""Foveation after Geisler and Perry: sharp where the eye rests, coarser with eccentricity."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError

PYRAMID_LEVELS = 6
TOOLBOX_FOVEAL_PX_PER_DEGREE = 22.9


@dataclass(frozen=True)
class Viewing:
    """How a picture is viewed. The defaults are those of the authors' toolbox."""

    field_deg: float = 30.0
    """The angle that the picture's width spans."""
    px_per_degree: float | None = None
    """Takes the place of `field_deg`."""
    half_resolution_deg: float = 2.3
    """The eccentricity at which resolution has halved."""

    def __post_init__(self) -> None:
        if not all(value is None or 0 < value < math.inf for value in astuple(self)):
            raise GazecastError(f"the viewing geometry must be positive numbers, not {self}")

    @classmethod
    def from_screen(cls, *, width_cm: float, distance_cm: float) -> Viewing:
        """A picture shown `width_cm` wide and seen from `distance_cm`."""
        if not (width_cm > 0 and distance_cm > 0):
            raise GazecastError("the shown width and the viewing distance must be positive")
        return cls(field_deg=math.degrees(2 * math.atan(width_cm / (2 * distance_cm))))


def foveate(
    image: Image,
    gaze_px: Sequence[float] | Sequence[Sequence[float]] | Array | None = None,
    *,
    viewing: Viewing = Viewing(),
) -> Image:
    """The picture as seen from one or several (x, y) gaze points; by default its centre.

    Relative resolution is R(e) = c e2 / (e2 + e) at e degrees from the nearest gaze point, and
    each pixel blends the two pyramid levels on either side of R. The toolbox has
    c = 22.9 / px_per_degree; here c is at least 1, so the gaze point is always sharp.

    >>> import numpy as np
    >>> gazecast.foveate(np.zeros((48, 64, 3), np.uint8), [(10, 20)]).shape
    (48, 64, 3)
    """
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.ndim not in (2, 3):
        raise GazecastError("foveate takes a uint8 array; foveate_file takes a path")
    height, width = image.shape[:2]
    points = _gaze_points([width / 2, height / 2] if gaze_px is None else gaze_px)
    px_per_degree = viewing.px_per_degree or width / viewing.field_deg
    half_px = viewing.half_resolution_deg * px_per_degree
    reach_px = half_px * max(1.0, TOOLBOX_FOVEAL_PX_PER_DEGREE / px_per_degree)

    pyramid = [image]
    while len(pyramid) < PYRAMID_LEVELS and min(pyramid[-1].shape[:2]) > 2:
        pyramid.append(_halve(pyramid[-1]))
    # Blending while collapsing the pyramid touches each level at its own size only.
    seen = pyramid.pop().copy()
    while pyramid:
        level = pyramid.pop()
        seen = cv2.pyrUp(seen, dstsize=(level.shape[1], level.shape[0]))
        scale = 2 ** len(pyramid)
        _blend_in(seen, level, (points - 0.5) / scale, half_px / scale, reach_px)
    return seen


def _gaze_points(gaze_px: object) -> Array:
    points = np.atleast_2d(np.asarray(gaze_px, np.float32))
    if points.shape[1:] != (2,) or not len(points) or not np.isfinite(points).all():
        raise GazecastError("gaze points must be one or more (x, y) pairs of numbers, in pixels")
    return points


def _halve(image: Image) -> Image:
    low_pass = cv2.GaussianBlur(image, (3, 3), 0)
    size = ((image.shape[1] + 1) // 2, (image.shape[0] + 1) // 2)
    even_samples = np.array([[0.5, 0, 0], [0, 0.5, 0]])
    return cv2.warpAffine(low_pass, even_samples, size, flags=cv2.INTER_NEAREST)


def _blend_in(coarse: Image, fine: Image, points: Array, half_px: float, reach_px: float) -> None:
    """Mix `fine` into `coarse` where the eye resolves it. `points`, `half_px`: in its pixels."""
    # In a level's own pixels, R over that level's half-height is reach / (half + distance).
    radius = 2 * reach_px - half_px
    size = np.array([fine.shape[1], fine.shape[0]])
    left, top = np.clip(np.floor(points.min(axis=0) - radius), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(points.max(axis=0) + radius) + 1, 0, size).astype(int)
    if left >= right or top >= bottom:
        return
    xs, ys = np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32)
    squared = np.full((len(ys), len(xs)), np.inf, np.float32)
    for x, y in points:
        np.minimum(squared, (xs - x) ** 2 + (ys[:, None] - y) ** 2, out=squared)
    weight = _finer_share(reach_px / (half_px + np.sqrt(squared)))
    window = np.s_[top:bottom, left:right]
    coarse[window] = cv2.blendLinear(fine[window], coarse[window], weight, 1 - weight)


def _finer_share(resolution: Map) -> Map:
    """Perry and Geisler's blending function: 0 at resolution 1/2, rising to 1 at resolution 1."""
    finer_transfer = np.exp(np.float32(-math.log(2)) * np.clip(resolution, 0.5, 1) ** 2)
    coarser_transfer = np.square(np.square(finer_transfer))
    share: Map = (0.5 - coarser_transfer) / (finer_transfer - coarser_transfer)
    return share
