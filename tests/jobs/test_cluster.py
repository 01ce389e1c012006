import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, write_clip, write_study

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a scheduler on loopback, whose one worker process is started again when it dies."""
    import dask

    settings = {"distributed.scheduler.allowed-failures": 0}
    with pytest.MonkeyPatch.context() as patch, dask.config.set(settings):
        patch.chdir(tmp_path_factory.mktemp("elsewhere"))
        with distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=".",
        ) as cluster:
            yield cluster.scheduler_address


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dying_on_black():
    def model(image):  # Nested, so that it is sent whole to a worker that cannot import this file.
        if not image.any():
            os._exit(1)
        return image[..., 0]

    return model


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_evaluate_gives_the_same_scores_on_a_cluster_and_resumes_there(address):
    write_study(Path("lab"), stills=4, clips=2)
    local = gazecast.evaluate("lab", "gamma")
    for resumed in (0, 6):
        remote = gazecast.evaluate("lab", "gamma", scheduler=address, out="scores.csv")
        assert remote.table().equals(local.table()) and remote.resumed == resumed
    assert gazecast.evaluate("lab", "gamma", out="scores.csv").resumed == 6


@pytest.mark.parametrize(
    "line",
    [
        "crop in --resize 32x32 --keep keep.json --preset ultrafast --path-csv {0} --out {0}",
        "encode in --preset ultrafast --offsets {0} --out {0}",
        "predict in --format map --out {0}",
    ],
)
def test_files_are_the_same_on_a_cluster_and_resume_either_way(address, cli, line):
    save_picture(photo(), Path("in/a.png"))
    write_clip(Path("in/b.mp4"), [photo(width=64, height=48)] * 3)
    Path("keep.json").write_text('{"a": [30, 0, 9, 9]}')

    def run(out, *more):
        batch = json.loads(cli(*line.format(out).split(), "-m", "center", "--json", *more).out)
        return [contents(map(Path, batch[kind])) for kind in ("written", "skipped")]

    (local, _), (remote, _) = run("local", "--workers", 1), run("remote", "--scheduler", address)
    assert len(remote) >= 2 and remote == local
    assert run("remote") == run("local", "--scheduler", address) == [{}, local]


def test_an_input_that_kills_its_worker_is_named_and_the_rest_are_done(address):
    for index in range(12):
        save_picture(np.roll(photo(), index, axis=1) * (index != 3), Path(f"in/{index}.png"))
    Path("in/bad.png").write_text("not a picture")
    batch = gazecast.predict("in", model=dying_on_black(), out="remote", scheduler=address)
    assert [failure.input.name for failure in batch.failed] == ["3.png", "bad.png"]
    assert batch.failures[0].startswith(f"{Path('in/3.png')}: kills each Dask worker")
    Path("in/3.png").unlink()
    local = gazecast.predict("in", model=dying_on_black(), out="local")
    assert len(batch.written) == 11 and contents(batch.written) == contents(local.written)
    assert not list(Path("remote").glob(".partial*"))


def test_a_stimulus_that_kills_its_worker_is_named_and_the_rest_are_scored(address):
    write_study(Path("lab"), stills=3)
    save_picture(photo() * 0, Path("lab/stimuli/1.png"))
    scores = gazecast.evaluate("lab", dying_on_black(), metrics="nss", scheduler=address)
    assert set(scores.table()["stimulus"]) == {"0.png", "2.png"}
    (failure,) = scores.failures
    assert failure.startswith(f"{Path('lab/stimuli/1.png')}: kills each Dask worker")


def test_a_missing_extra_says_how_to_add_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(gazecast.GazecastError, match=r"pip install '\.\[dask\]'"):
        gazecast.predict("a.png", model="gamma", out="out", scheduler="tcp://127.0.0.1:1")
