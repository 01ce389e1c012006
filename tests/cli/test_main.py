import json
import subprocess
import sys
import time

import pytest

from gazecast import __version__
from gazecast.cli import printing
from gazecast.cli.main import COMMAND_MODULES
from gazecast.media.sources import open_clip


def test_help_imports_nothing_heavy():
    program = (
        "import sys; from gazecast.cli.main import main; main(['--help']);"
        "sys.exit(str({'numpy', 'cv2', 'polars', 'av', 'PIL'} & sys.modules.keys() or '') or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert done.stderr == "" and all(name in done.stdout for name in COMMAND_MODULES)


@pytest.mark.parametrize("command", COMMAND_MODULES)
def test_every_command_has_help(cli, command):
    status, out, _ = cli(command, "--help")
    assert status == 0 and f"gazecast {command}" in out


def test_demo_needs_no_data(cli, tmp_path):
    assert cli("demo", "--out", tmp_path).status == 0
    assert (tmp_path / "astronaut_overlay.png").exists() and (tmp_path / "index.html").exists()
    assert len(list(open_clip(tmp_path / "pan_overlay.mp4"))) == 75


def test_models_lists_papers_and_motion(cli):
    listed = {entry["name"]: entry for entry in json.loads(cli("models", "--json").out)}
    assert (
        len(listed) == 18 and listed["pqft"]["uses_motion"] and not listed["gamma"]["uses_motion"]
    )
    assert "Burt" in cli("models").out
    assert json.loads(cli("models", "gamma", "--json").out)["settings"]["alpha"] == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "nothing"], "no model"),
        (["-m", "gamma", "--set", "alpha"], "NAME=VALUE"),
        (["-m", "gamma", "--format", "gif"], "overlay, fog, map, array, html"),
        (["-m", "gamma", "--fps", "0"], "frame rate"),
    ],
)
def test_mistakes_get_a_message(cli, arguments, message):
    status, _, err = cli("predict", "a.png", *arguments)
    assert status == 1 and message in err


@pytest.mark.parametrize(
    "line",
    [
        "predict a.png -m gamma --model center",
        "compare a.png b.png -m gamma -mcenter",
        "evaluate lab --split train --split=validation",
        "evaluate lab --pair a b --pair c d",
        "import gaze.csv -o one -o two",
    ],
)
def test_a_second_value_for_an_option_that_takes_one_is_refused(cli, line):
    run = cli(*line.split())
    assert run.status == 1 and "is given 2 times" in run.err and "keep one" in run.err


def test_a_setting_cannot_have_two_values(cli):
    assert "alpha two values" in cli("predict", "a.png", "--set", "alpha=1", "--set", "alpha=2").err


def test_an_interrupt_gives_the_status_that_shells_expect(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gazecast.cli.predict.load_model", interrupt)
    assert cli("predict", "a.png") == (130, "", "")


def test_version(cli):
    assert cli("--version") == (0, f"gazecast {__version__}\n", "")


def test_a_long_job_shows_its_progress_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with printing.progress_bar("Quick") as progress:
        progress(1, 4)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(printing, "_BAR_DELAY_S", 0)
    with printing.progress_bar("Slow") as progress:
        progress(1, 4)
        shown, deadline = "", time.monotonic() + 30
        while "25%" not in shown and time.monotonic() < deadline:
            time.sleep(0.05)
            shown += capsys.readouterr().err
    assert "Slow" in shown and "25%" in shown
