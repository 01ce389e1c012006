import json
import os
import shutil
import signal
import subprocess
import sys
import time

import av
import numpy as np
import pytest

import gazecast
from gazecast.media.images import load_picture, save_picture
from gazecast.media.sources import open_clip

from scenes import peak, photo, square, write_clip

EVERY_FILE = ["overlay", "map", "array"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(inputs, out="out", **options):
    return gazecast.predict(inputs, out=out, **{"model": "gamma", "formats": "map"} | options)


def pictures(folder, *names):
    for index, name in enumerate(names):
        save_picture(np.roll(photo(), 9 * index, axis=1), folder / name)
    return [folder / name for name in names]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".gazecast-done")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_picture_gives_an_overlay_a_map_and_an_array(tmp_path):
    save_picture(image := square(220, 80), tmp_path / "a.png")
    assert len(run("a.png", formats=EVERY_FILE).written) == 3
    density = np.load("out/a.npy")
    assert np.allclose(density, gazecast.load("gamma").predict(image).density(), rtol=1e-3)
    assert peak(load_picture("out/a_map.png").rgb[:, :, 0]) == pytest.approx(
        peak(density), abs=0.03
    )
    change = np.abs(load_picture("out/a_overlay.png").rgb - image.astype(int)).sum(axis=2)
    assert change[55, 220] > 60 and change[235, 5] < 15


def test_a_clip_keeps_its_times_and_sound(tmp_path):
    times_ms = [0, 40, 100, 400, 440]
    frames = [square(60 + 40 * index, 100) for index in range(5)]
    write_clip(tmp_path / "a.mp4", frames, times_ms=times_ms, sound="aac")
    assert not run("a.mp4", formats=EVERY_FILE).failed
    with np.load("out/a.npz") as saved:
        assert 1000 * saved["time_s"] == pytest.approx(times_ms)
        assert np.allclose(
            saved["grid"], [p.grid for p in gazecast.load("gamma").stream("a.mp4")], rtol=1e-3
        )
    for name in ("out/a_overlay.mp4", "out/a_map.mp4"):
        assert [1000 * frame.time_s for frame in open_clip(name)] == pytest.approx(times_ms)
    with av.open("out/a_overlay.mp4") as container:
        assert container.streams.audio


def test_raw_arrays_of_a_clip_that_opens_on_black(tmp_path):
    write_clip(tmp_path / "a.mp4", [np.zeros_like(photo()), photo()])
    run("a.mp4", formats="array", raw=True)
    with np.load("out/a.npz") as saved:
        assert saved["grid"].shape == (2, 128, 171) and saved["grid"].max(axis=(1, 2)).tolist() == [
            0,
            1,
        ]


def test_folders_are_pictures_unless_a_frame_rate_is_given(tmp_path):
    pictures(tmp_path / "in", "take/2.JPG", "take/10.JPG")
    run("in", formats="array")
    run("in", "clips", formats="array", fps=10)
    assert sorted(contents(tmp_path / "out")) == ["take/10.npy", "take/2.npy"]
    with np.load("clips/take.npz") as saved:
        assert saved["time_s"].tolist() == [0, 0.1]
    assert not run("in", "clips", formats="array", fps=10.0).written


def test_inputs_with_one_stem_get_their_own_outputs(tmp_path):
    inputs = pictures(tmp_path, "a/1.jpg", "b/1.jpg", "1.png", "c/x.png", "d/c/X.PNG", "a_1.png")
    assert (
        len(run([*inputs, inputs[0]]).written) == len(set(contents(tmp_path / "out").values())) == 6
    )
    assert len({name.lower() for name in contents(tmp_path / "out")}) == 6


def test_an_input_is_never_overwritten_and_outputs_never_become_inputs(tmp_path):
    pictures(tmp_path, "a.png", "a_map.png")
    before = contents(tmp_path)
    assert len(run(".", ".").written) == 2
    assert before.items() <= contents(tmp_path).items()
    again = run(".", ".")
    assert (len(again.written), len(again.skipped)) == (0, 2)


def test_bad_inputs_are_named_and_the_rest_are_done(tmp_path, cli):
    good, cut = pictures(tmp_path / "in", "good.jpg", "cut.jpg")
    cut.write_bytes(good.read_bytes()[:3000])
    for name in ("in/text.png", "in/text.mp4", "in/text.gif"):
        (tmp_path / name).write_text("hello")
    (tmp_path / "empty").mkdir()
    status, out, err = cli("predict", "in", "empty", "absent.png", "-m", "gamma", "--json")
    assert status == 1 and json.loads(out)["written"] == [
        os.path.normpath("gazecast-out/good_overlay.png")
    ]
    for name in ("cut.jpg", "text.png", "text.mp4", "text.gif", "empty", "absent.png"):
        assert name in err
    assert "Traceback" not in err and list(contents(tmp_path / "gazecast-out")) == [
        "good_overlay.png"
    ]


def test_a_rerun_skips_what_is_finished_and_redoes_what_is_stale(tmp_path):
    inputs = pictures(tmp_path, "a.bmp", "b.bmp", "c.bmp", "d.bmp")
    run(inputs)
    assert len(run(inputs).skipped) == 4
    old = inputs[0].stat()
    shutil.copyfile(inputs[3], inputs[0])
    os.utime(inputs[0], ns=(old.st_atime_ns, old.st_mtime_ns))
    (tmp_path / "out/b_map.png").unlink()
    (tmp_path / "out/c_map.png").write_bytes(b"damaged")
    batch = run(inputs)
    assert [path.name for path in batch.skipped] == ["d_map.png"]
    assert [failure.input.name for failure in batch.failed] == ["c.bmp"]
    assert not run(inputs, model=gazecast.load("gamma", alpha=2)).skipped
    assert not run(inputs, model=gazecast.load("gamma", alpha=2), raw=True).skipped


def test_workers_and_formats_do_not_change_the_result(tmp_path):
    save_picture(photo(width=2400, height=1600), tmp_path / "in/large.jpg")
    pictures(tmp_path / "in", *(f"{index}.png" for index in range(6)))
    run("in", "one", workers=1)
    run("in", "three", workers=3, formats=EVERY_FILE)
    assert contents(tmp_path / "one").items() <= contents(tmp_path / "three").items()


def start(*arguments, **options):
    command = [sys.executable, "-m", "gazecast", "predict", "-m", "gamma", *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_batch_resumes_to_a_clean_result(tmp_path, name):
    pictures(tmp_path / "in", "a.png", "b.png")
    write_clip(tmp_path / "in/c.mp4", [photo()] * 400)
    with start(
        *("in", "-o", "out", "-f", "array", "--workers", "2"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (tmp_path / "out/.gazecast-done").exists():
            time.sleep(0.005)
        time.sleep(0.05)
        process.send_signal(getattr(signal, name))
    assert not (tmp_path / "out/c.npz").exists()
    assert run("in", formats="array").skipped
    run("in", "clean", formats="array")
    assert contents(tmp_path / "out") == contents(tmp_path / "clean")


@pytest.mark.skipif(sys.platform == "win32", reason="no file size limit to stand for a full disk")
def test_a_full_disk_leaves_no_half_written_file(tmp_path):
    import resource

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    pictures(tmp_path / "in", "a.png")
    write_clip(tmp_path / "in/b.mp4", [np.roll(photo(), 9 * index, 0) for index in range(30)])
    with start("in", "-o", "out", preexec_fn=limit_file_size, stderr=subprocess.PIPE) as process:
        err = process.communicate()[1].decode()
    assert process.returncode == 1 and "a.png" in err and "b.mp4" in err and "Traceback" not in err
    assert contents(tmp_path / "out") == {}
    assert len(run("in", formats="overlay").written) == 2


def test_progress_runs_through_a_clip(tmp_path):
    write_clip(tmp_path / "a.mp4", [photo()] * 4)
    seen = []
    run("a.mp4", progress=lambda done, total: seen.append(done / total))
    assert seen == [0.25, 0.5, 0.75, 1, 1]


@pytest.mark.parametrize(
    ("out", "formats", "usual"),
    [("x.png", None, "a_overlay.png"), ("x.png", "map", "a_map.png"), ("x.npy", None, "a.npy")],
)
def test_one_file_is_the_format_that_its_name_implies(tmp_path, out, formats, usual):
    pictures(tmp_path, "a.png")
    run("a.png", formats=EVERY_FILE)
    (path,) = run("a.png", out, formats=formats).written
    assert path.name == out and path.read_bytes() == (tmp_path / "out" / usual).read_bytes()


def test_one_file_takes_one_input_and_one_format(tmp_path):
    inputs = pictures(tmp_path, "a.png", "b.png")
    with pytest.raises(gazecast.GazecastError, match="2 inputs"):
        run(inputs, "x.png")
    with pytest.raises(gazecast.GazecastError, match="one format"):
        run("a.png", "x.png", formats=["map", "overlay"])
    assert "ends in .png" in run("a.png", "x.mp4").failures[0]


def test_two_runs_into_one_folder_both_finish_and_keep_their_files_apart(tmp_path):
    write_clip(tmp_path / "a.mp4", [photo()] * 60)
    meanwhile = []

    def run_another(done, _total):
        if done > 0.9 and not meanwhile:
            meanwhile.append(run("a.mp4", model="center"))

    assert run("a.mp4", progress=run_another).written == meanwhile[0].written != []
    assert run("a.mp4").skipped
    assert run("a.mp4", model="center").written


def test_an_output_is_known_through_any_folder_above_it_and_after_a_move(tmp_path):
    pictures(tmp_path / "work/in", "sub/a.png")
    run("work/in", "work/out")
    (tmp_path / "work").rename(tmp_path / "moved")
    assert run("moved/in/sub", "moved/out/sub").skipped
    assert run("moved/in/sub", "moved/out/sub", raw=True).written
    assert run("moved/in", "moved/out").written


def test_the_ledger_of_the_first_release_still_counts(tmp_path):
    pictures(tmp_path / "in", "sub/a.png", "sub/b.png")
    kept, edited = pictures(tmp_path / "out", "sub/a_map.png", "sub/b_map.png")
    states = {
        path.name: f"{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in (kept, edited)
    }
    lines = [json.dumps([f"sub/{name}", "0" * 32, state]) for name, state in states.items()]
    (tmp_path / "out/.gazecast-done").write_text("\n" + "\n".join(lines) + '\n["cut sh')
    edited.write_text("mine")
    batch = run("in")
    assert [path.name for path in batch.written] == [kept.name] and edited.read_text() == "mine"
    assert "was changed" in batch.failures[0] and run("in").skipped == batch.written
