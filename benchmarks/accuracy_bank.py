"""The Fixation Bank on the validation clips of hevc.

Name the parts to run, by default all: scores, solver.
"""

import sys

from harness import data_folder, publish

import numpy as np

import gazecast
from gazecast.evaluation import score
from gazecast.models.bank.channels import GRID
from gazecast.study.walk import walk_screens

PAGE = "papers.md"
EXACT_EVERY = 6


def validation_clips():
    return gazecast.load_study(data_folder() / "hevc").split("validation")


def channels_and_gaze(bank, clip):
    """Each scored moment's channels, and its fixations as x and y on the grid."""
    return [
        (viewed.screen.raw, clip.cells(viewed.moment.fixations, GRID)[::-1])
        for viewed in walk_screens(clip, bank.read_features)
    ]


def scores():
    clips, bank = validation_clips(), gazecast.load("bank")
    models = {
        "`bank`": bank,
        "its blobs, unweighted": bank.with_settings(reweight=False),
        "`regression`": "regression",
        "`center`": "center",
    }
    raw = score(models, clips, metrics="sauc,nss,cc,chi2", raw=True, baselines=False).panel()
    del models["its blobs, unweighted"]
    calibrated = score(models, clips, metrics="nss", baselines=False).panel()
    rows = [
        [
            name,
            *(f"{raw.estimate(name, metric).mean:.3f}" for metric in ("sauc", "nss", "cc", "chi2")),
            f"{calibrated.estimate(name, 'nss').mean:.3f}" if name in models else "-",
        ]
        for name in ("`bank`", "its blobs, unweighted", "`regression`", "`center`")
    ]
    header = ["map", "raw sAUC", "raw NSS", "raw CC", "raw chi-square", "calibrated NSS"]
    publish(PAGE, "bank-scores", header, rows)


def solver():
    bank = gazecast.load("bank")
    frames = [
        channels
        for clip in validation_clips()
        for channels, _ in channels_and_gaze(bank, clip)[::EXACT_EVERY]
    ]
    banks = {"`bank`": bank, "with the paper's `shift_cells=3`": bank.with_settings(shift_cells=3)}
    rows = []
    for name, model in banks.items():
        quick, best = (
            [variant.explain_channels(channels) for channels in frames]
            for variant in (model, model.with_settings(exact=True))
        )
        errors = np.abs(objectives_and_weights(quick) / objectives_and_weights(best) - 1)
        alike = [
            np.corrcoef(q.raw.ravel(), b.raw.ravel())[0, 1]
            for q, b in zip(quick, best, strict=True)
        ]
        cells = ("{:.1%} ({:.1%})".format(*np.percentile(own, (50, 90))) for own in errors.T)
        rows.append([name, *cells, f"{np.mean(alike):.3f} ({np.min(alike):.3f})"])
    header = ["default against exact mode", "objective", "weight", "correlation of the maps"]
    note = (
        "The median error (and the 90th percentile) of a blob, and the mean (and lowest) "
        f"correlation. One scored frame in {EXACT_EVERY}: {len(frames)} frames and {len(errors)} "
        "blobs."
    )
    publish(PAGE, "bank-solver", header, rows, note)


def objectives_and_weights(explanations):
    return np.array(
        [
            (verdict.solution.objective, weight)
            for e in explanations
            for verdict, weight in zip(e.verdicts, e.weights, strict=True)
        ]
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scores, solver)}
    for name in [word for word in sys.argv[1:] if word != "--write"] or parts:
        parts[name]()
