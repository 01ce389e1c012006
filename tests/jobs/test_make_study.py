import numpy as np
import polars as pl
import pytest

from gazecast import GazecastError, load_study, make_study

PICTURE = np.zeros((100, 200, 3), np.uint8)


def test_arrays_make_a_study():
    study = make_study({"x": np.array([10, 20]), "y": [30.5, 40], "observer": 1}, {"a": PICTURE})
    (stimulus,) = study.stimuli
    assert (stimulus.name, stimulus.width, stimulus.height) == ("a.png", 200, 100)
    assert stimulus.fixations.y.tolist() == [30.5, 40]


def test_a_data_frame_with_options_and_facts(tmp_path):
    gaze = pl.DataFrame({"Image": [1, 2], "Subject": ["Ann", "Bo"], "x": 0.5, "y": [0.2, 0.4]})
    facts = {"stimulus": [2, 1], "split": ["validation", "train"]}
    make_study(gaze, {1: PICTURE, 2: PICTURE}, tmp_path / "s", facts=facts, units="normalized")
    stimuli = load_study(tmp_path / "s").stimuli
    assert [(s.split, s.fixations.y[0]) for s in stimuli] == [("train", 20), ("validation", 40)]


def test_columns_of_objects_with_missing_values():
    gaze = {"x": np.array([10, None, "30"], object), "y": np.array([5, 5, np.nan])}
    assert make_study(gaze, {"a": PICTURE}).stimuli[0].fixations.x.tolist() == [10]


@pytest.mark.parametrize(
    ("gaze", "stimuli", "message"),
    [
        ({"x": [1, 2], "y": [1, 2, 3]}, {"a": PICTURE}, "equally long"),
        (np.zeros((3, 2)), {"a": PICTURE}, "DataFrame"),
        ({"x": 9, "y": 9}, {"../a": PICTURE}, "plain name"),
        ({"x": 9, "y": 9}, {"a": "missing.png"}, "no such file"),
    ],
)
def test_refusals_leave_nothing_behind(tmp_path, gaze, stimuli, message):
    with pytest.raises(GazecastError, match=message):
        make_study(gaze, stimuli, tmp_path / "s")
    assert not list(tmp_path.iterdir())
