import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.analysis.framing import Request
from gazecast.analysis.heads import find_heads
from gazecast.analysis.window import Taste, Viewfinder, Window, share_inside
from gazecast.errors import GazecastError
from gazecast.vision.resample import blur

from scenes import photo

FRAME, WHOLE = (960, 540), Window(0, 0, 960, 540)
NO_HEADS, BLANK = np.zeros((0, 4)), np.zeros((54, 96, 3), np.uint8)


def spot(x, y=270.0, sigma=30):
    across, down = (np.arange(n) * 10 + 5 - at for n, at in ((96, x), (54, y)))
    grid = np.exp(-0.5 * (across**2 + down[:, None] ** 2) / sigma**2) + 1e-9
    return (grid / grid.sum()).astype(np.float32)


def framing(frame=FRAME, area=None, is_video=False, **options):
    return Request.of(**options).framing(frame, area or (0, 0, *frame), is_video=is_video)


def best(finder, grid, heads=NO_HEADS):
    merits = finder.merits(grid, np.array(heads, float))
    return finder.window(*np.unravel_index(merits.argmax(), merits.shape))


@pytest.mark.parametrize(
    "aspect", ["9:16", "9/16", "1080x1920", "0.5625", 0.5625, (9, 16), "4,5 : 8"]
)
def test_ways_to_write_an_aspect_ratio(aspect):
    assert framing((1920, 1080), aspect=aspect, is_video=True).output == (608, 1080)


@pytest.mark.parametrize(
    ("options", "window", "output"),
    [
        ({"resize": "200x200"}, (540, 540), (200, 200)),
        ({"aspect": "9:16", "resize": "1080x1920"}, (304, 540), (1080, 1920)),
        ({"size": "400x300", "resize": "80x60"}, (400, 300), (80, 60)),
        ({"aspect": "9:16", "layout": "pad"}, (960, 540), (540, 960)),
        ({"aspect": "9:16", "layout": "split"}, (480, 426), (480, 852)),
    ],
)
def test_sizes(options, window, output):
    found = framing(is_video=True, **options)
    assert (found.finder.size, found.output) == (window, output)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "give either"),
        ({"aspect": "1:1", "size": "5x5"}, "give either"),
        ({"aspect": "0:1"}, "expected"),
        ({"aspect": "nan"}, "expected"),
        ({"size": "1000x50"}, "does not fit"),
        ({"size": "5"}, "expected"),
        ({"resize": "5.5x5"}, "whole"),
        ({"resize": "51x50", "is_video": True}, "even"),
        ({"resize": "900000x900000"}, "pixels"),
        ({"aspect": "1:1", "resize": "90x160"}, "stretch"),
        ({"aspect": 1, "layout": "grid"}, "window, split, pad"),
        ({"size": "9x9", "layout": "pad"}, "one window"),
        ({"aspect": "9:16", "keep": ["0,0,10,10", "400,0,10,10"]}, "spans 410 x 10"),
    ],
)
def test_impossible_crops_are_refused(options, cause):
    with pytest.raises(GazecastError, match=cause):
        framing(**options)


@given(st.integers(0, 10**6), st.integers(200, 960), st.integers(200, 540))
def test_without_taste_it_keeps_about_as_much_as_a_search_of_every_pixel(seed, width, height):
    spots = np.random.default_rng(seed).uniform((0, 0), FRAME, (4, 2))
    grid = np.mean([spot(x, y, 60) for x, y in spots], axis=0, dtype=np.float32)
    pixels = np.kron(grid.astype(float), np.full((10, 10), 0.01))
    table = np.pad(pixels.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    kept = table[height:, width:] + table[:-height, :-width]
    kept -= table[:-height, width:] + table[height:, :-width]
    window = best(Viewfinder(FRAME, WHOLE, (width, height), taste=Taste(subject_share=0)), grid)
    assert kept[window.y, window.x] > kept.max() - 0.03
    assert share_inside(grid, FRAME, [window]) == pytest.approx(kept[window.y, window.x], abs=1e-4)


def test_an_even_density_gives_the_centre():
    even = np.full((54, 96), 1 / 5184, np.float32)
    assert best(Viewfinder(FRAME, WHOLE, (200, 540)), even) == (380, 0, 200, 540)


def test_the_subject_is_not_pushed_to_the_edge_for_a_lesser_one():
    window = best(Viewfinder(FRAME, WHOLE, (304, 540)), 0.8 * spot(400) + 0.2 * spot(650))
    assert 0.3 < (400 - window.x) / 304 < 0.7


def test_a_subject_at_the_edge_of_the_picture_is_not_passed_over():
    assert best(Viewfinder(FRAME, WHOLE, (304, 540)), 0.6 * spot(30) + 0.4 * spot(480)).x == 0


def test_a_head_stays_whole_though_more_attention_lies_below():
    finder, grid = Viewfinder(FRAME, WHOLE, (960, 240)), 0.4 * spot(480, 190) + 0.6 * spot(480, 320)
    assert best(finder, grid).y > 60 >= best(finder, grid, [(400, 60, 160, 190)]).y


def test_a_head_is_sized_by_its_face_and_guessed_at_any_other_peak():
    grid = np.zeros((64, 64), np.float32)
    grid[14, 28], grid[50, 50] = 2, 1
    grid = blur(grid, 3)
    face, other = find_heads(photo("astronaut", 512, 512), grid / grid.sum(), 512)
    # Her hair and chin, read off the photograph.
    assert [*face[:2], *(face[:2] + face[2:])] == pytest.approx([155, 20, 295, 180], abs=25)
    assert other[0] < 404 < other[0] + other[2] < 512


@given(st.integers(0, 10**6))
def test_what_is_to_be_kept_is_inside_at_every_stop(seed):
    random = np.random.default_rng(seed)
    size = random.integers(1, FRAME, endpoint=True)
    sides = random.integers(1, size, endpoint=True)
    corner = random.integers(0, FRAME - sides, endpoint=True)
    finder = framing(size=tuple(size), keep={"a": [*corner.tolist(), *sides.tolist()]}).finder
    for axis, track in enumerate((finder.across, finder.down)):
        assert 0 <= track.stops_px.min() <= track.stops_px.max() <= corner[axis]
        assert corner[axis] + sides[axis] <= track.stops_px.min() + size[axis]
        assert track.stops_px.max() + size[axis] <= FRAME[axis]


def test_bars_stay_only_if_the_request_needs_them():
    area = (0, 70, 960, 400)
    assert framing(area=area, aspect=1).best(spot(480, 20), BLANK)[0][0][1:] == (70, 400, 400)
    assert framing(area=area, aspect=1, keep="10,10,5,5").output == (540, 540)
    assert framing(area=area, size="500x500").output == (500, 500)


def test_a_split_screen_gives_each_subject_a_pane():
    grid = 0.3 * spot(250) + 0.7 * spot(690)
    windows, _ = framing(aspect="9:16", layout="split").best(grid, BLANK)
    assert [w.x + w.width / 2 for w in windows] == pytest.approx([250, 690], abs=50)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("size", [(100, 100), (50, 50), (50, 15_000)])
def test_a_very_long_picture_takes_little_memory(way, size):
    grid = np.full((6000, 40), 1e-7, np.float32)
    grid[4497:4503, 15:25] = 1 / 60
    frame, grid = (100, 20_000)[::way], grid if way == 1 else grid.T.copy()
    tracemalloc.start()
    (window,), _ = framing(frame, size=size[::way]).best(
        grid, np.zeros((*frame[::-1], 3), np.uint8)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6 and share_inside(grid, frame, [window]) > 0.7
