"""What a network's file says, and what it may not."""

import json
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast.errors import GazecastError
from gazecast.models.neural.dinov2 import HUB_NAME
from gazecast.vision.resample import resize

from scenes import photo

HERE = Path(__file__).parent
RELEASED = "f386540:src/gazecast/models/weights"


def coarse_grids(model):
    """Of a still and of a pan's last frame. released.json holds what version 0.1.0 gave."""
    wide = photo("astronaut", 400, 240)
    *_, last = model.stream([wide[:, 4 * n : 4 * n + 320] for n in range(8)], fps=25)
    return [resize(p.grid, (6, 8)) * p.grid.size for p in (model.predict(wide), last)]


@pytest.mark.parametrize("name", ["neural", "neural-large"])
def test_a_file_of_the_first_release_predicts_what_it_did(name, tmp_path):
    shown = subprocess.run(
        ["git", "show", f"{RELEASED}/{name}.gazecast"], cwd=HERE, capture_output=True
    )
    if shown.returncode:
        pytest.skip("needs the project's history")
    (tmp_path / "old.gazecast").write_bytes(shown.stdout)
    expected = json.loads((HERE / "released.json").read_text())[name]
    grids = coarse_grids(gazecast.load(tmp_path / "old.gazecast"))
    np.testing.assert_allclose(grids, expected, rtol=1e-3, atol=2e-4)


def test_the_file_decides_the_input_size():
    model = gazecast.load("neural")
    smaller = model.replace(arrays={**model.arrays, "network_pixels": np.array(256 * 192)})
    assert smaller.raw_map(photo()).shape == (192 // 4, 256 // 4)


@pytest.mark.parametrize("value", [0, 10**12, np.nan, [1, 2]])
def test_an_absurd_input_size_is_a_clear_error(value):
    model = gazecast.load("neural")
    with pytest.raises(GazecastError, match="damaged"):
        model.replace(arrays={**model.arrays, "network_pixels": np.array(value)}).predict(photo())


def test_a_graph_cannot_read_another_file(tmp_path, monkeypatch):
    onnx = pytest.importorskip("onnx")
    monkeypatch.chdir(tmp_path)
    model = gazecast.load("neural")
    graph = onnx.load_from_string(model.arrays["graph"].tobytes())
    onnx.save(graph, "graph.onnx", save_as_external_data=True, location="beside.bin")
    arrays = {**model.arrays, "graph": np.fromfile("graph.onnx", np.uint8)}
    model.replace(arrays=arrays).save("outside.gazecast")
    with pytest.raises(GazecastError, match="refers to other files"):
        gazecast.load("outside.gazecast").predict(photo())


def test_a_file_cannot_choose_the_backbone(tmp_path):
    saved, edited = tmp_path / "saved.gazecast", tmp_path / "edited.gazecast"
    gazecast.load("neural-large", backbone=str(tmp_path), interval_s=1).save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w") as copy:
        header = json.loads(source.read("header.json"))
        assert "backbone" not in header["settings"]
        header["settings"]["backbone"] = str(tmp_path)
        for name in source.namelist():
            copy.writestr(name, json.dumps(header) if name == "header.json" else source.read(name))
    settings = gazecast.load(edited).settings
    assert (settings.backbone, settings.interval_s) == (HUB_NAME, 1)
