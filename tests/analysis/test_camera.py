import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.analysis.camera import Footage, Steadiness, kept_share, plan
from gazecast.analysis.window import best_window, window_size
from gazecast.errors import GazecastError
from gazecast.prediction import Prediction

SIZE = (304, 540)


def spot(x, y=270.0, rows=1):
    across = np.exp(-0.5 * ((np.arange(64) * 15 + 7.5 - x) / 50) ** 2)
    down = np.exp(-0.5 * (((np.arange(rows) + 0.5) * 540 / rows - y) / 50) ** 2)
    return np.outer(down, across) / (down.sum() * across.sum())


def footage(grids, shot=None):
    """Three frames for each grid, at 30 a second."""
    frames = 3 * len(grids)
    shots = np.zeros(frames, int) if shot is None else np.repeat(shot, 3)
    return Footage(
        960, 540, np.arange(frames) / 30, shots, np.arange(0, frames, 3), np.array(grids)
    )


@pytest.mark.parametrize(
    "aspect", ["9:16", "9/16", "1080x1920", "0.5625", 0.5625, (9, 16), "4,5 : 8"]
)
def test_ways_to_write_an_aspect_ratio(aspect):
    assert window_size(1920, 1080, aspect=aspect, size=None, even=True) == (608, 1080)


@pytest.mark.parametrize(
    ("aspect", "size"),
    [
        (None, None),
        ("1:1", "5x5"),
        ("0:1", None),
        ("wide", None),
        ("nan", None),
        (None, "900x50"),
        (None, "5"),
    ],
)
def test_impossible_windows_are_refused(aspect, size):
    with pytest.raises(GazecastError):
        window_size(640, 480, aspect=aspect, size=size)


@given(st.integers(0, 10**6), st.integers(100, 640), st.integers(100, 480))
def test_the_window_keeps_about_as_much_as_a_search_of_every_pixel(seed, width, height):
    spots = np.random.default_rng(seed).uniform((0, 0), (960, 540), (4, 2))
    grid = np.mean([spot(x, y, 48) for x, y in spots], axis=0, dtype=np.float32)
    prediction = Prediction(grid, grid, 640, 480)
    table = np.pad(prediction.density().astype(float).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    kept = table[height:, width:] + table[:-height, :-width]
    kept -= table[:-height, width:] + table[height:, :-width]
    window = best_window(prediction, (width, height))
    assert kept[window.y, window.x] > kept.max() - 0.02


def test_an_even_density_gives_the_centre():
    grid = np.full((60, 80), 1 / 4800, np.float32)
    assert best_window(Prediction(grid, grid, 800, 600), (200, 600)) == (300, 0, 200, 600)


def test_the_camera_ignores_jitter_and_a_brief_distraction():
    grids = [spot(x) for x in np.random.default_rng(0).normal(300, 20, 60)]
    grids[30] = spot(900)
    assert np.ptp(plan(footage(grids), SIZE, Steadiness()).x) == 0


def test_the_camera_pans_smoothly_after_a_moving_subject():
    clip = footage([spot(x) for x in np.linspace(150, 800, 50)])
    path = plan(clip, SIZE, Steadiness())
    assert kept_share(clip, path, SIZE) > 0.93
    assert np.diff(path.x).min() >= 0 and np.abs(np.diff(path.x, 2)).max() <= 2


def test_the_camera_jumps_at_a_cut_and_only_there():
    grids = [spot(150)] * 40 + [spot(800)] * 40
    cut = plan(footage(grids, [0] * 40 + [1] * 40), SIZE, Steadiness())
    assert np.flatnonzero(np.diff(cut.x)).tolist() == [119]
    uncut = plan(footage(grids), SIZE, Steadiness())
    assert np.ptp(uncut.x) > 400
    assert np.diff(uncut.x).max() <= Steadiness().top_speed * 960 / 30 + 1


def test_a_small_window_takes_one_whole_subject_of_two():
    # The fullest column and the fullest row cross where there is nothing.
    grid = 0.4 * spot(150, 100, 36) + 0.3 * spot(500, 430, 36) + 0.3 * spot(830, 430, 36)
    path = plan(footage([grid] * 5), (200, 200), Steadiness())
    assert (path.x[0], path.y[0]) == pytest.approx((50, 0), abs=15)
