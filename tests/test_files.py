import subprocess
import sys

import pytest

from gazecast import GazecastError
from gazecast.files import atomic_path, clear_leftovers, workspace

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from gazecast.files import atomic_path
with atomic_path(pathlib.Path(sys.argv[1])) as hidden:
    hidden.write_text("half")
    os._exit(1)
"""


def test_leftovers_are_cleared_but_not_a_live_write_or_a_users_file(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, tmp_path / "a.png"], check=False)
    (tmp_path / ".partial-0123abcd-89abcdef.png").write_text("left by 0.1.0")
    (tmp_path / ".partial-results").write_text("mine")
    assert len(list(tmp_path.iterdir())) == 3
    with atomic_path(tmp_path / "a.png") as hidden:
        hidden.write_text("whole")
        clear_leftovers(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".partial-results", "a.png"]
    assert (tmp_path / "a.png").read_text() == "whole"


def test_an_error_names_the_real_place(tmp_path):
    with pytest.raises(GazecastError) as caught, workspace(tmp_path) as hidden:
        raise GazecastError(f"{hidden / 'a.mp4'}: cannot write")
    assert str(caught.value) == f"{tmp_path / 'a.mp4'}: cannot write"
    assert not list(tmp_path.iterdir())
