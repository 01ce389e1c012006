"""Scores and readings of made-up inputs, against those of pysaliency and pymovements.

compute.py says how they were made, and values.json holds them with the two programs' versions.
"""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast.evaluation import metrics
from gazecast.study.importers.detection import Thresholds, detect_fixations
from gazecast.study.importers.eyelink_asc import read_asc

from references.made_up import SIGMA_PX, asc_recording, maps_and_gaze

VALUES = json.loads(Path(__file__).with_name("values.json").read_text())
MADE = maps_and_gaze()


def test_evaluate_gives_pysaliencys_scores_from_a_folder_of_maps(tmp_path):
    (tmp_path / "maps").mkdir()
    tables, stimuli = [], {}
    for name, (saliency, x, y) in MADE.items():
        np.save(tmp_path / "maps" / f"{name}.npy", saliency)
        tables.append(pl.DataFrame({"x": x, "y": y}).with_columns(stimulus=pl.lit(name)))
        stimuli[name] = np.full(saliency.shape, 50 * len(stimuli), np.uint8)
    facts = {"stimulus": list(MADE), "sigma_px": SIGMA_PX}
    study = gazecast.make_study(pl.concat(tables), stimuli, tmp_path / "study", facts=facts)
    names = ["auc", "sauc", "nss", "cc", "sim", "kl"]
    gazecast.evaluate(study, tmp_path / "maps", raw=True, metrics=names, out=tmp_path / "out")
    scores = pl.read_csv(tmp_path / "out" / "scores.csv").filter(model="maps")
    for name, expected in VALUES["scores"].items():
        found = scores.filter(stimulus=f"{name}.png").select(names).row(0)
        assert found == pytest.approx([expected[metric] for metric in names], abs=2e-5), name


@pytest.mark.parametrize("name", MADE)
def test_information_gain_is_pysaliencys(name):
    saliency, x, y = MADE[name]
    expected = VALUES["scores"][name]["ig_of_exponential"]
    assert metrics.information_gain(np.exp(saliency), x, y) == pytest.approx(expected, abs=1e-6)


def test_auc_judd_is_pysaliencys_without_ties_or_repeats():
    """With those, pysaliency adds seeded noise and counts a pixel twice; the MIT scripts do not."""
    expected = VALUES["scores"]["smooth"]["auc_judd"]
    assert metrics.auc_judd(*MADE["smooth"]) == pytest.approx(expected, abs=1e-6)


@pytest.fixture
def trial(tmp_path):
    (file := tmp_path / "made_up.asc").write_text(asc_recording())
    (only,) = read_asc(file).trials
    return only


def test_an_asc_file_is_read_as_pymovements_reads_it(trial):
    expected, samples, fixations = VALUES["asc"], trial.samples, trial.fixations
    assert (len(samples), np.isnan(samples.x).sum()) == (expected["samples"], expected["lost"])
    means = np.nanmean([samples.time_ms, samples.x, samples.y], axis=1)
    assert means == pytest.approx(expected["mean_time_x_y"])
    # pymovements ends a fixation at its last sample, and EyeLink's duration runs to the next.
    spans_ms = np.c_[fixations.time_ms, fixations.end_ms - 2]
    assert spans_ms.tolist() == expected["tracker_fixations"]


def test_fixations_are_found_where_pymovements_finds_them(trial):
    seen = trial.samples[np.isfinite(trial.samples.x)]
    found = detect_fixations(seen, px_per_degree=30, thresholds=Thresholds(saccade_speed=30))
    # Speed is measured over 20 ms here and over 4 ms there, which moves an edge by up to half that.
    expected = np.array(VALUES["asc"]["ivt_fixations"])
    assert np.c_[found.time_ms, found.end_ms] == pytest.approx(expected, abs=10)
