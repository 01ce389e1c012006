"""Studies that were published as attention maps, with no fixations."""

import shutil

import cv2
import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.evaluation import metrics
from gazecast.media.images import save_picture

from scenes import peak, write_study


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("maps") / "lab", stills=15)


@pytest.fixture(scope="module")
def published(lab):
    folder = lab.with_name("published")
    shutil.copytree(lab / "stimuli", folder / "stimuli")
    for stimulus in gazecast.load_study(lab).stimuli:
        gaze = stimulus.fixations
        human = metrics.human_map(gaze.x / 4, gaze.y / 4, (60, 80), sigma_px=1.5)
        save_picture((255 * human / human.max()).astype(np.uint8), folder / "maps" / stimulus.name)
    return folder


def test_the_prediction_is_averaged_to_the_map_and_compared_with_it(published, tmp_path):
    def red(image):
        return image[..., 0].astype(np.float32)

    scores = gazecast.evaluate(published, red, out=tmp_path)
    panel = scores.panel()
    assert (panel.metrics, panel.models) == (
        ("cc", "sim", "kl", "chi2"),
        ["red", "centre-baseline"],
    )
    image = cv2.imread(str(published / "stimuli/0.png"))[..., 2]
    averaged = image.reshape(60, 4, 80, 4).mean(axis=(1, 3))
    human = cv2.imread(str(published / "maps/0.png"), cv2.IMREAD_GRAYSCALE)
    expected = np.corrcoef(averaged.ravel(), human.ravel())[0, 1]
    assert panel.values("red", "cc")[0] == pytest.approx(expected, abs=1e-5)
    assert pl.read_csv(tmp_path / "scores.csv")["nss"].null_count() == 30
    assert "Ranking by CC" in (tmp_path / "report.html").read_text("utf-8")


def test_each_study_is_ranked_by_a_metric_that_it_has(lab, published, cli):
    run = cli("evaluate", lab, published, "-m", "gamma", "--best-maps")
    assert run.status == 0
    assert all(words in run.out for words in ("Tests of NSS", "Tests of CC", "no fixations"))
    with pytest.raises(GazecastError, match="no fixations"):
        gazecast.evaluate(published, "gamma", metrics="nss")


def test_maps_stand_as_recorded_gaze(lab, published):
    gaze = gazecast.load_study(lab).stimuli[2].fixations
    found = peak(gazecast.load(published).predict(published / "stimuli/2.png").grid)
    assert found == pytest.approx((gaze.x.mean() / 320, gaze.y.mean() / 240), abs=0.03)


@pytest.mark.parametrize("name", ["gamma", "bank", "neural"])
def test_a_fit_to_maps_predicts_the_fixations_behind_them(lab, published, name):
    result = gazecast.fit(published, model=name)
    assert result.verdicts[0].gain_bits.mean > 0.05
    unseen = gazecast.evaluate(lab, {"fitted": result.model, "stock": name}, metrics="ig").panel()
    assert len(unseen.stimuli) == 3
    assert unseen.difference("fitted", "stock", "ig").mean > 0.05


def test_faulty_maps_are_named(published, tmp_path):
    folder = shutil.copytree(published, tmp_path / "faulty")
    save_picture(np.zeros((6, 8), np.uint8), folder / "maps/0.png")
    (folder / "maps/1.png").unlink()
    (folder / "maps/2.png").rename(folder / "maps/2.PNG")
    scores = gazecast.evaluate(folder, "center")
    assert len(scores.panel().stimuli) == 13
    assert "0.png: an attention map cannot be black" in scores.failures[0]
    assert any("(1.png) that nobody viewed" in note for note in scores.notes)
    save_picture(np.eye(8, dtype=np.uint8), folder / "maps/typo.png")
    with pytest.raises(GazecastError, match=r"typo\.png: nothing in stimuli/"):
        gazecast.load_study(folder)
