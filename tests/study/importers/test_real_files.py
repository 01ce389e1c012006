"""Real exports: their known counts, their agreement with their stimuli, and damaged copies."""

import gzip
import random
import re
import shutil

import numpy as np
import pytest
from scipy.spatial import KDTree

import gazecast
from gazecast import GazecastError

SCREEN = {"screen": (1920, 1200), "placement": "stretch"}
# Each file's fixations, or for a clip its samples, kept and dropped together.
COUNTS = {
    "eyelink_asc/mono250.asc": 9,
    "eyelink_asc/monoRemote250.asc": 4,
    "eyelink_asc/bino500.asc": 9,
    "eyelink_dataviewer/18sat_fixfinal.csv": 112,
    "eyelink_dataviewer/FixData_v1_N15.xls": 10_916,
    "tobii/transition test Data Export.tsv": 45,
    "tobii/P62-Fixation-Data.tsv": 1482,
    "pupil_core/fixations.csv": 36,
    "pupil_core/fixations_on_surface_Infotainment.csv": 371,
    "pupil_neon/fixations.csv": 41,
    "pupil_neon/gaze.csv": 41,
    "gazepoint/User 1_fixations.csv": 48,
    "gazepoint/User 1_all_gaze.csv": 49,
    "smi/SMI_Sample_67_Events.txt": 969,
    "bids/ds007338/sub-EP10_ses-01_task-dots_run-01_recording-eye1_physio.tsv.gz": 3,
}
SAMPLES = {
    "pupil_core/gaze_positions.csv": 2054,
    "raw_gaze_video/P01_Trail002.txt": 6774,
    "diem/diem5s01.asc_15_arctic_bears_1066x710.txt": 2785,
}


def rows_read(summary):
    return sum(summary.kept.values()) + sum(summary.dropped.values())


@pytest.mark.parametrize("name", COUNTS)
def test_fixation_counts(lab, data, name):
    lab.still()
    result = lab.load(data / "formats" / name, stimulus="a.png", **SCREEN)
    assert rows_read(result.summary) == COUNTS[name]


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_counts(lab, data, name):
    lab.clip()
    result = lab.load(data / "formats" / name, stimulus="clip", start="first-row", **SCREEN)
    assert rows_read(result.summary) == SAMPLES[name]


def test_the_two_eyes_of_an_asc_file_add_up(lab, data):
    lab.still(size=(1024, 768))
    file = data / "formats/eyelink_asc/bino500.asc"
    assert sum(len(lab.load(file, eye=eye).table) for eye in ("left", "right")) == 19


@pytest.mark.parametrize("folder", ["gazepoint", "pupil_neon"])
def test_a_recording_exported_twice_counts_once(lab, data, folder):
    lab.still()
    source, options = data / "formats" / folder, {"stimulus": "a.png", "placement": "stretch"}
    alone = lab.load(next(source.glob("*fixations.csv")), **options)
    assert lab.load(source, **options).table.equals(alone.table)


def test_a_sidecar_in_the_wrong_order_is_refused(lab, data):
    with pytest.raises(GazecastError, match="wrong order"):
        lab.load(data / "formats/bids/eye2bids_draft")


@pytest.mark.parametrize(
    ("name", "count", "within_px"), [("toronto", 11_199, 1), ("osie", 2817, 0)]
)
def test_public_sets_agree_with_copies_from_another_source(lab, data, name, count, within_px):
    assert len(lab.load(data / "formats" / name, stimuli=data / name / "stimuli").table) == count
    known = {stimulus.name: stimulus for stimulus in gazecast.load_study(data / name).stimuli}
    for stimulus in gazecast.load_study(lab.root / "study").stimuli:
        ours, theirs = stimulus.fixations, known[stimulus.name].fixations
        distances = KDTree(np.c_[theirs.x, theirs.y]).query(np.c_[ours.x, ours.y])[0]
        assert np.median(distances) <= within_px


def test_gaze_follows_the_fly(lab, data):
    options = {"screen": (1440, 900), "placement": "fit", "start": "first-row"}
    assert lab.load(data / "formats/raw_gaze_video", **options).summary.observers == 6
    gaze = gazecast.load_study(lab.root / "study").stimuli[0].fixations
    # The fly's centre, read off the frames.
    for time_s, fly in [(3.26, (315, 170)), (9.79, (317, 160)), (22.84, (335, 160))]:
        now = gaze.in_progress(time_s)
        assert np.hypot(np.median(now.x) - fly[0], np.median(now.y) - fly[1]) < 45


def test_dhf1k_fixations_land_on_its_maps(lab, data):
    from PIL import Image

    with pytest.raises(GazecastError, match="`fps`"):
        lab.load(data / "formats/dhf1k")
    lab.load(data / "formats/dhf1k", fps=30)
    clip = gazecast.load_study(lab.root / "study").stimuli[0]
    with Image.open(data / "formats/dhf1k/0601/maps/0001.png") as picture:
        heat = np.asarray(picture)
    gaze = clip.fixations.in_progress(0)
    assert len(gaze) == 295
    assert heat[clip.cells(gaze, heat.shape)].mean() > 5 * heat.mean()


JUNK = [b"", b"\n", b'"', b",", b"\t", b" ", b"-", b"\x00", b"\xff", b"NaN", b"1e308", b"9" * 30]


ODD_NUMBERS = [b"", b"0", b"-1", b"NaN", b"inf", b"1e308", b"-1e308", b"1e-320", b"9" * 30]


def mutated(content, chance):
    if chance.random() < 0.5:
        # Files that still parse reach the later steps.
        share, odd = chance.choice([0.003, 0.03, 0.3]), chance.sample(ODD_NUMBERS, 2)
        return re.sub(
            rb"(?<![\w.])\d+([.]\d+)?\b",
            lambda number: chance.choice(odd) if chance.random() < share else number[0],
            content,
        )
    for _ in range(chance.choice([1, 2, 5, 30])):
        at = chance.randrange(min(len(content), chance.choice([300, 3000, 10**9])) + 1)
        other = chance.randrange(len(content) + 1)
        junk = chance.choice([*JUNK, content[other : other + 40], chance.randbytes(1)])
        content = content[:at] + junk + content[at + chance.choice([0, 1, 1, 8, 200]) :]
    return content[: chance.randrange(len(content) + 1)] if chance.random() < 0.2 else content


@pytest.mark.parametrize("name", [*COUNTS, *SAMPLES])
def test_damaged_copies_give_a_study_or_a_message(lab, data, name):
    lab.still(size=(64, 48))
    lab.clip()
    original = data / "formats" / name
    files = sorted(original.parent.iterdir()) if name.startswith("bids") else [original]
    chance = random.Random(name)
    for _ in range(8):
        for file in files:
            shutil.copyfile(file, lab.path(f"gaze/{file.name}"))
        victim = lab.path(f"gaze/{chance.choice(files).name}")
        if victim.suffix == ".gz" and chance.random() < 0.8:
            content = gzip.compress(mutated(gzip.decompress(victim.read_bytes()), chance))
        else:
            content = mutated(b"".join(victim.read_bytes().splitlines(True)[:300]), chance)
        victim.write_bytes(content)
        options = {"stimulus": chance.choice(["a", "clip"]), "start": "first-row", **SCREEN}
        try:
            summary = lab.load(lab.path(f"gaze/{original.name}"), **options).summary
        except GazecastError as error:
            assert "gaze" in str(error)
        else:
            stimulus = gazecast.load_study(summary.study).stimuli[0]
            assert len(stimulus.fixations) + stimulus.dropped == sum(summary.kept.values())
