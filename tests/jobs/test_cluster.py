import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, write_study

distributed = pytest.importorskip("distributed")


def start(*arguments):
    command = [sys.executable, "-m", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd="/")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real scheduler and two worker processes on loopback."""
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    common = ["--scheduler-file", file, "--dashboard-address", "127.0.0.1:0"]
    processes = [start("distributed.cli.dask_scheduler", "--port", 0, *common)]
    processes += [
        start("distributed.cli.dask_worker", "--nthreads", 1, "--no-nanny", *common)
        for _ in range(2)
    ]
    try:
        deadline = time.monotonic() + 60
        while not file.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_evaluate_gives_the_same_scores_on_a_cluster(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path / "lab", stills=4, clips=2)
    local, remote = (
        gazecast.evaluate("lab", models=["gamma"], scheduler=scheduler).table()
        for scheduler in (None, cluster[0])
    )
    assert local.equals(remote)


def test_crops_are_the_same_on_a_cluster(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_picture(photo(), tmp_path / "in" / "a.png")
    (tmp_path / "keep.json").write_text('{"a": [300, 0, 9, 9]}')
    options = {"resize": "64x64", "keep": "keep.json", "model": "center"}
    local, remote = (
        gazecast.crop_many("in", out=out, path_csv=out, scheduler=scheduler, **options)
        for out, scheduler in (("local", None), ("remote", cluster[0]))
    )
    assert len(remote.written) == 2
    assert [p.read_bytes() for p in local.written] == [p.read_bytes() for p in remote.written]


def test_a_batch_survives_a_bad_file_and_a_killed_worker(cluster, tmp_path, monkeypatch):
    address, workers = cluster
    monkeypatch.chdir(tmp_path)
    for index in range(40):
        save_picture(np.roll(photo(), index, axis=1), tmp_path / "in" / f"{index}.png")
    (tmp_path / "in/bad.png").write_text("not a picture")

    def kill_a_worker(done, _total):
        if done == 5:
            os.kill(workers[0].pid, signal.SIGKILL)

    batch = gazecast.predict("in", out="remote", scheduler=address, progress=kill_a_worker)
    gazecast.predict("in", out="local")
    assert [failure.input.name for failure in batch.failed] == ["bad.png"] and len(
        batch.written
    ) == 40
    remote, local = (
        {p.name: p.read_bytes() for p in (tmp_path / name).glob("*.png")}
        for name in ("remote", "local")
    )
    assert remote == local


def test_a_missing_extra_says_how_to_add_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(gazecast.GazecastError, match=r"pip install '\.\[dask\]'"):
        gazecast.predict("a.png", model="gamma", out=tmp_path, scheduler="tcp://127.0.0.1:1")
