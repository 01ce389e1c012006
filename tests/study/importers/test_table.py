import numpy as np
import polars as pl
import pytest

from gazecast import GazecastError


@pytest.fixture(autouse=True)
def one_still(lab):
    lab.still()


def two_looks(step_ms=4):
    """400 ms at (100, 100), then 400 ms at (500, 300)."""
    time_ms = np.arange(0, 800, step_ms)
    late = time_ms >= 400
    return pl.DataFrame({"t": time_ms, "x": 100.0 + 400 * late, "y": 100.0 + 200 * late})


@pytest.mark.parametrize(
    "table",
    [
        "stimulus,observer,x,y,onset_ms,duration_ms\na.png,1,10.5,20,100,250\na,1,30,40,400,300",
        "Image;Subject ID;Fix X;Fix Y;Start [s];End [s]\nA;7;10,5;20;0,1;0,35\nA;7;30;40;0,4;0,7",
        "participant\tx_px\ty_px\tonset\tduration\nAnn\t10.5\t20\t.1\t.25\nAnn\t30\t40\t.4\t.3",
        "pos x,pos y,time,dur,type\n10.5,20,100,250,Fixation\n1,1,350,50,Sac\n30,40,400,300,FIX",
        "file,x,y,startUs,durationUs\nC:\\run\\a.bmp,30,40,4e5,3e5\nC:\\run\\a.bmp,10.5,20,1e5,25e4",
    ],
)
def test_usual_column_names_and_units(lab, table):
    assert lab.load(table).rows() == [(10.5, 20, 100, 250), (30, 40, 400, 300)]


def test_other_columns_are_named_by_option(lab):
    table = "Wer,h,v,x,y\nAnn,10,20,1,1\nBo,30,40,1,1"
    result = lab.load(table, columns={"observer": "wer", "x": "h", "y": "v"})
    assert result.rows("observer", "x", "y") == [("p01", 10, 20), ("p02", 30, 40)]


def test_columns_by_number_where_there_is_no_header(lab):
    assert lab.load("1 2\n30 40", columns={"x": "1", "y": "2"}).rows("x", "y") == [(1, 2), (30, 40)]


@pytest.mark.parametrize(("step_ms", "per_ms"), [(1, 1), (4, 1e-3), (4, 1e3), (20, 1e6)])
def test_samples_on_a_still_become_fixations_in_any_time_unit(lab, step_ms, per_ms):
    samples = two_looks(step_ms).with_columns(t=(pl.col("t") + 90_000) * per_ms)
    rows = lab.load(samples.write_csv()).rows()
    np.testing.assert_allclose(rows, [(100, 100, 0, 400), (500, 300, 400, 400)], atol=12)


def test_shuffled_samples_give_the_same_fixations(lab):
    shuffled = two_looks().sample(fraction=1, shuffle=True, seed=0)
    assert lab.load(shuffled.write_csv()).rows() == lab.load(two_looks().write_csv()).rows()


def test_a_clock_that_starts_again_is_a_second_showing(lab):
    again = two_looks().with_columns(pl.col("x") + 200)
    result = lab.load(pl.concat([two_looks(), again]).write_csv())
    assert result.table["x"].to_list() == [100, 500, 300, 700]


def test_two_eyes_in_columns_are_averaged_and_stand_in_for_each_other(lab):
    samples = two_looks().select(
        "t",
        left_x=pl.col("x") - 10,
        left_y="y",
        right_x=pl.when(pl.col("t") < 400).then(pl.col("x") + 10),
        right_y="y",
    )
    assert lab.load(samples.write_csv()).table["x"].to_list() == [100, 490]
    assert lab.load(samples.write_csv(), eye="right").table["x"].to_list() == [110]


def test_two_eyes_in_rows_are_one_observer(lab):
    table = "eye,x,y,onset_ms,duration_ms\nL,10,20,0,200\nR,30,40,4,190\nL,50,60,300,200"
    assert lab.load(table).rows() == [(20, 30, 0, 200), (50, 60, 300, 200)]


def test_every_row_is_kept_or_counted(lab):
    rows = ["a,1,10,10,0", "a,1,10,10,0", "a,1,-30,10,1", "a,1,800,10,2", "a,1,NaN,10,3"]
    rows += ["cross,1,10,10,4", ",1,10,10,5", "a,,10,10,6", "a,1,799.999,0,7"]
    result = lab.load("\n".join(["stimulus,observer,x,y,onset_s", *rows]))
    assert result.rows("x", "y") == [(10, 10), (799.99, 0)]
    assert result.summary.dropped == {
        "fixations off the stimulus": 2,
        "fixations repeated": 1,
        "fixations lost or in a blink": 1,
        "fixations on a stimulus that was not found": 1,
        "fixations without a stimulus": 1,
        "fixations without an observer": 1,
    }
    assert any("'cross'" in note for note in result.summary.notes)


def test_drop_first(lab):
    table = "observer,x,y\n1,400,300\n1,10,10\n2,400,300\n2,20,20"
    assert lab.load(table, drop_first=True).table["x"].to_list() == [10, 20]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,h,v\nAnn,1,2", "`columns={'x': 'NAME'.*name, h, v"),
        ("x,y,duration\n10,10,7\n20,20,9", "`time_unit`"),
        ("x,y,X\n10,10,10", "two columns"),
        ("x,y\n10,10\nleft,10", "line 3: x 'left'"),
        ("image,x,y\nb.png,10,10", "found none of the stimuli .'b.png'"),
        ("x,y", "no rows"),
        ("x,y,start_ns\n" + "10,10,1.75469E+18\n" * 3, "rounded to six digits"),
    ],
)
def test_refusals_name_the_cause(lab, table, message):
    with pytest.raises(GazecastError, match=message):
        lab.load(table)
    assert not (lab.root / "study").exists()


def test_tobii_states_where_and_when_the_media_was_shown(lab):
    header = (
        "Recording timestamp [μs];Sensor;Participant name;Presented Media name;"
        "Recording resolution width;Recording resolution height;Presented Media width;"
        "Presented Media height;Presented Media position X (DACSpx);"
        "Presented Media position Y (DACSpx);Eye movement type;Gaze event duration;"
        "Eye movement type index;Fixation point X;Fixation point Y"
    )
    shown = "Ann;a.png;1920;1080;1200;900;360;90"
    rows = [
        f"7000000;Eye Tracker;{shown};Saccade;20;1;;",
        f"7020000;Eye Tracker;{shown};Fixation;200;1;960;540",
        f"7030000;Mouse;{shown};Fixation;200;9;500;500",
        f"7040000;Eye Tracker;{shown};Fixation;200;1;960;540",
    ]
    assert lab.load("\n".join([header, *rows])).rows() == [(400, 300, 20, 200)]


def test_tobii_studio_3_gives_positions_on_the_media(lab):
    table = (
        "MediaName,RecordingTimestamp,FixationIndex,GazeEventType,GazeEventDuration,"
        "FixationPointX (MCSpx),FixationPointY (MCSpx)\n"
        "a.png,900,4,Fixation,90,10,20\na.png,917,4,Fixation,90,10,20\na.png,934,,Saccade,17,,"
    )
    assert lab.load(table).rows() == [(10, 20, 0, 90)]


def test_smi_messages_name_the_stimulus_of_each_trial(lab):
    lab.still("b.png")
    table = (
        "Subject:\tS1\nEvent Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y\n"
        "UserEvent\t1\t1\t5000000\t# Message: a.png\n"
        "Fixation L\t1\t1\t5100000\t5300000\t200000\t10\t20\n"
        "Fixation R\t1\t1\t5100000\t5300000\t200000\t30\t20\n"
        "UserEvent\t2\t1\t9000000\t# Message: b.png\n"
        "Fixation L\t2\t1\t9050000\t9300000\t250000\t50\t60\n"
    )
    rows = lab.load(table, screen=(800, 600)).rows("stimulus", "x", "onset_ms", "duration_ms")
    assert rows == [("a.png", 20, 100, 200), ("b.png", 50, 50, 250)]


def test_pupil_core_counts_y_upwards_and_each_recording_is_an_observer(lab):
    for recording in ("000", "001"):
        lab.file(
            f"pupil/{recording}/exports/000/surfaces/fixations_on_surface_a.csv",
            "fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf\n"
            "3,500.5,200,0.2,0.9,True\n3,500.5,200,0.3,0.9,True\n4,501,200,1.3,0.9,False",
        )
    rows = lab.load(lab.root / "pupil").rows("observer", "x", "y")
    assert rows == [("p01", 200, 60), ("p02", 200, 60)]


def test_padding_after_a_name_makes_no_second_observer(lab):
    lab.still()
    assert lab.load("observer,x,y\nAnn,10,10\nAnn\0\0,20,20").summary.observers == 1


def test_a_message_may_announce_a_stimulus_in_any_format(lab):
    lab.still("a.avif"), lab.still("b.png")
    asc = "MSG\t1 TRIALID 1\nMSG\t2 !V TRIAL_VAR shown a.avif\nEFIX L 10\t200\t190\t30\t40\t900\n"
    assert lab.load(lab.file("p.asc", asc), placement="stimulus").rows("stimulus") == [("a.avif",)]
