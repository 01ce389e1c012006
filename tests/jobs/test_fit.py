import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import GazecastError
from gazecast.training.holdout import split_by_group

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
    assert "0.png" not in [s.name for s in gazecast.fit(study, model="center").trained_on]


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
