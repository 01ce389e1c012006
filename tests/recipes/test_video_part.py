from dataclasses import replace

import numpy as np

import gazecast
from gazecast.models.neural.video_design import VideoDesign

from scenes import correlation, peak, photo, write_study
from video_part import DESIGN, with_video_part


def test_it_learns_a_habit_that_shows_on_a_new_clip(tmp_path):
    *clips, unseen = gazecast.load_study(write_study(tmp_path / "s", stills=0, clips=4)).stimuli
    at_the_top = [replace(c, fixations=replace(c.fixations, y=c.fixations.y / 8)) for c in clips]
    stock = gazecast.load("neural")
    fitted = with_video_part(stock, at_the_top)
    *_, last = fitted.stream(unseen.path)
    assert peak(last.grid)[1] < 0.15
    assert VideoDesign.of(fitted.arrays) == DESIGN
    assert fitted.has_seen(clips[0]) and fitted.video != stock.video
    np.testing.assert_array_equal(fitted.predict(photo()).grid, stock.predict(photo()).grid)


def test_without_clips_the_still_map_passes_through():
    model = with_video_part(gazecast.load("neural"), [])
    (frame,) = model.stream([photo()])
    assert correlation(frame.grid, model.predict(photo()).grid) > 0.9
