import json
from itertools import groupby, pairwise

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, square, write_clip, write_study

HEADER = "stimulus,observer,x,y,onset_ms,duration_ms"
HALVES = {"left": (0, 0, 100, 240), "right": (220, 0, 100, 240)}
PLACES = {"left": 50, "between": 150, "right": 250, "off": -9}


def study_of(folder, rows, header=HEADER):
    for name in {row.split(",")[0] for row in rows} - {"clip.mp4"}:
        save_picture(photo(), folder / "stimuli" / name)
    (folder / "fixations.csv").write_text("\n".join([header, *rows]))
    return folder


def looks(places, who="a.png,p", more=""):
    return [f"{who},{PLACES[at]},99,{200 * n},{100 + n}{more}" for n, at in enumerate(places)]


def cells(table, *names):
    return table.select(names).rows()


def test_a_trial_by_hand(tmp_path):
    path = ["between", "left", "left", "off", "left", "right", "between", "left"]
    rows = [*looks(path, more=",A"), *looks(["off"], "a.png,lost", ",B")]
    lab = study_of(tmp_path, rows[::-1], f"{HEADER},group")
    tables = gazecast.measure(lab, HALVES | {"nowhere": (0, 0, 5, 5)}).tables()
    names = "region fixations dwell_ms first_onset_ms first_ordinal first_visit_ms visits group"
    assert cells(tables["by_trial"].filter(observer="p"), *names.split()) == [
        ("left", 4, 101 + 102 + 104 + 107, 200, 2, 203, 3, "A"),
        ("right", 1, 105, 1000, 6, 105, 1, "A"),
        ("nowhere", 0, 0, None, None, None, 0, "A"),
    ]
    assert tables["by_trial"].filter(observer="lost")["fixations"].to_list() == [0, 0, 0]
    moves = cells(tables["transitions"], "from_region", "to_region", "transitions", "direct")
    assert moves == [("left", "right", 1, 1), ("right", "left", 1, 0)]
    regions = tables["by_fixation"].sort("ordinal")["region"].to_list()
    assert regions == [None, "left", "left", "left", "right", None, "left"]


@given(st.lists(st.lists(st.sampled_from(list(PLACES)), min_size=1, max_size=9), max_size=4))
def test_counts_are_those_of_a_plain_loop(tmp_path_factory, trials):
    trials = [["between"] * 99, *trials]
    rows = [row for n, own in enumerate(trials) for row in looks(own, more=f",t{n}")]
    lab = study_of(tmp_path_factory.mktemp("lab"), rows, f"{HEADER},trial")
    tables = gazecast.measure(lab, HALVES).tables()
    for row in tables["by_trial"].iter_rows(named=True):
        own, region = trials[int(row["trial"][1:])], row["region"]
        assert row["fixations"] == own.count(region)
        assert row["visits"] == [at for at, _ in groupby(own)].count(region)
        assert row["dwell_ms"] == sum(100 + n for n, at in enumerate(own) if at == region)
    held = [[at for at in own if at in HALVES] for own in trials]
    changes = sum(a != b for own in held for a, b in pairwise(own))
    assert tables["transitions"]["transitions"].sum() == changes


def test_overlapping_regions_each_count_and_a_fixation_names_the_smallest(tmp_path):
    result = gazecast.measure(study_of(tmp_path, looks(["left"])), ["all=0,0,320,240", HALVES])
    assert result.tables()["by_trial"]["fixations"].to_list() == [1, 1, 0]
    assert result.tables()["by_fixation"]["region"].to_list() == ["left"]
    assert "several regions" in str(result)


def test_missing_times_are_empty_not_zero_and_own_columns_are_kept(tmp_path):
    rows = ["a.png,p,50,9,,,north,3", "a.png,p,50,8,,,north,4"]
    result = gazecast.measure(study_of(tmp_path, rows, f"{HEADER},region,pupil"), HALVES)
    trials = result.tables()["by_trial"]
    found = cells(trials, "fixations", "dwell_ms", "first_onset_ms", "study_region")
    assert found == [(2, None, None, "north"), (0, None, None, "north")]
    assert "pupil" not in trials.columns and "pupil" in result.tables()["by_fixation"].columns


def test_regions_may_belong_to_a_stimulus_or_its_group(tmp_path):
    lab = study_of(tmp_path, [row for n in "abc" for row in looks(["left"], f"{n}.png,p")])
    (lab / "stimuli.csv").write_text("stimulus,group\nb.png,g\nc.png,g")
    table = tmp_path / "regions.csv"
    table.write_text("stimulus,name,x,y,width,height\nA,face,0,0,99,200\ng,face,200,0,99,200")
    by_name = {"a": {"face": (0, 0, 99, 200)}, "g": {"face": (200, 0, 99, 200)}}
    for regions in (table, by_name):
        assert gazecast.measure(lab, regions).tables()["by_trial"]["fixations"].to_list() == [
            1,
            0,
            0,
        ]
    assert len(gazecast.measure(lab, table, where="stimulus=b.png").tables()["by_trial"]) == 1
    assert gazecast.regions(lab / "stimuli/a.png", table, model=lab)["face"].share == 1
    with pytest.raises(gazecast.GazecastError, match="regions for 'd', but no such"):
        gazecast.measure(lab, {"d": HALVES})


def test_a_region_moves_on_the_clips_own_time_and_models_see_that_frame(tmp_path):
    (tmp_path / "stimuli").mkdir()
    frames = [square(40 + 8 * n, 120) for n in range(30)]
    write_clip(tmp_path / "stimuli/clip.mp4", frames, times_ms=range(5000, 6200, 40))
    rows = [f"clip.mp4,chaser,{60 + 40 * n},120,{5000 + 200 * n},200" for n in range(7)]
    rows += [f"clip.mp4,starer,60,120,{5000 + 200 * n},200" for n in range(6)]
    keys = [{"name": "ball", "time_s": t, "box": [25 + 200 * t, 105, 30, 30]} for t in (0, 1)]
    (tmp_path / "ball.json").write_text(json.dumps(keys))

    def redness(rgb):
        return (rgb[..., 0] > 200) + 1e-3

    tables = gazecast.measure(
        study_of(tmp_path, rows), tmp_path / "ball.json", models=redness
    ).tables()
    assert cells(tables["by_trial"], "fixations", "first_onset_ms") == [(5, 0), (1, 0)]
    on_ball = (tables["by_fixation"]["redness"] > 50).to_list()
    assert on_ball == [True] * 6 + [None] + [True] + [False] * 5
    with pytest.raises(gazecast.GazecastError, match="only measure can follow"):
        gazecast.regions(tmp_path / "stimuli/clip.mp4", keys, model="center")
    with pytest.raises(gazecast.GazecastError, match="two or more times"):
        gazecast.measure(tmp_path, keys[:1])


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("s") / "lab", stills=4, observers=12)


def test_values_are_the_density_and_controls_are_the_observers_own_looks_elsewhere(lab):
    result = gazecast.measure(lab, models="gamma")
    table = result.tables()["by_fixation"]
    own, density = (
        table.filter(stimulus="1.png"),
        gazecast.load("gamma").predict(lab / "stimuli/1.png"),
    )
    for column, axes in (("gamma", ["y", "x"]), ("gamma_control", ["control_y", "control_x"])):
        expected = density.density()[*own[axes].to_numpy().astype(int).T] * 320 * 240
        assert own[column].to_numpy() == pytest.approx(expected, rel=1e-5)
    keys = ["observer", "ordinal"]
    donors = table.join(
        table, left_on=[*keys, "control_x", "control_y"], right_on=[*keys, "x", "y"]
    )
    assert len(donors) == len(table) and (donors["stimulus"] != donors["stimulus_right"]).all()
    assert donors.filter(stimulus="1.png")["stimulus_right"].n_unique() == 3
    assert result.models[0]["fixations"] > result.models[0]["controls"]
    assert table.equals(gazecast.measure(lab, models="gamma").tables()["by_fixation"])
    assert not table.equals(gazecast.measure(lab, models="gamma", seed=1).tables()["by_fixation"])


def test_controls_say_how_they_were_matched(lab):
    def matches(*where):
        return set(gazecast.measure(lab, where=where).tables()["by_fixation"]["control_match"])

    assert matches() == {"observer and ordinal"} and matches("stimulus=0.png") == {"uniform"}


def test_scanpaths_are_compared_with_a_few_others_and_never_with_invented_ones(lab):
    result = gazecast.measure(lab, models=["center", lab])
    table = result.tables()["similarity"]
    assert set(table["against"]) == {"other observers", "center"} and set(table["pairs"]) == {8}
    people, centre = (row["position_similarity"] for row in result.similarity)
    assert people > 0.95 > centre and "lab was made from the gaze on 4" in str(result)


def experiment(folder, level_of, shift, stimulus_of=lambda scene, level: f"{scene}.png"):
    """Ten observers with habits of their own. At level B they look further right."""
    random, rows = np.random.default_rng(0), []
    for who, habit in enumerate(random.normal(0, 10, 10)):
        for scene in range(4):
            for level in level_of(who, scene):
                for x, y in random.normal([140 + habit + shift * (level == "B"), 120], 15, (9, 2)):
                    rows.append(
                        f"{stimulus_of(scene, level)},p{who},{x:.1f},{y:.1f},,,{level},{level}"
                    )
    return study_of(folder, rows, f"{HEADER},trial,task")


@pytest.mark.parametrize(
    ("design", "level_of"),
    [
        ("between", lambda who, scene: "AB"[who % 2]),
        ("within", lambda who, scene: "AB"),
        ("within", lambda who, scene: "AB"[(who + scene) % 2]),
        ("mixed", lambda who, scene: ["AB", "AB", "A", "B"][who % 4]),
    ],
)
def test_the_design_is_found_and_so_is_a_difference(tmp_path, design, level_of):
    lab = experiment(tmp_path, level_of, 45)
    result = gazecast.measure(lab, "right=160,0,160,240", by="Task")
    overall, region, *scenes = result.tests
    assert (overall.design, len(scenes)) == (design, 4)
    assert overall.p < 0.05 and overall.difference > overall.by_chance
    assert region.p < 0.05 and region.difference > 0.5
    x = {level: values.sum(axis=0).argmax() for level, values in result.maps("0.png").items()}
    assert x["B"] > x["A"]
    assert gazecast.measure(experiment(tmp_path, level_of, 0), by="task").tests[0].p > 0.05


def test_levels_may_be_versions_in_a_group(tmp_path, cli):
    lab = experiment(tmp_path / "lab", lambda who, _: "AB"[who % 2], 45, "{}-{}.png".format)
    assert "add a column to stimuli.csv" in cli("measure", lab, "--by", "version").err
    ungrouped = gazecast.measure(lab, by="task")
    assert "laid over each other" in str(ungrouped) and ungrouped.picture().ndim == 3
    rows = [f"{scene}-{level}.png,s{scene},{level}" for scene in range(4) for level in "AB"]
    (lab / "stimuli.csv").write_text("\n".join(["stimulus,group,version", *rows]))
    assert cli("measure", lab, "--by", "version", "-o", tmp_path / "out").status == 0
    assert len(list(tmp_path.glob("out/levels/s?.png"))) == 4
    assert pl.read_csv(tmp_path / "out/tests.csv")["p"][0] < 0.05


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "observer"}, "from 2 to 6 levels, and observer has 12; choose some"),
        ({"by": "trial"}, "trial has 1$"),
        ({"regions": "far=900,0,10,10"}, "0.png: region 'far' lies outside"),
        ({"where": "observer=nobody"}, "no row has"),
    ],
)
def test_what_cannot_be_measured_is_refused(lab, options, message):
    with pytest.raises(gazecast.GazecastError, match=message):
        gazecast.measure(lab, **options)


def test_too_few_observers_are_pointed_out(lab):
    result = gazecast.measure(lab, by="observer", where="observer=p0,p1")
    assert result.tests[0].p == 1 and "Too few observers" in str(result)


def test_a_stimulus_that_all_gaze_missed_has_its_zeros(tmp_path):
    rows = [*looks(["left"] * 4, more=",A"), *looks(["right"] * 4, "a.png,q", ",B")]
    lab = study_of(tmp_path / "lab", rows + looks(["off"], "b.png,p", ",A"), f"{HEADER},task")
    result = gazecast.measure(lab, HALVES, models="center", by="task", out=tmp_path / "out")
    missed = pl.read_csv(tmp_path / "out/by_trial.csv").filter(stimulus="b.png")
    assert cells(missed, "fixations", "dwell_ms", "visits") == [(0, 0, 0)] * 2
    found = [(row["region"], row["level"]) for row in result.to_dict()["regions"]]
    assert found == [("left", "A"), ("left", "B"), ("right", "A"), ("right", "B")]


def test_a_small_group_with_few_fixations_is_pointed_out(tmp_path):
    rows = looks(["left"] * 2, more=",A")
    rows += [row for who in "qr" for row in looks(["left"] * 6, f"a.png,{who}", ",B")]
    lab = study_of(tmp_path, rows, f"{HEADER},group")
    assert '"ordinal<=2" evens' in str(gazecast.measure(lab, by="group"))
    assert "evens" not in str(gazecast.measure(lab, by="group", where="ordinal<=2"))
