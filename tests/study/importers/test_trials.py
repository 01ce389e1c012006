"""A trial's start, end, stimulus and variables, from messages, columns and tables of events."""

import numpy as np
import polars as pl
import pytest

from gazecast import GazecastError

SPOTS = [100, 300, 500, 700]


@pytest.fixture(autouse=True)
def stills(lab):
    for name in ("a", "b", "cross"):
        lab.still(f"{name}.png")


def session(first_ms=50_000):
    """Four looks of a second each, at 100 Hz."""
    time_ms = np.arange(0, 4000, 10)
    return pl.DataFrame({"time_ms": time_ms + first_ms, "x": np.repeat(SPOTS, 100), "y": 200})


def as_asc(messages):
    lines = [(49_990, "MSG\t49990 DISPLAY_COORDS 0 0 799 599\nSTART\t50000\tLEFT\tSAMPLES")]
    lines += [(at + 50_000, f"MSG\t{at + 50_000} {text}") for at, text in messages]
    lines += [(t, f"{t}\t{x}\t{y}\t900") for t, x, y in session().rows()]
    return "\n".join(line for _, line in sorted(lines, key=lambda line: line[0]))


def as_table(messages):
    said = pl.DataFrame([(at + 50_000, t) for at, t in messages], ["time_ms", "msg"], orient="row")
    rows = pl.concat([said, session()], how="diagonal")
    return rows.sort("time_ms", maintain_order=True).write_csv()


def looks(result, *columns):
    return result.rows("stimulus", "x", "onset_ms", *columns)


@pytest.mark.parametrize("write", [as_asc, as_table])
@pytest.mark.parametrize(
    ("messages", "options"),
    [
        (
            "1000 start_trial 1|1990 var pic a.png|1990 var task x|2000 stop_trial|"
            "3000 start_trial 2|3990 var task y|3990 var pic b.png",
            {},
        ),
        (
            "900 var pic a|900 var task x|1000 go|2000 off|2900 var pic b|2900 var task y|3000 go",
            {"start": "go", "end": "off", "columns": {"stimulus": "pic"}},
        ),
        (
            "0 exp TRIALID 1|0 !V IMGLOAD FILL cross.png|995 !V IMGLOAD FILL a.png|1000 go|"
            "2000 !V CLEAR 0 0 0|2010 !V TRIAL_VAR task x|2500 exp TRIALID 2|3000 go|"
            "3004 !V IMGLOAD FILL b.png|3990 !V TRIAL_VAR task y",
            {"start": "go"},
        ),
        (
            "1000 onset a.png|1001 var task x|3000 onset b.png|3001 var task y",
            {"start": "onset", "end": "1s"},
        ),
    ],
)
def test_messages_mean_the_same_in_every_format(lab, write, messages, options):
    said = [(int(one.split()[0]), one.split(" ", 1)[1]) for one in messages.split("|")]
    result = lab.load(lab.file("gaze.log", write(said)), **options)
    assert result.rows("stimulus", "x", "trial", "task") == [
        ("a.png", 300, "1", "x"),
        ("b.png", 700, "2", "y"),
    ]
    assert result.table["onset_ms"].max() <= 10
    assert sum(result.summary.dropped.values()) == 200


def test_a_column_of_states_starts_and_ends_trials(lab):
    table = session().with_columns(state=np.repeat(["cross", "scene", "scene", "mask"], 100))
    options = {"columns": {"message": "state"}, "start": "scene", "end": "mask", "stimulus": "a"}
    assert lab.load(table.write_csv(), **options).table["x"].to_list() == [300, 500]


def test_columns_of_times_start_and_end_trials(lab):
    rows = [f"1,a,{x},9,{at * 300},250,350,800" for at, x in enumerate(SPOTS)]
    table = "\n".join(["trial,image,x,y,start_ms,duration_ms,shown,hidden", *rows])
    result = lab.load(table, start="shown", end="hidden")
    assert result.rows("x", "onset_ms", "duration_ms") == [(300, 0, 200), (500, 250, 200)]


def test_a_message_that_never_came_is_refused(lab):
    with pytest.raises(GazecastError, match="no trial has a message that holds 'off'"):
        lab.load(session().write_csv(), end="off", stimulus="a")


@pytest.mark.parametrize(
    ("events", "options"),
    [
        ("stimulus,onset_ms,end_ms,condition\na,51000,52000,x\nb,53000,54000,y", {}),
        ("onset\tduration\tstim_file\tcondition\n51\t1\ta.png\tx\n53\t1\tb.png\ty", {}),
        ("Start;Duration;Pic;Condition\n1,0;1;a.png;x\n3,0;1;b.png;y", {"start": "first-row"}),
        ("image,onset_s,condition\nb,53,y\na,51,x\n,52,", {}),
        (
            "face,img.started,img.stopped,condition\n,,,\na,51,52,x\nb,53,54,y",
            {"start": "img.started", "end": "img.stopped", "columns": {"stimulus": "face"}},
        ),
        ("image,onset_s,duration_s,condition\na,50,1,x\nb,52,1,y", {"delay_ms": 1000}),
    ],
)
def test_a_table_of_events_cuts_a_session(lab, events, options):
    result = lab.load(session().write_csv(), events=lab.file("events.csv", events), **options)
    assert looks(result, "condition") == [("a.png", 300, 0, "x"), ("b.png", 700, 0, "y")]
    assert result.summary.dropped == {"samples outside a trial": 200}


def test_events_may_count_from_a_message(lab):
    events = lab.file("events.csv", "image,onset_s,duration_s\na,0.5,1")
    result = lab.load(as_table([(500, "sync")]), events=events, start="sync")
    assert looks(result) == [("a.png", 300, 0)]


@pytest.mark.parametrize("header", ["onset", "onset_s"])
def test_events_on_another_clock_are_refused(lab, header):
    events = lab.file("events.csv", f"image,{header},duration\na,1,1")
    with pytest.raises(GazecastError, match="`start='first-row'`"):
        lab.load(session().write_csv(), events=events)


def test_each_observer_has_a_log_and_a_row_among_the_participants(lab):
    for name, order, first_ms in (("P01", "ab", 7000), ("P02", "ba", 90_000)):
        lab.file(f"gaze/{name}_eyes.csv", session(first_ms).write_csv())
        rows = [f"{one},{first_ms + 1000 + 2000 * at},1000" for at, one in enumerate(order)]
        lab.file(f"gaze/logs/{name}_log.csv", "\n".join(["image,onset_ms,duration_ms", *rows]))
    people = lab.file("people.csv", "participant,group,age\n1,old,71\n2,young,23")
    result = lab.load(lab.root / "gaze", events=[lab.root / "gaze/logs", people])
    assert result.rows("stimulus", "observer", "x", "group") == [
        ("a.png", "p01", 300, "old"),
        ("a.png", "p02", 700, "young"),
        ("b.png", "p01", 700, "old"),
        ("b.png", "p02", 300, "young"),
    ]
    assert (result.summary.variables, result.summary.skipped) == (["group"], [])


NUMBERED = "trial,x,y\n1,10,10\n2,20,20"


@pytest.mark.parametrize("log", ["trial,image,task\n2,a,x\n1,b,y", "image,task\nb,y\na,x"])
def test_a_log_without_times_is_joined_by_trial_or_in_order(lab, log):
    result = lab.load(NUMBERED, events=lab.file("log.csv", log))
    assert result.rows("stimulus", "x", "task") == [("a.png", 20, "x"), ("b.png", 10, "y")]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("trial,image\n0,a\n1,b", "counts from 0"),
        ("image\na\nb\na", "3 rows could describe 2"),
        ("participant,image\nBo,a\nCy,b", "no row fits"),
        ("colour\nred", "found no column"),
    ],
)
def test_a_log_that_may_be_out_of_step_is_refused(lab, log, message):
    with pytest.raises(GazecastError, match=message):
        lab.load(NUMBERED, events=lab.file("log.csv", log))


def test_observers_match_however_their_accents_are_stored(lab):
    log = lab.file("log.csv", "subject,image\nZoe\u0308,b\nBo,a")
    assert lab.load("subject,x,y\nZoë,10,10", events=log).rows("stimulus") == [("b.png",)]


def test_ids_that_are_sent_after_their_trials_shift_nothing(lab):
    trial = "START {0}0 LEFT\nEFIX L {0}1 {0}9 8 {0} 9 9\nEND {0}9\nMSG {0}9 TRIALID {0}\n"
    file = lab.file("p.asc", trial.format(10) + trial.format(20))
    assert lab.load(file, stimulus="a", placement="stimulus").rows("x") == [(10,), (20,)]


def test_a_list_of_messages_may_be_a_table_of_its_own(lab):
    events = "timestamp [ms],name\n50000,recording.begin\n51000,on a.png\n52000,off\n53000,on b.png"
    options = {"events": lab.file("events.csv", events), "start": "on ", "end": "off"}
    assert looks(lab.load(session().write_csv(), **options)) == [
        ("a.png", 300, 0),
        ("b.png", 700, 0),
    ]


@pytest.mark.parametrize("again_ms", [0, 9000])
def test_a_second_showing_is_a_second_trial_without_a_column_of_trials(lab, again_ms):
    shown = [("a", 0, 10), ("b", again_ms / 2, 20), ("a", again_ms, 30)]
    rows = [f"{s},{x + n},9,{at + 300 * n},250" for s, at, x in shown for n in range(3)]
    result = lab.load("\n".join(["image,x,y,onset_ms,duration_ms", *rows]), drop_first=True)
    assert result.rows("x", "onset_ms", "trial", "ordinal")[:4] == [
        (11, 300, "1", 1),
        (12, 600, "1", 2),
        (31, 300, "3", 1),
        (32, 600, "3", 2),
    ]


def test_ordinals_count_fixations_beside_the_stimulus(lab):
    table = "image,x,y\na,10,10\na,900,10\na,30,10"
    assert lab.load(table).rows("x", "ordinal") == [(10, 1), (30, 3)]


def test_a_label_that_is_used_in_two_blocks_stays_unique(lab):
    table = "block,trial,image,x,y\n1,1,a,10,10\n2,1,a,20,10"
    assert lab.load(table).rows("trial", "block", "ordinal") == [("1", 1, 1), ("1 (2)", 2, 1)]


def test_many_trials_are_not_put_on_a_picture_that_happens_to_be_alone(lab):
    lab.still(folder="alone")
    table = "trial,x,y\n" + "".join(f"{n},{10 + n},10\n" for n in range(10))
    with pytest.raises(GazecastError, match=r"10 trials.*`stimulus='a.png'`"):
        lab.load(table, stimuli=lab.root / "alone")
    assert lab.load(table, stimuli=lab.root / "alone", stimulus="a").summary.trials == 10
