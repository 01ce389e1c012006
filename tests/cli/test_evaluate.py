import csv
import json
import shutil

import numpy as np
import PIL.Image
import pytest
from scipy.special import logsumexp

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, square, write_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("study") / "squares", stills=7, clips=2)
    splits = [f"{index}.png,{'train' if index < 3 else 'validation'}" for index in range(7)]
    (folder / "stimuli.csv").write_text("\n".join(["stimulus,split", *splits]))
    return folder


def test_the_table_the_files_and_the_call_agree(cli, study, tmp_path):
    run = cli("evaluate", study, "--model", "gamma", "--out", tmp_path, "--workers", 2)
    scores = gazecast.evaluate(study, "gamma", workers=1)
    with (tmp_path / "scores.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert run.status == 0
    assert list(rows[0]) == ["study", "model", "stimulus", *scores.metrics]
    assert {"auc", "sauc", "nss", "cc", "sim", "kl", "ig", "chi2"} <= set(scores.metrics)
    assert [float(row["nss"]) for row in rows] == scores.table()["nss"].to_list()
    assert {row["model"] for row in rows} == {"gamma", "centre-baseline", "human"}
    pictures = scores.panels[0].estimate("gamma", "nss")
    assert str(pictures) in run.out
    summary = json.loads((tmp_path / "summary.json").read_text())
    models = {entry["model"]: entry for entry in summary["studies"][0]["models"]}
    assert models["gamma"]["scores"]["nss"] == pictures._asdict()
    assert models["human"]["scores"]["cc"]["mean"] is None
    for words in ("7 pictures", "2 clips", "With 2 clips no test can reach", "AUC: exact"):
        assert words in run.out


def test_options_reach_the_scores(cli, study):
    options = "-m gamma -m center --split Validation --raw --metric CC,auc-judd --rank-by kl --json"
    run = cli("evaluate", study, *options.split(), "--pair", "gamma", "center")
    summary = json.loads(run.out)
    (found,) = summary["studies"]
    assert (list(summary["metrics"]), found["stimuli"]) == (["cc", "auc_judd", "kl"], 4)
    assert [entry["model"] for entry in found["models"]][::3] == ["gamma", "human"]
    assert [test["p_corrected"] for test in found["tests"]] == [0.125] * 3
    assert "raw maps" in summary["method"][1]


def test_settings_change_the_model(cli, study):
    options = "-m gamma --split train --metric nss --set alpha=2 --json".split()
    found = json.loads(cli("evaluate", study, *options).out)["studies"][0]["models"]
    expected = gazecast.evaluate(study, gazecast.load("gamma", alpha=2), split="train")
    assert expected.mean("gamma", "nss") in [entry["scores"]["nss"]["mean"] for entry in found]


def test_two_studies_of_one_name_stay_apart(study, tmp_path):
    twin = shutil.copytree(study, tmp_path / "squares")
    scores = gazecast.evaluate([study, twin, study], "center", split="train", metrics="nss")
    assert [panel.study for panel in scores.panels] == [
        f"{s.parent.name}/squares" for s in (study, twin)
    ]


def test_one_bad_stimulus_is_reported_and_the_rest_written(cli, study, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy")
    broken = copy / "stimuli" / "4.png"
    broken.write_bytes(broken.read_bytes()[:2000])
    run = cli("evaluate", copy, "-m", "gamma", "--split", "validation", "--out", tmp_path)
    assert (run.status, "4.png" in run.err, "3 pictures" in run.out) == (1, True, True)
    assert "4.png" in (tmp_path / "report.html").read_text("utf-8")


def test_a_name_stays_text_in_a_spreadsheet(study, tmp_path):
    gazecast.evaluate(study, {"=1+1": "center"}, split="train", metrics="nss", out=tmp_path)
    assert ",'=1+1," in (tmp_path / "scores.csv").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--split test", "its splits are train, validation"),
        ("--metric roc", "no metric 'roc'"),
        ("--pair gamma gbvs", "two of gamma, centre-baseline"),
        ("--raw --best-maps", "cannot be raw"),
        ("--video-width 0", "at least 2"),
        ("--model nothing", "no model or model file 'nothing'"),
    ],
)
def test_bad_options_are_explained(cli, study, options, cause):
    run = cli("evaluate", study, "-m", "gamma", *options.split())
    assert (run.status, run.out) == (1, "")
    assert cause in run.err


def test_the_tuebingen_export_is_log_densities_in_the_pictures_folders(cli, tmp_path):
    pictures, out = tmp_path / "Stimuli", tmp_path / "submission"
    for name in ("Art/001.jpg", "Action/001.jpg", "Action/Output/001_SaliencyMap.jpg"):
        save_picture(photo(), pictures / name)
    (pictures / "Art/002.jpg").write_text("no picture")
    run = cli("evaluate", pictures, "-m", "gamma", "--tuebingen", out)
    assert (run.status, "002.jpg" in run.err) == (1, True)
    assert sorted(out.rglob("*.npy")) == [out / "Action/001.npy", out / "Art/001.npy"]
    logs = np.load(out / "Art/001.npy")
    assert logsumexp(logs) == pytest.approx(0, abs=1e-4)
    expected = gazecast.load("gamma").predict(pictures / "Art/001.jpg").density()
    np.testing.assert_allclose(np.exp(logs), expected, rtol=1e-4)


@pytest.mark.parametrize("turn", range(1, 9))
def test_the_tuebingen_export_lies_on_the_stored_pixels(turn, tmp_path):
    (exif := PIL.Image.Exif())[0x0112] = turn
    PIL.Image.fromarray(square(80, 48)).save(tmp_path / "a.jpg", exif=exif)
    batch = gazecast.export_tuebingen(
        tmp_path / "a.jpg", lambda rgb: rgb[..., 0], out=tmp_path / "o"
    )
    values = np.load(batch.written[0])
    rows, columns = np.nonzero(values > (values.max() + np.median(values)) / 2)
    assert values.shape == (240, 320)
    assert (columns.mean(), rows.mean()) == pytest.approx((80, 48), abs=2)
