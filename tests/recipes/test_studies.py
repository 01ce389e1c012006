"""The recipe for the studies, on made-up downloads that are laid out like the real ones."""

import shutil

import numpy as np
import polars as pl
import pytest
from PIL import Image
from scipy.io import savemat

import gazecast

import studies
from public_sets import cat2000
from public_sets.catalogue import SETS
from scenes import photo, write_clip


@pytest.fixture
def at(tmp_path):
    def path(name):
        (file := tmp_path / "downloads" / name).parent.mkdir(parents=True, exist_ok=True)
        return file

    return path


@pytest.fixture
def build(tmp_path):
    def run(name):
        arguments = [tmp_path / "downloads", "--out", tmp_path / "studies", "--studies", name]
        assert studies.main(list(map(str, arguments))) == 0
        return gazecast.load_study(tmp_path / "studies" / name).stimuli

    return run


def blank(path, size):
    Image.new("L", size, 128).save(path)


def facts(stimulus):
    return stimulus.name, stimulus.width, stimulus.height, stimulus.split, stimulus.sigma_px


def rows(stimulus):
    gaze = stimulus.fixations
    return np.nan_to_num(np.c_[gaze.x, gaze.y, gaze.onset_ms, gaze.duration_ms], nan=-1).tolist()


def test_osie_is_split_by_number(at, build):
    subjects = [{"fix_x": [10.5, 30.5], "fix_y": [20.5, 40.5], "fix_duration": [200, 300]}]
    names = ["1500.jpg", "1501.jpg", "1601.jpg"]
    entries = [{"img": name, "subjects": subjects} for name in names]
    savemat(at("osie/master/data/eye/fixations.mat"), {"fixations": entries})
    for name in names:
        blank(at(f"osie/master/data/stimuli/{name}"), (800, 600))
    first, second = build("osie")
    assert facts(first) == ("1500.jpg", 800, 600, "train", 24)
    assert second.split == "validation"
    assert rows(first) == [[10, 20, -1, 200], [30, 40, -1, 300]]


def test_mit1003_is_halved_and_loses_the_forced_fixation(at, build):
    for stem in ("syntheticData4", "unlisted"):
        blank(at(f"mit1003/MIT1003/STIMULI/{stem}.jpeg"), (768, 1024))
        at(f"mit1003/MIT1003/SCANPATHS/{stem}/ab").write_text("384 512 0 .2 \n101 201 .25 .5 \n")
    (stimulus,) = build("mit1003")
    assert facts(stimulus) == ("syntheticData4.jpg", 384, 512, "validation", 12)
    assert rows(stimulus) == [[50.25, 100.25, 250, 250]]


def test_scene500_has_y_before_x(at, build):
    blank(at("scene500/data/stimuli/001.jpg"), (896, 400))
    cells = np.empty((1, 2), object)
    cells[0, 0], cells[0, 1] = np.zeros((0, 0)), np.array([[100.5, 800.5, 0.25, 0.125]])
    savemat(at("scene500/data/tidy/fixations.mat"), {"fixations": cells})
    (stimulus,) = build("scene500")
    assert facts(stimulus) == ("001.jpg", 448, 200, "train", 14)
    assert rows(stimulus) == [[400, 50, 250, 125]]


def test_fiwi_groups_the_pages_of_a_site(at, build):
    blank(at("fiwi/dataset/stimuli/apple(1).png"), (1366, 768))
    marks = Image.new("L", (1366, 768))
    marks.putpixel((683, 192), 255)
    marks.save(at("fiwi/dataset/eye_data/all5/apple(1).png"))
    (stimulus,) = build("fiwi")
    assert (*facts(stimulus), stimulus.group) == (
        "apple(1).jpg",
        908,
        511,
        "validation",
        17.3,
        "apple",
    )
    assert rows(stimulus) == [pytest.approx([454, 128, -1, -1], abs=0.5)]


def test_toronto_moves_gaze_from_the_screen_to_the_picture(at, build):
    blank(at("toronto/fixdens/Original Image Set/1.jpg"), (681, 511))
    listing = "Fixation Listing: (number, x, y)\r\n\r\n1. 512, 192, 0.150, 0.430, 0.280\r\n"
    at("toronto/fixdens/Raw/a/1.fix").write_text(listing + "Average: 0.280")
    at("toronto/fixdens/Raw/b/1.fix").write_text("No fixations")
    at("toronto/fixdens/Raw/processed/other.mat").touch()
    assert rows(*build("toronto")) == [[340.5, 127.75, 150, 280]]


def test_colour_counts_from_the_centre_upwards_in_the_order_of_looks(at, build):
    blank(at("colour/images/grayscale/5_bw.png"), (768, 1024))
    lines = [f'"{n}",{10 * n},100,{n}00,{n},"g1","grayscale",5,"portrait"' for n in (3, 1, 2)]
    at("colour/data.csv").write_text("\n".join(['"a","b","c","d","e","f","g","h"', *lines]))
    (stimulus,) = build("colour")
    assert (stimulus.name, stimulus.group) == ("05-grayscale.jpg", "scene5")
    assert rows(stimulus) == [[202, 206, -1, 200], [207, 206, -1, 300]]


def test_cat2000_finds_its_pictures_by_their_content(at, build, monkeypatch):
    listed = (
        f"stimulus,split,hash\n0007.jpg,train,{cat2000.content_hash(photo('coffee', 320, 180))}"
    )
    at("listed.csv").write_text(listed)
    monkeypatch.setattr(cat2000, "LISTED", at("listed.csv"))
    for level, (kind, name) in enumerate([("Action", "rocket"), ("Art", "coffee")]):
        Image.fromarray(photo(name, 960, 540)).save(at(f"cat2000/Stimuli/{kind}/001.jpg"))
        Image.new("L", (960, 540), 100 * level).save(at(f"cat2000/FIXATIONMAPS/{kind}/001.jpg"))
    (stimulus,) = build("cat2000")
    assert facts(stimulus)[:4] == ("0007.jpg", 320, 180, "train")
    with Image.open(stimulus.map_path) as grey:
        assert (grey.size, grey.getextrema()) == ((80, 45), (100, 100))


def test_hevc_groups_the_clips_of_a_scene(at, build):
    write_clip(at("hevc/videos/BQSquare.avi"), [photo(width=64, height=48)] * 25, codec="mpeg4")
    content = {
        "video_names_list": np.array(["Unlisted", "BQSquare"], object),
        "fixdata": np.array([[6, 1, 0, 90, 1, 1], [6, 2, 400, 180, 46, 31]], np.uint16),
    }
    savemat(at("hevc/video_database.mat"), {"video_database": content})
    (stimulus,) = build("hevc")
    assert (*facts(stimulus), stimulus.group) == ("BQSquare.avi", 64, 48, "train", 2, "BQTerrace")
    assert rows(stimulus) == [[46, 31, 400, 180]]


def test_sfu_takes_the_valid_samples_of_first_viewings(at, build):
    screen, valid = np.tile([100.0, 50, 9, 9], (3, 15)), np.zeros((3, 60))
    valid[1, :4] = 1
    for stem in ("bus", "foreman", "mother", "tempete"):
        at(f"sfu/RAW/{stem.upper()}_352x288_30_orig.yuv").write_bytes(bytes(3 * 352 * 288 * 3 // 2))
        for kind, values in (("Screen", screen), ("mask", valid)):
            np.savetxt(at(f"sfu/CSV/{stem}-{kind}.csv"), values, "%g", ",", header="title\nnames")
    stimulus = build("sfu")[0]
    assert facts(stimulus) == ("bus.mp4", 352, 288, "validation", 11)
    assert rows(stimulus) == [[100, 50, 33, 34]]


def test_a_missing_or_wrong_download_is_named_and_leaves_nothing(at, tmp_path, capsys):
    at("osie/readme.txt").touch()
    out = tmp_path / "studies"
    arguments = [str(tmp_path / "downloads"), "--out", str(out), "--studies", "osie", "sfu"]
    assert studies.main(arguments) == 1
    errors = capsys.readouterr().err
    assert "holds no eye/fixations.mat" in errors
    assert SETS["sfu"].address in errors
    assert not list(out.iterdir())


@pytest.mark.parametrize("name", [name for name in SETS if name != "cat2000"])
def test_the_splits_and_groups_are_those_of_the_real_studies(data, name):
    table = pl.read_csv(data / name / "stimuli.csv", infer_schema=False)
    stems = [stimulus.rpartition(".")[0] for stimulus in table["stimulus"]]
    assert list(map(SETS[name].split, stems)) == table["split"].to_list()
    assert list(map(SETS[name].group, stems)) == table["group"].to_list()
    assert len(stems) == SETS[name].counts[0]


def test_the_real_file_of_osie_gives_the_real_study(data, at, build):
    shutil.copyfile(data / "formats/osie/fixations.mat", at("osie/eye/fixations.mat"))
    known = gazecast.load_study(data / "osie").stimuli[:20]
    for stimulus in known:
        shutil.copyfile(stimulus.path, at(f"osie/stimuli/{stimulus.name}"))
    assert [(facts(s), rows(s)) for s in build("osie")] == [(facts(s), rows(s)) for s in known]
