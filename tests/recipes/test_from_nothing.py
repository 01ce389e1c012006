"""Each network's recipe as its command runs it, for two steps a stage on tiny made-up studies.

They fetch both pretrained backbones from the model hub, once.
"""

import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

import gazecast
from gazecast.media.images import save_picture
from gazecast.models.neural import dinov2

from network import distil, hedge, prune, stages, teacher, tokens
from scenes import photo, square, write_study

RECIPES = Path(__file__).parents[2] / "recipes"
STILLS = 11
"""The fewest of which one is held out for the calibration."""


def run(recipe, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [recipe, *map(str, arguments)])
        runpy.run_path(str(RECIPES / recipe), run_name="__main__")


def write_studies(folder):
    """One of each kind that the recipes tell apart: photos, web pages, maps and clips."""
    write_study(folder / "osie", stills=STILLS, seed=1)
    write_study(folder / "fiwi", stills=STILLS, seed=2)
    write_study(folder / "hevc", stills=0, clips=2, seed=3)
    for part, picture in (("stimuli", photo()), ("maps", square(99, 99, ground=(0, 0, 0))[..., 0])):
        save_picture(picture, folder / "cat2000" / part / "0.png")
    for study in folder.iterdir():
        rows = [f"{file.name},train\n" for file in (study / "stimuli").iterdir()]
        (study / "stimuli.csv").write_text("stimulus,split\n" + "".join(rows))


def shrink(patch):
    """Few steps, small batches and small pictures; every stage still runs."""
    for name, stage in list(vars(stages).items()):
        if isinstance(stage, stages.Stage):
            lengths = ("student_steps", "head_steps", "collages")
            patch.setattr(
                stages, name, replace(stage, **{n: min(2, getattr(stage, n)) for n in lengths})
            )
    for name in ("TEACHER_POPOUT_SEEDS", "DRAWN_PAGE_SEEDS"):
        patch.setattr(stages, name, getattr(stages, name)[:1])
    patch.setattr(hedge, "STEPS", 2)
    patch.setattr(hedge, "PICTURES_A_STUDY", 2)
    patches_px = 8 * 6 * dinov2.PATCH_PX**2
    patch.setattr(tokens, "STILL_PIXELS", patches_px)
    patch.setattr(tokens, "VIEWS", tuple((patches_px, chance) for _, chance in tokens.VIEWS))
    for module in (distil, prune):
        patch.setattr(module, "INPUT_PIXELS", 128 * 96)
    patch.setattr(teacher, "PICTURES_PER_STEP", 2)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder with the studies, and the files that the recipes wrote from them in turn."""
    folder = tmp_path_factory.mktemp("recipes")
    write_studies(folder / "data")
    data = ["--data", folder / "data", "--studies", "osie", "fiwi", "cat2000", "hevc"]
    work, small = ["--work", folder / "work"], folder / "neural.gazecast"
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        run("neural.py", *data, *work, "--out", small)
        run("neural_large.py", *data, *work, "--small", small, "--out", folder / "large.gazecast")
        del sys.modules["neural"]  # It was imported with the small sizes.
    shutil.rmtree(folder / "work")
    return folder


def assert_predicts(model):
    frames = [square(100 + 9 * step, 120) for step in range(3)]
    for prediction in (model.predict(photo()), *model.stream(frames, fps=25)):
        assert prediction.grid.sum() == pytest.approx(1, abs=1e-4)
        assert 0 < prediction.grid.min() < prediction.grid.max()


def test_the_networks_recipes_give_working_models(built):
    """One test, so that parallel workers do not each train."""
    for name, method in (("neural", "neural"), ("large", "neural-large")):
        model = gazecast.load(built / f"{name}.gazecast")
        assert model.method == method
        assert set(model.trained_on.studies) == {"osie", "fiwi", "cat2000", "hevc"}
        assert_predicts(model)

    small, again = built / "neural.gazecast", built / "again.gazecast"
    run("video_part.py", small, "--data", built / "data", "--out", again)
    weights, refitted = (gazecast.load(file).arrays["video"] for file in (small, again))
    assert np.count_nonzero(weights) > 1
    np.testing.assert_allclose(refitted, weights, atol=1e-3)


def test_the_banks_recipe_gives_a_working_model(tmp_path):
    write_study(tmp_path / "osie", stills=2)
    (tmp_path / "osie" / "stimuli.csv").write_text("stimulus,split\n0.png,train\n1.png,train\n")
    out = tmp_path / "bank.gazecast"
    run("bank_neural.py", "--data", tmp_path, "--studies", "osie", "--out", out)
    model = gazecast.load(out)
    assert model.method == "bank-neural"
    assert_predicts(model)


def test_the_graphs_recipe_gives_the_shipped_graphs(tmp_path, monkeypatch):
    shipped = dinov2.graph_path
    monkeypatch.setattr(dinov2, "graph_path", lambda in_8_bits: tmp_path / shipped(in_8_bits).name)
    run("dinov2_graphs.py")
    for in_8_bits in (True, False):
        assert dinov2.graph_path(in_8_bits).read_bytes() == shipped(in_8_bits).read_bytes()
