"""The same gaze twice counts once, two eyes are one observer, and every file is accounted for."""

import gzip
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from gazecast import GazecastError

HEADER = "x,y,onset_ms,duration_ms\n"
LOOKS = "200,150,0,250\n600,150,300,250\n400,450,600,250\n"


@pytest.fixture(autouse=True)
def one_still(lab):
    lab.still()


def samples():
    time_ms = np.arange(0, 3000, 10)
    return pl.DataFrame({"time_ms": time_ms, "x": 100 + 200 * (time_ms // 1000), "y": 200})


@pytest.mark.parametrize("copy", ["backup/P1.csv", "P1 (2).csv", "Copy of P1.csv", "old/p1.txt"])
@pytest.mark.parametrize("rows", [LOOKS, LOOKS.rsplit("400", 1)[0]])
def test_a_copy_of_a_file_is_no_further_observer(lab, copy, rows):
    lab.file("gaze/P1.csv", HEADER + LOOKS)
    lab.file("gaze/P2.csv", HEADER + LOOKS.replace("150", "160"))
    lab.file(f"gaze/{copy}", HEADER + rows)
    summary = lab.load(lab.root / "gaze").summary
    assert (summary.observers, summary.kept) == (2, {"fixations": 6})
    assert summary.dropped == {"fixations that were there twice": rows.count("\n")}


def test_a_long_recording_counts_once_under_any_name(lab):
    rows = "".join(f"{10 + n},10,{300 * n},250\n" for n in range(30))
    for name in ("ann", "final"):
        lab.file(f"gaze/{name}.csv", HEADER + rows)
    assert lab.load(lab.root / "gaze").summary.observers == 1


@pytest.mark.parametrize("pasted", [slice(None), slice(50, 250)])
def test_pasted_rows_count_once(lab, pasted):
    result = lab.load(pl.concat([samples(), samples()[pasted]]).write_csv())
    assert result.table["x"].to_list() == [100, 300, 500]
    assert result.summary.dropped == {"samples repeated": len(samples()[pasted])}
    assert lab.load(HEADER + LOOKS * 2).summary.dropped == {"fixations repeated": 3}


def test_a_scanpath_without_times_and_a_recording_may_be_pasted_too(lab):
    rows = "".join(f"{10 * n},10\n" for n in range(1, 7))
    assert lab.load("x,y\n" + rows * 2).summary.dropped == {"fixations repeated": 6}
    file = lab.file("p.asc", "MSG 1 TRIALID 1\nEFIX L 10 200 190 30 40 9\n" * 2)
    assert lab.load(file, placement="stimulus").summary.kept == {"fixations": 1}


def test_names_that_differ_in_case_are_one_observer(lab):
    summary = lab.load("subject,x,y\np01,10,10\nP01,20,20").summary
    assert summary.observers == 1
    assert "letter case" in " ".join(summary.notes)


def two_eyes(left, right, column="eye"):
    eyes = [
        samples().with_columns(pl.col("x") + shift, pl.lit(label).alias(column))
        for label, shift in ((left, -10), (right, 10))
    ]
    return pl.concat(eyes).sort("time_ms", maintain_order=True)


@pytest.mark.parametrize(
    "table", [two_eyes(0, 1), two_eyes("OS", "OD"), two_eyes("l", "r").drop("eye")]
)
def test_a_row_for_each_eye_is_merged_whatever_its_label(lab, table):
    assert lab.load(table.write_csv()).table["x"].to_list() == [100, 300, 500]


def test_one_eye_is_chosen_only_where_the_file_says_which_it_is(lab):
    assert lab.load(two_eyes("OS", "OD").write_csv(), eye="right").table["x"][0] == 110
    for table in (two_eyes(0, 1), samples()):
        with pytest.raises(GazecastError, match="which eye is left"):
            lab.load(table.write_csv(), eye="left")
    with pytest.raises(GazecastError, match="left eye was not recorded"):
        lab.load(samples().rename({"x": "right_x", "y": "right_y"}).write_csv(), eye="left")


def test_the_trackers_mean_of_both_eyes_is_no_third_eye(lab):
    table = pl.concat([two_eyes("L", "R"), samples().with_columns(eye=pl.lit("cyclopean"))])
    assert lab.load(table.write_csv()).table["x"].to_list() == [100, 300, 500]


@pytest.mark.parametrize("lost", [1e8, -32768, 9999, 0, None])
def test_one_eye_stands_in_for_a_lost_one(lab, lost):
    is_seen = ~pl.col("time_ms").is_between(1000, 1990)
    left = {f"left_{axis}": pl.when(is_seen).then(axis).otherwise(lost) for axis in "xy"}
    table = samples().select("time_ms", **left, right_x="x", right_y="y")
    assert lab.load(table.write_csv()).table["x"].to_list() == [100, 300, 500]


def test_fixations_that_only_the_lesser_eye_made_are_kept(lab):
    rows = "L,10,10,0,400\nR,30,10,0,200\nR,50,10,500,100\nL,70,10,700,400"
    assert lab.load("eye," + HEADER + rows).table["x"].to_list() == [20, 50, 70]


def test_files_are_known_by_content_and_the_others_are_named(lab):
    lab.path("gaze/P1").write_bytes(gzip.compress((HEADER + LOOKS).encode()))
    lab.file("gaze/P2.log", HEADER + LOOKS.replace("150", "160"))
    lab.file("gaze/P3.csv", HEADER + "200,what,0,250")
    others = {"P4.csv": b"", "P5.edf": b"SR", "notes.docx": b"PK\3\4", "run.py": b"print(1)"}
    for name, content in others.items():
        lab.path(f"gaze/{name}").write_bytes(content)
    summary = lab.load(lab.root / "gaze").summary
    assert summary.observers == 2
    assert all(name in " ".join(summary.skipped) for name in others)
    assert "P3.csv, line 2" in summary.failures[0]
    assert "5 not used" in str(summary)


def test_accented_names_are_found_under_an_ascii_locale(lab):
    lab.still("café.png")
    lab.path("Zoë.csv").write_text("image,x,y\ncafé,10,10", "utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    program = (
        "import gazecast; gazecast.import_study('.', 'study', keep_names=True); "
        "print(len(gazecast.load_study('study').table()))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program], cwd=lab.root, env=os.environ | ascii_only
    )
    assert output.strip() == b"1"
    assert "café.png,Zoë" in (lab.root / "study/fixations.csv").read_text("utf-8")
