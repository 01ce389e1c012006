"""These fetch the backbone from the model hub, once."""

import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

import gazecast
from gazecast.errors import GazecastError
from gazecast.models.neural import dinov2
from gazecast.models.neural.layout import Layout

from scenes import correlation, photo
from search_displays import KINDS, TARGETS, display, winner


@pytest.fixture(scope="module")
def folder():
    return dinov2.weights_path(dinov2.HUB_NAME).parent


def test_a_backbone_in_a_folder_gives_what_the_hubs_does(folder):
    image = photo(width=500, height=200)
    grid = gazecast.load("neural-large", backbone=str(folder)).predict(image).grid
    np.testing.assert_array_equal(gazecast.load("neural-large").predict(image).grid, grid)
    assert correlation(grid, gazecast.load().predict(image).grid) < 0.995


@pytest.mark.parametrize(("in_8_bits", "likeness"), [(True, 0.98), (False, 0.99999)])
def test_tokens_are_the_hidden_states_of_transformers(in_8_bits, likeness):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    image = photo(width=224, height=168)
    pixels = (image / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    batch = torch.tensor(pixels, dtype=torch.float32).permute(2, 0, 1)[None]
    reference = transformers.Dinov2Model.from_pretrained(
        dinov2.HUB_NAME, revision=dinov2.HUB_REVISION
    )
    with torch.no_grad():
        states = reference(batch, output_hidden_states=True).hidden_states
    expected = [torch.layer_norm(states[layer][0, 1:], [384]) for layer in dinov2.LAYERS]

    tokens = dinov2.load_backbone(in_8_bits=in_8_bits).tokens(image, 224 * 168)
    assert correlation(tokens, torch.cat(expected, dim=1).numpy()) > likeness


def test_it_runs_without_torch_or_onnx():
    code = (
        "import sys; sys.modules.update(torch=None, transformers=None, onnx=None);"
        "import gazecast, numpy; gazecast.load('neural-large').predict(numpy.eye(64))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_video_runs_the_backbone_at_its_interval_and_resolution(monkeypatch):
    areas = []

    def tokens(_backbone, _image, pixels):
        areas.append(pixels)
        return np.zeros((15, 20, 1920), np.float32)

    monkeypatch.setattr(dinov2.Backbone, "tokens", tokens)
    model = gazecast.load("neural-large", interval_s=0.5)
    assert len(list(model.stream([photo()] * 12, fps=10))) == 12
    assert areas == [Layout.of(model.arrays).backbone_video_pixels] * 3


@pytest.mark.parametrize("kind", KINDS)
def test_the_odd_item_pops_out(kind):
    model, target = gazecast.load("neural-large"), TARGETS[KINDS.index(kind) % len(TARGETS)]
    assert winner(model.predict(display(kind, target)).grid) == target


def test_a_folder_without_the_backbone_is_a_clear_error(tmp_path):
    model = gazecast.load("neural-large", backbone=str(tmp_path))
    with pytest.raises(GazecastError, match="does not hold the weights"):
        model.predict(photo())
    save_file({"encoder.other": np.ones(3, np.float32)}, tmp_path / dinov2.WEIGHTS_FILE)
    with pytest.raises(GazecastError, match="does not hold the weights"):
        model.predict(photo())


def test_offline_with_no_copy_the_message_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(GazecastError, match=r"Connect to the internet once, or copy model\.safe"):
        dinov2.weights_path(dinov2.HUB_NAME)


@pytest.mark.parametrize("name", ["neural", "neural-large"])
def test_a_change_of_weights_moves_the_log_map_by_its_terms(name):
    model = gazecast.load(name)
    before, *terms = model.feature_maps(photo())
    change = np.random.default_rng(0).normal(0, 0.02, len(terms)) / (np.std(terms, (1, 2)) + 0.1)
    after = model.reweighted(change.astype(np.float32), is_video=False).feature_maps(photo())[0]
    foretold = np.tensordot(change, terms, 1)
    assert correlation(after - before, foretold) > 0.97
    assert np.std(after - before) == pytest.approx(np.std(foretold), rel=0.1)
