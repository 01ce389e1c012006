"""Shares, intervals and first looks against recorded gaze on the validation splits.

python benchmarks/accuracy_regions.py [--write]                the default model, in detail
python benchmarks/accuracy_regions.py --every-model [--write]  each model's error and coverage

Names after --every-model redo only those models' rows.
"""

import argparse
import re
from collections import defaultdict

import harness

import cv2
import numpy as np
from skimage.segmentation import felzenszwalb

import gazecast
from gazecast.analysis.hot_spots import hot_spots
from gazecast.analysis.intervals import shipped_margins
from gazecast.analysis.order import first_looks_along
from gazecast.analysis.scanpath import Viewers
from gazecast.analysis.shapes import Mask
from gazecast.analysis.shares import SIMULATED_OBSERVERS, mean_prediction
from gazecast.analysis.trials import (
    looks_at,
    over_time,
    pooled,
    random_boxes,
    try_regions,
    try_usual_regions,
)
from gazecast.media.images import load_picture
from gazecast.models.catalogue import ENTRIES

STUDIES = ("osie", "mit1003", "fiwi", "hevc")
MIDDLING = [(points / 100, (points + 1) / 100) for points in range(5, 25)]
FIRST = 3
PAGE = "regions.md"


def validation(study):
    return gazecast.load_study(harness.data_folder() / study).split("validation")


def segments(stimulus):
    """Patches of like colour that cover 1-25% of a picture: a stand-in for outlined objects."""
    small = cv2.resize(load_picture(stimulus.path).rgb, (120, 90), interpolation=cv2.INTER_AREA)
    labels = felzenszwalb(small, scale=150, min_size=60)
    masks = [labels == label for label in np.unique(labels)]
    return [Mask("", m, stimulus.width, stimulus.height) for m in masks if 0.01 <= m.mean() <= 0.25]


def kinds_of_region(stimulus, overall, random):
    kinds = {
        "boxes of 5-25%": [
            box for areas in MIDDLING for box in random_boxes(overall, random, 5, areas=areas)
        ],
        "boxes of 0.5-5%": random_boxes(overall, random, 50, areas=(0.005, 0.05)),
        "boxes on attention": random_boxes(overall, random, 50, on_attention=True),
        "hot spots": hot_spots(overall.grid, overall.width, overall.height),
    }
    return kinds if stimulus.is_video else kinds | {"colour segments": segments(stimulus)}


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


def in_detail(model):
    margins, random = shipped_margins(model), np.random.default_rng(1)
    share_rows, seen_rows = [], []
    for study in STUDIES:
        trials, noise = defaultdict(list), defaultdict(list)
        chances = []
        for stimulus in validation(study):
            (looks,) = looks_at([model], stimulus)
            overall = mean_prediction(look.prediction for look in looks)
            kinds = kinds_of_region(stimulus, overall, random)
            for kind, regions in kinds.items():
                trials[kind] += [try_regions(regions, looks)] if regions else []
                if regions and not stimulus.is_video:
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
    note = f"Model `{model.name}`, validation splits."
    header = [
        "study",
        "regions",
        "mean error",
        "error of area alone",
        "sampling noise",
        "90% interval covers",
        "its mean width",
    ]
    harness.publish(PAGE, "shares", header, share_rows, f"{note} Errors and widths are in points.")
    header = ["study", "mean error", "error of independent draws"]
    header += ["under 10%", "10-30%", "30-70%", "70-90%", "over 90%"]
    bands = "The last five columns group regions by predicted chance, as predicted / recorded."
    harness.publish(PAGE, "first-looks", header, seen_rows, f"{note} {bands}")


def every_model(names):
    models = [gazecast.load(name) for name in names]
    margins, cells = [shipped_margins(model) for model in models], [[] for _ in models]
    for study in STUDIES:
        trials, random = [[] for _ in models], [np.random.default_rng(1) for _ in models]
        for stimulus in validation(study):
            for index, looks in enumerate(looks_at(models, stimulus, most_moments=36)):
                trials[index].append(try_usual_regions(looks, random[index]))
        for each, own, row in zip(trials, margins, cells, strict=True):
            views = [(pooled(map(over_time, each)), "clip" if stimulus.is_video else "still")]
            views += [(pooled(each), "moment")] * stimulus.is_video
            row += [f"{error(flat)} / {coverage(flat, own.get(kind))[0]}" for flat, kind in views]
    table = (harness.DOCS / PAGE).read_text().partition("<!-- table: models -->")[2]
    earlier = re.findall(r"^\| `(.+?)` \| (.+) \|$", table.partition("<!-- end -->")[0], re.M)
    known = {name: row.split(" | ") for name, row in earlier} | dict(zip(names, cells, strict=True))
    rows = [[f"`{name}`", *known[name]] for name in ENTRIES if name in known]
    note = (
        "Mean error in points / coverage of the 90% interval, on the validation splits. The "
        "regions are boxes of 0.5-60%, half of them on attention, and the hot spots. Clips are cut "
        "to 6.5 s."
    )
    harness.publish(PAGE, "models", ["model", *STUDIES, "hevc, each moment"], rows, note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--every-model", nargs="*", metavar="NAME")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    if options.every_model is None:
        in_detail(gazecast.load(options.model))
    else:
        every_model(options.every_model or list(ENTRIES))
