"""The Fixation Bank on the validation clips of hevc.

Name the parts to run, by default all: scores, solver, neural. Together they take five minutes.
"""

import sys

from harness import data_folder, publish

import numpy as np

import gazecast
from gazecast.evaluation import score
from gazecast.evaluation.metrics import nss
from gazecast.models.bank.channels import GRID
from gazecast.study.walk import walk_screens
from gazecast.training.channel_samples import samples_of

PAGE = "fixation-bank.md"
DISTANCES_CELLS = (0, 2, 4, 6, 9, 12, 25)
EXACT_EVERY = 3


def validation_clips():
    return gazecast.load_study(data_folder() / "hevc").split("validation")


def channels_and_gaze(bank, clip):
    """Each scored moment's channels, and its fixations as x and y on the grid."""
    return [
        (viewed.screen.raw, clip.cells(viewed.moment.fixations, GRID)[::-1])
        for viewed in walk_screens(clip, bank.read_features)
    ]


def mean_nss(clips, map_of):
    """Within each clip of `channels_and_gaze`, then across clips."""
    return np.mean([np.mean([nss(map_of(maps), *gaze) for maps, gaze in clip]) for clip in clips])


def raw_of(bank):
    return lambda channels: bank.explain_channels(channels).raw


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
    rows.append(["target for `bank`", "0.635", "1.15", "-", "-", "1.70"])

    def chi_squares(name):
        return np.concatenate([row.moments["chi2"] for row in raw.rows(name)])

    wins = [
        np.mean(chi_squares("`bank`") < chi_squares(other))
        for other in ("`regression`", "its blobs, unweighted")
    ]
    note = (
        f"Of {len(chi_squares('`bank`'))} frames, `bank` has a lower chi-square than `regression` "
        f"on {wins[0]:.0%} (target 68%) and than its unweighted blobs on {wins[1]:.0%}."
    )
    header = ["map", "raw sAUC", "raw NSS", "raw CC", "raw chi-square", "calibrated NSS"]
    publish(PAGE, "scores", header, rows, note)
    weight_by_distance(bank, clips)


def weight_by_distance(bank, clips):
    distances, weights = [], []
    for sample in (sample for clip in clips for sample in samples_of(bank, clip)):
        explanation = bank.explain_channels(sample.channels)
        peak = np.array(np.unravel_index(sample.gaze.argmax(), GRID))[::-1] + 0.5
        distances += np.hypot(*(explanation.blobs.centre - peak).T).tolist()
        weights += explanation.weights.tolist()
    counts, _ = np.histogram(distances, DISTANCES_CELLS)
    totals, _ = np.histogram(distances, DISTANCES_CELLS, weights=weights)
    bands = [f"from {near}" for near in DISTANCES_CELLS[:-1]]
    rows = [["mean weight", *(f"{mean:.2f}" for mean in totals / counts)], ["blobs", *counts]]
    publish(PAGE, "weights", ["cells from the gaze peak", *bands], rows)


def solver():
    bank = gazecast.load("bank")
    exact = bank.with_settings(exact=True)
    correlations, gaps, by_clip = [], [], []
    for clip in validation_clips():
        pairs = []
        for channels, gaze in channels_and_gaze(bank, clip)[::EXACT_EVERY]:
            quick, best = bank.explain_channels(channels), exact.explain_channels(channels)
            correlations.append(np.corrcoef(quick.raw.ravel(), best.raw.ravel())[0, 1])
            gaps += [verdict.solution.gap for verdict in best.verdicts]
            pairs.append((nss(quick.raw, *gaze), nss(best.raw, *gaze)))
        by_clip.append(np.mean(pairs, axis=0))
    quick_nss, best_nss = np.mean(by_clip, axis=0)
    rows = [
        ["mean correlation of the maps", f"{np.mean(correlations):.3f}", "0.98"],
        ["lowest correlation", f"{np.min(correlations):.3f}", "-"],
        ["raw NSS, default and exact", f"{quick_nss:.3f}, {best_nss:.3f}", "within 0.03"],
    ]
    note = (
        f"One scored frame in {EXACT_EVERY}: {len(correlations)} frames and {len(gaps)} blobs. "
        f"The largest duality gap in exact mode was {max(gaps):.2%}."
    )
    publish(PAGE, "fidelity", ["default against exact mode", "measured", "target"], rows, note)


def neural():
    clips, bank = validation_clips(), gazecast.load("bank-neural")
    read = [channels_and_gaze(bank, clip) for clip in clips]
    alone = {
        name: mean_nss(read, lambda channels, index=index: channels[index])
        for index, name in enumerate(bank.channels.names)
    }
    weighted = mean_nss(read, raw_of(bank))
    unweighted = mean_nss(read, raw_of(bank.with_settings(reweight=False)))
    calibrated = score([bank, "neural"], clips, metrics="nss", baselines=False).panel()
    best = max(alone, key=alone.get)
    rows = [
        ["`bank-neural`", f"{weighted:.2f}", f"{calibrated.estimate(bank.name, 'nss').mean:.2f}"],
        ["its blobs, unweighted", f"{unweighted:.2f}", "-"],
        [
            "`neural` alone",
            f"{alone['neural']:.2f}",
            f"{calibrated.estimate('neural', 'nss').mean:.2f}",
        ],
        *([f"{name} alone", f"{alone[name]:.2f}", "-"] for name in alone if name != "neural"),
    ]
    note = (
        f"Reweighting changes raw NSS by {weighted - unweighted:+.2f} from the unweighted blobs, "
        f"and by {weighted - alone[best]:+.2f} from the best single channel, {best}. Calibrated, "
        f"`bank-neural` less `neural` is {calibrated.difference(bank.name, 'neural', 'nss')}. "
        "The target is a calibrated NSS of 2.55."
    )
    publish(PAGE, "neural", ["map", "raw NSS", "calibrated NSS"], rows, note)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scores, solver, neural)}
    for name in [word for word in sys.argv[1:] if word != "--write"] or parts:
        parts[name]()
