import shutil
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.jobs.ledger import LEDGER_NAME
from gazecast.media.images import load_picture, save_picture


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(names="ab", x=10, **options):
    """Every picture has the grey level of its one fixation's x."""
    pictures = {name: np.full((40, 60, 3), x, np.uint8) for name in names}
    return gazecast.make_study({"stimulus": list(names), "x": x, "y": 20}, pictures, "s", **options)


def levels(folder="s"):
    viewed = [s for s in gazecast.load_study(folder).stimuli if s.is_viewed]
    return {v for s in viewed for v in (s.fixations.x[0], load_picture(s.path).rgb[0, 0, 0])}


def test_other_gaze_replaces_a_study_only_on_request():
    make(), make()
    with pytest.raises(GazecastError, match=r"other gaze.*`overwrite=True`"):
        make(x=30)
    assert levels() == {10}
    make(x=30, overwrite=True)
    assert levels() == {30}


@pytest.mark.parametrize("has_ledger", [True, False])
def test_the_users_files_and_typed_facts_stay(has_ledger):
    make("abcd")
    if not has_ledger:
        Path("s", LEDGER_NAME).unlink()
    Path("s/stimuli/layers.psd").write_text("mine")
    save_picture(np.zeros((9, 9), np.uint8), Path("s/stimuli/own.png"))
    Path("s/study.toml").write_text('citation = "Me, 2020"')
    Path("s/stimuli.csv").write_text(
        "Stimulus;Split;Group;My Rating\nA;train;g;=7\nb.png;validation;;\nc.png;train;;\nd.png;;;"
    )
    study = make("abe", x=30, overwrite=True)
    facts = {s.name: (s.split, s.group) for s in study.stimuli}
    assert facts.pop("a.png") == ("train", "g") and facts.pop("b.png")[0] == "validation"
    assert facts.pop("c.png")[0] == "train" and levels() == {30}
    assert sorted(facts) == ["d.png", "e.png", "own.png"][has_ledger:]
    header, first, *_ = Path("s/stimuli.csv").read_text().splitlines()
    assert header.endswith(",My Rating") and first.endswith(",'=7")
    assert Path("s/stimuli/layers.psd").read_text() == "mine" and study.citation == "Me, 2020"


def test_frames_of_two_clips_are_never_mixed():
    def make_clip(frames):
        shutil.rmtree("film", ignore_errors=True)
        for index in range(frames):
            save_picture(np.zeros((40, 60), np.uint8), Path(f"film/{index}.png"))
        gaze = {"x": 5, "y": 5, "onset_ms": 0, "duration_ms": 100}
        gazecast.make_study(gaze, {"film": "film"}, "s", fps=10, start="zero", overwrite=True)

    make_clip(4), make_clip(3)
    assert len(list(Path("s/stimuli/film").iterdir())) == 3
    Path("s", LEDGER_NAME).unlink()
    with pytest.raises(GazecastError, match="would become a frame"):
        make_clip(2)


def test_a_stop_at_any_rename_loses_neither_study(monkeypatch):
    """Ctrl-C is raised there, and a copy of the folder at that moment stands for a kill."""
    rename = Path.replace

    def stopping(path, target):
        if not next(countdown):
            shutil.copytree("s", "killed")
            raise KeyboardInterrupt
        return rename(path, target)

    for stop_at in count():
        for folder in ("s", "killed"):
            shutil.rmtree(folder, ignore_errors=True)
        make()
        countdown = count(stop_at, -1)
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", stopping)
            try:
                make(x=30, overwrite=True)
                break
            except KeyboardInterrupt:
                assert levels() in ({10}, {30})
        shutil.rmtree("s")
        shutil.copytree("killed", "s")
        make(x=30, overwrite=True)
        assert levels() == {30} and not list(Path("s").glob(".p*"))
        if (previous := Path("killed/.previous-study")).exists():
            shutil.copytree(previous, "killed", dirs_exist_ok=True)
        assert levels("killed") == {10}
    assert stop_at > 6


def test_a_typed_scale_outlasts_every_later_import():
    make()
    Path("s/stimuli.csv").write_text("stimulus,px_per_degree\na.png,33")
    make(overwrite=True)
    assert [s.px_per_degree for s in make().stimuli] == [33, None]
