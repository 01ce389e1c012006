from dataclasses import replace

import numpy as np
import pytest

import gazecast
from gazecast.media.images import save_picture
from gazecast.models.bank.model import Bank
from gazecast.models.registry import untrained
from gazecast.training import bank as bank_training
from gazecast.training.bank import collect_exemplars, exemplars_of, fit_bank, with_exemplars
from gazecast.training.channel_samples import Sample
from gazecast.training.merging import merged
from gazecast.training.regression import fit_regression

from scenes import correlation, square, write_study


def red_and_white(red_x, white_x, y):
    """A red square as bright as the ground, and a white one."""
    red = square(red_x, y, colour=(255, 64, 65))
    white = square(white_x, y, colour=(255, 255, 255))
    return np.where(white > 128, white, red)


def study_of_lovers_of(colour, folder):
    (folder / "stimuli").mkdir(parents=True)
    rows = ["stimulus,observer,x,y"]
    for index, (red_x, white_x, y) in enumerate([(70, 240, 80), (230, 80, 120), (90, 250, 160)]):
        save_picture(red_and_white(red_x, white_x, y), folder / "stimuli" / f"{colour}{index}.png")
        x = red_x if colour == "red" else white_x
        rows += [f"{colour}{index}.png,p{p},{x + p},{y}" for p in range(3)]
    (folder / "fixations.csv").write_text("\n".join(rows))
    return gazecast.load_study(folder).stimuli


@pytest.fixture(scope="module")
def lovers(tmp_path_factory):
    return {c: study_of_lovers_of(c, tmp_path_factory.mktemp(c)) for c in ("red", "white")}


def red_over_white(model):
    raw = model.predict(red_and_white(85, 235, 120)).raw
    return raw[:, :10].max() / raw[:, 10:].max()


@pytest.mark.parametrize(("name", "fit"), [("bank", fit_bank), ("regression", fit_regression)])
def test_a_fit_learns_what_its_observers_prefer(lovers, name, fit):
    red, white = (fit(untrained(name), lovers[colour]) for colour in ("red", "white"))
    assert red_over_white(red) > 3
    assert red_over_white(white) < 1 / 3
    assert lovers["red"][0].fingerprint in red.trained_on


def test_extending_a_bank_equals_building_it_at_once(lovers, tmp_path):
    first, *rest = lovers["red"]
    fit_bank(untrained("bank"), [first]).save(tmp_path / "first.gazecast")
    extended = fit_bank(gazecast.load(tmp_path / "first.gazecast"), rest, extend=True)
    for name, values in fit_bank(untrained("bank"), lovers["red"]).arrays.items():
        np.testing.assert_array_equal(extended.arrays[name], values)


def test_without_extend_the_old_exemplars_go(lovers):
    refitted = fit_bank(fit_bank(untrained("bank"), lovers["red"]), lovers["white"])
    assert all(name.startswith("white") for name in refitted.exemplars.stimulus)


def test_merging_counts_every_exemplar_and_leaves_the_map_as_it_was(lovers):
    empty = untrained("bank", exact=True)
    bank = with_exemplars(
        empty, [collect_exemplars(empty, [*lovers["red"], lovers["white"][0]])] * 40
    )
    small = with_exemplars(empty.with_settings(most_exemplars=60), [bank.exemplars])
    assert len(small.exemplars) < len(bank.exemplars) / 2
    for block in (False, True):
        kept = small.exemplars.copies[small.exemplars.positive == block].sum()
        assert kept == (bank.exemplars.positive == block).sum()
    picture = red_and_white(85, 235, 120)
    assert correlation(small.raw_map(picture), bank.raw_map(picture)) > 0.999


def test_merging_keeps_rare_exemplars_rare():
    stock = gazecast.load("bank").exemplars
    distinct = stock[(stock.channel == 1) & ~stock.positive][:101]
    one_common = distinct[np.maximum(np.arange(-1900, 101), 0)]
    small = merged(replace(one_common, copies=np.ones(2001, np.int32)), 50)
    assert (small.centre != distinct.centre[0]).any(axis=1).sum() < 10


def test_a_bank_is_calibrated_on_maps_of_stimuli_that_it_has_not_learned_from(lovers, monkeypatch):
    stimuli = [replace(s, group=group) for s, group in zip(lovers["red"], "aab", strict=True)]
    known_when_reading, read = {}, Bank.read

    def watched(bank, frames, times_s=None):
        known_when_reading[frames.path.name] = set(bank.exemplars.stimulus)
        return read(bank, frames, times_s)

    monkeypatch.setattr(Bank, "read", watched)
    fitted = fit_bank(untrained("bank"), stimuli)
    first, second = {"red0.png", "red1.png"}, {"red2.png"}
    assert known_when_reading == {"red0.png": second, "red1.png": second, "red2.png": first}
    assert set(fitted.exemplars.stimulus) == first | second
    assert fitted.still != untrained("bank").still


def test_of_a_kept_channel_the_underrated_blob_is_positive_though_the_other_has_the_peak():
    y, x = np.mgrid[:15, :20] + 0.5
    left, right = (np.exp(-((x - at) ** 2 + (y - 7) ** 2) / 3, dtype=np.float32) for at in (5, 15))
    channels = np.stack([0.8 * left + 0.2 * right] * 4)
    gaze = (0.6 * left + 0.4 * right) / left.sum()
    found = exemplars_of(untrained("bank", kept_channel="motion"), Sample(channels, gaze, 0), "a")
    assert dict(zip(found.centre[:, 0].round(), found.positive, strict=True)) == {
        5: False,
        15: True,
    }
    assert set(found.channel) == {3}


def test_a_study_too_large_to_hold_is_merged_on_the_way(lovers, monkeypatch):
    whole = fit_bank(untrained("bank"), lovers["red"] * 3)
    monkeypatch.setattr(bank_training, "_MOST_UNMERGED", 5)
    small = fit_bank(untrained("bank", most_exemplars=2), lovers["red"] * 3)
    assert np.bincount(small.exemplars.channel).max() == 2
    assert small.exemplars.copies.sum() == len(whole.exemplars)


def test_each_frame_of_a_clip_is_stored_once_with_its_time(tmp_path):
    (clip,) = gazecast.load_study(write_study(tmp_path, stills=0, clips=1, observers=2)).stimuli
    stored = fit_bank(untrained("bank", moments_per_s=100), [clip]).exemplars
    moving = stored[(stored.channel == 3) & stored.positive]
    assert len(moving) == len(set(moving.time_s)) > 20
    assert moving.time_s.min() == pytest.approx(0.48)


def test_fitting_regression_on_stills_keeps_its_video_weights(lovers):
    stock = gazecast.load("regression")
    fitted = fit_regression(stock, lovers["red"])
    np.testing.assert_array_equal(fitted.arrays["video_weights"], stock.arrays["video_weights"])
    assert fitted.arrays["still_weights"].argmax() == 0


@pytest.mark.parametrize(("name", "fit"), [("bank", fit_bank), ("regression", fit_regression)])
def test_stimuli_without_gaze_are_refused(lovers, name, fit):
    unseen = [replace(stimulus, fixations=stimulus.fixations[:0]) for stimulus in lovers["red"]]
    with pytest.raises(gazecast.GazecastError, match="gaze to learn from"):
        fit(untrained(name), unseen)
