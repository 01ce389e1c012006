"""Pictures with the places where people looked, as the networks' training sees them."""

from dataclasses import dataclass

import numpy as np

from gazecast.arrays import Image, Map
from gazecast.media.images import load_picture
from gazecast.vision.resample import resize, resize_image, shrunk_shape, working_shape

TARGET_BLUR = 0.4
"""Blur of the training target, as a share of the blur of the study's human map."""
GAZE_CELLS = 160 * 120
LARGEST_PIXELS = 560 * 420


@dataclass(frozen=True)
class Example:
    """One picture, with a density of its gaze unless nobody has seen it."""

    study: str
    name: str
    image: Image
    gaze: Map | None
    is_page: bool = False
    """Pages are read in one direction, so they are never mirrored or turned."""


def example_of(stimulus, is_page=False):
    """A study's picture as an example."""
    image = load_picture(stimulus.path).rgb
    if stimulus.map_path:
        grey = load_picture(stimulus.map_path).rgb[..., 0].astype(np.float32)
        gaze = resize(grey, working_shape(image.shape, GAZE_CELLS))
    else:
        gaze = blurred_points(points_of(stimulus), image.shape, TARGET_BLUR * stimulus.sigma_px)
    image = resize_image(image, shrunk_shape(image.shape, LARGEST_PIXELS))
    return Example(stimulus.study, stimulus.name, image, gaze / gaze.sum(), is_page)


def points_of(stimulus):
    """The fixations' x and y, as shares of the picture's sides."""
    seen = stimulus.fixations
    return np.column_stack([seen.x / stimulus.width, seen.y / stimulus.height])


def blurred_points(points, shape, sigma_px):
    """The density of such points on a picture of this shape."""
    rows, columns = working_shape(shape, GAZE_CELLS)
    across = _gaussians(points[:, 0], columns, sigma_px / shape[1])
    down = _gaussians(points[:, 1], rows, sigma_px / shape[0])
    density = down.T @ across + 1e-12
    return (density / density.sum()).astype(np.float32)


def _gaussians(centres, cells, sigma):
    distance = (np.arange(cells) + 0.5) / cells - centres[:, None]
    return np.exp(-0.5 * (distance / max(sigma, 0.5 / cells)) ** 2)
