"""An evaluation resumes to exactly the plain result, and never from anything that has changed."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast.jobs.evaluating import SCORES_FOLDER
from gazecast.jobs.ledger import LEDGER_NAME
from gazecast.media.images import save_picture

from scenes import photo, symlink, write_study

QUICK = {"models": "center", "metrics": "nss,sauc,ig", "out": "scores.csv", "workers": 1}


@pytest.fixture(autouse=True)
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_study(Path("lab"), stills=3, observers=2)


def evaluate(**changes):
    return gazecast.evaluate("lab", **QUICK | changes)


def write_maps(folder):
    folder.mkdir()
    for index in range(3):
        np.save(folder / f"{index}.npy", np.eye(9))


def replace_in(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new, 1))


def test_a_stopped_run_resumes_to_the_files_of_a_plain_one(monkeypatch):
    monkeypatch.setattr("gazecast.study.walk.Walk.time_ms", lambda _walk, _name: 1.0)
    write_study(Path("mixed"), stills=2, clips=2, observers=5)

    def stop(done, _total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gazecast.evaluate("mixed", "gamma", out="resumed", progress=stop)
    resumed, plain = (gazecast.evaluate("mixed", "gamma", out=out) for out in ("resumed", "plain"))
    assert (resumed.resumed, plain.resumed) == (3, 0) and "already scored: 3" in str(resumed)
    assert repr(resumed.rows) == repr(plain.rows)
    assert [p.read_bytes() for p in resumed.written] == [p.read_bytes() for p in plain.written]


def test_what_is_resumed_is_not_predicted(monkeypatch):
    first = evaluate()
    monkeypatch.setattr(gazecast.Model, "read", None)
    assert evaluate(rank_by="sauc").table().equals(first.table())


@pytest.mark.parametrize(
    "changes",
    [
        {"raw": True},
        {"best_maps": True},
        {"metrics": "nss"},
        {"where": "observer=p0"},
        {"settings": {"sigma": 0.1}},
        {"models": {"center": "gamma"}},
        {"models": {"other": "center"}},
    ],
    ids=str,
)
def test_other_options_are_scored_anew_and_leave_the_first_to_resume(changes):
    evaluate()
    assert [evaluate(**changes).resumed, evaluate(**changes).resumed] == [0, 3]
    assert evaluate().resumed == 3


def test_a_split_has_other_negatives_than_the_whole():
    Path("lab/stimuli.csv").write_text("stimulus,split\n0.png,a\n1.png,a\n2.png,b")
    assert [evaluate().resumed, evaluate(split="a").resumed] == [0, 0]


@pytest.mark.parametrize(
    ("change", "unchanged"),
    [
        (lambda: replace_in("lab/fixations.csv", "p0", "p1"), 0),
        (lambda: replace_in("lab/fixations.csv", "\n", "\n2.png,p9,1,1,0,9\n"), 0),
        (lambda: Path("lab/stimuli.csv").write_text("stimulus,sigma_px\n0.png,3"), 0),
        (lambda: save_picture(photo(), Path("lab/stimuli/1.png")), 2),
        (lambda: gazecast.load("center", sigma=0.1).save("mine.gazecast"), 0),
        (lambda: np.save("maps/0.npy", np.eye(9)[::-1]), 0),
    ],
    ids=["observer", "fixation", "blur", "picture", "model", "map"],
)
def test_nothing_changed_is_resumed_from(change, unchanged):
    gazecast.load("center").save("mine.gazecast")
    write_maps(Path("maps"))
    models = ["mine.gazecast", "maps"]
    evaluate(models=models)
    change()
    again = evaluate(models=models)
    assert again.resumed == unchanged
    assert again.table().equals(evaluate(models=models, out=None).table())


def test_a_changed_map_shows_through_a_link():
    write_maps(Path("real"))
    Path("maps").mkdir()
    symlink(Path("maps/lab"), Path("real").absolute())
    evaluate(models="maps")
    np.save("real/0.npy", np.eye(9)[::-1])
    assert evaluate(models="maps").resumed == 0


def test_a_function_is_never_resumed_from():
    assert [evaluate(models=lambda image: image[..., 0]).resumed for _ in range(2)] == [0, 0]


def test_a_failure_and_a_line_cut_short_are_done_again():
    whole, picture = evaluate(models="gamma", out=None).table(), Path("lab/stimuli/0.png")
    shutil.copy(picture, "sound.png")
    picture.write_bytes(picture.read_bytes()[:200])
    assert len(evaluate(models="gamma").failures) == 1
    ledger = Path(SCORES_FOLDER, LEDGER_NAME)
    ledger.write_bytes(ledger.read_bytes()[:-9])
    shutil.copy("sound.png", picture)
    again = evaluate(models="gamma")
    assert again.resumed == 1 and again.table().equals(whole)
