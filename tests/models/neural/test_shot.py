import numpy as np
import pytest

import gazecast
from gazecast.models.neural.motion import MotionMeter

from scenes import correlation, photo, square
from search_displays import TARGETS, display, winner


@pytest.fixture(scope="module")
def model():
    return gazecast.load("neural")


def grids(model, frames, fps=30):
    return np.array([prediction.grid for prediction in model.stream(frames, fps=fps)])


def test_a_known_pan_is_measured():
    scene, meter = photo("coffee", 480, 360), MotionMeter((36, 48))
    meter.measure(scene[20:308, 40:424], 0.1)
    movement = meter.measure(scene[24:312, 32:416], 0.1)
    # 8 pixels right and 4 up, at 8 pixels a cell, in a tenth of a second.
    assert movement.pan == pytest.approx([10, -5], abs=0.3)
    assert movement.velocity[10:26, 12:36].mean(axis=(0, 1)) == pytest.approx([10, -5], abs=0.3)
    assert np.median(movement.surprise) < 1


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
