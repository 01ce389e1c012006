import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import GazecastError
from gazecast.models.registry import shipped_path


def rewritten(path, *, header=None, members=None):
    with zipfile.ZipFile(shipped_path("gamma")) as source, zipfile.ZipFile(path, "w") as target:
        content = {name: source.read(name) for name in source.namelist()}
        content["header.json"] = json.dumps(json.loads(content["header.json"]) | (header or {}))
        for name, member in (content | (members or {})).items():
            target.writestr(name, member)
    return path


def test_settings_and_training_data_are_kept(tmp_path):
    model = gazecast.load("gamma", alpha=2, k="1,20", mu=[1, 2])
    model.save(tmp_path / "mine.gazecast")
    again = gazecast.load(tmp_path / "mine.gazecast")
    assert (again.name, again.settings, again.still) == ("mine", model.settings, model.still)
    assert again.settings.k == (1, 20) and "osie" in again.trained_on.studies


@pytest.mark.parametrize("name", ["aim", "icl", "fes", "judd", "regression"])
def test_an_array_of_the_wrong_shape_is_named(name):
    model = gazecast.load(name)
    shortened = model.replace(arrays={key: array[1:] for key, array in model.arrays.items()})
    with pytest.raises(GazecastError, match="has the wrong shape"):
        shortened.predict(np.eye(48, 64))


def test_a_pickle_inside_is_never_loaded(tmp_path):
    np.save(buffer := io.BytesIO(), np.array([{}]), allow_pickle=True)
    with pytest.raises(GazecastError, match="damaged"):
        gazecast.load(rewritten(tmp_path / "a", members={"extra.npy": buffer.getvalue()}))


def test_an_absurd_array_size_is_refused(tmp_path):
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**7, 10**7)}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    with pytest.raises(GazecastError, match="damaged"):
        gazecast.load(rewritten(tmp_path / "a", members={"extra.npy": buffer.getvalue()}))


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"format_version": 99}, "upgrade gazecast"),
        ({"method": "os:system"}, "unknown method"),
        ({"still": {"slopes": [1]}}, "damaged"),
        ({"settings": {"working_pixels": 10**12}}, "working_pixels"),
    ],
)
def test_a_header_that_cannot_be_used_says_why(tmp_path, header, message):
    with pytest.raises(GazecastError, match=message):
        gazecast.load(rewritten(tmp_path / "a", header=header))


@given(st.floats(0, 0.999), st.binary(min_size=1, max_size=6))
def test_a_damaged_file_loads_or_gives_a_message(tmp_path_factory, where, junk):
    content = shipped_path("center").read_bytes()
    at, path = int(where * len(content)), tmp_path_factory.mktemp("damaged") / "a.gazecast"
    path.write_bytes(content[:at] + junk + content[at + len(junk) :])
    try:
        assert gazecast.load(path).settings.sigma == 0.2
    except GazecastError as error:
        assert "a.gazecast" in str(error)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("gama", {}, "no model.*gamma"),
        ("gamma", {"alfa": 2}, "no setting 'alfa'.*alpha"),
        ("gamma", {"alpha": "2,5"}, "alpha"),
        ("gamma", {"alpha": "nan"}, "alpha"),
        ("gamma", {"alpha": -1}, "alpha"),
        ("gamma", {"k": (1, 2, 3)}, "as many surrounds"),
    ],
)
def test_bad_names_and_settings_are_explained(name, settings, message):
    with pytest.raises(GazecastError, match=message):
        gazecast.load(name, **settings)


def test_a_file_of_format_version_1_opens_whole(tmp_path):
    """Written out here, so that no change to the writer can change it."""
    calibration = {"blur": 0.025, "slopes": [0.5] * 15, "prior": [0, 0.5, -4, -6, -1]}
    header = {
        "format_version": 1,
        "method": "gamma",
        "settings": {"foveate": False, "field_deg": 30, "k": [1, 9], "mu": [1, 1], "alpha": 2},
        "still": calibration,
        "video": calibration | {"blur": 0.05},
        "studies": ["lab"],
    }
    np.save(fingerprints := io.BytesIO(), np.full((1, 32), 85, np.uint8))
    with zipfile.ZipFile(tmp_path / "old", "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        archive.writestr("trained_on.npy", fingerprints.getvalue())
    model = gazecast.load(tmp_path / "old")
    assert (model.settings.k, model.settings.alpha, model.video.blur) == ((1, 9), 2, 0.05)
    assert model.still.prior == (0, 0.5, -4, -6, -1) and model.trained_on.studies == ("lab",)
    assert model.trained_on.fingerprints.tolist() == [[85] * 32]
