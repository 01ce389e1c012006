"""The rule for what may be written, on every command in the registry.

A command's line is made from the names of its parameters, so registering it is enough.
"""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import gazecast
from gazecast.cli.main import COMMAND_MODULES, command_named
from gazecast.jobs import destination
from gazecast.jobs.ledger import LEDGER_NAME
from gazecast.media.images import save_picture

from scenes import photo, symlink, write_clip, write_study

ARGUMENTS = {
    "source": "a.png",
    "inputs": "a.png",
    "clips": "c.mp4 --preset ultrafast",
    "versions": "a.png b.png",
    "studies": "lab",
    "study": "lab",
    "sources": "gaze.csv",
    "stimuli": "--stimuli lab/stimuli",
    "aspect": "--aspect 1:1",
    "models": "-m center",
    "metrics": "--metric nss",
}


def lines():
    """For each way to write, a command line that ends in the flag for the destination."""
    found = {
        "predict page": "predict a.png b.png -m center -f html --out",
        "crop path": "crop a.png -m center --aspect 1:1 --path-csv",
        "encode offsets": "encode c.mp4 -m center --offsets",
        "tuebingen": "evaluate a.png -m center --tuebingen",
    }
    for name in COMMAND_MODULES:
        parameters = {parameter.name: parameter for parameter in command_named(name).params}
        if "out" in parameters:
            words = [text for key, text in ARGUMENTS.items() if key in parameters]
            words += ["-m center"] * ("model" in parameters and name != "explain")
            found[name] = " ".join([name, *words, "--out"])
    return found


LINES = lines()


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    save_picture(photo(), folder / "a.png")
    save_picture(photo("coffee"), folder / "b.png")
    write_clip(folder / "c.mp4", [photo(width=64, height=48)] * 2)
    write_study(folder / "lab", stills=3, observers=2)
    shutil.copy(folder / "lab/fixations.csv", folder / "gaze.csv")
    return folder


@pytest.fixture(autouse=True)
def among_samples(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))
    monkeypatch.setattr("gazecast.jobs.demo._FRAMES", 2)


@pytest.fixture(params=LINES)
def write(request, cli):
    def run(out, *more):
        return cli(*LINES[request.param].split(), out, *more)

    run.name = request.param
    return run


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != LEDGER_NAME}


def outputs(write):
    """What a first run writes. A study's description is never replaced once it is edited."""
    run = write("out")
    assert run.status == 0, run.err
    return sorted(path for path in contents("out") if path.name != "study.toml")


def edit_keeping_size_and_time(path):
    before, content = path.stat(), path.read_bytes()
    path.write_bytes(content[:-1] + b" ")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_command_without_out_writes_nothing(cli):
    before = contents()
    for name in COMMAND_MODULES.keys() - LINES.keys():
        assert cli(name).status == 0 and contents() == before


def test_rerunning_works_in_place_in_a_copy_and_after_a_move(write, monkeypatch):
    outputs(write)
    assert write("out").status == 0
    shutil.copytree("out", "copy", copy_function=shutil.copyfile)
    assert write("copy").status == 0
    monkeypatch.chdir(shutil.copytree(".", "../elsewhere", copy_function=shutil.copyfile))
    assert write(Path("out").absolute()).status == 0
    assert Path.cwd().parent.name not in Path("out", LEDGER_NAME).read_text()
    assert not list(Path().rglob(".p*"))


def test_an_edited_output_is_replaced_only_on_request(write):
    for path in outputs(write):
        edit_keeping_size_and_time(path)
        edited = path.read_bytes()
        run = write("out")
        assert run.status == 1 and "--overwrite" in run.err and path.name in run.err
        assert path.read_bytes() == edited
        assert write("out", "--overwrite").status == 0 and path.read_bytes() != edited


@pytest.mark.parametrize("kind", ["foreign", "read-only", "link"])
def test_the_users_files_stay_and_the_refusal_comes_before_the_work(write, kind, monkeypatch):
    for path in outputs(write):
        if kind == "read-only":
            path.chmod(0o444)
        elif kind == "link":
            symlink(path, path.rename(f"my {path.name}").absolute())
        else:
            path.write_text("mine")
    if kind == "foreign":
        Path("out", LEDGER_NAME).unlink()
    Path("a.png").touch()
    Path("c.mp4").touch()
    before = contents()
    monkeypatch.setattr(gazecast.Model, "read", None)
    run = write("out")
    assert run.status == 1 and "--overwrite" in run.err and contents() == before


def test_a_file_that_appears_during_the_work_stays(write, monkeypatch):
    path = outputs(write)[0]
    shutil.rmtree("out")
    make_workspace = destination.workspace

    def after_the_user_saves(folder):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
        return make_workspace(folder)

    monkeypatch.setattr("gazecast.jobs.destination.workspace", after_the_user_saves)
    monkeypatch.setattr("gazecast.jobs.study_destination.workspace", after_the_user_saves)
    assert write("out").status == 1 and path.read_text() == "mine"


@pytest.mark.parametrize("link", [symlink, Path.hardlink_to])
def test_an_input_stays_under_any_name_even_on_request(write, link):
    first = LINES[write.name].split()[1]
    if first.startswith("-"):
        pytest.skip("the command reads no file")
    source = Path(first, "fixations.csv") if Path(first).is_dir() else Path(first)
    paths, before = outputs(write), source.read_bytes()
    for path in paths:
        path.unlink()
        link(path, source.absolute())
    run = write("out", "--overwrite")
    # A batch gives its output another name.
    assert "is an input" in run.err or write.name in ("predict", "encode")
    assert source.read_bytes() == before and all(path.samefile(source) for path in paths)


def test_out_is_a_file_or_a_folder_by_its_name(write):
    suffixes = {path.suffix for path in outputs(write)}
    for folder in ("heat.png/", "results.v2"):
        assert write(folder).status == 0 and contents(folder)
    before = contents()
    for refused in ("x.docx", "gaze.csv/inside", ""):
        assert write(refused).status == 1 and contents() == before
    for suffix in suffixes:
        status, name = write(f"one{suffix.upper()}").status, Path(f"one{suffix.upper()}")
        assert not name.is_dir() and name.is_file() == (status == 0)
        assert status == 0 or write.name == "import" or (write.name, suffix) in NO_ONE_FILE
        assert contents().keys() - before.keys() <= {name}
        before = contents()


NO_ONE_FILE = {("demo", ".png"), ("demo", ".mp4")}


def test_leftovers_of_a_killed_run_are_cleared(write):
    outputs(write)
    (dead := Path("out/.partial-0123456789abcdef/new")).mkdir(parents=True)
    (dead.parent / "lock").touch()
    (dead / "a.png").write_text("half")
    assert write("out").status == 0 and not dead.parent.exists()


def test_json_is_the_only_thing_printed(write):
    assert isinstance(json.loads(write("out", "--json").out), dict)


@pytest.mark.parametrize(
    "line",
    [
        "scanpath lab/stimuli/0.png -m lab -o lab/fixations.csv",
        "scanpath lab/stimuli/0.png -m lab -o lab/STIMULI.csv",
        "scanpath lab/stimuli/0.png -m lab -o lab/stimuli/1.png",
        "scanpath lab/stimuli/0.png -m lab -o lab/stimuli",
        "regions a.png -m center --errors-from lab -o lab/fixations.csv",
        "regions a.png -m center -r boxes.csv -o boxes.csv",
        "compare a.png b.png --version-regions boxes.csv --version-regions boxes.csv -o boxes.csv",
        "crop a.png --size 9x9 -m maps -o maps/a.png",
        "crop lab/stimuli/0.png --size 9x9 -m lab --path-csv lab/fixations.csv",
        "evaluate lab -m center -o lab/fixations.csv",
        "foveate maps --fps 5 -o maps/film.mp4",
        "fit lab -m mine.gazecast -o mine.gazecast",
        "fit lab -m mine.gazecast --set foveate=true -o ./lab/../mine.gazecast",
    ],
)
def test_whatever_is_read_is_an_input(cli, line):
    Path("boxes.csv").write_text("name,x,y,width,height\na,5,5,50,50")
    save_picture(np.eye(24, 32, dtype=np.uint8), Path("maps/a.png"))
    gazecast.load("center").save("mine.gazecast")
    before = contents()
    run = cli(*line.split(), "--overwrite")
    assert run.status == 1 and "is an input" in run.err and contents() == before


def test_outputs_may_lie_beside_a_study_and_below_a_folder_of_frames(cli, monkeypatch):
    for _ in range(2):
        assert cli("evaluate", "lab", "-m", "center", "--metric", "nss", "-o", "lab").status == 0
        assert cli("scanpath", ".", "--fps", 5, "-m", "center", "-o", "below").status == 0
