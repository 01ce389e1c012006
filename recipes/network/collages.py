"""Collages of the training pictures, which only the teachers label.

On the pictures alone the small network soon equals its teachers, but by knowing each picture. A
collage shows their faces, animals and objects at other sizes and in other company, with new text.
"""

from importlib.resources import files

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gazecast.vision.resample import resize_image, working_shape

from network.examples import Example
from network.pages import made_up_words

STUDY = "collage"
PIXELS = 480 * 360
ASPECTS, ASPECT_CHANCES = (3 / 4, 1, 4 / 3, 16 / 9), (0.08, 0.04, 0.6, 0.28)
FONT_FILES = sorted(files("gazecast.report").joinpath("fonts").glob("*.ttf"))
LARGEST_ZOOM = 1.7
"""Beyond this a picture is blurred, which the networks would learn to rely on."""


def collage(seed, photos):
    """One to four parts of `photos` side by side, under cut-outs of what drew gaze, and words."""
    rng = np.random.default_rng(seed)
    shape = working_shape((900, 900 * rng.choice(ASPECTS, p=ASPECT_CHANCES)), PIXELS)
    canvas = np.empty((*shape, 3), np.uint8)
    _tile(canvas, rng.choice([0, 1, 2], p=(0.55, 0.2, 0.25)), photos, rng)
    for _ in range(rng.integers(5)):
        _paste(canvas, *_cut_out(photos[rng.integers(len(photos))], rng), rng)
    for _ in range(rng.choice(3, p=(0.6, 0.3, 0.1))):
        _paste(canvas, *_sign(rng), rng)
    return Example(STUDY, str(seed), canvas, None)


def _tile(canvas, splits, photos, rng):
    if splits:
        axis = int(canvas.shape[1] > canvas.shape[0])
        for part in np.split(canvas, [int(canvas.shape[axis] * rng.uniform(0.35, 0.65))], axis):
            _tile(part, splits - 1, photos, rng)
        return
    shape = np.array(canvas.shape[:2])
    drawn = (_without_bars(photos[index].image) for index in rng.integers(len(photos), size=20))
    covering = [(image, (shape / image.shape[:2]).max()) for image in drawn]
    image, least = min(covering, key=lambda each: each[1] > LARGEST_ZOOM / 1.3)
    zoom = least * max(1, min(2.2, LARGEST_ZOOM / least)) ** rng.random()
    height, width = (shape / zoom).astype(int)
    top, left = rng.integers(np.array(image.shape[:2]) - (height, width) + 1)
    part = resize_image(image[top : top + height, left : left + width], canvas.shape[:2])
    canvas[:] = _varied(part, rng)


def _without_bars(image):
    rows, columns = (np.flatnonzero(np.ptp(line, axis=1) > 12) for line in _lines(image))
    if min(len(rows), len(columns)) < 64:
        return image
    return image[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _lines(image):
    return image[:, ::8, 1], image[::8, :, 1].T


def _cut_out(photo, rng):
    """A soft oval around a place that drew gaze, at a new size: its pixels and its opacity."""
    odds = photo.gaze.astype(float).ravel() ** 1.5
    cell = np.unravel_index(rng.choice(odds.size, p=odds / odds.sum()), photo.gaze.shape)
    sides = np.array(photo.image.shape[:2])
    centre = (np.array(cell) + 0.5) / photo.gaze.shape * sides
    radii = sides.min() * rng.uniform(0.1, 0.3) * rng.uniform(0.8, 1.25, 2)
    (top, left), (bottom, right) = (centre + [[-1], [1]] * radii).clip(0, sides).astype(int)
    zoom = np.exp(rng.uniform(np.log(0.35), np.log(1.3))) * min(1.3, 400 / sides.min())
    shape = max(8, round((bottom - top) * zoom)), max(8, round((right - left) * zoom))
    pixels = _varied(resize_image(photo.image[top:bottom, left:right], shape), rng)
    distance = np.hypot(np.linspace(-1, 1, shape[0])[:, None], np.linspace(-1, 1, shape[1]))
    return pixels, ((1 - distance) / rng.uniform(0.15, 0.45)).clip(0, 1)


def _sign(rng):
    """A few slanted words, on a plate or not: their pixels and their opacity."""
    size_px = int(np.exp(rng.uniform(np.log(7), np.log(30))))
    font = ImageFont.truetype(FONT_FILES[rng.integers(len(FONT_FILES))], 2 * size_px)
    text = "\n".join(made_up_words(rng, rng.integers(1, 3)) for _ in range(rng.integers(1, 4)))
    text = (str.upper, str.title, str.lower)[rng.integers(3)](text)
    ink, plate = rng.integers(0, 110, 3), rng.integers(130, 256, 3)
    ink, plate = (tuple(each.tolist()) for each in rng.permutation([ink, plate]))
    *_, width, height = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, font)
    ground = (*plate, 255) if rng.random() < 0.5 else (*ink, 0)
    sign = Image.new("RGBA", (width + 2 * size_px, height + 2 * size_px), ground)
    ImageDraw.Draw(sign).text((size_px, size_px), text, ink, font, align="center")
    sign = sign.resize((int(sign.width * rng.uniform(0.55, 1.1)), sign.height))
    sign = np.asarray(sign.rotate(rng.normal(0, 12), Image.BILINEAR, expand=True).reduce(2))
    return sign[..., :3], sign[..., 3] / 255 * rng.uniform(0.6, 1)


def _paste(canvas, pixels, opacity, rng):
    height, width = np.minimum(opacity.shape, canvas.shape[:2])
    top, left = rng.integers(np.array(canvas.shape[:2]) - (height, width) + 1)
    under = canvas[top : top + height, left : left + width]
    under[:] = under + opacity[:height, :width, None] * (pixels[:height, :width] - 1.0 * under)


def _varied(pixels, rng):
    if rng.random() < 0.15:
        pixels = pixels[..., rng.permutation(3)]
    pixels = cv2.LUT(pixels, np.uint8(255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))))
    return pixels[:, ::-1] if rng.random() < 0.3 else pixels
