import cv2
import numpy as np
import pytest

import gazecast
from gazecast.media.fingerprint import fingerprint_of
from gazecast.media.identity import same_content
from gazecast.media.medium import Still
from gazecast.media.sources import open_clip

from scenes import photo, square, write_clip


def is_among(one, *known):
    media = [Still(each) if isinstance(each, np.ndarray) else each for each in (one, *known)]
    return fingerprint_of(media[0]).is_among(np.stack([fingerprint_of(m).own for m in media[1:]]))


def recompressed(image, quality):
    content = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return cv2.imdecode(content, cv2.IMREAD_COLOR)


def with_bars(image, level=0):
    return np.pad(image, [(50, 50), (0, 0), (0, 0)], constant_values=level)


def page(label="Buy for 15", colour=(30, 90, 200)):
    image = np.full((600, 800, 3), 255, np.uint8)
    image[40:340, 380:780] = photo("coffee", 400, 300)
    image[420:470, 60:260] = colour
    return cv2.putText(image, label, (80, 452), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255,) * 3, 2)


def test_a_resized_and_recompressed_picture_is_recognised():
    known = photo("astronaut"), photo("coffee")
    assert is_among(recompressed(photo(width=500, height=375), 50), *known)
    assert not is_among(photo("rocket"), *known)


@pytest.mark.parametrize("name", ["astronaut", "coffee", "chelsea"])
@pytest.mark.parametrize("part", [np.s_[12:-12, 16:-16], np.s_[:-24], np.s_[5:-10, 12:-3]])
def test_a_light_crop_is_recognised_both_ways_round(name, part):
    noise = np.random.default_rng(0).integers(0, 255, (40, 24, 32, 3), np.uint8)
    assert is_among(photo(name)[part], *noise, photo(name))
    assert is_among(photo(name), *noise, photo(name)[part])


@pytest.mark.parametrize("level", [0, 126])
def test_bars_are_seen_through_both_ways_round(level):
    assert is_among(with_bars(photo(), level), photo())
    assert is_among(photo(), with_bars(photo(), level))
    assert not is_among(with_bars(photo("coffee"), level), with_bars(photo(), level))


@pytest.mark.parametrize("x", [110, 200])
def test_plain_displays_stay_apart(x):
    assert not is_among(square(90, 80), square(x, 80))


def test_a_clip_is_recognised_in_another_container(tmp_path):
    frames = [np.roll(photo(), index, axis=1) for index in range(20)]
    first = open_clip(write_clip(tmp_path / "a.mp4", frames))
    second = open_clip(write_clip(tmp_path / "b.mkv", frames))
    third = open_clip(write_clip(tmp_path / "c.avi", frames, codec="mpeg4"))
    assert is_among(first, third)
    assert same_content(first, second)


def test_clips_with_one_intro_are_different_clips(tmp_path):
    first, second = (
        open_clip(write_clip(tmp_path / f"{name}.mp4", [photo()] * 12 + [photo(name)] * 18, fps=5))
        for name in ("coffee", "chelsea")
    )
    assert not is_among(first, second)
    assert not same_content(first, second)


def test_a_copy_is_the_same_and_a_redesign_is_not():
    smaller = recompressed(cv2.resize(page(), (400, 300), interpolation=cv2.INTER_AREA), 85)
    assert same_content(Still(page()), Still(smaller))
    for redesign in (page("Buy for 18"), page(colour=(20, 120, 90)), page("", (255,) * 3)):
        assert not same_content(Still(page()), Still(redesign))
    assert is_among(page("Buy for 18"), page())


def test_no_validation_stimulus_is_taken_for_a_training_one(data):
    study, model = gazecast.load_study(data / "fiwi"), gazecast.load("gamma")
    assert not any(map(model.has_seen, study.split("validation")))
    assert all(map(model.has_seen, study.split("train")[::10]))


def test_a_file_of_version_1_knows_its_clips(data):
    model = gazecast.load(data.parent / "cases/released/gamma.gazecast")
    clips = {clip.name: clip for clip in gazecast.load_study(data / "hevc").stimuli}
    assert model.has_seen(clips["BQSquare.avi"])
    assert not model.has_seen(clips["BasketballPass.avi"])
