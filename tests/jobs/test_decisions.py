"""What a designer decides by: verdicts, rankings, the order of looks, and requirements."""

import json
from itertools import product

import cv2
import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast.errors import GazecastError
from gazecast.jobs.result import table_of
from gazecast.media.images import save_picture
from gazecast.models.steady import shifted
from gazecast.report.comparison import tinted
from gazecast.study.rows import write_rows
from gazecast.study.tables import write_table

from scenes import photo, square, write_clip

BUTTON, HEADLINE, PHOTO = (80, 418, 220, 56), (80, 148, 620, 135), (800, 130, 560, 420)
SPOT = "spot=60,100,40,40"


def page(button=BUTTON, colour=(37, 99, 235)):
    pixels = np.full((900, 1440, 3), 255, np.uint8)
    pixels[130:550, 800:1360] = photo(width=560, height=420)
    font = cv2.FONT_HERSHEY_DUPLEX
    for row, line in enumerate(("Close your books", "in a single day")):
        cv2.putText(pixels, line, (80, 200 + 70 * row), font, 2, (20, 33, 61), 4, cv2.LINE_AA)
    if button:
        x, y, width, height = button
        pixels[y : y + height, x : x + width] = colour
        place = x + width // 8, y + 2 * height // 3
        cv2.putText(
            pixels, "Start free trial", place, font, width / 330, (255,) * 3, 2, cv2.LINE_AA
        )
    return pixels


def as_jpeg(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], 1)


class Red(gazecast.Model):
    def raw_map(self, image):
        return np.maximum(image[:, :, 0].astype(np.float32) - image[:, :, 1] - 50, 0)


@pytest.fixture
def designs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, x in (("here", 80), ("away", 240)):
        save_picture(square(x, 120), tmp_path / "designs" / f"{name}.png")
    return "designs/here.png", "designs/away.png"


def test_real_edits_are_called_and_ranked():
    large = 80, 418, 400, 110
    versions = {"base": page(), "none": page(None), "big": page(large, (255, 59, 0))}
    versions["again"] = as_jpeg(page())
    boxes = [{"button": box} for box in (BUTTON, BUTTON, large, BUTTON)]
    result = gazecast.compare(versions, regions_by_version=boxes)
    assert [change.verdict for change in result.changes] == ["down", "up", "within error"]
    ranks = {one.version: one.rank for one in result.ranking["button"]}
    assert ranks == {"big": 1, "base": 2, "again": 2, "none": 4}
    assert result.tables()["changes"]["rank"].to_list() == [2, 4, 1, 2]
    assert "1st big" in str(result)


@pytest.mark.parametrize("model", ["neural", "itti", "pqft"])
def test_invisible_edits_are_within_error(model):
    versions = [page(), as_jpeg(page()), shifted(page(), 0, 6), shifted(page(), -11, 11)]
    result = gazecast.compare(versions, {"button": BUTTON, "headline": HEADLINE}, model=model)
    assert {change.verdict for change in result.changes} == {"within error"}


def test_shares_are_steady_and_large_regions_steadier_than_one_look():
    model, steady, single = gazecast.load(), [], []
    for right, down in product((0, 5, 11), (0, 2, 6, 9)):
        pixels = shifted(page(), right, down)
        boxes = [(x + right, y + down, w, h) for x, y, w, h in (BUTTON, HEADLINE, PHOTO)]
        named = dict(zip(("button", "headline", "photo"), boxes, strict=True))
        result, density = gazecast.regions(pixels, named), model.predict(pixels).density()
        steady.append([result[name].share for name in named])
        single.append([density[y : y + h, x : x + w].sum() for x, y, w, h in boxes])
    spread = np.ptp(steady, axis=0)
    assert (spread < 0.1 * np.mean(steady, axis=0)).all()
    assert (spread < np.ptp(single, axis=0))[1:].all()


@pytest.mark.parametrize("rows", [700, 900, 1000])
def test_hot_spots_take_in_a_button_that_only_the_second_version_has(rows):
    before = np.pad(page(button=None), ((0, 100), (0, 0), (0, 0)), "edge")[:rows]
    result = gazecast.compare([before, page()])
    gained = max(result.changes, key=lambda change: change.change)
    assert result.versions[1][gained.region].bounds == pytest.approx(BUTTON, abs=6)


def test_a_changed_model_gives_verdicts_and_says_on_what_ground(designs):
    changed = gazecast.compare(designs, SPOT, model=gazecast.load(foveate=True))
    assert changed.changes[0].verdict == "down" and "as the shipped neural" in changed.notes[-1]
    own = gazecast.compare(designs, SPOT, model=Red())
    assert own.changes[0].verdict == "down" and "sees nothing" in own.notes[-1]


def test_the_order_is_that_of_most_observers():
    pixels = np.maximum(square(80, 120, side=16), square(240, 120, side=40))
    pixels[112:128, 72:88], pixels[100:140, 220:260] = (255, 0, 0), (255, 0, 0)
    boxes = {"small": (60, 100, 40, 40), "corner": (0, 0, 9, 9), "large": (210, 90, 60, 60)}
    result = gazecast.regions(pixels, boxes, model=Red())
    assert result.order == result.to_dict()["order"] == ["large", "small"]
    assert result.tables()["regions"]["order"].to_list() == [2, None, 1]


def test_a_gain_is_blue():
    gain, loss = tinted(np.zeros((1, 2, 3), np.uint8), np.array([[1.0, -1.0]]))[0].astype(int)
    assert gain.argmax() == 2 and loss.argmin() == 2


def test_unmet_requirements_have_their_own_status(cli, designs):
    def run(*more):
        return cli("compare", *more, "-r", SPOT, "-m", "gamma")

    assert run(*designs, "--fail-on", "up").status == 0
    fell = run(*designs, "--fail-on", "spot=down", "--json")
    assert fell.status == 3 and json.loads(fell.out)["passed"] is False
    # The baseline is not held to a requirement.
    assert run(*designs[::-1], "--require", "spot>=10%").status == 0
    assert run(*designs, "--require", "spot>=10%").status == 3
    for rule in ("spot", "spot>=5", "logo>5%"):
        assert run(*designs, "--require", rule).status == 1
    assert "down or up" in run(*designs, "--fail-on", "worse").err


def test_requirements_are_results_in_python(designs):
    result = gazecast.regions(designs[0], SPOT, model=Red(), require=["spot > 0.5", "spot<=50%"])
    assert [check.passed for check in result.checks] == [True, False] and not result.passed
    assert result.checks[0].value == result["spot"].share and "NOT MET" in str(result)
    with pytest.raises(GazecastError, match="no region 'logo'"):
        gazecast.regions(designs[0], SPOT, model=Red(), require="logo>1%")


def test_many_inputs(cli, designs, tmp_path):
    write_clip(tmp_path / "designs/film.mp4", [square(80, 120)] * 3)
    command = "regions", "designs", "-r", SPOT, "-m", "gamma", "--require", "spot>=10%", "-o"
    assert cli(*command, "out").status == 3
    table = pl.read_csv("out/regions.csv")
    assert table["input"].to_list() == ["away.png", "film.mp4", "here.png"]
    alone = gazecast.regions(designs[0], SPOT, model="gamma")["spot"].share
    assert table["share"][2] == pytest.approx(alone, abs=1e-5)
    assert {"here_regions.png", "film_timeline.csv"} < {p.name for p in tmp_path.glob("out/*")}
    (tmp_path / "designs/bad.png").write_text("no picture")
    broken = cli(*command, "one/all.csv")
    assert broken.status == 1 and "bad.png" in broken.err
    assert [p.name for p in tmp_path.glob("one/[!.]*")] == ["all.csv"]
    assert pl.read_csv("one/all.csv").equals(table)


def test_small_tables_are_written_as_polars_would(tmp_path):
    texts = ["=1", "'=1", "a;=1", 'a "b", c', "two\nlines", "\tx", "-", "\u65e5"]
    rows = [(text, [None, -1.234567e-5, 0.25][n % 3], n) for n, text in enumerate(texts)]
    write_rows(rows, "abc", tmp_path / "few.csv")
    write_table(table_of(rows, "abc"), tmp_path / "many.csv")
    assert pl.read_csv(tmp_path / "few.csv").equals(pl.read_csv(tmp_path / "many.csv"))
    assert '"a;=1"' in (tmp_path / "few.csv").read_text("utf-8")
