import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gazecast import load_study
from gazecast.models.calibration import Calibration
from gazecast.models.registry import untrained
from gazecast.training.calibration import Example, calibrate, fit_calibration
from gazecast.vision.resample import blur

from scenes import write_study

TRUTH = Calibration(0.036, (0.6,) * 15, (0, 0, -6, -10, 0))


def simulated(count, seed):
    random, examples = np.random.default_rng(seed), []
    for _ in range(count):
        raw = blur(random.random((30, 40), np.float32) ** 60, 0.5)
        cells = random.choice(1200, 150, p=TRUTH.density(raw, (30, 40)).ravel())
        examples.append(
            Example(raw, np.bincount(cells, minlength=1200).reshape(30, 40).astype(np.float32), 1.0)
        )
    return examples


def log_likelihood(examples, calibration):
    fixated = [np.log2(calibration.density(e.raw, e.raw.shape)) for e in examples]
    return np.average(fixated, weights=[e.gaze for e in examples])


def test_a_known_calibration_is_recovered():
    fitted, unseen = fit_calibration(simulated(120, 0), Calibration()), simulated(60, 1)
    assert fitted.blur == TRUTH.blur
    assert log_likelihood(unseen, fitted) == pytest.approx(log_likelihood(unseen, TRUTH), abs=0.01)


@given(arrays(np.float32, (6, 9), elements=st.floats(-1e6, 1e6, width=32)))
def test_any_map_becomes_a_density(raw):
    density = TRUTH.density(raw, (12, 18))
    assert density.min() > 0 and density.sum() == pytest.approx(1, abs=1e-5)


@given(st.floats(1e-6, 1e6), st.floats(-3, 3))
def test_scale_and_offset_do_not_matter(scale, offset):
    raw = np.random.default_rng(0).random((12, 18), np.float32)
    moved = TRUTH.density((raw + offset) * scale, raw.shape)
    assert moved == pytest.approx(TRUTH.density(raw, raw.shape), rel=1e-3)


def test_stills_and_video_are_fitted_apart_and_remembered(tmp_path):
    stimuli = load_study(write_study(tmp_path, stills=4, clips=1)).stimuli
    model = calibrate(untrained("gamma"), stimuli[:4])
    assert model.still != Calibration() and model.video == Calibration()
    assert [s.fingerprint in model.trained_on for s in stimuli] == [True] * 4 + [False]
    assert calibrate(model, stimuli[4:]).still == model.still


def test_a_few_sharp_maps_are_not_made_sharper():
    examples = []
    for index in range(8):
        raw = np.zeros((30, 40), np.float32)
        raw[11 - index % 2, 21 - index // 2 % 2] = 1
        examples.append(Example(raw, 0.5 * raw + 0.5 / raw.size, 1.0))
    density = fit_calibration(examples, Calibration()).density(raw, raw.shape)
    assert density.max() == pytest.approx(0.5, abs=0.05)
