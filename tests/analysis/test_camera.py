import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.analysis.camera import Camera, Steadiness
from gazecast.analysis.framing import Request
from gazecast.analysis.window import Viewfinder, Window, share_inside

FRAME, SIZE, FRAMES_A_LOOK = (960, 540), (304, 540), 8
STEADINESS = Steadiness(looks_per_s=4)
FPS = FRAMES_A_LOOK * STEADINESS.looks_per_s


def spot(x, y=270.0):
    across, down = (np.arange(n) * 15 + 7.5 - at for n, at in ((64, x), (36, y)))
    grid = np.exp(-0.5 * (across**2 + down[:, None] ** 2) / 40**2) + 1e-9
    return (grid / grid.sum()).astype(np.float32)


def film(grids, starts=(), delay_s=2.0, size=SIZE, keep=None):
    """The x, y and shot of each frame."""
    finder = Viewfinder(FRAME, Window(0, 0, *FRAME), size, keep)
    camera, count, path = (
        Camera(finder, starts, delay_s, STEADINESS),
        FRAMES_A_LOOK * len(grids),
        [],
    )
    behind = round(delay_s * FPS)
    for frame in range(count + behind):
        if frame == count:
            camera.end()
        elif frame < count and frame % FRAMES_A_LOOK == 0:
            merits = finder.merits(grids[frame // FRAMES_A_LOOK], np.zeros((0, 4)))
            camera.see(frame, frame / FPS, merits)
        if frame >= behind:
            path.append((*camera.window(frame - behind, (frame - behind) / FPS)[:2], camera.shot))
    return np.transpose(path)


def test_it_ignores_jitter_and_a_brief_distraction():
    grids = [spot(x) for x in np.random.default_rng(0).normal(300, 10, 24)]
    grids[12] = spot(900)
    assert np.ptp(film(grids)[0]) == 0


@pytest.mark.parametrize(("delay_s", "least_kept"), [(2, 0.95), (0.5, 0.9), (0, 0.5)])
def test_it_pans_smoothly_after_a_moving_subject(delay_s, least_kept):
    grids = [spot(x) for x in np.linspace(150, 800, 24)]
    x, _, shot = film(grids, delay_s=delay_s)
    kept = [share_inside(g, FRAME, [(at, 0, *SIZE)]) for g, at in zip(grids, x[::8], strict=True)]
    assert np.mean(kept) > least_kept and not shot.any()
    assert np.diff(x).min() >= 0 and np.abs(np.diff(x, 2)).max() <= 2


def test_it_jumps_on_the_very_frame_of_a_cut():
    x, _, shot = film([spot(400)] * 3 + [spot(500)] * 12, starts=[21])
    assert np.flatnonzero(np.diff(x)).tolist() == np.flatnonzero(np.diff(shot)).tolist() == [20]


@pytest.mark.parametrize("delay_s", [2, 0.5, 0])
def test_it_cuts_between_two_speakers_and_never_shows_the_gap(delay_s):
    turns = [0.7] * 16 + [0.3] * 16 + [0.7] * 16
    x, _, shot = film([s * spot(220) + (1 - s) * spot(740) for s in turns], delay_s=delay_s)
    assert shot[-1] == 2
    assert np.abs(x + 152 - np.where(shot == 1, 740, 220)).max() < 50


def test_it_holds_a_speaker_through_a_quick_exchange():
    shot = film([spot(220 if look // 3 % 2 else 740) for look in range(48)])[2]
    cuts = np.flatnonzero(np.diff(shot))
    assert np.diff(cuts, prepend=-1).min(initial=999) >= STEADINESS.shortest_hold_s * FPS


def test_a_small_window_takes_one_whole_subject_of_three():
    # The fullest column and the fullest row cross where there is nothing.
    grid = 0.5 * spot(150, 100) + 0.25 * spot(500, 430) + 0.25 * spot(830, 430)
    x, y, _ = film([grid] * 5, size=(200, 200))
    assert (x[0], y[0]) == pytest.approx((50, 0), abs=20)


@pytest.mark.parametrize(
    ("shares", "followed"),
    [({170: 1}, 170), ({170: 0.4, 480: 0.35, 800: 0.25}, 480), ({100: 0.55, 860: 0.45}, 152)],
    ids=["alone", "the middle one of rivals", "never an empty middle"],
)
def test_the_middle_decides_only_between_rivals(shares, followed):
    framing = Request.of(size=SIZE).framing(FRAME, (0, 0, *FRAME), is_video=True)
    grid = sum(share * spot(x) for x, share in shares.items())
    (window,), _ = framing.best(grid, np.zeros((54, 96, 3), np.uint8))
    assert window.x + 152 == pytest.approx(followed, abs=30)


def test_in_video_a_head_has_room_to_turn():
    finder = Request.of(size=SIZE).framing(FRAME, (0, 0, *FRAME), is_video=True).finder
    merits = finder.merits(0.6 * spot(650) + 0.4 * spot(480), np.array([[570.0, 170, 160, 200]]))
    assert finder.window(0, int(merits.argmax())).x + SIZE[0] > 730 + 18


@given(st.integers(0, 10**6), st.sampled_from([0, 0.25, 2]))
def test_whatever_happens_the_window_holds_what_it_must(seed, delay_s):
    random = np.random.default_rng(seed)
    grids = [spot(*at) for at in random.uniform(0, FRAME, (4, 2)) for _ in range(3)]
    starts = sorted(random.choice(np.arange(1, 96), 3, replace=False).tolist())
    x, y, _ = film(grids, starts, delay_s, (300, 200), Window(400, 20, 50, 50))
    assert 150 <= x.min() <= x.max() <= 400 and 0 <= y.min() <= y.max() <= 20
