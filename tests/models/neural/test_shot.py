import numpy as np
import pytest

import gazecast
from gazecast.errors import GazecastError
from gazecast.models.neural.motion import Movement
from gazecast.models.neural.readout import to_density
from gazecast.models.neural.video_design import VideoDesign

from scenes import correlation, photo, square
from search_displays import TARGETS, display, winner
from video_part import unfitted


@pytest.fixture(scope="module")
def model():
    return gazecast.load("neural")


def grids(model, frames, fps=30):
    return np.array([prediction.grid for prediction in model.stream(frames, fps=fps)])


@pytest.mark.parametrize("target", TARGETS)
def test_the_one_moving_item_pops_out(model, target):
    frames = [display("motion", target, shift_px=2 * n - 20) for n in range(20)]
    assert winner(grids(model, frames)[-1]) == target


def test_a_frozen_picture_gives_a_frozen_map(model):
    maps = grids(model, [photo()] * 10)
    np.testing.assert_allclose(maps[-1], maps[0], rtol=1e-3)


def test_sensor_noise_flickers_less_than_frame_by_frame(model):
    noise = np.random.default_rng(0).normal(0, 6, (24, 240, 320, 3))
    frames = list((photo("coffee") + noise).clip(0, 255).astype(np.uint8))
    alone = np.array([model.predict(frame).grid for frame in frames[12:]])
    in_video = grids(model, frames)[12:]
    assert np.abs(np.diff(in_video, axis=0)).sum() < 0.5 * np.abs(np.diff(alone, axis=0)).sum()


def test_a_cut_leaves_no_trace(model):
    after = [photo("rocket")] * 4
    with_cut = grids(model, [photo("astronaut")] * 5 + after)[5:]
    np.testing.assert_allclose(with_cut, grids(model, after), rtol=1e-4)


def test_the_frame_rate_hardly_matters(model):
    slow, fast = (
        grids(model, [square(80 + 60 * n / fps, 90) for n in range(fps + 1)], fps)[-1]
        for fps in (24, 60)
    )
    assert correlation(slow, fast) > 0.97


def test_later_frames_change_nothing(model):
    frames = [square(80 + 3 * n, 90) for n in range(12)]
    np.testing.assert_array_equal(grids(model, frames)[:7], grids(model, frames[:7]))


def test_a_change_of_weights_adds_its_terms(model):
    change = np.random.default_rng(0).normal(0, 0.05, model.arrays["video"].shape)
    features, changed = model.feature_stream(), model.reweighted(change, is_video=True).raw_stream()
    for time_s in range(3):
        frame = square(80 + 6 * time_s, 90)
        planes, raw = features(frame, time_s), changed(frame, time_s)
    expected = to_density(planes[0] + np.tensordot(change, planes[1:], 1))
    np.testing.assert_allclose(raw, expected, rtol=1e-3, atol=1e-9)


def test_a_file_states_its_terms_and_only_those_are_computed(model, tmp_path, monkeypatch):
    design = VideoDesign(terms=("r",), glide_s=0.5)
    weights = np.zeros(1 + model.arrays["readout"].shape[1], np.float32)
    weights[0] = 1
    arrays = model.arrays | design.arrays() | {"video": weights}
    model.replace(arrays=arrays).save(tmp_path / "corners.gazecast")
    loaded = gazecast.load(tmp_path / "corners.gazecast")
    assert VideoDesign.of(loaded.arrays) == design
    monkeypatch.delattr(Movement, "pan")
    *_, last = loaded.stream([photo()] * 3, fps=10)
    assert last.raw[0, 0] == last.raw.max()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("terms", ["r"] * 15),
        ("terms", ["smell"]),
        ("terms", []),
        ("terms", 3),
        ("wide_cells", 1e9),
        ("glide_s", 0),
        ("salience_floor", np.nan),
    ],
)
def test_an_absurd_design_is_a_clear_error(model, name, value):
    broken = model.replace(arrays=unfitted(model).arrays | {f"video_{name}": np.array(value)})
    with pytest.raises(GazecastError, match="damaged"):
        grids(broken, [photo()])
