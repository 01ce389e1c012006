import numpy as np
import pytest
from PIL import Image

from gazecast import GazecastError, load_study
from gazecast.media.schedule import frames_shown_at

from scenes import write_clip

FRAMES = [np.full((48, 64, 3), 8 * index, np.uint8) for index in range(25)]
WITH_GAP = [*range(10), *range(20, 35)]


def study(folder, name, rows, **clip):
    """Each row is x, onset_ms and duration_ms."""
    (folder / "stimuli").mkdir(exist_ok=True)
    if clip:
        write_clip(folder / "stimuli" / name, FRAMES, **clip)
    lines = [f"{name},p1,{x},5,{onset},{duration}\n" for x, onset, duration in rows]
    header = "stimulus,observer,x,y,onset_ms,duration_ms\n"
    (folder / "fixations.csv").write_text(header + "".join(lines))
    return load_study(folder)


def frames_looked_at(stimulus):
    shown = frames_shown_at(stimulus.clip(), stimulus.fixations.onset_ms / 1000 + 1e-3)
    return [round(frame.rgb().mean() / 8) for frame, count in shown for _ in range(count)]


@pytest.mark.parametrize("start_ms", [80, 1400, 3_601_400])
@pytest.mark.parametrize("counts_from_first_frame", [True, False])
def test_gaze_on_a_late_clip_meets_its_frames(tmp_path, start_ms, counts_from_first_frame):
    zero_ms = 0 if counts_from_first_frame else start_ms
    rows = [(index, zero_ms + 40 * index, 200) for index in range(0, 25, 5)]
    loaded = study(tmp_path, "a.mkv", rows, times_ms=start_ms + 40 * np.arange(25))
    assert frames_looked_at(loaded.stimuli[0]) == [0, 5, 10, 15, 20]
    assert loaded.table()["onset_ms"].to_list() == list(loaded.stimuli[0].fixations.onset_ms)


def test_a_look_under_way_at_the_first_frame_moves_nothing(tmp_path):
    rows = [(1, 1300, 300), (2, 1600, 300)]
    (stimulus,) = study(tmp_path, "a.mkv", rows, times_ms=1400 + 40 * np.arange(25))
    assert list(stimulus.fixations.onset_ms) == [1300, 1600]


def test_gaze_on_neither_clock_is_refused(tmp_path):
    with pytest.raises(GazecastError, match=r"a\.mkv: .* 60000 to 61000 ms.* another clock"):
        study(tmp_path, "a.mkv", [(1, 9000, 300)], times_ms=60_000 + 40 * np.arange(25))


@pytest.mark.parametrize("places", [range(25), WITH_GAP], ids=["counted", "on the file's clock"])
def test_a_row_for_each_frame_of_an_avi_meets_that_frame(tmp_path, places):
    rows = [(index, 40 * place, 40) for index, place in enumerate(places)]
    (stimulus,) = study(tmp_path, "a.avi", rows, places=WITH_GAP, codec="ffv1")
    assert frames_looked_at(stimulus) == list(range(25))


def test_a_tracker_s_own_times_on_an_avi_are_a_player_s(tmp_path):
    rows = [(1, 0, 200), (2, 600, 200), (3, 880, 120)]
    (stimulus,) = study(tmp_path, "a.avi", rows, places=WITH_GAP, codec="ffv1")
    assert frames_looked_at(stimulus) == [0, 9, 12]


@pytest.mark.parametrize(("time", "is_video"), [("", False), (100, True)])
def test_an_animation_is_a_still_to_gaze_without_times(tmp_path, time, is_video):
    (tmp_path / "stimuli").mkdir()
    first, *rest = map(Image.fromarray, FRAMES[:3])
    first.save(tmp_path / "stimuli" / "a.webp", save_all=True, append_images=rest)
    assert study(tmp_path, "a.webp", [(1, time, time)]).stimuli[0].is_video == is_video
