"""The tables and the reliability plot of the model card.

python benchmarks/accuracy_neural.py --write                   about ten minutes on one core
python benchmarks/accuracy_neural.py --models neural           four minutes
"""

from functools import partial

import harness

import numpy as np
from matplotlib.figure import Figure
from score_cache import Field, held_out, label, number, parser, study_named, with_interval

from gazecast.evaluation import HUMAN, score
from gazecast.models.base import Model
from gazecast.training.calibration import calibrate

STILLS, CLIPS = ("osie", "mit1003", "fiwi", "toronto", "colour"), ("hevc", "sfu")
METRICS = {"nss": 2, "cc": 3, "auc": 3, "sauc": 3, "ig": 2}
SHARES = np.arange(1, 20) / 20
TABLED_SHARES = (0.1, 0.25, 0.5)


def scores_table(field, studies):
    rows = []
    for name, study in studies.items():
        panel = field.results(study).calibrated
        for model in field.models:
            cells = [with_interval(panel.estimate(model, m), n) for m, n in METRICS.items()]
            rows.append([name, label(model), *cells])
        rows.append([name, label(HUMAN), with_interval(panel.estimate(HUMAN, "nss")), *[""] * 4])
    header = ["study", "model", "NSS", "CC", "AUC", "sAUC", "IG, bits"]
    harness.publish("neural.md", "scores", header, rows)


def maps_table(field):
    panel = field.results(study_named("cat2000")).calibrated
    rows = [
        [label(model), *(with_interval(panel.estimate(model, m), 3) for m in ("cc", "sim"))]
        for model in field.models
    ]
    harness.publish("neural.md", "maps", ["cat2000", "CC", "SIM"], rows)


def gazed_grids(model, stimulus):
    """Each density that is scored on a stimulus, with its fixations."""
    if not stimulus.is_video:
        return [(model.predict(stimulus.path).grid, stimulus.fixations)]
    moments = stimulus.moments()
    followed = model.follow(stimulus.clip(), [moment.time_s for moment in moments])
    return [(p.grid, moment.fixations) for moment, (_, p) in zip(moments, followed, strict=True)]


def shares_held(model, stimuli):
    """The share of fixations in the densest region that holds each of `SHARES` of the density."""
    curves = []
    for stimulus in stimuli:
        held = []
        for grid, fixations in gazed_grids(model, stimulus):
            at_gaze = grid[stimulus.cells(fixations, grid.shape)]
            denser = (grid.ravel() > at_gaze[:, None]) @ grid.ravel()
            # A cell on a region's edge counts for the part of it that is inside.
            held.append(np.clip((SHARES[:, None] - denser) / at_gaze, 0, 1).mean(axis=1))
        curves.append(np.mean(held, axis=0))
    return np.mean(curves, axis=0).tolist()


def reliability(field, studies, write):
    figure = Figure(figsize=(4 * len(field.models), 4), layout="constrained")
    plots = figure.subplots(1, len(field.models), squeeze=False)[0]
    rows = {name: [name] for name in studies}
    for plot, model in zip(plots, field.models, strict=True):
        plot.fill_between([0, 100], [-5, 95], [5, 105], color="0.9", label="within 5 points")
        for name, study in studies.items():
            compute = partial(shares_held, stimuli=held_out(study))
            held = 100 * np.array(field.remembered("reliability", model, name, compute))
            plot.plot(100 * SHARES, held, "--" if name in CLIPS else "-", label=name)
            rows[name].append(
                " / ".join(f"{h:.1f}" for h in np.interp(TABLED_SHARES, SHARES, held))
            )
        plot.set(title=model, xlim=(0, 100), ylim=(0, 100), aspect=1)
        plot.set(xlabel="density in the region, %", ylabel="fixations in the region, %")
    plots[0].legend(frameon=False, fontsize=8, loc="lower right")
    header = ["fixations in the 10 / 25 / 50% regions, %", *map(label, field.models)]
    harness.publish("neural.md", "reliability", header, rows.values())
    if write:
        figure.savefig(harness.DOCS / "img" / "neural-reliability.png", dpi=100)


class FrameByFrame(Model):
    """A model's still map for every frame, with no memory."""

    def raw_map(self, image):
        return self.model.raw_map(image)

    @classmethod
    def of(cls, model):
        return type(cls.__name__, (cls,), {"model": model})(still=model.still)


def flicker(model, clips, seconds=2):
    """The share of the density that moves from one frame to the next, early in each clip."""
    moved = []
    for clip in clips:
        times_s = clip.clip().span_s()[0] + 0.5 + np.arange(30 * seconds) / 30
        grids = np.array([p.grid for _, p in model.follow(clip.clip(), times_s)])
        moved.append(np.abs(np.diff(grids, axis=0)).sum(axis=(1, 2)).mean() / 2)
    return np.mean(moved)


def video_table(model, studies):
    plain = FrameByFrame.of(model)
    variants = {
        "frame by frame": plain,
        "frame by frame, calibrated for video": calibrate(plain, studies["hevc"].split("train")),
        "video part": model,
    }
    rows = []
    for name in CLIPS:
        clips = held_out(studies[name])
        panel = score(variants, clips, metrics="nss,cc", baselines=False, include_seen=True).panel()
        for variant, each in variants.items():
            means = [number(panel.estimate(variant, m).mean, METRICS[m]) for m in ("nss", "cc")]
            gain = with_interval(panel.difference("video part", variant, "nss"))
            gain = "" if each is model else gain
            rows.append([name, variant, *means, gain, f"{100 * flicker(each, clips):.1f}%"])
    header = ["study", "`neural`", "NSS", "CC", "video part's gain in NSS", "flicker"]
    harness.publish("neural.md", "video", header, rows)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.set_defaults(models=["neural", "neural-large"])
    options = arguments.parse_args()
    field, studies = Field(options), {name: study_named(name) for name in STILLS + CLIPS}
    scores_table(field, studies)
    maps_table(field)
    reliability(field, studies, options.write)
    video_table(field.models["neural"], studies)
