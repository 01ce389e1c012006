import pickle

import numpy as np
import pytest

import gazecast
from gazecast import GazecastError, Model, check_model
from gazecast.models.catalogue import ENTRIES
from gazecast.vision.resample import blur

from scenes import correlation, photo, square, write_clip

COLOUR_BLIND = {"center", "torralba"}


@pytest.fixture(scope="module", params=ENTRIES)
def model(request):
    return gazecast.load(request.param)


def test_every_model_keeps_the_contract(model):
    check_model(model, sees_colour=model.name not in COLOUR_BLIND)


def test_every_model_reads_a_real_clip_and_survives_saving(model, tmp_path):
    frames = [photo(width=165, height=123)[:, index : index + 161] for index in range(3)]
    path = write_clip(tmp_path / "odd.mp4", frames, times_ms=[2000, 2040, 2300])
    model.save(tmp_path / "copy.gazecast")
    copy = pickle.loads(pickle.dumps(gazecast.load(tmp_path / "copy.gazecast")))
    predictions = list(model.stream(path))
    assert [p.time_s for p in predictions] == pytest.approx([2, 2.04, 2.3])
    assert predictions[-1].density().shape == (123, 161)
    assert np.array_equal(list(copy.stream(path))[-1].grid, predictions[-1].grid)
    assert copy.digest() == model.digest()


class Contrast(Model):
    def raw_map(self, image):
        colours = image.astype(np.float32)
        return blur(
            np.linalg.norm(colours - colours.mean(axis=(0, 1)), axis=2), 0.02 * image.shape[1]
        )


class Forgetful(Contrast):
    total = 0

    def raw_map(self, image):
        self.total += 1
        return np.roll(super().raw_map(image), self.total, axis=1)


def test_a_model_of_ones_own_needs_one_method():
    check_model(Contrast())


def test_the_check_names_what_is_wrong():
    with pytest.raises(GazecastError, match="depends on earlier pictures"):
        check_model(Forgetful())


def test_a_stream_is_lazy_and_copes_with_a_reused_buffer():
    buffer, served = np.zeros((240, 320, 3), np.uint8), []

    def camera():
        while True:
            buffer[:] = square(50 + 10 * len(served), 100)
            served.append(True)
            yield buffer

    stream = Contrast().stream(camera(), fps=10)
    assert [next(stream).time_s, next(stream).time_s, len(served)] == [0, 0.1, 2]


def test_a_tall_page_has_the_prior_screen_by_screen():
    page = np.tile(photo(width=640, height=480), (12, 1, 1))
    profile = gazecast.load("center").predict(page).grid.sum(axis=1)
    quarters = [part.sum() for part in np.array_split(profile, 4)]
    assert quarters == pytest.approx([0.25] * 4, abs=0.02)


def test_the_only_thing_on_a_tall_page_is_found():
    page = square(100, 2700, size=(320, 3000), ground=(255, 255, 255))
    density = gazecast.load("gamma").predict(page).density()
    assert np.unravel_index(density.argmax(), density.shape) == pytest.approx((2700, 100), abs=25)


def test_paths_pil_images_and_arrays_agree(tmp_path):
    from PIL import Image

    Image.fromarray(photo()).save(path := tmp_path / "a.png")
    model = gazecast.load("gamma")
    with Image.open(path) as opened:
        grids = [model.predict(source).grid for source in (path, str(path), opened, photo())]
    assert all(np.array_equal(grid, grids[0]) for grid in grids)
    assert correlation(grids[0], model.predict(photo().mean(axis=2)).grid) > 0.5


def test_a_prediction_shows_as_a_picture_in_a_notebook():
    model = gazecast.load("gamma")
    for prediction in (model.predict(photo()), next(model.stream([photo()]))):
        assert prediction._repr_png_().startswith(b"\x89PNG")
