import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.media.images import save_picture
from gazecast.media.schedule import Pace, times_between
from gazecast.media.video import VideoFile
from gazecast.study.walk import Walk, walk_screens

from scenes import photo, write_study


@given(st.floats(-10, 3600), st.integers(1, 300), st.sampled_from([1, 6, 25, 29.97]))
def test_a_whole_number_of_periods_has_as_many_times(start_s, count, per_s):
    times_s = times_between(start_s, start_s + count / per_s, per_s)
    assert times_s == pytest.approx(start_s + np.arange(count) / per_s)


def test_a_pace_counts_from_the_last_frame_taken():
    pace = Pace(3)
    assert [t for t in range(12) if pace.takes(t, regardless=t == 4)] == [0, 3, 4, 7, 10]


def test_readers_share_one_decoding_and_get_the_frame_of_each_moment(tmp_path, monkeypatch):
    (clip,) = gazecast.load_study(write_study(tmp_path, stills=0, clips=1)).stimuli
    decodings, decode = [], VideoFile.__iter__
    monkeypatch.setattr(VideoFile, "__iter__", lambda self: decodings.append(1) or decode(self))
    readers = {name: gazecast.load(name).follow for name in ("center", "pqft")}
    steps = list(Walk(clip, readers))
    assert (len(decodings), len(steps)) == (1, 7)
    for moment, outputs in steps:
        assert set(moment.fixations.onset_ms) == {round(1000 * moment.time_s) // 200 * 200}
        assert all(0 <= moment.time_s - frame.time_s + 1e-6 < 0.04 for frame, _ in outputs.values())


def study_of(folder, name, points):
    rows = [f"{name},p1,{x},{y}" for x, y in points]
    (folder / "fixations.csv").write_text("\n".join(["stimulus,observer,x,y", *rows]))
    return gazecast.load_study(folder).stimuli[0]


def test_gaze_lands_on_its_own_screen_of_a_tall_page(tmp_path):
    save_picture(np.concatenate([photo()] * 6), tmp_path / "stimuli/page.png")
    page = study_of(tmp_path, "page.png", [(40, 20), (300, 1430), (300, 1431)])
    first, last = walk_screens(page, gazecast.load("gamma").read)
    assert (first.screen.span[0], last.screen.span[1]) == (0, 1)
    assert first.counts((2, 2)).tolist() == [[1, 0], [0, 0]]
    assert last.counts((2, 2)).tolist() == [[0, 0], [0, 2]]


def test_fitting_sees_the_very_map_that_predicting_makes(tmp_path):
    (tmp_path / "stimuli").mkdir()
    PIL.Image.fromarray(photo(width=4200, height=2800)).save(tmp_path / "stimuli/large.jpg")
    stimulus, model = study_of(tmp_path, "large.jpg", [(2000, 900)]), gazecast.load("gamma")
    (viewed,) = walk_screens(stimulus, model.read)
    assert np.array_equal(viewed.screen.raw, model.predict(stimulus.path).raw)
