import json

import numpy as np
import pytest

import gazecast
from gazecast.media.images import load_picture, save_picture
from gazecast.media.medium import Still

from scenes import photo, square, write_clip


@pytest.fixture(scope="module")
def bank():
    return gazecast.load("bank")


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    frames = [square(100 + 4 * index, 150) for index in range(20)]
    return write_clip(tmp_path_factory.mktemp("clips") / "slide.mp4", frames)


def test_blobs_are_in_the_inputs_pixels_and_share_out_the_map(bank):
    result = gazecast.explain(square(700, 200, side=60, size=(960, 540)), model=bank)
    assert (result.blobs[0].x, result.blobs[0].y) == pytest.approx((700, 200), abs=25)
    shares = [blob.share for blob in result.blobs]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


def test_witnesses_are_stored_exemplars_of_the_right_block(bank):
    stored = bank.exemplars
    for blob in gazecast.explain(photo(), model=bank).blobs:
        own = stored.channel == bank.channels.names.index(blob.channel)
        assert blob.spoke_for or blob.spoke_against
        for witnesses, block in ((blob.spoke_for, True), (blob.spoke_against, False)):
            for witness in witnesses:
                same = (stored.stimulus == witness.stimulus) & (stored.time_s == witness.time_s)
                assert (same & own & (stored.positive == block)).any()


def test_a_frame_is_explained_with_the_motion_that_led_up_to_it(cli, clip, tmp_path):
    run = cli("explain", clip, "--time", 0.61, "--out", tmp_path, "--json")
    result = json.loads(run.out)
    assert result["time_s"] == pytest.approx(0.6)
    moving = next(blob for blob in result["blobs"] if blob["channel"] == "motion")
    assert (moving["x"], moving["y"]) == pytest.approx((160, 150), abs=16)
    assert load_picture(tmp_path / "slide_explanation.png").rgb.std() > 20


def test_a_later_screen_of_a_tall_page_keeps_the_pages_coordinates(bank):
    page = square(160, 1500, size=(320, 1600))
    screens = len(next(bank.read(Still(page)))[1])
    assert gazecast.explain(page, model=bank).blobs == []
    last = gazecast.explain(page, model=bank, screen=screens)
    assert last.blobs[0].y == pytest.approx(1500, abs=15)


@pytest.mark.parametrize(
    ("image", "settings"),
    [(np.zeros((16, 16, 3), np.uint8), {}), (photo(width=728, height=90), {"reweight": False})],
    ids=["no blobs", "banner without weights"],
)
def test_odd_cases_still_get_a_picture(bank, image, settings):
    model = bank.with_settings(**settings) if settings else bank
    assert gazecast.explain(image, model=model).picture().std() > 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "gamma"], "cannot explain itself"),
        (["--time", "5"], "has no frame at 5 s"),
        (["--screen", "2"], "there is no screen 2"),
        (["--top", "-1"], "top must be"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(cli, clip, tmp_path, options, message):
    run = cli("explain", clip, "--out", tmp_path, *options)
    assert run.status == 1
    assert message in run.err
    assert not any(tmp_path.iterdir())


def test_the_input_is_never_overwritten(cli, tmp_path):
    save_picture(photo(), tmp_path / "a.png")
    assert cli("explain", tmp_path / "a.png", "--out", tmp_path / "a.png").status == 1
    np.testing.assert_array_equal(load_picture(tmp_path / "a.png").rgb, photo())
