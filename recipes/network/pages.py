"""Drawn landing pages, which only the teacher labels.

The pages with recorded gaze are few and crowded. On these the small network learns to follow the
teacher, and to keep steady, where a headline and a button stand alone on a plain ground.
"""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from gazecast.vision.resample import resize_image, shrunk_shape

from network.examples import LARGEST_PIXELS, Example

STUDY = "drawn-page"
SIZES = ((1440, 900), (1366, 768), (1200, 900), (700, 930))
LETTERS = list("eeeetttaaaoooiiinnnsssrrhhlldcumfpgwybvk")


def drawn_page(seed, photos):
    """A menu above rows of cards, each a photo or a few texts and a button."""
    rng = np.random.default_rng(seed)
    width, height = SIZES[rng.integers(len(SIZES))]
    ground = _ground(rng)
    page = Image.new("RGB", (width, height), ground)
    pen, margin = ImageDraw.Draw(page), int(rng.uniform(0.03, 0.12) * width)
    _write(pen, rng, margin, 22, 150, 26, _ink(rng, ground), is_bold=True)
    for x in range(int(rng.uniform(0.4, 0.8) * width), width - margin - 60, 110):
        _write(pen, rng, x, 28, 70, 16, _ink(rng, ground))
    top, columns = int(rng.integers(80, 180)), int(rng.integers(1, 3))
    while top < height:
        bottom = top + int(rng.integers(250, 620 if columns < 3 else 350))
        edges = np.linspace(margin, width - margin, columns + 1).astype(int).tolist()
        for left, right in pairwise(edges):
            box = left, top, right - 30, bottom
            if columns > 1 and rng.random() < 0.4:
                photo = Image.fromarray(photos[rng.integers(len(photos))])
                page.paste(ImageOps.fit(photo, (box[2] - left, bottom - top)), box)
            else:
                _card(pen, rng, box, _ground(rng) if rng.random() < 0.25 else ground)
        top, columns = bottom + int(rng.integers(20, 120)), int(rng.integers(2, 5))
    image = resize_image(np.asarray(page), shrunk_shape((height, width), LARGEST_PIXELS))
    return Example(STUDY, str(seed), image, None, is_page=True)


def _card(pen, rng, box, ground):
    left, top, right, bottom = box
    pen.rounded_rectangle(box, int(rng.integers(16)), ground)
    span, ink = min(right - left - 40, 700), _ink(rng, ground)
    x, y = left + 20 + int(rng.integers(right - left - 39 - span)), top + int(rng.integers(15, 70))
    title_px = int(np.clip(span * rng.uniform(0.05, 0.11), 18, 72))
    for size_px, most_lines in ((title_px, 2), (int(rng.integers(14, 23)), 4)):
        for _ in range(rng.integers(1, most_lines + 1)):
            _write(pen, rng, x, y, span, size_px, ink, is_bold=size_px == title_px)
            y += int(1.25 * size_px)
        y += int(rng.integers(10, 50))
    tall = int(rng.integers(36, 90))
    if y + tall < bottom and rng.random() < 0.8:
        wide, colour = min(span, int(tall * rng.uniform(2.5, 5))), _colour(rng, 0, 256)
        pen.rounded_rectangle((x, y, x + wide, y + tall), int(rng.integers(tall // 2)), colour)
        label = _ink(rng, colour)
        _write(pen, rng, x + wide // 6, y + tall // 3, 0.7 * wide, tall // 3, label, is_bold=True)


def made_up_words(rng, count):
    return " ".join("".join(rng.choice(LETTERS, rng.integers(2, 9))) for _ in range(count))


def _write(pen, rng, x, y, span_px, size_px, ink, is_bold=False):
    font = ImageFont.load_default(size_px)
    text = made_up_words(rng, 20).capitalize()
    text = text[: int(len(text) * span_px * rng.uniform(0.7, 1) / font.getlength(text))]
    pen.text((x, y), text, ink, font, stroke_width=is_bold * size_px / 40)


def _ground(rng):
    low, high = ((255, 256), (230, 256), (5, 45), (0, 256))[rng.choice(4, p=(0.4, 0.3, 0.2, 0.1))]
    return _colour(rng, low, high)


def _ink(rng, ground):
    return _colour(rng, 0, 90) if sum(ground) > 400 else _colour(rng, 210, 256)


def _colour(rng, low, high):
    return tuple(rng.integers(low, high, 3).tolist())
