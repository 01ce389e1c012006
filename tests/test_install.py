"""The built wheel, used from outside the checkout by a user with an empty home folder."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from scenes import write_study

COMMANDS = """
import gazecast
from gazecast.cli.main import main

assert "unpacked" in gazecast.__file__
fitting = "fit lab -o mine.gazecast", "evaluate lab -m mine.gazecast -o scores"
for line in ("demo", "predict lab/stimuli", *fitting):
    assert main(line.split()) == 0
"""


def test_the_wheel_is_whole_and_leaves_nothing_in_its_folder_or_at_home(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parent.parent)).build(directory=str(tmp_path))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(package := tmp_path / "unpacked")
    (home := tmp_path / "home").mkdir()
    write_study(tmp_path / "lab", stills=6)
    before = set(package.rglob("*"))
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(package)}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
    environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
    subprocess.run(
        [sys.executable, "-B", "-c", COMMANDS], cwd=tmp_path, env=environment, check=True
    )
    assert (tmp_path / "scores/report.html").exists() and set(package.rglob("*")) == before
    # ONNX Runtime's telemetry would leave its device identifier here.
    assert not list(home.iterdir())
