import json
import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import GazecastError
from gazecast.media.images import save_picture
from gazecast.training.holdout import folds_by_group, split_by_group

from scenes import peak, square, write_study


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("fit") / "lab", stills=15)


def with_facts(lab, folder, column, values):
    shutil.copytree(lab, folder)
    rows = [f"{index}.png,{value}" for index, value in enumerate(values)]
    (folder / "stimuli.csv").write_text("\n".join([f"stimulus,{column}", *rows]))
    return folder


@pytest.mark.parametrize("name", ["gamma", "bank", "regression", "neural", "pqft"])
def test_a_fit_beats_stock_and_its_file_works_as_a_model(lab, tmp_path, name):
    result = gazecast.fit(lab, model=name, out=tmp_path / "mine.gazecast")
    assert (len(result.trained_on), len(result.held_out)) == (12, 3)
    assert result.verdicts[0].gain_bits.mean > 0.1
    model = gazecast.load(tmp_path / "mine.gazecast")
    assert peak(model.predict(square(100, 150)).grid) == pytest.approx(
        (100 / 320, 150 / 240), abs=0.08
    )
    assert all(stimulus.fingerprint in model.trained_on for stimulus in result.trained_on)
    assert not any(stimulus.fingerprint in model.trained_on for stimulus in result.held_out)


def test_the_command_prints_held_out_scores(lab, tmp_path, cli):
    out = cli("fit", lab, "-m", "pqft", "-o", tmp_path / "a").out
    assert all(word in out for word in ("fitted", "stock", "human", "is better than stock"))
    summary = json.loads(cli("fit", lab, "-m", "center", "-o", tmp_path / "a", "--json").out)
    assert len(summary["held_out"]) == 3


@pytest.mark.parametrize(
    ("held_out_x", "finding"), [([40, 45, 42, 41], "worse"), ([40, 280] * 2, "no better")]
)
def test_it_says_when_the_fit_does_not_carry_over(lab, tmp_path, held_out_x, finding):
    study = with_facts(lab, tmp_path / "s", "split", ["train"] * 11 + ["validation"] * 4)
    places = [280] * 11 + held_out_x
    rows = [
        f"{i}.png,p{k},{x + 3 * k},{100 + 7 * k}" for i, x in enumerate(places) for k in range(6)
    ]
    (study / "fixations.csv").write_text("\n".join(["stimulus,observer,x,y", *rows]))
    (verdict,) = gazecast.fit(study, model="center").verdicts
    assert not verdict.is_better and f"{finding} than stock" in str(verdict)


def test_a_bank_is_built_from_clips_and_extended(lab, tmp_path):
    clips = write_study(tmp_path / "clips", stills=0, clips=2, seed=1)
    first = gazecast.fit(clips, model="bank", holdout=0)
    assert first.scores is None and set(first.model.exemplars.stimulus) == {"0.mp4", "1.mp4"}
    more = gazecast.fit(lab, model=first.model, extend=True, holdout=0).model
    assert {"0.mp4", "3.png"} <= set(more.exemplars.stimulus)


def test_declared_splits_are_respected(lab, tmp_path):
    study = with_facts(
        lab, tmp_path / "s", "split", ["Train"] * 9 + ["validation"] * 4 + ["test"] * 2
    )
    result = gazecast.fit(study, model="center")
    assert {s.split for s in result.trained_on} == {"train"} and len(result.held_out) == 4
    with pytest.raises(GazecastError, match="with `split`"):
        gazecast.fit(with_facts(lab, tmp_path / "t", "split", ["validation"] * 15), model="center")


def test_a_copy_of_a_held_out_picture_is_not_fitted_on(lab, tmp_path):
    study = with_facts(lab, tmp_path / "s", "split", ["train"] * 14 + ["validation"])
    shutil.copyfile(study / "stimuli/14.png", study / "stimuli/0.png")
    result = gazecast.fit(study, model="center")
    assert "0.png" not in [s.name for s in result.trained_on]
    assert "Not fitted on: 1 stimulus too like" in str(result)


@given(st.lists(st.integers(0, 5), min_size=15, max_size=15), st.floats(0, 0.99))
def test_no_group_straddles_the_hold_out(lab, groups, share):
    stimuli = [
        replace(s, group=str(g))
        for s, g in zip(gazecast.load_study(lab).stimuli, groups, strict=True)
    ]
    training, held_out = split_by_group(stimuli, share)
    assert training and len(training) + len(held_out) == 15
    assert not {s.group for s in training} & {s.group for s in held_out}


def test_a_folder_gets_a_file_named_after_the_study_and_the_model(lab, tmp_path):
    result = gazecast.fit(lab, model="center", out=f"{tmp_path}/results/", holdout=0)
    assert result.path == tmp_path / "results/lab_center.gazecast"
    assert gazecast.load(result.path).name == result.model.name == "lab_center"


def test_folds_hold_out_every_group_once(lab, tmp_path):
    study = with_facts(lab, tmp_path / "lab", "group", [index // 3 for index in range(15)])
    folds = folds_by_group(gazecast.load_study(study).stimuli, 2)
    assert sorted(map(len, folds)) == [6, 9]
    assert not {s.group for s in folds[0]} & {s.group for s in folds[1]}
    result = gazecast.fit(study, model="center", folds=2)
    assert len(result.scores.panel().stimuli) == len(result.trained_on) == 15
    for stimulus in result.held_out:
        fit = result.out_of_sample._fit_for(stimulus.medium())[0]
        assert stimulus.fingerprint not in fit.trained_on
        assert stimulus.fingerprint in result.model.trained_on
    for options, message in (({"folds": 6}, "which is 5"), ({"folds": 2, "holdout": 0.3}, "both")):
        with pytest.raises(GazecastError, match=message):
            gazecast.fit(study, model="center", **options)


def test_held_out_maps_score_as_the_folds_did(tmp_path):
    study = write_study(tmp_path / "lab", stills=2, clips=2)
    result = gazecast.fit(study, model="pqft", folds=2, out=tmp_path / "out")
    again = gazecast.evaluate(study, {"fitted": tmp_path / "out/held-out"}, metrics="nss,ig")
    for table in (result.tables()["scores"], pl.read_csv(tmp_path / "out/scores.csv")):
        ours, theirs = (t.filter(model="fitted")["nss", "ig"] for t in (table, again.table()))
        assert len(ours) == 4 and ours.to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-3)


def test_banks_of_two_groups_can_be_compared(tmp_path, cli, monkeypatch):
    """Children look at the red square, and adults at the white one."""
    monkeypatch.chdir(tmp_path)
    random, rows = np.random.default_rng(0), ["stimulus,observer,x,y,group"]
    for index in range(8):
        places = np.column_stack([random.permutation([80, 240]), random.uniform(50, 190, 2)])
        white = square(*places[1], colour=(255, 255, 255))
        save_picture(
            np.where(white == 255, white, square(*places[0])), tmp_path / f"lab/stimuli/{index}.png"
        )
        for group, place in zip(("child", "adult"), places, strict=True):
            rows += [
                f"{index},{group}{n % 4},{x},{y},{group}"
                for n, (x, y) in enumerate(random.normal(place, 7, (24, 2)))
            ]
    (tmp_path / "lab/fixations.csv").write_text("\n".join(rows))
    for group in ("child", "adult"):
        line = f"fit lab -m bank --where group={group} --folds 4 -o {group}"
        assert cli(*line.split()).status == 0
    for own, other in (("child", "adult"), ("adult", "child")):
        names = f"{own}/held-out", f"{other}/held-out"
        scores = gazecast.evaluate("lab", names, where=f"group={own}", metrics="nss", pair=names)
        (test,) = scores.tests(scores.panel(), "nss")
        assert test.difference.mean > 0 and test.p < 0.05
