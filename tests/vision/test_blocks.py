import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageDraw, ImageFont

import gazecast
from gazecast.media.photos import sample_photo
from gazecast.vision.blocks import find_blocks

HEADLINE = "Close your books in\na single day"


def written(page, text, size, place, colour="navy"):
    """Returns the box of its ink."""
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(size)
    pen.text(place, text, colour, font, spacing=size // 5)
    return pen.textbbox(place, text, font, spacing=size // 5)


def blocks_of(page):
    return find_blocks(np.asarray(page)) * (page.size * 2)


def has(blocks, box, within=12):
    return bool((np.abs(np.subtract(blocks, box)).max(axis=1) <= within).any())


def landing_page(size, text=HEADLINE):
    page = PIL.Image.new("RGB", (1440, 900), "white")
    headline, button = written(page, text, size, (80, 120)), (80, 520, 300, 576)
    ImageDraw.Draw(page).rounded_rectangle(button, 8, "royalblue")
    written(page, "Start now", 20, (140, 535), "white")
    page.paste(PIL.Image.fromarray(sample_photo("coffee")).resize((420, 280)), (940, 480))
    return page, headline, button, (940, 480, 1360, 760)


@given(st.integers(24, 130), st.sampled_from([HEADLINE, "HALF PRICE IN MAY", "Hello, big spender"]))
def test_a_headline_a_button_and_a_picture_are_each_one_block(size, text):
    page, *parts = landing_page(size, text)
    blocks = blocks_of(page)
    assert len(blocks) == 3 and all(has(blocks, part, 16) for part in parts)


@pytest.mark.parametrize("size", [50, 70, 90])
def test_the_dot_of_an_i_does_not_split_a_headline(size):
    page, headline, *_ = landing_page(size, "Fresh coffee,\nevery morning")
    assert has(blocks_of(page), headline, 16)


def test_a_photograph_has_no_blocks_but_its_lettering():
    photo = PIL.Image.fromarray(sample_photo("coffee")).resize((900, 600))
    assert len(blocks_of(photo)) == 0
    photo = photo.point(lambda value: value * 0.8)
    headline = written(photo, HEADLINE, 60, (60, 400), "white")
    assert has(blocks_of(photo), headline)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 2), (300, 400)])
def test_nothing_is_found_in_flat_pictures_or_noise(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert len(find_blocks(noise)) == len(find_blocks(noise * 0)) == 0


def test_hot_spots_take_a_headline_whole():
    page, headline, *_ = landing_page(60)
    found = np.array([one.bounds for one in gazecast.regions(page).regions])
    assert has(np.column_stack([found[:, :2], found[:, :2] + found[:, 2:]]), headline)
