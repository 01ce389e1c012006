import json

import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast.errors import GazecastError
from gazecast.media.images import load_picture, save_picture

from scenes import square, write_clip, write_study

HALVES = {"left": (0, 0, 160, 240), "right": (160, 0, 160, 240)}


class Redness(gazecast.Model):
    def raw_map(self, image):
        return np.maximum(image[:, :, 0].astype(np.float32) - image[:, :, 1] - 50, 0)


@pytest.fixture
def design(tmp_path):
    save_picture(square(100, 120), tmp_path / "design.png")
    return tmp_path / "design.png"


def test_shares_lifts_and_first_looks(design):
    result = gazecast.regions(design, {**HALVES, "button": (88, 108, 24, 24)}, model=Redness())
    assert result["left"].share + result["right"].share == pytest.approx(1, abs=1e-5)
    button = result["button"]
    assert button.area == pytest.approx(24 * 24 / (320 * 240))
    assert button.lift == pytest.approx(button.share / button.area) and button.lift > 100
    assert button.seen_first > 0.95 and result["right"].seen_first < 0.1


def test_more_first_fixations_see_more(design):
    seen = [
        gazecast.regions(design, HALVES, model="center", first_fixations=n)["left"].seen_first
        for n in (1, 3, 8)
    ]
    assert seen[0] == pytest.approx(0.5, abs=0.15) and seen == sorted(set(seen))


def test_intervals_are_given_or_withheld_with_the_reason(design):
    measured = gazecast.regions(design, HALVES, model="gamma")
    assert measured["left"].low < measured["left"].share < measured["left"].high
    assert not measured.notes
    changed = gazecast.regions(design, HALVES, model=gazecast.load("gamma", alpha=2))
    assert changed["left"].low is None and "not measured" in changed.notes[0]


def test_errors_can_be_measured_on_a_study(design, tmp_path):
    study = write_study(tmp_path / "study", stills=30)
    exact, blind = (
        gazecast.regions(design, HALVES, model=model, errors_from=study)["right"]
        for model in (Redness(), "center")
    )
    assert exact.high - exact.low < 0.2 < blind.high - blind.low
    with pytest.raises(GazecastError, match="takes 30 viewed pictures"):
        gazecast.regions(design, model="gamma", errors_from=write_study(tmp_path / "small"))


def test_recorded_gaze_stands_in_for_a_model(tmp_path):
    study = write_study(tmp_path / "study", stills=2)
    stimulus = gazecast.load_study(study).stimuli[0]
    result = gazecast.regions(stimulus.path, model=study)
    x, y, width, height = result["hot spot 1"].bounds
    gaze = stimulus.fixations
    assert (x + width / 2, y + height / 2) == pytest.approx((gaze.x.mean(), gaze.y.mean()), abs=5)
    assert "recorded gaze" in result.notes[0]


def test_hot_spots_are_saved_in_a_form_that_reads_back(cli, design, tmp_path):
    def run(*more):
        return json.loads(
            cli("regions", design, "-m", "gamma", "-o", tmp_path, "--json", *more).out
        )

    found = run()
    assert found["regions"] == run("--regions", tmp_path / "design_hot_spots.json")["regions"]
    assert set(found) >= {"regions", "written"} and "_draw" not in found
    assert load_picture(tmp_path / "design_regions.png").width > 800


def test_a_video_has_a_timeline(tmp_path):
    clip = write_clip(tmp_path / "a.mp4", [square(60 + 4 * step, 120) for step in range(50)])
    result = gazecast.regions(clip, HALVES, model=Redness(), out=tmp_path)
    assert result.timeline.time_s == pytest.approx(np.arange(12) / 6)
    assert result.timeline.share[[0, -1], 0] == pytest.approx([1, 0], abs=0.02)
    assert result["left"].share == pytest.approx(result.timeline.share[:, 0].mean())
    assert result["left"].seen_first > result["right"].seen_first
    table = pl.read_csv(tmp_path / "a_timeline.csv")
    assert table["share"].to_list() == pytest.approx(result.timeline.share.ravel(), abs=1e-5)
    banded = gazecast.regions(clip, model="gamma", out=tmp_path).timeline
    assert (banded.low < banded.share).all() and (banded.share < banded.high).all()


def test_names_stay_text(cli, design, tmp_path):
    names = ["=SUM(A1)", "[red]<b>$x$", "\u65e5\u672c" * 300]
    arguments = [part for name in names for part in ("-r", f"{name}=10,10,50,50")]
    run = cli("regions", design, "-m", "gamma", "-o", tmp_path, *arguments)
    assert run.status == 0 and names[1] in run.out
    assert pl.read_csv(tmp_path / "design_regions.csv")["region"][0] == "'=SUM(A1)"


@pytest.mark.parametrize("shape", [(90, 728), (1, 1), (16, 16), (6000, 500), (3, 4000)])
def test_any_shape_gives_a_picture(shape):
    pixels = np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)
    for result in (
        gazecast.regions(pixels, model="gamma"),
        gazecast.scanpath(pixels, model="gamma"),
        gazecast.compare([pixels, 255 - pixels], model="gamma"),
    ):
        assert result._repr_png_().startswith(b"\x89PNG")


def test_inputs_are_never_overwritten(cli, design, tmp_path):
    table = tmp_path / "design_regions.csv"
    table.write_text("name,x,y,width,height\na,1,2,30,40\n")
    before = design.read_bytes(), table.read_bytes()
    for arguments in (("-r", table, "-o", tmp_path), ("-o", design)):
        run = cli("regions", design, "-m", "gamma", *arguments)
        assert run.status == 1 and "is an input" in run.err
    assert (design.read_bytes(), table.read_bytes()) == before


def test_a_folder_is_not_taken_for_a_clip_unasked(design):
    with pytest.raises(GazecastError, match="fps"):
        gazecast.regions(design.parent, model="gamma")


def test_compare_calls_only_large_changes():
    versions = {"old": square(80, 120), "nudged": square(84, 120), "moved": square(240, 120)}
    result = gazecast.compare(versions, {"spot": (40, 80, 80, 80)}, model=gazecast.load())
    nudged, moved = result.changes
    assert (nudged.version, nudged.verdict, moved.verdict) == ("nudged", "within error", "down")
    assert moved.low < moved.change < moved.high < 0
    assert result.differences[1].sum() == pytest.approx(0, abs=1e-4)
    assert result.differences[1][:, :30].sum() < 0 < result.differences[1][:, -30:].sum()


def test_compare_lines_up_other_sizes():
    large = square(160, 240, side=48, size=(640, 480))
    longer = square(80, 120, size=(320, 500))
    result = gazecast.compare([square(80, 120), large, longer], "a=60,100,40,40", model=Redness())
    bounds = [version["a"].bounds for version in result.versions]
    assert bounds == [(60, 100, 40, 40), (120, 200, 80, 80), (60, 100, 40, 40)]
    assert [change.change for change in result.changes] == pytest.approx([0, 0], abs=0.02)
    assert {change.verdict for change in result.changes} == {"within error"}
    assert all(np.abs(difference).sum() < 0.5 for difference in result.differences)


def test_compare_follows_a_region_that_moves(cli, tmp_path):
    for folder, x in (("a", 100), ("b", 220)):
        save_picture(square(x, 120), tmp_path / folder / "1.png")
    command = ["compare", tmp_path / "a/1.png", tmp_path / "b/1.png", "-m", "gamma", "-o", tmp_path]
    own = ["--version-regions", "button=70,90,60,60", "--version-regions"]
    run = cli(*command, *own, "button=190,90,60,60")
    assert "b/1.png" in run.out and "within error" in run.out
    assert abs(pl.read_csv(tmp_path / "1_vs_1.csv")["change"][1]) < 0.05
    assert "once for every version" in cli(*command, *own, "logo=1,1,60,60").err
    assert "from 2 to" in cli(*command[:2], "-m", "gamma").err


def test_compare_takes_videos_but_no_mixture(design, tmp_path):
    clips = [write_clip(tmp_path / f"{x}.mp4", [square(x, 120)] * 10) for x in (80, 240)]
    changes = gazecast.compare(clips, HALVES, model=Redness(), out=tmp_path).changes
    assert [change.change for change in changes] == pytest.approx([-1, 1], abs=0.03)
    with pytest.raises(GazecastError, match="all pictures or all videos"):
        gazecast.compare([design, clips[0]], model="gamma")


def test_text_too_long_to_name_a_file_is_refused_as_a_region():
    with pytest.raises(gazecast.GazecastError, match="a typed region looks like"):
        gazecast.regions(square(60, 90), "x" * 300, model="center")
