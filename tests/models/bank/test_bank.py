from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gazecast
from gazecast.media.clips import timed_frames

from scenes import correlation, peak, photo, square


@pytest.fixture(scope="module")
def bank():
    return gazecast.load("bank")


def two_squares(time_s):
    """Alike, but the right one moves."""
    still, moving = (square(x, 120, colour=(230,) * 3) for x in (90, 200 + 60 * time_s))
    return np.maximum(still, moving)


def test_the_raw_map_is_the_weighted_sum_of_the_explained_blobs(bank):
    explanation = bank.explain(photo())
    assert explanation.weights.std() > 0.05
    expected = (explanation.weights[:, None, None] * explanation.blob_maps).sum(axis=0)
    np.testing.assert_allclose(bank.predict(photo()).raw, expected, atol=1e-6)
    unweighted = bank.with_settings(reweight=False).predict(photo()).raw
    np.testing.assert_allclose(unweighted, explanation.blob_maps.sum(axis=0), atol=1e-6)


def test_exact_mode_meets_its_gap_and_the_default_is_within_a_twentieth_of_it(bank):
    exact, quick = (
        [v for name in ("coffee", "chelsea", "rocket") for v in model.explain(photo(name)).verdicts]
        for model in (bank.with_settings(exact=True), bank)
    )
    assert max(verdict.solution.gap for verdict in exact) <= 0.001
    best, found = (
        np.array([(v.solution.objective, v.weight) for v in vs]) for vs in (exact, quick)
    )
    assert (found[:, 0] >= 0.999 * best[:, 0]).all()
    assert (np.median(np.abs(found / best - 1), axis=0) < 0.05).all()


def test_a_bank_that_version_0_1_0_fitted_predicts_what_it_did(data):
    cases = data.parent / "cases"
    if not cases.is_dir():
        pytest.skip("needs the files that version 0.1.0 wrote")
    old, expected = (
        read(cases / "released" / name)
        for read, name in ((gazecast.load, "bank.gazecast"), (np.load, "expected.npz"))
    )
    with expected:
        assert (
            correlation(old.predict(cases / "media/left.png").grid, expected["bank_still"]) > 0.99
        )
        *_, last = old.stream(cases / "media/plain.mp4")
        assert correlation(last.grid, expected["bank_clip"]) > 0.99


@pytest.mark.parametrize("name", ["bank", "regression"])
def test_what_moves_wins_at_any_frame_rate(name):
    model, last = gazecast.load(name), {}
    for fps in (20, 60):
        frames = timed_frames((two_squares(i / fps) for i in range(fps // 2 + 1)), fps)
        ((_, prediction),) = model.follow(frames, [0.5])
        last[fps] = prediction.raw
    assert peak(last[20]) == pytest.approx((230 / 320, 0.5), abs=0.08)
    assert correlation(last[20], last[60]) > 0.999


def test_a_channel_with_nothing_in_it_gives_no_blobs(bank):
    grey = np.repeat(photo()[:, :, 1:2], 3, axis=2)
    explanation = bank.explain(grey)
    found = {explanation.channel_names[channel] for channel in explanation.blobs.channel}
    assert found == {"intensity", "orientation"}


def test_identical_objects_each_get_a_blob(bank):
    twins = np.maximum(*(square(x, 120, colour=(230,) * 3) for x in (80, 240)))
    assert set(np.rint(bank.explain(twins).blobs.centre[:, 0])) == {5, 15}


def test_threads_that_share_a_bank_get_the_same_maps(bank):
    pictures = [photo(name) for name in ("astronaut", "coffee", "chelsea", "rocket")]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(bank.raw_map, pictures))
    np.testing.assert_array_equal(together, [bank.raw_map(picture) for picture in pictures])


def test_a_kept_channel_comes_back_when_weights_are_equal(bank):
    kept = bank.with_settings(kept_channel="intensity", weight_power=0).explain(photo())
    assert set(kept.blobs.channel) == {1}
    np.testing.assert_allclose(kept.raw, kept.channels[1], atol=1e-6)
    with pytest.raises(gazecast.GazecastError, match="kept_channel must be one of colour"):
        bank.with_settings(kept_channel="smell").predict(photo())


def test_gains_scale_a_channels_blobs_and_must_match_the_channels(bank):
    plain = bank.with_settings(reweight=False, gaussian_blobs=False, channel_gains=[0, 3, 0, 0])
    explanation = plain.explain(photo())
    above_mean = np.maximum(explanation.channels[1] - explanation.channels[1].mean(), 0)
    assert explanation.raw.sum() == pytest.approx(3, abs=0.3)
    assert correlation(explanation.raw, above_mean) > 0.97
    with pytest.raises(gazecast.GazecastError, match="one number each for colour"):
        plain.with_settings(channel_gains=[1, 2]).predict(photo())


def test_thresholds_that_overlap_are_refused(bank):
    with pytest.raises(gazecast.GazecastError, match="negative_cells"):
        bank.with_settings(positive_cells=6)
