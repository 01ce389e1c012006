import json

import numpy as np
import PIL.Image
import pytest

from gazecast.analysis.region_input import read_regions
from gazecast.errors import GazecastError

LOGO = [("logo", (40, 30, 100.5, 60))]


def read(source):
    return [(region.name, region.bounds()) for region in read_regions(source, 400, 300)]


@pytest.mark.parametrize(
    "source",
    [
        "logo=40,30,100.5,60",
        " logo = 40, 30, 100.5px, 60 ",
        "logo=10%,10%,100.5,20 %",
        pytest.param(f"logo=40,30,{' ' * 10**6}100.5,60", id="a million spaces"),
        "logo=40,30 140.5,30 140.5,90",
        {"logo": (40, 30, 100.5, 60)},
        {"logo": "40,30,100.5,60"},
        {"logo": np.array([(40, 30), (140.5, 30), (140.5, 90)])},
        [{"name": "logo", "box": [40, 30, 100.5, 60]}],
        {"width": 800, "height": 600, "regions": [{"name": "logo", "box": [80, 60, 201, 120]}]},
        {"width": 800, "regions": [{"name": "logo", "polygon": [[80, 60], [281, 60], [80, 180]]}]},
    ],
)
def test_typed_and_python_forms(source):
    assert read(source) == LOGO


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y,width,height\nlogo,40,30,100.5,60\n",
        "Regions of the home page\r\n\r\nName;X;Y;Width;Height\r\nlogo;40;30;100,5;60\r\n;;;;\r\n",
        "w\th\tleft\ttop\tlabel\n100.5\t60\t40\t30\tlogo\n",
        "name,x,y\nlogo,40,30\nlogo,140.5,30\nlogo,140.5,90\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "r.csv").write_bytes(text.encode("utf-8-sig"))
    assert read(tmp_path / "r.csv") == LOGO


def test_a_row_of_totals_is_no_region(tmp_path):
    (tmp_path / "r.csv").write_text("name,x,y,w,h\na,1,2,3,4\nb,5,6,7,8\nTotal,6,8,10,12\n")
    assert [name for name, _ in read(tmp_path / "r.csv")] == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_files(tmp_path, encoding):
    content = {"regions": [{"name": "logo", "box": [40, 30, 100.5, 60]}]}
    (tmp_path / "r.JSON").write_text(json.dumps(content), encoding)
    assert read(str(tmp_path / "r.JSON")) == LOGO


@pytest.mark.parametrize(
    ("ground", "paint"),
    [
        (0, 255),
        (0, 1),
        ((0, 0, 0), (255, 0, 0)),
        ((0,) * 4, (255,) * 4),
        ((0,) * 4, (0, 0, 0, 255)),
    ],
)
def test_masks_are_bright_on_black_or_opaque_on_transparent(tmp_path, ground, paint):
    pixels = np.full((150, 200, *np.shape(ground)), ground, np.uint8)
    pixels[15:45, 20:70] = paint
    PIL.Image.fromarray(pixels).save(tmp_path / "logo.png")
    assert read(tmp_path / "logo.png") == read({"logo": pixels}) == [("logo", (40, 30, 100, 60))]


def test_an_accent_stored_apart_gives_the_name_as_it_is_typed():
    assert read("cafe\u0301=1,2,3,4")[0][0] == "caf\xe9"


def test_regions_without_names_are_numbered():
    assert [name for name, _ in read(["1,2,3,4", (5, 6, 7, 8)])] == ["region 1", "region 2"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a=1,2,3", "a box is"),
        ("a=1,2,three,4", "'three' is not a number"),
        ("a=1,2,nan,4", "missing"),
        ("a=10,20,-5,5", "above zero"),
        ("a=10,5;20,5;100,5;50,5", "decimals with a point"),
        ("a=0.1,0.2,0.5,0.5", "not fractions"),
        ("a=500,20,10,10", "outside the stimulus"),
        (["a=1,2,3,4", "a=5,6,7,8"], "2 regions are named 'a'"),
        ("missing.json", "no such file"),
        pytest.param("x" * 300, "no such file", id="a name too long for a file"),
        ({"regions": [{"name": "a", "box": [1, 2, 3, "\ud800"]}]}, "^regions: "),
        ({"regions": [{"name": "a", "box": [1, 2, 3, 4], "time_s": "nan"}]}, "more times"),
        ([], "from 1 to"),
        ({"regions": [{"name": "a"}]}, "needs either"),
        ({"regions": [{"name": "a", "box": "wide"}]}, "box"),
        ({"a": np.zeros((300, 400), bool)}, "white on black"),
        ({"a": np.tile(np.linspace(0, 1, 400), (300, 1))}, "white on black"),
        ({"a": np.ones((300, 300), bool)}, "not the shape"),
    ],
)
def test_bad_regions_name_their_cause(source, cause):
    with pytest.raises(GazecastError, match=cause):
        read(source)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("r.json", '{"regions": [', "not valid JSON"),
        ("r.json", '{"a": [1,2,3,4], "a": [5,6,7,8]}', "'a' is given twice"),
        ("r.json", '{"a": "mask.png"}', "a box is"),
        ("r.csv", "name,x,y,width,height\na,1,2,3,\n", "'a' lacks a value"),
        ("r.csv", "name,colour\na,red\n", "no columns named x and y"),
    ],
)
def test_bad_files_name_their_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(GazecastError, match=cause):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["box", "polygon", "regions", "name", "width"])
@pytest.mark.parametrize("other", [{}, {"box": [1, 2, 30, 40]}, {"logo": [5, 5, 20, 20]}])
def test_a_region_may_have_the_name_of_a_json_key(name, other, tmp_path):
    given = {name: [10, 20, 30, 40], **other}
    (tmp_path / "a.json").write_text(json.dumps(given))
    for source in (given, tmp_path / "a.json"):
        assert {r.name: list(r.bounds()) for r in read_regions(source, 320, 240)} == given


def test_regions_for_another_picture_are_not_stretched_on():
    saved = {"width": 800, "height": 600, "regions": [{"name": "logo", "box": [80, 60, 200, 120]}]}
    assert read_regions(saved, 800, 3000)[0].bounds() == (80, 60, 200, 120)
    with pytest.raises(GazecastError, match="made for 800 x 600 pixels"):
        read_regions(saved, 400, 900)
