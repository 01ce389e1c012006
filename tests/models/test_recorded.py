import numpy as np
import pytest

import gazecast
from gazecast.media.images import load_picture

from scenes import peak, photo, write_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return gazecast.load_study(write_study(tmp_path_factory.mktemp("s") / "lab", stills=3, clips=1))


def test_recorded_gaze_is_found_by_path_and_by_content(study):
    model, stimulus = gazecast.load(study.path), study.stimuli[1]
    by_path = model.predict(stimulus.path)
    middle = stimulus.fixations.x.mean() / 320, stimulus.fixations.y.mean() / 240
    assert peak(by_path.grid) == pytest.approx(middle, abs=0.02)
    assert np.array_equal(model.predict(load_picture(stimulus.path).rgb).grid, by_path.grid)


def test_recorded_gaze_follows_a_clip(study):
    predictions = list(gazecast.load(study.path).stream(study.stimuli[3].path))
    assert len(predictions) == 40
    assert 320 * (peak(predictions[-1].grid)[0] - peak(predictions[0].grid)[0]) == pytest.approx(
        35, abs=12
    )


def test_another_picture_is_refused(study):
    with pytest.raises(gazecast.GazecastError, match="not a stimulus of the study lab"):
        gazecast.load(study.path).predict(photo())


def test_predict_draws_real_viewers(study, cli, tmp_path):
    assert (
        cli("predict", study.path / "stimuli", "--model", study.path, "--out", tmp_path).status == 0
    )
    assert len(list(tmp_path.glob("*_overlay.*"))) == 4


def test_a_redesign_does_not_get_the_old_gaze(study):
    image = load_picture(study.stimuli[1].path).rgb.copy()
    image[10:16, 10:16] = 255
    with pytest.raises(gazecast.GazecastError, match=r"resembles 1\.png, but differs"):
        gazecast.load(study.path).predict(image)
