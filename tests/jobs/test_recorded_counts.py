"""A study as the model: what was recorded is counted and drawn as recorded."""

import numpy as np
import pytest

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, write_clip

LATE = {"late": (40, 40, 20, 20)}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Only p0 looks at `late` within three fixations. For p1 it is the fourth: one fell off."""
    folder = tmp_path_factory.mktemp("lab")
    save_picture(photo(), folder / "stimuli/a.png")
    write_clip(folder / "stimuli/b.mp4", [photo()] * 30, times_ms=range(2000, 3200, 40))
    away, late, off = (200, 100), (50, 50), (-5, 50)
    paths = [away, late, away, away], [away, off, away, late], *[[away, away, away, late]] * 2
    rows = [
        f"{name},p{who},{x},{y},{start + 200 * step},{100 if step == 3 else 200},{'AB'[who > 0]}"
        for name, start in (("a.png", 0), ("b.mp4", 2000))
        for who, path in enumerate(paths)
        for step, (x, y) in reversed(list(enumerate(path)))
    ]
    header = "stimulus,observer,x,y,onset_ms,duration_ms,group"
    (folder / "fixations.csv").write_text("\n".join([header, *rows]))
    return folder


def test_shares_and_first_looks_are_counted(lab):
    found = gazecast.regions(lab / "stimuli/a.png", LATE, model=lab)["late"]
    assert (found.share, found.seen_first) == (4 / 15, 1 / 4)
    found = gazecast.regions(lab / "stimuli/a.png", LATE, model=lab, where="group=A")["late"]
    assert (found.share, found.seen_first) == (1 / 4, 1)


def test_a_clip_is_counted_over_time_and_a_moment_without_gaze_is_empty(lab, tmp_path):
    result = gazecast.regions(lab / "stimuli/b.mp4", LATE, model=lab, out=tmp_path)
    assert (result["late"].share, result["late"].seen_first) == pytest.approx((500 / 2600, 1 / 4))
    shares = result.tables()["timeline"]["share"].to_list()
    assert shares == [0, 0, 0.33333, 0, 0.75, None, None, None]


def test_a_copy_of_another_size_is_counted_in_its_own_pixels(lab):
    larger = np.repeat(np.repeat(photo(), 2, 0), 2, 1)
    result = gazecast.compare([lab / "stimuli/a.png", larger], LATE, model=lab)
    assert result.changes[0].before == result.changes[0].after == 4 / 15


@pytest.mark.parametrize(("name", "start_ms"), [("a.png", 0), ("b.mp4", 2000)])
def test_scanpaths_are_the_recorded_ones(lab, name, start_ms, tmp_path):
    result = gazecast.scanpath(lab / "stimuli" / name, model=lab, out=tmp_path)
    assert sorted(path.observer for path in result.scanpaths) == ["p0", "p1", "p2", "p3"]
    own = result.tables()["fixations"].filter(observer="p1")
    assert own["ordinal"].to_list() == [1, 3, 4] and own["x"].to_list() == [200, 200, 50]
    assert own["onset_ms"][0] == start_ms


def test_the_fovea_follows_a_recorded_eye(lab, tmp_path):
    picture = lab / "stimuli/a.png"
    seen = gazecast.foveate_file(
        picture, follow=True, model=lab, where="observer=p0", out=tmp_path / "seen.png"
    )
    assert np.array_equal(seen.picture(), gazecast.foveate(photo(), [(200, 100), (50, 50)]))
    film = gazecast.foveate_file(lab / "stimuli/b.mp4", follow=True, model=lab, out=tmp_path)
    assert "p0" in film.notes[0] and film.written[0].suffix == ".mp4"


def test_a_study_of_maps_has_no_order_of_looks(tmp_path):
    save_picture(photo(), picture := tmp_path / "stimuli/a.png")
    save_picture(np.eye(24, 32, dtype=np.uint8), tmp_path / "maps/a.png")
    result = gazecast.regions(picture, LATE, model=tmp_path, out=tmp_path / "out")
    assert result["late"].seen_first is None and "no order of looks" in str(result)
    with pytest.raises(gazecast.GazecastError, match="no order of looks"):
        gazecast.scanpath(picture, model=tmp_path)


@pytest.mark.parametrize("command", ["predict", "regions", "scanpath", "foveate --follow"])
def test_where_needs_a_study(lab, cli, command, tmp_path):
    line = *command.split(), lab / "stimuli/a.png", "--where", "group=B", "-o", tmp_path / "a.png"
    assert "gamma is not one" in cli(*line, "-m", "gamma").err
    assert cli(*line, "-m", lab).status == 0
