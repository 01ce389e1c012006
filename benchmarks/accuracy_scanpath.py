"""Simulated scanpaths against recorded ones on the validation splits. Needs multimatch-gaze."""

import argparse
from collections import defaultdict

import harness

import numpy as np
from multimatch_gaze import docomparison

import gazecast
from gazecast.analysis.scanpath import Field, Viewers

STUDIES = ("osie", "mit1003", "fiwi", "hevc")
METHODS = (
    "gazecast",
    "winner-take-all",
    "independent draws",
    "gazecast, natural",
    "another person",
)
SCANMATCH_BINS, SCANMATCH_THRESHOLD = (12, 8), 3.5
INHIBITED_RADIUS = 0.1
"""For winner-take-all, as a fraction of the root of the picture's area."""
VIDEO_INHIBITION_FIXATIONS = 2
CLIP_SECONDS = 5
MULTIMATCH_OBSERVERS = 6


def scanmatch(first, second, size):
    """Cristino et al. 2010: Needleman-Wunsch on a 12 x 8 grid, gap 0, no temporal binning."""
    a, b = (np.floor(path / size * SCANMATCH_BINS) for path in (first, second))
    gains = SCANMATCH_THRESHOLD - np.linalg.norm(a[:, None] - b, axis=2)
    best = np.zeros(len(b) + 1)
    for row in gains:
        best[1:] = np.maximum.accumulate(np.maximum(best[1:], best[:-1] + row))
    return best[-1] / (SCANMATCH_THRESHOLD * max(len(a), len(b)))


def multimatch(first, second, size):
    """Shape, direction, length and position. No method here predicts durations from the picture."""
    paths = [
        np.rec.fromarrays([*path.T, np.ones(len(path))], names="start_x,start_y,duration")
        for path in (first, second)
    ]
    return docomparison(*paths, screensize=list(size))[:4]


def winner_take_all(predictions, memory):
    """The highest point not within reach of the last `memory` winners (Itti et al. 1998)."""
    (rows, columns), like = predictions[0].grid.shape, predictions[0]
    x = (np.arange(columns) + 0.5) * like.width / columns
    y = (np.arange(rows)[:, None] + 0.5) * like.height / rows
    radius_px, path = INHIBITED_RADIUS * (like.width * like.height) ** 0.5, []
    for prediction in predictions:
        free = prediction.grid.copy()
        for earlier_x, earlier_y in path[-memory:]:
            free[np.hypot(x - earlier_x, y - earlier_y) < radius_px] = 0
        row, column = np.unravel_index(free.argmax(), free.shape)
        path.append((x[column], y[row, 0]))
    return np.array(path)


def rivals(model, stimulus, random):
    """For each observer, the real scanpath and one of each method, of the same length on stills."""
    gaze = stimulus.fixations
    if stimulus.is_video:
        gaze = gaze[gaze.onset_ms < 1000 * CLIP_SECONDS]
    people = [gaze[gaze.observer == observer] for observer in np.unique(gaze.observer)]
    people = [own[np.argsort(own.onset_ms, kind="stable")] for own in people if len(own) >= 3]
    real = [np.column_stack([own.x, own.y]) for own in people]
    if stimulus.is_video:
        times_s = np.arange(0, CLIP_SECONDS + 0.01, 1 / 6)
        looks = [prediction for _, prediction in model.follow(stimulus.clip(), times_s)]
    else:
        looks = [model.predict(stimulus.path)]
    fields, simulated = [Field(look) for look in looks], []
    for natural in (False, True):
        longest = None if stimulus.is_video else max(map(len, real))
        seed = int(random.integers(2**31))
        viewers = Viewers(len(real), seed=seed, fixations=longest, natural=natural)
        for look in looks:
            (viewers.watch if stimulus.is_video else viewers.inspect)(look)
        simulated.append(viewers.scanpaths())
    for index, (target, typical, natural) in enumerate(zip(real, *simulated, strict=True)):
        count = None if stimulus.is_video else len(target)
        shown = np.ceil(typical.onset_ms[:count] * 6 / 1000).astype(int).clip(0, len(looks) - 1)
        paths = (
            np.column_stack([typical.x, typical.y])[:count],
            winner_take_all([looks[look] for look in shown], count or VIDEO_INHIBITION_FIXATIONS),
            np.array([np.ravel(fields[look].sample(random, (1, 1))) for look in shown]),
            np.column_stack([natural.x, natural.y])[:count],
            real[index - 1][:count],
        )
        yield target, paths


def movements(path, size):
    """Each saccade's length, whether it is near horizontal, and whether it returns somewhere."""
    path = path / np.sqrt(np.prod(size))
    step = np.diff(path, axis=0)
    apart = np.linalg.norm(path[:, None] - path, axis=2)
    returns = (np.tril(apart < 0.04, -2).any(axis=1))[1:]
    level = np.abs(step[:, 1]) < np.tan(np.pi / 8) * np.abs(step[:, 0])
    return np.column_stack([np.hypot(*step.T), level, returns])


def main(model):
    random, rows, habit_rows = (
        np.random.default_rng(0),
        {method: [method] for method in METHODS},
        [],
    )
    for study in STUDIES:
        scores, moves = [], defaultdict(list)
        for stimulus in gazecast.load_study(harness.data_folder() / study).split("validation"):
            size, strings, vectors = np.array([stimulus.width, stimulus.height]), [], []
            for index, (target, paths) in enumerate(rivals(model, stimulus, random)):
                strings.append([scanmatch(target, path, size) for path in paths])
                if index < MULTIMATCH_OBSERVERS or stimulus.is_video:
                    vectors.append([multimatch(target, path, size) for path in paths])
                for method, path in zip(METHODS, (*paths[:-1], target), strict=True):
                    moves[method].append(movements(path, size))
            vector = np.nanmean(vectors, axis=0)
            scores.append(np.column_stack([np.mean(strings, axis=0), vector.mean(axis=1)]))
        scores = np.array(scores)
        for index, method in enumerate(METHODS):
            rows[method].append("{:.3f} / {:.3f}".format(*scores[:, index].mean(axis=0)))
            length, level, returns = np.concatenate(moves[method]).T
            if study == "osie":
                habit = f"{np.median(length):.2f}", f"{level.mean():.0%}", f"{returns.mean():.0%}"
                habit_rows.append([method.replace("another person", "people"), *habit])
    header = ["ScanMatch / MultiMatch", *STUDIES]
    harness.publish("accuracy.md", "scanpaths", header, rows.values())
    header = ["on osie", "median saccade", "within 22.5 degrees of horizontal", "returns"]
    harness.publish("accuracy.md", "habits", header, habit_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--write", action="store_true")
    main(gazecast.load(parser.parse_args().model))
