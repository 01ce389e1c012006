import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast.media.images import load_picture, save_picture

from scenes import photo, write_study

STILL, CLIP = "lab/stimuli/0.png", "lab/stimuli/3.mp4"
CALLS = {
    "regions": lambda **more: gazecast.regions(STILL, **more),
    "regions of a clip": lambda **more: gazecast.regions(CLIP, "a=9,9,99,99", **more),
    "compare": lambda **more: gazecast.compare([STILL, "lab/stimuli/1.png"], **more),
    "scanpath": lambda **more: gazecast.scanpath(STILL, **more),
    "crop": lambda **more: gazecast.crop(STILL, aspect="1:1", **more),
    "crop of a clip": lambda **more: gazecast.crop(CLIP, aspect="1:1", **more),
    "foveate": lambda **more: gazecast.foveate_file(STILL, follow=True, fixations=2, **more),
    "explain": lambda model, **more: gazecast.explain(STILL, **more),
    "evaluate": lambda model, **more: gazecast.evaluate(
        "lab", model, metrics="nss", include_seen=True, **more
    ),
    "fit": lambda **more: gazecast.fit("lab", holdout=0, **more),
    "predict": lambda **more: gazecast.predict([STILL, CLIP], formats="array,html", **more),
}


def redness(image):
    return image[..., 0] / (image.sum(axis=2) + 1.0)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_study(folder / "lab", stills=3, clips=1)
    gazecast.predict(folder / "lab/stimuli", model="gamma", formats="array", out=folder / "maps")
    return folder


@pytest.fixture(autouse=True)
def among_samples(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))


@pytest.mark.parametrize("name", CALLS)
def test_a_copy_of_any_result_shows_and_saves_as_the_call_did(name):
    result = CALLS[name](model="center", out="first")
    copy = replace(result)
    assert isinstance(copy, gazecast.Result) and str(result.written[0]) in str(copy)
    assert json.loads(copy.to_json()) == copy.to_dict()
    assert copy.page().startswith("<!doctype html>") and "<script" not in copy._repr_html_()
    assert all(isinstance(table, pl.DataFrame) for table in copy.tables().values())
    if name in ("evaluate", "fit", "predict"):
        with pytest.raises(gazecast.GazecastError, match="no picture"):
            copy.picture()
    else:
        assert copy.picture().shape[2] == 3 and copy._repr_png_().startswith(b"\x89PNG")
    if name != "predict":
        for first, second in zip(result.written, copy.save("second"), strict=True):
            assert first.name == second.name and first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("model", [redness, "maps", "lab"], ids=["function", "maps", "gaze"])
@pytest.mark.parametrize("name", [name for name in CALLS if name not in ("explain", "fit")])
def test_every_call_takes_whatever_gives_maps(name, model):
    result = CALLS[name](model=model)
    assert not result.failures
    if name == "crop":
        gaze = gazecast.load_study("lab").stimuli[0].fixations
        assert result.window.x < gaze.x.mean() < result.window.x + result.window.width


def test_saving_follows_the_output_rule(monkeypatch):
    result = gazecast.regions(STILL, model="center")
    Path("mine.csv").write_text("mine")
    with pytest.raises(gazecast.GazecastError, match="`overwrite=True`"):
        result.save("mine.csv")
    assert result.save("mine.csv", overwrite=True) == result.save("mine.csv") == [Path("mine.csv")]
    assert pl.read_csv("mine.csv").equals(result.tables()["regions"])
    monkeypatch.chdir("lab/stimuli")
    with pytest.raises(gazecast.GazecastError, match="is an input"):
        result.save("0.png", overwrite=True)


def test_a_changed_copy_draws_and_lists_what_it_holds():
    boxes = {"left": (0, 0, 99, 99), "right": (200, 0, 99, 99)}
    both = gazecast.regions(STILL, boxes, model="center")
    one = gazecast.regions(STILL, {"right": boxes["right"]}, model="center")
    fewer = replace(both, regions=one.regions)
    assert np.array_equal(fewer.picture(), one.picture()) and "left" not in str(fewer)


def test_the_picture_of_a_crop_is_the_crop():
    result = gazecast.crop(STILL, size=(50, 40), model="gamma", out="part.png")
    assert np.array_equal(result.picture(), load_picture("part.png").rgb)


@pytest.mark.parametrize("spelled", [Path.absolute, Path])
def test_what_is_meant_to_be_sent_holds_no_absolute_path(tmp_path, spelled):
    write_study(Path("a/lab"), stills=3)
    gazecast.make_study({"x": [9, 50], "y": 9, "observer": [1, 2]}, {"other": photo()}, "b/lab")
    for twin in "ab":
        shutil.copy("maps/0.npy", shutil.copytree("maps", Path(twin, "maps")) / "other.npy")
    cut = Path("a/lab/stimuli/1.png")
    cut.write_bytes(cut.read_bytes()[:200])
    Path("b/maps/2.npy").write_text("damaged")
    studies, models = ([spelled(Path(t, name)) for t in "ab"] for name in ("lab", "maps"))
    result = gazecast.evaluate(studies, models, metrics="nss", out="sent")
    assert str(Path("maps/2.npy")) in "".join(result.failures)
    other = gazecast.evaluate(studies, "gamma", metrics="nss", out="sent too")
    assert str(Path("lab/stimuli/1.png")) in "".join(other.failures) and len(result.written) == 3
    for path in result.written + other.written:
        assert "b/lab" in path.read_text("utf-8") and tmp_path.name not in path.read_text("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="its file names hold no control codes")
@pytest.mark.parametrize(
    "line",
    [
        "predict {0}.png absent{0}.png -m center",
        "predict {0}.png absent{0}.png -m center --json",
        "compare {0}.png {0}.png -m center -r 0,0,999,99",
        "regions absent{0}.png",
        "regions {0}.png {0}.png",
        "evaluate {0} -m center --metric nss",
        "import {0}/fixations.csv -o new{0}",
        "models {0}.gazecast --{0}",
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="no name there can hold an escape code")
def test_escape_codes_in_names_do_not_reach_the_terminal(cli, line):
    name = "é\x1b]0;title\x07\x9b2J\r"
    shutil.copy(STILL, f"{name}.png")
    write_study(Path(name), stills=2)
    _, out, err = cli(*(word.format(name) for word in line.split()))
    assert "title" in out + err and not set(out + err) & set("\x1b\x07\x9b\r")


def test_json_is_utf_8_on_any_console():
    save_picture(photo(), Path("café 眼.png"))
    command = [sys.executable, "-m", "gazecast", "regions", "café 眼.png", "-m", "center", "--json"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert json.loads(printed.decode())["input"] == "café 眼.png"


def test_failures_show_wherever_a_result_does():
    batch = gazecast.predict("<absent>.png", model="center")
    assert "Failed: <absent>.png" in str(batch) and "&lt;absent&gt;" in batch._repr_html_()
