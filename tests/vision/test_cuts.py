import numpy as np
import pytest

from gazecast.media.sources import open_clip
from gazecast.vision.cuts import SEEN_SHAPE, CutDetector

from scenes import photo, square

A, B = photo(width=160, height=120), photo("coffee", 160, 120)


def watch(frames, fps=25):
    """The frames at which a model starts afresh, and those that begin shots."""
    detector = CutDetector()
    frames = (np.rint(frame).astype(np.uint8) for frame in frames)
    resets = [i for i, frame in enumerate(frames) if detector.is_cut(frame, i / fps)]
    assert (np.flatnonzero(np.diff(detector.shot_numbers())) + 1).tolist() == detector.starts
    return resets, detector.starts


def panned(picture, time_s, px_per_s=4):
    return np.roll(picture, round(px_per_s * time_s), axis=1)


@pytest.mark.parametrize(("before", "after"), [(1, 1), (0.12, 0.12), (1, 0.12), (0.12, 1)])
def test_a_cut_is_found_between_two_pans_in_any_light(before, after):
    frames = [panned(before * A if i < 6 else after * B, i, 3) for i in range(12)]
    assert watch(frames) == ([6], [6])


@pytest.mark.parametrize("ground", [(0, 0, 0), (128, 128, 128)])
def test_an_object_that_jumps_or_blinks_is_no_cut(ground):
    places = [40, 40, 250, 90, 999, 999, 999, 40]
    assert watch(square(x, 100, colour=(255,) * 3, ground=ground) for x in places) == ([], [])


@pytest.mark.parametrize(
    ("script", "starts"),
    [
        ("aaaaaabbbbbb", [6]),
        ("aaaaFaaaaa", []),
        ("aaaaFFFFaaaa", []),
        ("aaaaWaaaa", []),
        ("aaaa" + "b" * 12 + "aa", [4, 16]),
        ("abababab", []),
        ("aaaa" + "K" * 60 + "bbbb", [63]),
        ("KKKKaaaaaaKKKK", []),
        ("aaaa" + "t" * 50 + "bbbb", [4, 54]),
    ],
)
def test_flashes_blanks_and_title_cards(script, starts):
    title = square(80, 60, side=6, colour=(90,) * 3, ground=(0, 0, 0), size=(160, 120))
    pictures = {"a": A, "b": B, "F": A // 4 + 190, "K": 0 * A, "W": 0 * A + 255, "t": title}
    assert watch(pictures[letter] for letter in script)[1] == starts


@pytest.mark.parametrize("fps", [10, 25, 60])
@pytest.mark.parametrize("length_s", [0.4, 1, 2])
@pytest.mark.parametrize("through", [0, 255, "dissolve"])
def test_a_fade_or_dissolve_begins_one_shot_near_its_middle(through, length_s, fps):
    def frame(time_s):
        first, second = panned(A, time_s), panned(B, time_s)
        progress = np.clip((time_s - 2.01) / length_s + 0.5, 0, 1)
        if through == "dissolve":
            return (1 - progress) * first + progress * second
        strength = abs(2 * progress - 1)
        return strength * (first if progress < 0.5 else second) + (1 - strength) * through

    resets, (start,) = watch((frame(i / fps) for i in range(4 * fps)), fps)
    tolerance_s = 0.3 * length_s if through == "dissolve" else 1 / fps
    assert start / fps == pytest.approx(2, abs=tolerance_s + 1e-6)
    assert start <= resets[-1] <= (2.1 + length_s / 2) * fps


@pytest.mark.parametrize("px_per_s", [2, 10, 60, 300])
def test_a_pan_under_changing_light_is_one_shot(px_per_s):
    frames = (panned(A, i / 25, px_per_s) * (0.65 + 0.35 * np.cos(i / 12)) for i in range(100))
    assert watch(frames)[1] == []


@pytest.mark.parametrize("name", ["BasketballPass", "RaceHorsesD"])
def test_real_action_is_one_shot_by_day_and_by_night(data, name):
    clip = open_clip(data / "hevc" / "stimuli" / f"{name}.avi")
    frames = [frame.rgb(SEEN_SHAPE) for frame in clip]
    assert watch(frames, clip.fps) == watch((f / 5 for f in frames), clip.fps) == ([], [])
