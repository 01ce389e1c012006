import numpy as np
import pytest

import gazecast
from gazecast.media.bars import active_area
from gazecast.media.medium import Still
from gazecast.media.sources import open_clip

from scenes import photo, square, write_clip

WHOLE = (0, 0, 320, 240)


def boxed(x, y, width, height, light=1.0):
    frame = np.zeros((240, 320, 3), np.uint8)
    frame[y : y + height, x : x + width] = photo("chelsea", width, height) * light
    return frame


def area(tmp_path, frames):
    return active_area(open_clip(write_clip(tmp_path / "a.mp4", frames, fps=5)))


@pytest.mark.parametrize("box", [(0, 30, 320, 180), (94, 0, 134, 240), (20, 14, 280, 210), WHOLE])
@pytest.mark.parametrize("light", [1, 0.2])
def test_bars_are_found_through_a_fade_from_black(tmp_path, box, light):
    assert area(tmp_path, [boxed(*box, light * min(i / 4, 1)) for i in range(8)]) == box
    assert active_area(Still(boxed(*box, light))) == box


def test_odd_bars_of_a_clip_are_rounded_up(tmp_path):
    assert area(tmp_path, [boxed(0, 31, 320, 178)]) == (0, 32, 320, 176)


def test_a_logo_in_a_bar_does_not_hide_it(tmp_path):
    frame = boxed(0, 30, 320, 180)
    frame[8:22, 270:310] = 255
    assert area(tmp_path, [frame]) == (0, 30, 320, 180)


def test_bars_that_do_not_last_are_kept(tmp_path):
    assert area(tmp_path, [boxed(0, 30, 320, 180)] * 6 + [boxed(*WHOLE)] * 3) == WHOLE


@pytest.mark.parametrize(
    "picture",
    [
        boxed(*WHOLE, 0),
        (boxed(*WHOLE) * np.hanning(240)[:, None, None] ** 2).astype(np.uint8),
        square(160, 120, side=90, ground=(0, 0, 0)),
        boxed(60, 45, 200, 150),
        boxed(0, 60, 320, 180),
        255 - boxed(0, 30, 320, 180),
    ],
    ids=["black", "vignette", "logo", "photo on a slide", "black header", "white margins"],
)
def test_darkness_and_plain_grounds_are_no_bars(tmp_path, picture):
    assert area(tmp_path, [picture]) == active_area(Still(picture)) == WHOLE


def test_a_crop_stays_inside_the_bars(tmp_path):
    frame = boxed(0, 30, 320, 180)
    for source in (frame, write_clip(tmp_path / "a.mp4", [frame] * 3)):
        window = gazecast.crop(source, aspect="1:1", model="center").window
        assert (window.y, window.height) == (30, 180)
