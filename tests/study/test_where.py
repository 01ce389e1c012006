"""A study's design: its further columns, its table, and choosing a part of it."""

import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.media.images import save_picture

from scenes import peak, square

ROWS = """Stimulus;Observer;Group;dose;x;y;onset_ms;duration_ms
a;p1;A;0,5;60;60;500;100
a;p1;A;0,5;-9;60;0;100
a;p1;A;0,5;61;60;250;100
a;p1;A;0,5;61;60;250;100
a;p2;B;10;260;180;0;100
a;p2;B;10;261;181;200;100
b;p2;B;10;100;100;0;100
b;p3;;2;110;100;0;100
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("design")
    for name, x in (("a", 60), ("b", 200), ("unseen", 120)):
        save_picture(square(x, 90), folder / f"stimuli/{name}.png")
    (folder / "fixations.csv").write_text(ROWS)
    (folder / "stimuli.csv").write_text(
        "stimulus,group,version,year\na,site,old,2019\nb,site,new,2024"
    )
    return gazecast.load_study(folder)


def test_a_study_is_its_stimuli_and_a_table(study):
    assert [stimulus.name for stimulus in study] == ["a.png", "b.png", "unseen.png"]
    table = study.table()
    assert table.columns[:8] == "stimulus observer trial ordinal x y onset_ms duration_ms".split()
    assert table["ordinal"].to_list() == [3, 2, 1, 2, 1, 1]
    assert table["group"].to_list() == ["A", "A", "B", "B", "B", None]
    assert table.select("stimulus_group", "version", "year").row(0) == ("site", "old", 2019)
    assert study.table(with_dropped=True)["on_stimulus"].sum() == 6


@pytest.mark.parametrize(
    ("tests", "x"),
    [
        ("group=A", [60, 61]),
        (" GROUP == a ", [60, 61]),
        pytest.param(f"group{' ' * 10**6}=A", [60, 61], id="a million spaces"),
        ("group=A,B", [60, 61, 260, 261, 100]),
        ("group!=B", [60, 61, 110]),
        ("group=", [110]),
        ("ordinal<=2", [61, 260, 261, 100, 110]),
        ("dose=0.5", [60, 61]),
        ("dose>0,5", [260, 261, 100, 110]),
        ("version=new", [100, 110]),
        (["year<2020", "onset_ms>=200", "observer='p2'"], [261]),
    ],
)
def test_where_chooses_the_same_rows_of_the_table_and_of_the_stimuli(study, tests, x):
    chosen = study.where(tests)
    assert chosen.table()["x"].to_list() == x
    assert np.concatenate([stimulus.fixations.x for stimulus in chosen]).tolist() == x


def test_ordinals_stay_those_of_the_whole_trial(study):
    assert study.where("onset_ms>=500").where("ordinal=3").table()["x"].to_list() == [60]


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        ("grup=A", "no column 'grup'; it has stimulus, .*group"),
        ("group=A,C", "no row has group=C; there is A, B"),
        ("group", "not a test such as"),
        ("ordinal=<3", "not a test such as"),
        ("group>1", "'A' is not a number"),
        ("ordinal<", "needs a number"),
        (["group=A", "version=new"], "no gaze passes group=A and version=new"),
    ],
)
def test_a_slip_is_named(study, tests, cause):
    with pytest.raises(GazecastError, match=cause):
        study.where(tests)


def test_the_same_look_in_two_trials_is_no_repeat(tmp_path):
    save_picture(square(60, 90), tmp_path / "stimuli/a.png")
    rows = pl.DataFrame({"trial": ["01", "02"]}).with_columns(
        stimulus=pl.lit("a"), observer=1, x=5, y=5, onset_ms=0, duration_ms=9
    )
    rows.write_csv(tmp_path / "fixations.csv")
    table = gazecast.load_study(tmp_path).table()
    assert table.select("trial", "ordinal").rows() == [("01", 1), ("02", 1)]


@pytest.mark.parametrize("name", ["*", "^.*$"])
def test_a_column_named_like_a_pattern_is_kept(tmp_path, name):
    save_picture(square(60, 90), tmp_path / "stimuli/a.png")
    (tmp_path / "fixations.csv").write_text(f"stimulus,observer,x,y,{name}\na,p1,5,5,yes")
    (tmp_path / "stimuli.csv").write_text(f"stimulus,{name}\na,no")
    table = gazecast.load_study(tmp_path).table()
    assert table.select(f"{name}_", f"stimulus_{name}_").rows() == [("yes", "no")]


def test_an_accent_stored_apart_is_the_same_label(tmp_path):
    save_picture(square(60, 90), tmp_path / "stimuli/e\u0301.png")
    rows = "stimulus,observer,x,y,place\ne\u0301,1,5,5,cafe\u0301\n\xe9,1,6,6,caf\xe9"
    (tmp_path / "fixations.csv").write_text(rows, "utf-8")
    assert gazecast.load_study(tmp_path).where("place=caf\xe9").table()["x"].to_list() == [5, 6]


def test_a_part_of_a_study_stands_as_a_model(study):
    models = gazecast.load(study.where("group=A")), gazecast.load(study.path, where="group=B")
    peaks = [peak(model.predict(study.stimuli[0].path).grid)[0] for model in models]
    assert peaks == pytest.approx([60 / 320, 260 / 320], abs=0.02)
    assert models[0].digest() != models[1].digest()
    scores = gazecast.evaluate(study.where("group=B"), study, settings={"where": "group=A"})
    assert scores.panel().stimuli == ["a.png"]
