"""EyeLink ASC, BIDS and the public sets, on small files written from their descriptions."""

import gzip
import json

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

import gazecast
from gazecast import GazecastError

ASC = """MSG\t10 DISPLAY_COORDS 0 0 1023 767
MSG\t900 TRIALID 1
START\t1000 \tLEFT\tRIGHT\tSAMPLES\tEVENTS
1000\t      .\t      .\t    0.0\t      .\t      .\t    0.0\t.....
{shown}
1100\t  500.0\t  380.0\t  922.0\t  504.0\t  380.0\t  913.0\t.....
1104\t      .\t      .\t    0.0\t  508.0\t  380.0\t  913.0\t.....
1108\t      .\t      .\t    0.0\t      .\t      .\t    0.0\t.....
EFIX L   1100\t1299\t200\t  500.0\t  380.0\t    937
EFIX R   1100\t1295\t196\t  504.0\t  380.0\t    937
EFIX L   1400\t1599\t200\t  512.0\t  384.0\t    937
END\t1600 \tSAMPLES\tEVENTS
MSG\t1700 !V TRIAL_VAR picture a.png
"""


@pytest.mark.parametrize("spacing", ["\t", "  "])
@pytest.mark.parametrize(
    ("shown", "options"),
    [
        ("MSG\t1040 -10 SYNCTIME\nMSG\t1050 !V IMGLOAD CENTER ../img/a.png 512 384", {}),
        ("MSG\t1050 !V IMGLOAD TOP_LEFT a.png 112 84 800 600", {}),
        ("MSG\t1060 10 Picture_on", {"start": "picture_on", "placement": "centered"}),
    ],
)
def test_asc_messages_place_and_time_the_stimulus(lab, shown, options, spacing):
    lab.still()
    lab.still("other.png")
    file = lab.file("s1.asc", ASC.format(shown=shown).replace("\t", spacing))
    assert lab.load(file, **options).rows() == [(390, 296, 50, 200), (400, 300, 350, 200)]


def test_asc_pictures_that_follow_each_other_share_a_trial(lab):
    lab.still(size=(1024, 768))
    shown = "MSG\t1000 !V IMGLOAD FILL a.png\nMSG\t1350 !V IMGLOAD FILL mask.png"
    assert lab.load(lab.file("s1.asc", ASC.format(shown=shown))).rows() == [(502, 380, 100, 200)]


def test_asc_gives_samples_for_a_clip(lab):
    lab.clip()
    file = lab.file("s1.asc", ASC.format(shown="MSG\t1050 !V VFRAME 1 480 360 clip.mp4"))
    assert lab.load(file).rows() == [(22, 20, 50, 4), (28, 20, 54, 4)]


def test_asc_without_the_chosen_message_is_refused(lab):
    with pytest.raises(GazecastError, match="no trial has a message"):
        lab.load(lab.file("s1.asc", ASC.format(shown="")), start="picture_on")


def test_asc_in_head_coordinates_is_refused_unless_its_events_are_gaze(lab):
    lab.still(size=(1024, 768))
    text = ASC.format(shown="SAMPLES\tHREF\tLEFT")
    assert lab.load(lab.file("s1.asc", text)).rows("x") == [(502,), (512,)]
    with pytest.raises(GazecastError, match="HREF"):
        lab.load(lab.file("s1.asc", text.replace("EFIX", "EVENTS\tHREF\nEFIX", 1)))


def test_bids_data_set_with_two_eyes_inherited_sidecars_and_events(lab):
    lab.still(folder="bids/stimuli")
    lab.file("bids/dataset_description.json", "{}")
    columns = ["timestamp", "x_coordinate", "y_coordinate"]
    lab.file(
        "bids/task-look_physio.json",
        json.dumps({"Columns": columns, "SamplingFrequency": 100, "StartTime": -1}),
    )
    presentation = {"ScreenResolution": [800, 600], "ScreenOrigin": ["bottom", "left"]}
    lab.file("bids/task-look_events.json", json.dumps({"StimulusPresentation": presentation}))
    run = "bids/sub-01/beh/sub-01_task-look"
    lab.file(f"{run}_events.tsv", "onset\tduration\tstim_file\n0\t1\tn/a\n1\t0.5\ta.png")
    for number, (eye, x) in enumerate([("left", 90), ("right", 110)], start=1):
        lab.file(f"{run}_recording-eye{number}_physio.json", json.dumps({"RecordedEye": eye}))
        rows = (f"{7000 + 10 * at}\t{x if at >= 200 else 700}\t100\n" for at in range(300))
        content = gzip.compress("".join(rows).encode())
        lab.path(f"{run}_recording-eye{number}_physio.tsv.gz").write_bytes(content)
    assert lab.load(lab.root / "bids").rows() == [(100, 500, 0, 500)]


def test_diem_layout(lab):
    lab.clip("bears_64x48.mp4", folder="bears_64x48/video")
    rows = ["1 618 466 9 1 620 466 9 1", "2 0 0 0 0 630 470 9 1", "3 620 466 9 2 620 466 9 1"]
    lab.file("bears_64x48/event_data/diem1s01.asc_3_bears_64x48.txt", "\n".join(rows))
    result = lab.load(lab.root / "bears_64x48")
    assert result.rows() == [(11, 10, 0, 33.333), (22, 14, 33.333, 33.334)]


def test_crcns_layout(lab):
    lab.clip("beverly01.mp4", folder="eye-1/stimuli")
    rows = ["9 9 0 0", "10 20 0 0", "# a comment", "NaN NaN 0 2", "11 21 0 1", "12 22 0 4"]
    text = "# made up\nperiod = 250Hz\nppd = 19.7\ntrash = 1\n" + " 0 0 0 0\n".join(rows)
    lab.file("eye-1/data-orig/CZ/beverly01.e-ceyeS", text)
    assert lab.load(lab.root / "eye-1").rows() == [(10, 20, 0, 4), (12, 22, 12, 4)]
    assert gazecast.load_study(lab.root / "study").stimuli[0].px_per_degree == 19.7


def marks(x, y):
    picture = np.zeros((48, 64), np.uint8)
    picture[y, x] = 255
    return picture


def test_cat2000_layout(lab):
    for x, category in enumerate(["Action", "Art"], start=10):
        lab.still("001.jpg", (64, 48), f"cat/Stimuli/{category}")
        lab.still("001_SaliencyMap.jpg", (64, 48), f"cat/Stimuli/{category}/Output")
        savemat(lab.path(f"cat/FIXATIONLOCS/{category}/001.mat"), {"fixLocs": marks(x, 20) // 255})
    rows = lab.load(lab.root / "cat").rows("stimulus", "x", "y")
    assert rows == [("Action_001.jpg", 10.5, 20.5), ("Art_001.jpg", 11.5, 20.5)]


def test_mit1003_layout_survives_jpeg(lab):
    lab.still("i1.jpeg", (64, 48), "mit/ALLSTIMULI")
    Image.fromarray(marks([10, 40], [20, 30])).save(lab.path("mit/ALLFIXATIONMAPS/i1_fixPts.jpg"))
    lab.still("i1_fixMap.jpg", (64, 48), "mit/ALLFIXATIONMAPS")
    assert lab.load(lab.root / "mit").rows("x", "y") == [(10.5, 20.5), (40.5, 30.5)]


def test_dhf1k_as_distributed_with_videos(lab):
    lab.clip("001.AVI", folder="dhf1k/video", codec="mpeg4")
    Image.fromarray(marks(10, 20)).save(lab.path("dhf1k/annotation/0001/fixation/0003.png"))
    assert lab.load(lab.root / "dhf1k").rows() == [(10.5, 20.5, 80, 40)]


def test_bids_units_and_a_third_file_for_the_mean_of_the_eyes(lab):
    lab.still()
    run = "bids/sub-01_task-look"
    columns = ["timestamp", "x_coordinate", "y_coordinate"]
    sidecars = {
        "physio": {"Columns": columns, "SamplingFrequency": 100, "StartTime": 0},
        "physioevents": {"Columns": ["onset", "duration", "trial_type"], "OnsetSource": "timestamp"}
        | {"duration": {"Units": "ms"}},
    }
    for name, content in sidecars.items():
        lab.file(f"{run}_{name}.json", json.dumps(content))
    lab.file(f"{run}_events.tsv", "onset\tduration\tstim_file\ttrial_type\n0\t1\ta.png\tfree")
    for number, (eye, x) in enumerate([("left", 90), ("right", 120), ("cyclopean", 100)], start=1):
        stem = f"{run}_recording-eye{number}"
        lab.file(f"{stem}_physio.json", json.dumps({"RecordedEye": eye}))
        rows = "".join(f"{7000 + 10 * at}\t{x}\t100\n" for at in range(100))
        lab.path(f"{stem}_physio.tsv.gz").write_bytes(gzip.compress(rows.encode()))
        lab.path(f"{stem}_physioevents.tsv.gz").write_bytes(gzip.compress(b"7100\t480\tfixation"))
    result = lab.load(lab.root / "bids", screen=(800, 600))
    assert result.rows("x", "onset_ms", "duration_ms", "trial_type") == [(100, 100, 480, "free")]


def test_asc_goes_on_when_the_other_eye_is_tracked(lab):
    lab.still()
    lines = ["MSG 1 TRIALID 1", "START 10 LEFT EVENTS", "EFIX L 20 220 200 30 40 9", "END 300"]
    lines += ["START 400 RIGHT EVENTS", "EFIX R 410 510 100 50 60 9"]
    result = lab.load(lab.file("p.txt", "\n".join(lines)), placement="stimulus")
    assert result.rows() == [(30, 40, 10, 200), (50, 60, 400, 100)]
