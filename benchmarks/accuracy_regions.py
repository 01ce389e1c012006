"""Shares, intervals and first looks against recorded gaze on the validation splits.

python benchmarks/accuracy_regions.py [--model NAME] [--write]
"""

import argparse
from collections import defaultdict

import harness

import numpy as np

import gazecast
from gazecast.analysis.intervals import shipped_margins
from gazecast.analysis.order import first_looks_along
from gazecast.analysis.scanpath import Viewers
from gazecast.analysis.shares import SIMULATED_OBSERVERS, mean_prediction
from gazecast.analysis.trials import (
    looks_at,
    over_time,
    pooled,
    random_boxes,
    try_regions,
)

STUDIES = ("osie", "mit1003", "fiwi", "hevc")
MIDDLING = [(points / 100, (points + 1) / 100) for points in range(5, 25)]
FIRST = 3
PAGE = "accuracy.md"


def validation(study):
    return gazecast.load_study(harness.data_folder() / study).split("validation")


def kinds_of_region(overall, random):
    return {
        "boxes of 5-25%": [
            box for areas in MIDDLING for box in random_boxes(overall, random, 5, areas=areas)
        ],
        "boxes of 0.5-5%": random_boxes(overall, random, 50, areas=(0.005, 0.05)),
        "boxes on attention": random_boxes(overall, random, 50, on_attention=True),
    }


def sampling_noise(regions, look):
    """How far the study's own shares are from those of countless observers, by split halves."""
    odd = look.gaze.observer % 2 == 1
    halves = try_regions(regions, [look._replace(gaze=look.gaze[half]) for half in (odd, ~odd)])
    return np.abs(np.diff(halves.recorded, axis=0)[0]) / 2


def error(trials):
    return f"{100 * np.abs(trials.predicted - trials.recorded).mean():.1f}"


def coverage(trials, margins):
    """How often the interval holds the recorded share, and its mean width."""
    if margins is None:
        return "withheld", "-"
    low, high = margins.interval(trials.predicted, trials.area)
    covered = (low <= trials.recorded) & (trials.recorded <= high)
    return f"{covered.mean():.0%}", f"{100 * (high - low).mean():.0f}"


def first_looks(model, stimulus, looks, boxes):
    """The predicted and recorded chances of being seen, and what independent draws would give."""
    viewers, gaze = Viewers(SIMULATED_OBSERVERS, fixations=FIRST, natural=True), stimulus.fixations
    if stimulus.is_video:
        for _, prediction in model.follow(stimulus.clip(), np.arange(0, 4, 1 / 6)):
            viewers.watch(prediction)
    else:
        viewers.inspect(looks[0].prediction)
    real = [gaze[gaze.observer == observer] for observer in np.unique(gaze.observer)]
    real = [own[np.argsort(own.onset_ms, kind="stable")[:FIRST]] for own in real]
    shares = try_regions(boxes, looks[:6]).predicted.mean(axis=0)
    firsts = [first_looks_along(boxes, paths) for paths in (viewers.scanpaths(), real)]
    seen = [np.isfinite(own).mean(axis=1) for own in firsts]
    return np.array([*seen, 1 - (1 - shares) ** FIRST])


def first_looks_row(study, chances):
    predicted, recorded, independent = np.concatenate(chances, axis=1)
    bands = np.digitize(predicted, (0.1, 0.3, 0.7, 0.9))
    return [
        study,
        *(f"{100 * np.abs(guess - recorded).mean():.1f}" for guess in (predicted, independent)),
        *(
            f"{predicted[bands == b].mean():.0%} / {recorded[bands == b].mean():.0%}"
            for b in range(5)
        ),
    ]


def main(model):
    margins, random = shipped_margins(model), np.random.default_rng(1)
    share_rows, seen_rows = [], []
    for study in STUDIES:
        trials, noise = defaultdict(list), defaultdict(list)
        chances = []
        for stimulus in validation(study):
            (looks,) = looks_at([model], stimulus)
            overall = mean_prediction(look.prediction for look in looks)
            kinds = kinds_of_region(overall, random)
            for kind, regions in kinds.items():
                trials[kind].append(try_regions(regions, looks))
                if not stimulus.is_video:
                    noise[kind].extend(sampling_noise(regions, looks[0]))
            boxes = kinds["boxes of 5-25%"][::2] + kinds["boxes on attention"]
            chances.append(first_looks(model, stimulus, looks, boxes))
        whole = margins.get("clip" if stimulus.is_video else "still")
        views = [(study, over_time, whole)]
        if stimulus.is_video:
            views.append((f"{study}, each moment", lambda same: same, margins.get("moment")))
        for label, view, own in views:
            for kind, each in trials.items():
                flat = pooled(map(view, each))
                by_area = error(flat._replace(predicted=flat.area))
                floor = f"{100 * np.mean(noise[kind]):.1f}" if noise[kind] else "-"
                share_rows.append([label, kind, error(flat), by_area, floor, *coverage(flat, own)])
        seen_rows.append(first_looks_row(study, chances))
    header = [
        "study",
        "regions",
        "mean error",
        "error of area alone",
        "sampling noise",
        "90% interval covers",
        "its mean width",
    ]
    harness.publish(PAGE, "shares", header, share_rows)
    header = ["study", "mean error", "error of independent draws"]
    header += ["under 10%", "10-30%", "30-70%", "70-90%", "over 90%"]
    harness.publish(PAGE, "first-looks", header, seen_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--write", action="store_true")
    main(gazecast.load(parser.parse_args().model))
