"""Formats for which no real file is at hand, on small files written from their descriptions."""

import json

import h5py
import numpy as np
import polars as pl
import pytest
from scipy.io import savemat

from gazecast import GazecastError

THREE = [(200, 150), (600, 150), (400, 450)]
X, Y = np.repeat(THREE, 30, axis=0).T.astype(float)
TIME_MS = np.arange(90) * 10.0


@pytest.fixture(autouse=True)
def one_still(lab):
    lab.still()


def iohub(path, **tables):
    with h5py.File(path, "w") as file:
        for name, columns in tables.items():
            device = "experiment" if name == "MessageEvent" else "eyetracker"
            rows = np.rec.fromarrays(np.broadcast_arrays(*columns.values()), names=list(columns))
            file[f"data_collection/events/{device}/{name}"] = rows
    return path


@pytest.mark.parametrize(
    ("units", "across", "down"), [(None, 1, 1), ("height", 600, 600), ("norm", 400, 300)]
)
def test_iohub_samples_in_the_windows_units(lab, units, across, down):
    x, y, is_lost = (X - 400) / across, (300 - Y) / down, X == 600
    eyes = {"left_gaze_x": x * ~is_lost, "left_gaze_y": y, "right_gaze_x": x, "right_gaze_y": y}
    samples = {"time": 3 + TIME_MS / 1000, "status": 20 * is_lost, **eyes}
    file = iohub(lab.path("p.hdf5"), BinocularEyeSampleEvent=samples)
    np.testing.assert_allclose(lab.load(file, screen=(800, 600), units=units).rows("x", "y"), THREE)
    if units:
        with pytest.raises(GazecastError, match="`units`"):
            lab.load(file, screen=(800, 600))


def test_iohub_fixations_are_stamped_at_their_end_and_messages_have_offsets(lab):
    fixations = {"time": [8.5, 9.5], "duration": 0.25, "eye": 21}
    fixations |= {"average_gaze_x": [0, -200], "average_gaze_y": [0, 150]}
    messages = {"time": [9.125], "msg_offset": -0.125, "text": b"show a.png"}
    file = iohub(lab.path("p.h5"), FixationEndEvent=fixations, MessageEvent=messages)
    assert lab.load(file, screen=(800, 600), start="show").rows() == [(200, 150, 250, 250)]


def jspsych(**changes):
    gaze = [{"x": 100 + x / 2, "y": 50 + y / 2, "t": t} for x, y, t in np.c_[X, Y, TIME_MS]]
    box = {"x": 100, "y": 50, "width": 400, "height": 300}
    trial = {"stimulus": "img/a.png", "webgazer_data": gaze, "webgazer_targets": {"#img": box}}
    return [{"subject_id": "Ann", "stimulus": "Hello"}, trial | {"task": "search"} | changes]


@pytest.mark.parametrize("stimulus", ["img/a.png", "<p>Look</p><img id='img' src='img/a.png'>"])
@pytest.mark.parametrize("as_csv", [False, True])
def test_jspsych_places_the_stimulus_by_its_target(lab, stimulus, as_csv):
    trials = jspsych(stimulus=stimulus)
    text = json.dumps(trials, indent=1)
    if as_csv:
        rows = [
            {k: v if isinstance(v, str) else json.dumps(v) for k, v in t.items()} for t in trials
        ]
        text = pl.DataFrame(rows).write_csv(quote_style="always")
    result = lab.load(lab.file("result.txt", text))
    assert result.rows("x", "y", "task") == [(*spot, "search") for spot in THREE]


def test_jspsych_with_two_targets_needs_to_know_which(lab):
    trials = jspsych()
    trials[1]["webgazer_targets"]["#button"] = {"x": 0, "y": 0, "width": 9, "height": 9}
    file = lab.file("p.json", json.dumps(trials))
    with pytest.raises(GazecastError, match="'target': '#img'"):
        lab.load(file)
    assert lab.load(file, columns={"target": "#img"}).rows("x", "y") == THREE


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_a_matlab_matrix_by_its_name_and_numbers(lab, turn):
    data = {"pos": turn(np.c_[TIME_MS * 1000, 2 * X, 2 * Y]), "screenRes": [1600, 1200]}
    savemat(file := lab.path("p.mat"), {"data": data, "calibration": np.eye(3)})
    options = {"columns": {"time": "1", "x": "2", "y": "3"}, "placement": "fit"}
    with pytest.raises(GazecastError, match=r"`array='NAME'`.*data\.pos \(90, 3\)"):
        lab.load(file, **options)
    assert lab.load(file, array="data.pos", **options).rows("x", "y") == THREE


def test_a_matlab_struct_for_each_trial(lab):
    lab.still("b.png")
    trials = [{"x": X, "y": Y, "t": TIME_MS, "image": s, "block": n} for n, s in enumerate("ab")]
    savemat(file := lab.path("p.mat"), {"trials": trials})
    assert lab.load(file).rows("stimulus", "x", "trial", "block")[2:4] == [
        ("a.png", 400, "1", 0),
        ("b.png", 200, "2", 1),
    ]


@pytest.mark.parametrize("first", [0, 1])
def test_gaze_numbered_by_frame_takes_each_frames_own_time(lab, first):
    times_ms = [2000 + 40 * n + 500 * (n > 1) for n in range(25)]
    lab.clip("clip.mkv", times_ms=times_ms)
    rows = [f"{first + frame} {x} 10" for x in (20, 30) for frame in range(25)]
    options = {"columns": {"frame": "1", "x": "2", "y": "3"}, "stimulus": "clip"}
    result = lab.load("\n".join(rows), **options)
    assert result.summary.observers == 2
    assert result.table["onset_ms"].to_list() == times_ms * 2


def test_neon_player_gives_its_surface_and_never_its_camera(lab):
    for name, x in (("ann", 0.25), ("bo", 0.5)):
        export = f"neon/{name}/neon_player/exports/000"
        camera = lab.file(f"{export}/gaze.csv", "timestamp [ns],gaze x [px],gaze y [px]\n1,50,50")
        lab.file(
            f"{export}/surfaces/fixations_on_surface_a.csv",
            "fixation id,start timestamp [ns],duration [ms],fixation detected on surface,"
            "fixation x [normalized],fixation y [normalized]\n"
            f"1,7000000000,100,False,,\n2,7200000000,100,True,{x},0.25",
        )
    rows = lab.load(lab.root / "neon").rows("observer", "x", "y", "onset_ms", "ordinal")
    assert rows == [("p01", 200, 150, 200, 2), ("p02", 400, 150, 200, 2)]
    with pytest.raises(GazecastError, match="scene camera"):
        lab.load(camera, screen=(800, 600))


def test_tobii_glasses_give_each_snapshot_and_never_their_camera(lab):
    lab.still("wall b.png")
    table = {"Recording timestamp [ms]": TIME_MS, "Gaze point 3D X": 1}
    table |= {"Fixation point X": 400, "Fixation point Y": 300}
    with pytest.raises(GazecastError, match="scene camera"):
        lab.load(pl.DataFrame(table).write_csv(), screen=(800, 600), stimulus="a")
    for name, is_on in (("a", Y == 150), ("wall b", Y != 150)):
        for column, values in (
            ("fixation X", X),
            ("fixation Y", Y),
            ("eye movement type index", X),
        ):
            table[f"Mapped {column} [{name}]"] = np.where(is_on, values, np.nan)
    rows = lab.load(pl.DataFrame(table).write_csv()).rows("stimulus", "x")
    assert rows == [("a.png", 200), ("a.png", 600), ("wall b.png", 400)]


@pytest.mark.parametrize(
    "table",
    [
        "MediaName,MediaWidth,MediaHeight,RecordingTimestamp [ms],FixationPointX (MCSpx),"
        "FixationPointY (MCSpx)\na.png,1600,1200,9,400,300",
        "MediaName,MediaPosX (ADCSpx),MediaPosY (ADCSpx),MediaWidth,MediaHeight,"
        "RecordingTimestamp [ms],FixationPointX (ADCSpx),FixationPointY (ADCSpx)\n"
        "a.png,100,50,400,300,9,200,125",
        "image,image_width,image_height,x,y\na,400,300,100,75",
        "Point of regard X\tPoint of regard Y\tImage name\n200\t150\ta",
    ],
)
def test_stated_sizes_are_used_and_names_may_hold_spaces(lab, table):
    assert lab.load(table).rows("x", "y") == [(200, 150)]


def test_pygaze_starts_its_clock_again_with_each_recording(lab):
    lab.still("b.png")
    names = "TimeStamp Event GazePointXLeft GazePointYLeft GazePointX GazePointY".split()
    lines = ["display resolution: 800x600"]
    for name, shift in (("a", 0), ("b", 5)):
        rows = [f"{t}\t\t{x}\t{y}\t{x + shift}\t{y}" for t, x, y in np.c_[TIME_MS, X, Y]]
        lines += ["\t".join(names), *rows[:30], "300\tstart_trial", *rows[30:60]]
        lines += [f"599\tvar image {name}.png", "600\tstop_trial", *rows[60:]]
    rows = lab.load("\n".join(lines)).rows("stimulus", "x", "onset_ms")
    assert rows == [("a.png", 600, 0), ("b.png", 605, 0)]


def test_smi_raw_data_has_the_trackers_fixations(lab):
    table = {"RecordingTime [ms]": 5000 + TIME_MS, "Stimulus": "a.png", "Category Group": "Eye"}
    table |= {"Category Right": np.where(X == 600, "Saccade", "Visual Intake"), "Index Right": X}
    table |= {"Point of Regard Right X [px]": X, "Point of Regard Right Y [px]": Y}
    result = lab.load(pl.DataFrame(table).write_csv(separator="\t"), screen=(800, 600))
    assert result.rows() == [(200, 150, 0, 300), (400, 450, 600, 300)]


def test_smi_columns_are_read_by_name_unless_the_rows_contradict_it(lab):
    lab.still("b.png")
    table = "Type,L POR X [px],L POR Y [px],Trial,Time\nMSG,# Message: b.png,,1,0\n"
    table += "".join(f"SMP,{x},{y},1,{1000 * t}\n" for t, x, y in np.c_[TIME_MS, X, Y])
    assert lab.load(table, screen=(800, 600)).rows("stimulus", "x")[0] == ("b.png", 200)
    events = "Event Type,Trial,Number,Start,End,Duration,Location X,Location Y\n"
    with pytest.raises(GazecastError, match="do not fit the header"):
        lab.load(events + "Fixation L,1,1,5000000,5200000,10,20,200000", screen=(800, 600))
