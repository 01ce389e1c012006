import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast import GazecastError


@pytest.mark.parametrize(
    ("position", "options"),
    [
        ((100, 150), {}),
        ((100, 150), {"screen": (800, 600)}),
        ((660, 390), {"screen": (1920, 1080), "placement": "centered"}),
        ((420, 270), {"screen": (1920, 1080), "placement": "fit"}),
        ((240, 180), {"screen": (1920, 1080), "placement": "fill"}),
        ((240, 270), {"screen": (1920, 1080), "placement": "stretch"}),
        ((60, 95), {"placement": (10, 20, 400, 300)}),
        ((0.125, 0.25), {"units": "normalized"}),
        ((0.125, 0.75), {"units": "normalized", "origin": "bottom-left"}),
        ((0.21875, 0.25), {"units": "normalized", "screen": (1920, 1080), "placement": "fit"}),
        ((-300, -150), {"origin": "center"}),
        ((-10, -5), {"origin": "center", "units": "deg", "px_per_degree": 30}),
        ((-540, 270), {"origin": "center-y-up", "screen": (1920, 1080), "placement": "fit"}),
    ],
)
def test_geometry(lab, position, options):
    lab.still()
    assert lab.load("x,y\n{},{}".format(*position), **options).rows("x", "y") == [(100, 150)]


@pytest.mark.parametrize(
    ("scale", "shift", "options", "message"),
    [
        (1, 0, {"screen": (1920, 1080)}, "Give `placement="),
        (1, 0, {"placement": "fit"}, "Give `screen`"),
        (1, 300, {}, "coordinates of a screen"),
        (1, -400, {}, "origin may be the centre"),
        (1 / 600, 0, {}, "from 0 to 1"),
        (0.5, 0, {}, "shown smaller"),
    ],
)
def test_gaze_that_does_not_fit_is_refused_with_the_likely_cause(
    lab, scale, shift, options, message
):
    for name in "abc":
        lab.still(f"{name}.png")
    x, y = np.random.default_rng(0).uniform(0, 600, (2, 300)) * scale + shift
    table = pl.DataFrame({"stimulus": list("abc") * 100, "x": x, "y": y}).write_csv()
    with pytest.raises(GazecastError, match=message):
        lab.load(table, **options)
    if not options:
        assert lab.load(table, max_outside=1).summary.stimuli == 3


def pursuit(first_ms=70_000):
    time_ms = np.arange(0, 1200, 10)
    return pl.DataFrame({"time_ms": time_ms + first_ms, "x": 5 + time_ms / 20, "y": 20.0})


def test_samples_on_a_clip_stay_samples(lab):
    lab.clip()
    result = lab.load(pursuit().write_csv(), start="first-row", delay_ms=100)
    assert result.rows()[:2] == [(10, 20, 0, 10), (10.5, 20, 10, 10)]
    assert result.summary.kept == {"samples": 100}
    assert result.summary.dropped == {
        "samples before the stimulus appeared": 10,
        "samples after the clip ended": 10,
    }


def test_a_sample_does_not_bridge_a_gap(lab):
    lab.clip()
    lab.load(pursuit(0).filter(~pl.col("time_ms").is_between(300, 500)).write_csv())
    fixations = gazecast.load_study(lab.root / "study").stimuli[0].fixations
    assert [len(fixations.in_progress(time_s)) for time_s in (0.295, 0.4, 0.51)] == [1, 0, 1]


def test_a_clip_needs_to_know_when_it_began(lab):
    lab.clip()
    with pytest.raises(GazecastError, match="`start='first-row'`"):
        lab.load(pursuit().write_csv())
    with pytest.raises(GazecastError, match="needs times"):
        lab.load("x,y\n10,10\n20,20")


def test_time_counts_from_a_late_first_frame_unless_it_is_on_the_frames_clock(lab):
    lab.clip("clip.mkv", times_ms=range(2000, 3000, 40))
    assert lab.load(pursuit().write_csv(), start="first-row").rows("onset_ms")[0] == (2000,)
    assert lab.load("x,y,onset_ms,duration_ms\n9,9,2100,200").rows("onset_ms") == [(2100,)]


@pytest.mark.parametrize("name", ["{observer}_trial{stimulus}.csv", "{stimulus}/{observer}.csv"])
def test_stimuli_and_observers_come_from_file_names(lab, name):
    for stimulus in ("1", "10"):
        lab.still(f"{stimulus}.png")
        for observer in ("P1", "P10"):
            file = name.format(observer=observer, stimulus=stimulus)
            lab.file(f"gaze/{file}", f"x,y\n{stimulus},{observer[1:]}0")
    assert lab.load(lab.root / "gaze").rows("stimulus", "observer", "x", "y") == [
        ("1.png", "p01", 1, 10),
        ("1.png", "p02", 1, 100),
        ("10.png", "p01", 10, 10),
        ("10.png", "p02", 10, 100),
    ]


def test_the_stimulus_is_never_picked_from_several(lab):
    lab.still("1.png")
    lab.still("2.png")
    with pytest.raises(GazecastError, match="`stimulus='NAME'`"):
        lab.load(lab.file("subject_1.csv", "x,y\n10,10"))


def test_the_scale_of_the_screen_becomes_that_of_the_stimulus(lab):
    lab.still()
    lab.load("x,y\n100,100", screen=(1600, 1200), placement="fit", px_per_degree=50)
    assert gazecast.load_study(lab.root / "study").stimuli[0].sigma_px == 25


def test_regions_and_earlier_studies_in_a_source_folder_are_not_gaze(lab):
    lab.still()
    lab.file("ann.csv", "x,y\n10,20")
    lab.file("regions.csv", "name,x,y,width,height\nlogo,50,50,90,90")
    gazecast.import_study(lab.root, lab.root / "first")
    result = lab.load(lab.root)
    assert result.rows("x", "y") == [(10, 20)]
    assert "regions.csv" in result.summary.skipped[0]


@pytest.mark.parametrize("stimuli", ["a", "abc"])
def test_files_half_as_large_again_as_they_were_shown_are_refused(lab, stimuli):
    for name in stimuli:
        lab.still(f"{name}.png", size=(1200, 900))
    x, y = np.random.default_rng(0).normal((400, 300), (130, 100), (120, 2)).T
    table = pl.DataFrame({"stimulus": list(stimuli) * (120 // len(stimuli)), "x": x, "y": y})
    with pytest.raises(GazecastError, match=r"shown smaller.*`placement='stimulus'`"):
        lab.load(table.write_csv())
    assert lab.load(table.write_csv(), placement="stimulus").summary.stimuli == len(stimuli)


def test_the_detectors_thresholds_are_options(lab):
    lab.still()
    x = np.repeat([100, 110, 400, 700], [50, 50, 10, 50])
    table = pl.DataFrame({"time_ms": np.arange(160) * 10, "x": x, "y": 9}).write_csv()
    assert lab.load(table).table["x"].round().to_list() == [105, 400, 700]
    assert lab.load(table, min_fixation_ms=150).table["x"].round().to_list() == [105, 700]
    assert lab.load(table, saccade_speed=5, merge_degrees=0).table["x"][1] == 110
    with pytest.raises(GazecastError, match="there are none"):
        lab.load("x,y\n10,10", max_gap_ms=0)
