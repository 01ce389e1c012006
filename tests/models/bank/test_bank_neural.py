import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast.media.clips import timed_frames
from gazecast.models.bank.neural import NETWORK_OF_VERSION_1
from gazecast.vision.resample import resize

from scenes import correlation, peak, photo

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def bank():
    return gazecast.load("bank-neural")


def pan():
    return [photo(width=360)[:, shift : shift + 320] for shift in range(0, 40, 10)]


def test_the_last_channels_are_the_maps_of_gamma_and_neural(bank):
    explanation = bank.explain(photo())
    assert explanation.channel_names[4:] == ("gamma", "neural")
    for name, channel in zip(("gamma", "neural"), explanation.channels[4:], strict=True):
        assert peak(channel) == pytest.approx(peak(gazecast.load(name).raw_map(photo())), abs=0.07)


def test_equal_weights_give_the_network_back(bank):
    neutral, network = bank.with_settings(reweight=False), gazecast.load("neural")
    np.testing.assert_allclose(neutral.predict(photo()).raw, network.predict(photo()).raw, 1e-4)
    for ours, theirs in zip(neutral.stream(pan()), network.stream(pan()), strict=True):
        np.testing.assert_allclose(ours.raw, theirs.raw, 1e-4)


def test_the_explanation_is_the_raw_map_on_the_grid(bank):
    strong, picture = bank.with_settings(weight_power=2), photo("coffee")
    explanation, small = strong.explain(picture), resize(strong.predict(picture).raw, (15, 20))
    assert correlation(small, explanation.raw) > max(
        0.99, correlation(small, explanation.channels[5])
    )


def test_a_saved_file_keeps_its_network(bank, tmp_path):
    stock = gazecast.load("neural")
    other = stock.replace(arrays=stock.arrays | {"readout": -stock.arrays["readout"]})
    for name, network, model in (("stock", stock, bank), ("other", other, bank.around(other))):
        model.save(tmp_path / f"{name}.gazecast")
        loaded = gazecast.load(tmp_path / f"{name}.gazecast")
        np.testing.assert_array_equal(loaded.arrays["network.readout"], network.arrays["readout"])
        np.testing.assert_array_equal(loaded.network.raw_map(photo()), network.raw_map(photo()))
    with pytest.raises(gazecast.GazecastError, match="gamma is not `neural`"):
        bank.around(gazecast.load("gamma"))


@pytest.mark.parametrize("name", ["bank", "bank-neural"])
def test_the_files_of_version_0_1_0_predict_what_they_did(name, tmp_path):
    """released.json holds the raw maps that its exact mode gave, for a still and a pan's end."""
    revision = f"f386540:src/gazecast/models/weights/{name}.gazecast"
    shown = subprocess.run(["git", "show", revision], cwd=HERE, capture_output=True, check=False)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    (tmp_path / "old.gazecast").write_bytes(shown.stdout)
    old = gazecast.load(tmp_path / "old.gazecast")
    expected = json.loads((HERE / "released.json").read_text())[name]
    for model, least in ((old.with_settings(exact=True), 0.999), (old, 0.97)):
        ((_, last),) = model.follow(timed_frames(pan(), 30), [0.1])
        for found, levels in zip((model.predict(photo()).raw, last.raw), expected, strict=True):
            assert correlation(found, np.reshape(list(bytes.fromhex(levels)), (15, 20))) > least
    if name == "bank-neural":
        assert old.network.files == (NETWORK_OF_VERSION_1,)
