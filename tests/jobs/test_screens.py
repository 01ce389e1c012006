import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import GazecastError
from gazecast.media.images import save_picture
from gazecast.models.screens import MAX_SCREENS, screen_spans
from gazecast.models.viewport import assumed_screen_px

from scenes import photo

FACE = {"face": (700, 100, 300, 300)}


def page(height, width=1280):
    image = np.full((6000, width, 3), 245, np.uint8)
    for index, name in enumerate(["astronaut", "coffee", "chelsea", "rocket"] * 2):
        left = 700 - 600 * (index % 2) if width > 1000 else 60
        image[100 + 700 * index : 400 + 700 * index, left : left + 300] = photo(name, 300, 300)
    image[500:560, 60:260] = 20, 90, 200
    return image[:height]


@given(st.sampled_from([160, 390, 780, 900, 1280, 1920]), st.integers(100, 20_000))
def test_the_assumed_fold_never_jumps(width, height):
    drawn = np.zeros((64, 64, 3), np.uint8)
    before, after = (assumed_screen_px(width, rows, drawn) for rows in (height, height + 20))
    assert abs(after - before) <= 20


@given(st.integers(1, 10**6), st.floats(10, 3000))
def test_screens_cover_the_page_from_an_exact_first_one(height, screen_px):
    tops, bottoms = np.array(screen_spans(height, screen_px)).T
    assert (tops[0], bottoms[-1]) == (0, 1) and len(tops) <= MAX_SCREENS + 1
    assert (tops[1:] <= bottoms[:-1]).all() and bottoms.max() < 1 + 1e-9
    assert bottoms[0] * height == pytest.approx(min(height, screen_px), abs=1)


@pytest.mark.parametrize("viewport", [None, "desktop", (640, 400)])
def test_what_lies_below_the_fold_changes_nothing_above_it(viewport):
    short, long = (gazecast.regions(page(rows), FACE, viewport=viewport) for rows in (800, 4000))
    assert long["face"].share == pytest.approx(short["face"].share, rel=0.01)
    assert long["face"].area == pytest.approx(short["face"].area, rel=0.01)
    assert long["face"].seen_first == pytest.approx(short["face"].seen_first, abs=0.01)
    assert any("screens of 1280 x 800" in note for note in long.notes) == (viewport is None)


def test_versions_share_the_screen_of_the_shortest():
    (change,) = gazecast.compare([page(720), page(4000)], FACE).changes
    assert change.after == pytest.approx(change.before, rel=0.01)


def test_hot_spots_come_by_screen_and_whole_has_one():
    found = gazecast.regions(page(2400), model="gamma").regions
    assert {one.name[:8] for one in found} == {"hot spot", "screen 2", "screen 3"}
    assert max(one.share for one in found if one.bounds[1] > 1600) > 0.15
    assert gazecast.load("gamma", viewport="WHOLE").predict(page(2400)).screen_px == 2400


def test_a_skyscraper_and_an_upright_photo_are_seen_whole():
    for width, height in ((160, 600), (1280, 1920)):
        noise = np.random.default_rng(0).integers(0, 4, (height, width, 3), np.uint8)
        assert gazecast.load().predict(photo("coffee", width, height) ^ noise).screen_px == height


def test_a_banner_is_judged_in_its_place(tmp_path):
    save_picture(page(800), tmp_path / "page.png")
    blank, face = np.full((250, 300, 3), 245, np.uint8), photo(width=300, height=250)
    (change,) = gazecast.compare([blank, face], on=f"{tmp_path}/page.png@340,300").changes
    assert change.region == "banner" and change.after > 3 * change.before
    with pytest.raises(GazecastError, match="do not fit"):
        gazecast.regions(face, on=f"{tmp_path}/page.png@1100,300")


def test_another_viewport_is_not_up_to_date_and_a_slip_is_named(cli, tmp_path):
    save_picture(page(2000), tmp_path / "page.png")
    line = "predict", tmp_path / "page.png", "-m", "center", "-o", tmp_path / "out"
    assert "--viewport sets that" in cli(*line).out
    assert "wrote" in cli(*line, "--viewport", "1280 X 720").out
    assert "phone, desktop, whole" in cli(*line, "--viewport", "tablet").err


def test_forty_more_rows_on_a_phone_change_little(data):
    boxes = {"photo": (40, 744, 700, 584), "button": (40, 564, 440, 112)}
    files = (data.parent / f"cases/design/phone_{rows}.png" for rows in (926, 946))
    before, after = (gazecast.regions(file, boxes) for file in files)
    for name in boxes:
        assert after[name].share == pytest.approx(before[name].share, rel=0.1)
        assert after[name].seen_first == pytest.approx(before[name].seen_first, abs=0.05)
