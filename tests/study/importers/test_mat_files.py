import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from gazecast import GazecastError
from gazecast.study.importers.mat_files import read_variables

MARKS = np.arange(15).reshape(3, 5) % 4
TRIALS = np.array([("a.jpg", MARKS), ("Öl.png", MARKS.T)], [("img", object), ("marks", object)])
VARIABLES = {
    "marks": MARKS.astype(np.uint8),
    "n": 1.5,
    "trials": TRIALS,
    "cells": np.array([MARKS / 2, {"name": "x"}], object),
    "sparse": scipy.sparse.csc_array(MARKS * 1.0),
    "complex": MARKS * 1j,
}
WRITTEN_BY_MATLAB = Path(scipy.io.matlab.__file__).parent / "tests/data"


def saved(**options):
    scipy.io.savemat(buffer := io.BytesIO(), VARIABLES, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("compressed", [False, True])
def test_what_scipy_writes_comes_back(tmp_path, compressed):
    (path := tmp_path / "a.mat").write_bytes(saved(do_compression=compressed))
    expected = {
        "marks": MARKS,
        "n": [[1.5]],
        "trials": [{"img": "a.jpg", "marks": MARKS}, {"img": "Öl.png", "marks": MARKS.T}],
        "cells": [MARKS / 2, {"name": "x"}],
        "sparse": MARKS,
        "complex": None,
    }
    np.testing.assert_equal(read_variables(path), expected)


@pytest.mark.parametrize("version", ["6.1_SOL2", "6.5.1_GLNX86", "7.4_GLNX86"])
@pytest.mark.parametrize("name", ["testmatrix", "test3dmatrix", "testsparse", "teststring"])
def test_matlabs_own_files_in_either_byte_order(name, version):
    path = WRITTEN_BY_MATLAB / f"{name}_{version}.mat"
    expected = scipy.io.loadmat(path, spmatrix=False)[name]
    expected = expected.toarray() if name == "testsparse" else expected
    assert np.all(read_variables(path)[name] == expected)


def test_version_7_3_is_refused_with_the_remedy():
    with pytest.raises(GazecastError, match="-v7"):
        read_variables(WRITTEN_BY_MATLAB / "testhdf5_7.4_GLNX86.mat")


def test_a_cut_off_file_is_refused(tmp_path):
    (path := tmp_path / "a.mat").write_bytes(saved()[:-30])
    with pytest.raises(GazecastError, match="cut off"):
        read_variables(path)


@given(st.integers(120, len(saved())), st.binary(max_size=4))
def test_damage_gives_variables_or_a_message(tmp_path_factory, at, junk):
    path = tmp_path_factory.mktemp("damaged") / "a.mat"
    path.write_bytes(saved()[:at] + junk + saved()[at + len(junk) :])
    with suppress(GazecastError):
        assert isinstance(read_variables(path), dict)
