import json

import numpy as np
import pytest
from PIL import Image

import gazecast


@pytest.fixture(autouse=True)
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("L", (400, 300)).save("=a.png")
    rows = "Ann Smith,=a,480,390\nAnn Smith,=a,5,5\n=Bo,=a,600,400\n"
    (tmp_path / "Ann Smith.csv").write_text("who,stimulus,x,y\n" + rows)


IMPORT = ["import", "Ann Smith.csv", "--column", "Observer=who", "--screen", "1000X800"]
CENTRED = [*IMPORT, "--placement", "Centred", "--out", "study"]


def test_the_summary_says_what_was_kept_and_dropped(cli):
    out = cli(*CENTRED).out
    assert "2 fixations of 2 observers on 1 stimulus" in out
    assert "1 fixation off the stimulus" in out


def test_no_name_reaches_the_study_or_the_json(cli, tmp_path):
    out = cli(*IMPORT, "--placement", "300,250,400,300", "--out", "study", "--json").out
    assert json.loads(out)["kept"] == {"fixations": 2}
    files = [path for path in (tmp_path / "study").rglob("*") if path.is_file()]
    assert "Ann" not in out
    assert not any(b"Ann Smith" in path.read_bytes() for path in files)


def test_kept_names_stay_text_in_a_spreadsheet(cli, tmp_path):
    cli(*CENTRED, "--keep-names")
    assert "'=a.png,'=Bo,300.0,150.0" in (tmp_path / "study/fixations.csv").read_text()
    assert len(gazecast.load_study("study").stimuli[0].fixations) == 2


def test_the_contact_sheet_shows_gaze_where_it_fell(cli):
    cli(*CENTRED)
    with Image.open("study/contact_sheet.png") as sheet:
        tile = np.asarray(sheet)[12:312, 12:412].max(axis=2)
    assert tile[140, 180] > 200
    assert tile[150, 300] > 200
    assert np.count_nonzero(tile) < 80


def test_a_study_is_replaced_only_on_request_and_other_files_stay(cli, tmp_path):
    cli(*CENTRED)
    (tmp_path / "study/notes.txt").write_text("mine")
    with (tmp_path / "Ann Smith.csv").open("a") as export:
        export.write("Cy,=a,500,400\n")
    assert "--overwrite" in cli(*CENTRED).err
    assert cli(*CENTRED, "--overwrite", "--keep-names").status == 0
    assert "Ann" in (tmp_path / "study/fixations.csv").read_text()
    assert (tmp_path / "study/notes.txt").read_text() == "mine"
    assert not list(tmp_path.rglob(".partial*"))


def test_an_input_is_never_replaced(cli):
    cli(*CENTRED)
    assert "its input" in cli("import", "study", "--out", "study", "--overwrite").err
    assert "its input" in cli(*CENTRED, "--stimuli", "study/stimuli", "--overwrite").err


def test_a_run_that_stops_leaves_nothing(cli, tmp_path, monkeypatch):
    def fail(_placed):
        raise OSError("disk full")

    monkeypatch.setattr("gazecast.jobs.importing.contact_sheet", fail)
    assert cli(*CENTRED).status == 1
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--placement"),
        (["--placement", "left"], "is one of"),
        (["--placement", "1,2,3"], "four numbers"),
        (["--screen", "wide"], "1920x1080"),
        (["--screen", "0x0"], "above zero"),
        (["--column", "x"], "ROLE=NAME"),
        (["--column", "pupil=x"], "no role"),
        (["--column", "x=gaze"], "no column is named 'gaze'"),
    ],
)
def test_bad_options_get_a_message(cli, options, message):
    run = cli(*(IMPORT[:-2] if "--screen" in options else IMPORT), "--out", "study", *options)
    assert run.status == 1
    assert message in run.err
