"""The verdicts of `compare` on real versions, and on edits that nobody would see.

python benchmarks/accuracy_changes.py [--model NAME] [--write]        half a minute on one core

Nothing is fitted or chosen on these pictures.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import harness

import cv2
import numpy as np

import gazecast
from gazecast.analysis.changes import change_errors
from gazecast.analysis.intervals import shipped_margins
from gazecast.analysis.likeness import Version, unlikeness
from gazecast.analysis.shares import Meter
from gazecast.analysis.trials import random_boxes
from gazecast.jobs.subject import Subject
from gazecast.jobs.verdicts import margins_of_changes
from gazecast.media.images import load_picture
from gazecast.models.steady import shifted, steadied

BOXES, AREAS = 60, (0.01, 0.25)
LARGEST_SHIFT_PX, LEAST_SHARE = 16, 0.01
RESAMPLES = 2000


def seen(model, image, boxes):
    prediction = model.predict(image)
    return Version(image, prediction, boxes), Meter(boxes, prediction).shares(prediction)


def boxes_on(model, image, random):
    return random_boxes(model.predict(image), random, BOXES, areas=AREAS, on_attention=True)


def interval(before, after, margins):
    return change_errors().interval(before[1], after[1], unlikeness(before[0], after[0]), margins)


def recorded(stimulus, boxes):
    """Each box's share of each observer's fixations: the mean, and the variance of that mean."""
    gaze = stimulus.fixations
    inside = np.array([box.contains(gaze.x, gaze.y) for box in boxes])
    each = np.array([inside[:, gaze.observer == o].mean(axis=1) for o in np.unique(gaze.observer)])
    return each.mean(axis=0), each.var(axis=0, ddof=1) / len(each)


def real_pairs(model, margins, groups, random):
    """For each group, rows of low, high, predicted change, recorded change and its noise."""
    for stimuli in groups:
        images = [load_picture(stimulus.path).rgb for stimulus in stimuli]
        boxes = boxes_on(model, images[0], random)
        sizes = [np.divide(image.shape[1::-1], images[0].shape[1::-1]) for image in images]
        own = [[box.scaled(*size) for box in boxes] for size in sizes]
        sides = [seen(model, *one) for one in zip(images, own, strict=True)]
        real = [recorded(*one) for one in zip(stimuli, own, strict=True)]
        yield np.vstack(
            [
                np.column_stack(
                    [
                        *interval(sides[a], sides[b], margins),
                        sides[b][1] - sides[a][1],
                        real[b][0] - real[a][0],
                        np.sqrt(real[a][1] + real[b][1]),
                    ]
                )
                for a, b in combinations(range(len(stimuli)), 2)
            ]
        )


def real_row(label, by_group, random):
    low, high, predicted, real, noise = np.vstack(by_group).T
    called, right = (low > 0) | (high < 0), predicted * real > 0
    group = np.repeat(np.arange(len(by_group)), [len(rows) for rows in by_group])
    # The interval is of the true change, so the study's own noise is added before it is tried.
    reach = np.hypot(np.where(real > predicted, high - predicted, predicted - low), 1.645 * noise)
    row = [label, f"{(np.abs(real - predicted) <= reach).mean():.0%}"]
    row += [f"{called.sum()} of {len(called)}, in {len(set(group[called]))} scenes"]
    if not called.any():
        return [*row, "-", "-", f"{right.mean():.0%}"]
    counts = np.array([np.bincount(group, own, len(by_group)) for own in (called & right, called)])
    hits, calls = counts[:, random.integers(len(by_group), size=(RESAMPLES, len(by_group)))].sum(2)
    least, most = np.quantile(hits[calls > 0] / calls[calls > 0], (0.05, 0.95))
    noisy = predicted[called] + noise[called] * random.standard_normal((RESAMPLES, called.sum()))
    return [
        *row,
        f"{right[called].mean():.0%} ({least:.0%} to {most:.0%})",
        f"{(noisy * predicted[called] > 0).mean():.0%}",
        f"{right[~called].mean():.0%}",
    ]


def invisible_rows(model, margins, stimuli, random):
    found = defaultdict(list)
    for stimulus in stimuli:
        image = load_picture(stimulus.path).rgb
        size, edge = image.shape[1::-1], LARGEST_SHIFT_PX
        boxes = [
            box
            for box in boxes_on(model, image, random)
            if min(box.x, box.y, size[0] - box.x - box.width, size[1] - box.y - box.height) > edge
        ]
        before = seen(model, image, boxes)
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 60])[1]
        edits = {"JPEG at quality 60": (cv2.imdecode(jpeg, cv2.IMREAD_COLOR), boxes)}
        for least, most in ((1, 8), (8, edge)):
            way = random.uniform(least, most) * np.exp(2j * np.pi * random.random())
            across, down = round(way.real), round(way.imag)
            moved = [replace(box, x=box.x + across, y=box.y + down) for box in boxes]
            edits[f"a shift of {least} to {most} pixels"] = shifted(image, across, down), moved
        for label, edit in edits.items():
            low, high = interval(before, after := seen(model, *edit), margins)
            rows = np.column_stack([np.abs(after[1] / before[1] - 1), (low > 0) | (high < 0)])
            found[label].append(rows[before[1] >= LEAST_SHARE])
    for label, rows in found.items():
        change, called = np.vstack(rows).T
        cells = (*np.quantile(change, (0.5, 0.9)), (change < 0.05).mean(), called.mean())
        yield [label, *(f"{cell:.1%}" for cell in cells)]


def main(plain):
    model, random = steadied(plain), np.random.default_rng(1)
    subject = Subject(harness.photo(), plain, None)
    margins, _ = margins_of_changes(subject, shipped_margins(plain))
    pages = gazecast.load_study(harness.data_folder() / "fiwi").split("validation")
    scenes = defaultdict(list)
    for stimulus in gazecast.load_study(harness.data_folder() / "colour"):
        scenes[stimulus.group].append(stimulus)
    groups = {
        "colour: one scene in other colours": scenes.values(),
        "fiwi: unrelated pages": zip(pages[::2], pages[1::2], strict=False),
    }
    rows = [
        real_row(n, list(real_pairs(model, margins, g, random)), random) for n, g in groups.items()
    ]
    header = ["pairs", "interval covers", "called up or down", "direction right, if called"]
    header += ["if the model were exact", "direction right, if within error"]
    harness.publish("accuracy.md", "changes", header, rows)
    header = ["edit", "median change", "90th percentile", "changes under 5%", "called up or down"]
    rows = list(invisible_rows(model, margins, pages, random))
    harness.publish("accuracy.md", "invisible", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--write", action="store_true")
    main(gazecast.load(parser.parse_args().model))
