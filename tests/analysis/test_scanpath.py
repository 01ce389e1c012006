from dataclasses import replace

import numpy as np
import pytest

from gazecast.analysis import scanpath
from gazecast.analysis.scanpath import Viewers, draw_scanpath, draw_scanpaths, fitted_habits
from gazecast.errors import GazecastError
from gazecast.prediction import Prediction


def predicted(grid, width=800, height=600, time_s=None):
    grid = (grid / grid.sum()).astype(np.float32)
    return Prediction(grid, grid, width, height, time_s, screen_px=0.75 * width)


FLAT = predicted(np.ones((60, 80)))


def with_weights(monkeypatch, **weights):
    habits = fitted_habits()["natural"]["still"]
    changed = dict.fromkeys(habits.weights, 0.0) | {
        k.replace("_", " "): w for k, w in weights.items()
    }
    monkeypatch.setattr(
        scanpath, "fitted_habits", lambda: {"typical": {"still": replace(habits, weights=changed)}}
    )


def places(prediction, observers=200, fixations=8):
    paths = draw_scanpaths(prediction, observers=observers, fixations=fixations)
    return np.array([path.x + 1j * path.y for path in paths])


def test_the_seed_decides_the_scanpath():
    first, again, other = (draw_scanpath(FLAT, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.x, again.x) and not np.array_equal(first.x, other.x)
    assert len(first) == 10 and first.onset_ms[0] == 0
    assert (np.diff(first.onset_ms) > first.duration_ms[:-1]).all()


def test_without_habits_fixations_follow_the_density(monkeypatch):
    with_weights(monkeypatch)
    drawn = places(predicted(np.array([[1, 2], [3, 4]])), observers=500).ravel()
    counts = np.histogram2d(drawn.imag, drawn.real, 2, [(0, 600), (0, 800)])[0]
    assert counts.ravel() / len(drawn) == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.025)


def test_a_negative_weight_inhibits_return(monkeypatch):
    def returns(weight):
        with_weights(monkeypatch, back_to_previous=weight, length=-10)
        drawn = places(FLAT)
        return (np.abs(drawn[:, 2:] - drawn[:, :-2]) < 30).mean()

    assert returns(-20) < 0.1 * returns(0)


def test_fitted_saccades_are_short_and_mostly_level():
    steps = np.diff(places(FLAT)).ravel()
    assert 60 < np.median(np.abs(steps)) < 220  # Independent draws give 350.
    assert (np.abs(steps.real) > np.abs(steps.imag)).mean() > 0.55


@pytest.mark.parametrize(("width", "height"), [(728, 90), (1, 1), (1000, 12000)])
def test_fixations_stay_on_any_shape(width, height):
    drawn = places(predicted(np.ones((40, 20)), width, height), observers=20)
    assert 0 <= drawn.real.min() <= drawn.real.max() < width
    assert 0 <= drawn.imag.min() <= drawn.imag.max() < height
    assert drawn[:, 0].imag.max() < width  # A tall page is entered at its top.


def test_viewers_follow_a_video_on_its_own_clock():
    viewers, grid = Viewers(50), np.full((15, 20), 1e-9)
    grid[7, 2] = 1
    for frame in range(100):
        shown = grid if frame < 50 else grid[:, ::-1]
        gaze = viewers.watch(predicted(shown, time_s=5 + frame / 25))
        if frame in (49, 99):
            assert np.median(gaze[:, 0]) == pytest.approx(100 if frame < 50 else 700, abs=20)
    assert all(
        path.onset_ms[0] == 5000 and path.onset_ms[-1] < 9000 for path in viewers.scanpaths()
    )


@pytest.mark.parametrize(
    "bad", [{"observers": 0}, {"fixations": 0}, {"seed": -1}, {"observers": 10**9}]
)
def test_impossible_requests_are_refused(bad):
    with pytest.raises(GazecastError):
        draw_scanpaths(FLAT, **bad)
