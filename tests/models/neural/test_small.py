from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.errors import GazecastError
from gazecast.evaluation import score
from gazecast.models.neural.readout import POSITION_TERMS, Features, Readout
from gazecast.models.neural.sizing import input_shape
from gazecast.models.registry import shipped_path

from scenes import peak, photo
from search_displays import KINDS, PLACES, TARGETS, display, winner


@pytest.fixture(scope="module")
def model():
    return gazecast.load("neural")


def test_the_file_is_within_8_mb():
    assert shipped_path("neural").stat().st_size <= 8e6


def test_the_astronauts_face_draws_most_gaze(model):
    assert peak(model.predict(photo("astronaut", 512, 512)).grid) == pytest.approx(
        (0.44, 0.23), abs=0.07
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_odd_item_pops_out(model, kind):
    assert [winner(model.predict(display(kind, target)).grid) for target in TARGETS] == TARGETS


@pytest.mark.parametrize("jitter_px", [0, 8])
def test_no_item_pops_out_among_its_equals(model, jitter_px):
    density = model.predict(display("motion", TARGETS[0], jitter_px=jitter_px)).density()
    assert max(density[y - 40 : y + 40, x - 40 : x + 40].sum() for x, y in PLACES) < 3 / len(PLACES)


def test_a_bright_item_pops_out_anywhere(model):
    assert [winner(model.predict(display("brightness", place)).grid) for place in PLACES] == PLACES


def test_a_buttons_share_mostly_holds_when_the_page_moves_a_little(model):
    page = np.full((916, 1440, 3), 255, np.uint8)
    page[140:560, 800:1360] = photo("astronaut", 560, 420)
    page[418:474, 80:300] = 37, 99, 235
    cv2.putText(page, "Start now", (110, 456), cv2.FONT_HERSHEY_SIMPLEX, 1, (255, 255, 255), 2)
    cv2.putText(page, "A short headline", (80, 230), cv2.FONT_HERSHEY_SIMPLEX, 2, (20, 30, 60), 5)
    shares = np.array(
        [
            model.predict(page[up : up + 900]).density()[418 - up : 474 - up, 80:300].sum()
            for up in range(0, 17, 2)
        ]
    )
    assert np.abs(shares / shares.mean() - 1).mean() < 0.05


def test_a_face_far_down_a_tall_page_is_found(model):
    page = np.full((6000, 800, 3), 255, np.uint8)
    page[4500:4800, 400:700] = photo("astronaut", 300, 300)
    x, y = peak(model.predict(page).grid)
    assert (800 * x, 6000 * y) == pytest.approx((532, 4570), abs=40)


def test_threads_can_share_a_model(model):
    images = [photo(name, 320 + 40 * n, 240) for n, name in enumerate(["coffee", "rocket"] * 3)]
    with ThreadPoolExecutor(3) as pool:
        shared = list(pool.map(model.raw_map, images))
    for image, raw in zip(images, shared, strict=True):
        np.testing.assert_array_equal(raw, model.raw_map(image))


@pytest.mark.parametrize("name", ["graph", "readout", "prior", "video"])
def test_a_damaged_array_is_a_clear_error(model, name):
    broken = model.replace(arrays={**model.arrays, name: model.arrays[name].ravel()[:5]})
    with pytest.raises(GazecastError, match="damaged"):
        list(broken.stream([photo()]))


@given(st.integers(200, 4000), st.floats(1 / 2.4, 4))
def test_the_input_keeps_area_and_aspect_ratio(height, aspect):
    rows, columns = input_shape((height, round(height * aspect)), 384 * 288)
    assert rows % 16 == columns % 16 == 0
    assert rows * columns == pytest.approx(384 * 288, rel=0.05)
    assert columns / rows == pytest.approx(aspect, rel=0.12)


def test_the_readout_lays_subcells_out_in_reading_order():
    readout = Readout(np.array([[1], [2], [3], [4]]), np.zeros(POSITION_TERMS))
    logits = readout.log_density(Features(np.array([[[1, 10]]]), np.zeros(POSITION_TERMS)))
    np.testing.assert_array_equal(logits, [[1, 2, 10, 20], [3, 4, 30, 40]])


def test_accuracy_on_real_gaze(model, data):
    pictures = gazecast.load_study(data / "osie").split("validation")[::3]
    scores = score(model, pictures, metrics="nss,cc", baselines=False)
    assert scores.mean("neural", "nss") > 3.4
    assert scores.mean("neural", "cc") > 0.79
