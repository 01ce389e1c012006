import pickle
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import gazecast
from gazecast import GazecastError
from gazecast.evaluation import CENTRE, HUMAN, metrics, others, score
from gazecast.evaluation.paper_protocol import as_in_paper
from gazecast.media.images import load_picture, save_picture
from gazecast.training.provenance import having_seen
from gazecast.vision.resample import resize


def redness(image):
    return cv2.GaussianBlur((image[..., 0] > 180).astype(np.float32), (0, 0), 6) + 1e-3


def flat(image):
    return np.full((7, 9), 0.3)


def first_row(scores, model):
    return scores.panel().rows(model)[0].values


@pytest.mark.parametrize(
    ("name", "nss", "cc"),
    [("fiwi", 0.60, 0.31), ("mit1003", 1.19, 0.44), ("hevc", 1.56, 0.53), ("sfu", 1.49, 0.57)],
)
def test_the_centre_baseline_on_real_studies(data, name, nss, cc):
    stimuli = gazecast.load_study(data / name).split("validation")
    scores = score([], stimuli, metrics="nss,cc")
    assert (scores.mean(CENTRE, "nss"), scores.mean(CENTRE, "cc")) == pytest.approx(
        (nss, cc), abs=0.011
    )


def test_a_still_is_scored_at_its_size_against_the_other_stills(stills):
    saliency, gaze = redness(load_picture(stills[0].path).rgb), stills[0].fixations
    human = metrics.human_map(gaze.x, gaze.y, (240, 320), sigma_px=stills[0].sigma_px)
    negatives = np.hstack([[s.fixations.x, s.fixations.y] for s in stills[1:]])
    found = first_row(score(redness, stills, metrics="all"), "redness")
    expected = {
        "sauc": metrics.shuffled_auc(saliency, gaze.x, gaze.y, *negatives),
        "chi2": metrics.chi_square(saliency, human),
    }
    for name in ("auc", "auc_judd", "auc_borji", "nss"):
        expected[name] = getattr(metrics, name)(saliency, gaze.x, gaze.y)
    for name in ("cc", "sim", "kl", "emd"):
        expected[name] = getattr(metrics, name)(saliency, human)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_clip_is_scored_on_the_papers_grid_six_times_a_second(clips):
    frames, gaze = list(clips[0].clip()), clips[0].fixations
    negatives = np.hstack([[c.fixations.x, c.fixations.y] for c in clips[1:]]) / 16
    expected = []
    for time_s in np.arange(0.5, 1.6, 1 / 6):
        saliency = resize(redness(frames[int(time_s * 25 + 1e-6)].rgb()), (15, 20))
        now = gaze[gaze.onset_ms == int(time_s * 5 + 1e-6) * 200]
        x, y = now.x / 16, now.y / 16
        expected.append(
            [
                metrics.nss(saliency, x, y),
                metrics.shuffled_auc(saliency, x, y, *negatives),
                metrics.cc(saliency, metrics.human_map(x, y, (15, 20), sigma_px=1)),
            ]
        )
    found = first_row(score(redness, clips, metrics="nss,sauc,cc"), "redness")
    assert list(found.values()) == pytest.approx(np.mean(expected, axis=0))


def test_video_can_be_scored_finer(clips):
    coarse, fine = (score(redness, clips, metrics="nss", video_width=w) for w in (None, 160))
    assert fine.mean("redness", "nss") > coarse.mean("redness", "nss")
    assert "160 cells wide" in " ".join(fine.method)


@pytest.mark.parametrize("repeats", [1, 60])
def test_the_human_score_leaves_each_observer_out(stills, repeats):
    stimulus, gaze = replace(stills[0], sigma_px=20.0), stills[0].fixations
    gaze = gaze[np.tile(np.arange(len(gaze) - 5), repeats)]
    stimuli = [replace(stimulus, fixations=gaze), *stills[1:]]
    negatives = np.hstack([[s.fixations.x, s.fixations.y] for s in stills[1:]])
    expected, counts = [], []
    for observer in np.unique(gaze.observer):
        own, rest = gaze[gaze.observer == observer], gaze[gaze.observer != observer]
        theirs = gaussian_filter(stimulus.counts(rest, (240, 320)), 20)
        expected.append(
            [
                metrics.nss(theirs, own.x, own.y),
                metrics.auc(theirs, own.x, own.y),
                metrics.shuffled_auc(theirs, own.x, own.y, *negatives),
            ]
        )
        counts.append(len(own))
    found = first_row(score([], stimuli, metrics="nss,auc,sauc"), HUMAN)
    assert list(found.values()) == pytest.approx(np.average(expected, 0, counts), abs=5e-3)


def test_the_centre_prior_recovers_a_known_density_without_the_stimulus_itself(stills):
    random, like = np.random.default_rng(0), stills[0]
    places = random.normal([[120], [100]], 30, (40, 2, len(like.fixations))).clip(0, 239)
    places[0] = 230
    stimuli = [
        replace(like, name=str(index), fixations=replace(like.fixations, x=x, y=y))
        for index, (x, y) in enumerate(places)
    ]
    prior = others.CentrePrior(stimuli).without(stimuli[0], (240, 320))
    truth = metrics.human_map([120], [100], (240, 320), sigma_px=30)
    assert prior.sum() == pytest.approx(1)
    assert metrics.kl(prior, truth) < 0.05
    assert prior[230, 230] == pytest.approx(prior[230, 10], rel=0.2)


def test_information_gain_is_over_that_prior(stills):
    prior, gaze = others.CentrePrior(stills).without(stills[0], (240, 320)), stills[0].fixations
    saliency = redness(load_picture(stills[0].path).rgb)
    found = first_row(score(redness, stills[:1], metrics="ig", prior_from=stills), "redness")
    assert found["ig"] == pytest.approx(metrics.information_gain(saliency, gaze.x, gaze.y, prior))


def test_thinned_negatives_give_nearly_the_same_score(stills, monkeypatch):
    whole = score([], stills, metrics="sauc").mean(CENTRE, "sauc")
    monkeypatch.setattr(others, "MAX_NEGATIVES", 130)
    thinned = score([], stills, metrics="sauc")
    assert thinned.mean(CENTRE, "sauc") == pytest.approx(whole, abs=0.02)
    assert "one in 3" in thinned.notes[-1]


def test_raw_and_calibrated_maps_are_the_models_own(stills):
    prediction, gaze = gazecast.load("gamma").predict(stills[0].path), stills[0].fixations
    for raw, values in ((False, prediction.density()), (True, resize(prediction.raw, (240, 320)))):
        found = score("gamma", stills[:1], metrics="nss", raw=raw).mean("gamma", "nss")
        assert found == pytest.approx(metrics.nss(values, gaze.x, gaze.y), abs=1e-5)


def test_a_model_scores_the_same_alone_and_in_company(clips):
    alone, together = (score(m, clips[:2]) for m in ("gamma", [redness, "gamma", "center"]))
    assert first_row(alone, "gamma") == first_row(together, "gamma")


def test_seen_stimuli_are_left_out_for_every_model_and_known_by_content(stills, tmp_path):
    trained = having_seen(gazecast.load("center"), stills[:3])
    save_picture(load_picture(stills[0].path).rgb, tmp_path / "copy.jpg")
    stimuli = [replace(stills[0], name="copy.jpg", path=tmp_path / "copy.jpg"), *stills[1:]]
    scores = score({"trained": trained, "other": redness}, stimuli, metrics="nss")
    assert {row.stimulus for row in scores.rows} == {stimulus.name for stimulus in stills[3:]}
    assert "trained was trained on 3 of 8 pictures, which are left out" in scores.notes[0]
    included = score(trained, stimuli, metrics="nss", include_seen=True)
    assert len(included.panel().stimuli) == 8
    assert "too high" in included.notes[0]


def test_a_model_that_has_seen_everything_does_not_take_the_others_with_it(stills):
    trained = having_seen(gazecast.load("center"), stills)
    scores = score([trained, redness], stills, metrics="nss")
    assert scores.panel().models == ["redness", CENTRE, HUMAN]
    with pytest.raises(GazecastError, match=r"(?s)nothing is left.*trained on 8 of 8"):
        score(trained, stills)


def test_what_is_skipped_or_undefined_is_said(stills, clips):
    unviewed = replace(stills[1], fixations=stills[1].fixations[:0], dropped=2)
    sparse = replace(clips[0], fixations=clips[0].fixations[:8])
    lone = replace(stills[0], fixations=stills[0].fixations[:8])
    scores = score(flat, [lone, unviewed, sparse])
    row, said = first_row(scores, "flat"), "\n".join(scores.notes)
    assert (row["auc"], row["nss"], row["cc"]) == (0.5, 0, 0)
    assert np.isnan([row["sauc"], row["ig"]]).all()
    for words in ("dropped 2", "(1.png) that nobody", "constant", "sAUC is undefined", "(8.mp4)"):
        assert words in said
    assert "no human score for 1 picture (0.png)" in said


@pytest.mark.parametrize("model", ["gamma", redness])
def test_an_unreadable_stimulus_does_not_stop_the_rest(stills, tmp_path, model):
    (tmp_path / "0.png").write_bytes(stills[0].path.read_bytes()[:2000])
    stimuli = [replace(stills[0], path=tmp_path / "0.png"), *stills[1:]]
    scores = score(model, stimuli, metrics="nss")
    assert len(scores.panel().stimuli) == 7
    assert str(tmp_path / "0.png") in scores.failures[0]


def test_a_function_cannot_spoil_the_picture_for_the_next(stills):
    def spoiler(image):
        image[:] = 0
        return flat(image)

    assert score([spoiler, redness], stills, metrics="auc").mean("redness", "auc") > 0.95


def test_a_function_may_give_a_log_density_but_not_a_tuple(stills):
    def logs(image):
        return np.log(redness(image) / redness(image).sum())

    scores = score([logs, redness], stills[:2], metrics="cc")
    assert scores.mean("logs", "cc") == pytest.approx(scores.mean("redness", "cc"))
    with pytest.raises(GazecastError, match="must be one array"):
        score(lambda image: (True, redness(image)), stills[:2])


def test_every_model_keeps_a_name_of_its_own(stills, tmp_path):
    shutil.copy(gazecast.models.registry.shipped_path("gamma"), tmp_path / "human.gazecast")
    models = [gazecast.load("gamma"), gazecast.load("gamma", alpha=2), tmp_path / "human.gazecast"]
    panel = score(models, stills[:2], metrics="nss").panel()
    assert panel.models == ["gamma", "gamma-2", "human-2", CENTRE, HUMAN]


def test_best_maps_raise_the_scores_of_a_true_density(stills):
    def true_density(image):
        y, x = np.argwhere(image[..., 0] > 180).mean(axis=0)
        return metrics.human_map([x], [y], image.shape[:2], sigma_px=7) + 1e-12

    plain, best = (score(true_density, stills, best_maps=b) for b in (False, True))
    gains = {m: best.mean("true_density", m) - plain.mean("true_density", m) for m in best.metrics}
    assert min(gains["cc"], gains["sim"], -gains["kl"]) > 0.05
    assert gains["nss"] == gains["auc"] == gains["ig"] == 0


def test_the_best_map_for_shuffled_auc_cancels_a_models_own_bias(stills):
    def biased(image):
        return redness(image) * np.exp(np.arange(320, dtype=np.float32) / 5)

    plain, best = (score(biased, stills, metrics="sauc", best_maps=b) for b in (False, True))
    assert best.mean("biased", "sauc") > plain.mean("biased", "sauc") + 0.1


def test_tests_are_corrected_unless_the_pair_is_named(stills):
    every, named = (
        score([redness, flat], stills, metrics="nss", pair=pair)
        for pair in (None, ("flat", "redness"))
    )
    tests = every.tests(every.panel(), "nss")
    assert (tests[0].first, tests[0].wins, len(tests)) == ("redness", 8, 3)
    assert (tests[0].p, tests[0].p_corrected) == pytest.approx((2 / 256, 6 / 256))
    (test,) = named.tests(named.panel(), "nss")
    assert (test.wins, test.p_corrected) == (0, pytest.approx(2 / 256))
    assert test.difference.mean == pytest.approx(-every.mean("redness", "nss"))
    gap = every.panel().gap_to_humans("flat", "nss")
    assert gap == pytest.approx(every.panel().estimate(HUMAN, "nss"))


def test_the_work_can_cross_to_another_process(study, tmp_path):
    def pickling_map(work, items):
        return [pickle.loads(pickle.dumps(run_a_copy(work, item))) for item in items]

    def run_a_copy(work, item):
        return pickle.loads(pickle.dumps(work))(pickle.loads(pickle.dumps(item)))

    stimuli = study.stimuli[:3]
    for index, stimulus in enumerate(stimuli):
        np.save(tmp_path / f"{index}.npy", redness(load_picture(stimulus.path).rgb))
    here, there = (
        score(["gamma", tmp_path], stimuli, metrics="sauc", best_maps=True, mapper=mapper).table()
        for mapper in (map, pickling_map)
    )
    assert here.equals(there)


def test_the_papers_protocol_crops_frames_and_gaze_alike(clips, tmp_path):
    (tmp_path / "frames").mkdir()
    for index, frame in enumerate(clips[0].clip()):
        wide = np.pad(frame.rgb(), ((0, 0), (60, 60), (0, 0)), constant_values=255)
        save_picture(wide, tmp_path / "frames" / f"{index}.bmp")
    gaze = clips[0].fixations
    shifted = replace(gaze, x=np.append(10, gaze.x[1:] + 60))
    wide = replace(clips[0], path=tmp_path / "frames", width=440, fps=25, fixations=shifted)
    cropped, plain = as_in_paper(wide), as_in_paper(replace(clips[0], fixations=gaze[1:]))
    assert (cropped.width, cropped.height, cropped.dropped) == (320, 240, 1)
    assert [int(moment.time_s * 25) for moment in cropped.moments()] == list(range(0, 40, 5))
    found, expected = (
        first_row(score(redness, [c], metrics="nss,cc"), "redness") for c in (cropped, plain)
    )
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("declared", [True, False])
def test_copies_of_a_stimulus_are_no_more_evidence(stills, declared):
    copies = [
        replace(s, name=f"{copy}{s.name}", group=s.name if declared else f"{copy}{s.name}")
        for s in stills[:3]
        for copy in range(4)
    ]
    few, many = (score("gamma", own, metrics="nss").panel() for own in (stills[:3], copies))
    assert many.title == "squares: 12 pictures in 3 groups"
    assert many.compare("nss")[0].p == few.compare("nss")[0].p == 0.25
    assert many.estimate("gamma", "nss") == pytest.approx(few.estimate("gamma", "nss"))
    assert "With 3 groups no test" in many.too_few_for(1)


def test_a_model_does_not_differ_from_its_own_copy(stills):
    panel = score("center", stills, raw=True, metrics="nss,kl,ig").panel()
    assert [panel.compare(metric)[0].p for metric in panel.metrics] == [1, 1, 1]
