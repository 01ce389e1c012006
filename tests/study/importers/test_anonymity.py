"""The design reaches the study, and nothing that identifies a person does."""

import polars as pl
import pytest

from gazecast import GazecastError, load_study

PEOPLE = ["Ann Smith", "Bo Jones", "Cy Young", "Di Brown"]


@pytest.fixture(autouse=True)
def one_still(lab):
    lab.still()


def experiment(**columns):
    """Four people, two trials and three fixations. A column is a function of those three."""
    rows = [
        {"subject": name, "trial": trial, "image": "a", "x": 10 * who + row, "y": 9 + trial}
        | {column: value(who, trial, row) for column, value in columns.items()}
        for who, name in enumerate(PEOPLE)
        for trial in range(2)
        for row in range(3)
    ]
    return pl.DataFrame(rows).write_csv()


def test_factors_are_kept_and_the_rest_is_not(lab):
    table = experiment(
        Group=lambda who, *_: "AB"[who % 2],
        expertise=lambda who, *_: ["low", "high"][who // 2],
        **{"Set size": lambda _, trial, row: None if row else 4 + trial},
        pupil=lambda _, __, row: 900 + row,
        age=lambda who, *_: 20 + who % 2,
        code=lambda who, *_: f"k{who}",
        tested_by=lambda *_: "Eve",
        log=lambda who, trial, _: f"{PEOPLE[who].split()[1].lower()}{trial}.txt",
        when=lambda _, trial, __: f"2024-05-0{trial + 1}",
        typed=lambda who, trial, _: f"I live in house {who} of street {trial}",
        condition=lambda who, trial, _: f"{PEOPLE[who].replace(' ', '_')}_{trial}",
    )
    result = lab.load(table)
    assert result.summary.variables == ["group", "expertise", "set_size"]
    assert result.rows("group", "expertise", "set_size")[9] == ("B", "low", 5)
    assert len(load_study(result.summary.study).where(["group=A"]).table()) == 12


def test_a_chosen_column_may_change_within_trials_and_loses_names(lab):
    table = experiment(pupil=lambda *at: 900 + at[2], log=lambda who, *_: f"My{PEOPLE[who]}_1.txt")
    rows = lab.load(table, keep=["Pupil", "log"]).rows("pupil", "log")
    assert rows[:2] == [(900, "Myp01_1.txt"), (901, "Myp01_1.txt")]
    with pytest.raises(GazecastError, match=r"'size'. There are: log"):
        lab.load(table, keep="size")


@pytest.mark.parametrize(
    ("label", "kept"),
    [
        (lambda _, trial, __: ["warm-up", "main"][trial], "warm-up"),
        (lambda who, trial, _: f"{PEOPLE[who][:2]}{trial}", "1"),
        (lambda _, trial, __: f"like smith's {trial}", "1"),
    ],
)
def test_labels_that_could_name_someone_become_numbers(lab, label, kept):
    assert lab.load(experiment(trial=label)).rows("trial")[0] == (kept,)


def test_the_key_is_written_only_where_it_is_asked_for(lab):
    summary = lab.load(experiment()).summary
    assert "Ann" not in repr(vars(summary)) + summary.to_json()
    lab.load(experiment(), key=lab.root / "key.csv")
    assert pl.read_csv(lab.root / "key.csv").row(1) == ("p02", "Bo Jones")
    for path, message in (("study/key.csv", "outside"), ("gaze.csv", "is an input")):
        with pytest.raises(GazecastError, match=message):
            lab.load(experiment(), key=lab.root / path)
