"""The Fixation Bank's exact mode against skglm, and a bank of the paper's size.

skglm       exact mode against skglm (about a minute)
paper-size  fits 23,670 frames and predicts with that bank (five minutes; one once cached)
"""

import argparse
import contextlib
import json
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from harness import on_yardstick, publish, run_command

import numpy as np
from accuracy_bank import validation_clips
from bank_footage import CACHE, EVERY_FRAME_PER_S, paper_size_study, write_640x480

import gazecast
from gazecast.models.bank.dictionary import Dictionary

SKGLM_LIMIT_S = 40
TOLERANCE = 0.01


def real_footage(folder):
    """Three validation clips in one 640 x 480 file, and its number of frames."""
    names = ("BasketballPass.avi", "Keiba.avi", "ChinaSpeed.avi")
    clips = [stimulus.clip() for stimulus in validation_clips() if stimulus.name in names]
    frames = (frame.rgb((480, 640)) for clip in clips for frame in clip)
    return write_640x480(folder / "footage.mp4", frames, 30), sum(c.frame_count for c in clips)


class Finished(Exception):
    pass


class SkglmWatch:
    """Reads the objectives that skglm prints, and stops it at the goal or the time limit."""

    def __init__(self, goal, limit_s):
        self.goal, self.limit_s = goal, limit_s
        self.start, self.objective, self.seconds = time.perf_counter(), np.inf, 0.0

    def write(self, text):
        if found := re.search(r"\d\.\d{10}", text):
            self.objective, self.seconds = float(found[0]), time.perf_counter() - self.start
            if self.objective <= self.goal or self.seconds > self.limit_s:
                raise Finished


def run_skglm(design, group, target, group_penalty, l1, goal, limit_s):
    """Seconds until skglm's objective is at most `goal` or time is up, and the objective then."""
    from skglm.datafits import QuadraticGroup
    from skglm.penalties import WeightedL1GroupL2
    from skglm.solvers import GroupBCD

    used, sizes = np.unique(group, return_counts=True)
    starts = np.append(0, np.cumsum(sizes)).astype(np.int32)
    indices = np.argsort(group, kind="stable").astype(np.int32)
    rows, l1_weights = len(target), np.full(len(group), l1)
    penalty = WeightedL1GroupL2(1 / rows, group_penalty[used], l1_weights, starts, indices)
    solver = GroupBCD(tol=1e-12, ws_strategy="fixpoint", verbose=2)
    watch = SkglmWatch(goal / rows, limit_s)
    with contextlib.suppress(Finished), contextlib.redirect_stdout(watch):
        solver.solve(design, target, QuadraticGroup(starts, indices), penalty)
    return watch.seconds, watch.objective * rows


def skglm(_cache):
    bank = gazecast.load("bank")
    # skglm cannot weigh an atom by its copies, so both solve the problem without them.
    stored = bank.exemplars[bank.exemplars.channel == bank.channels.names.index("orientation")]
    stored = replace(stored, copies=np.ones_like(stored.copies))
    rough, best = (
        Dictionary(stored, replace(bank.settings, exact=True, exact_gap=gap))
        for gap in (TOLERANCE, 1e-3)
    )
    atoms = np.flatnonzero(best.atoms.scale).astype(np.int32)
    design = best.pictures_of(atoms).reshape(len(atoms), -1).astype(float).T
    group, penalty, l1 = (
        best.atoms.group.take(atoms),
        best.penalty.group.astype(float),
        best.penalty.l1,
    )

    blobs = []
    for clip in validation_clips():
        (_, explanation), *_ = bank.explain_clip(clip.clip(), [1.0])
        blob = next(b for b in explanation.ranking if explanation.blobs.channel[b] == 2)
        blobs.append(
            (clip.path.stem, explanation.signatures[blob], explanation.blobs.centre[blob, 0])
        )
    few = np.s_[:: len(group) // 200]
    warm_up = np.asfortranarray(design[:, few]), group[few], blobs[0][1].ravel().astype(float)
    run_skglm(*warm_up, penalty, l1, 0.0, 20)

    rows, spent_s = [], 0.0
    for name, target, x in blobs:
        if spent_s >= SKGLM_LIMIT_S / 2:
            break
        optimum = best.solve(target, x).objective
        start = time.perf_counter()
        rough.solve(target, x)
        ours_s, goal = time.perf_counter() - start, optimum * (1 + TOLERANCE)
        problem = design, group, target.ravel().astype(float), penalty, l1
        seconds, reached = run_skglm(*problem, goal, SKGLM_LIMIT_S)
        spent_s += seconds
        theirs = f"{on_yardstick(seconds):.1f} s"
        if reached > goal:
            theirs += f", stopped {reached / optimum - 1:.1%} above the optimum"
        rows.append((name, f"{1000 * on_yardstick(ours_s):.0f} ms", theirs))
    note = f"{design.shape[1]:,} atoms of {design.shape[0]:,} values."
    publish("speed.md", "skglm", ["blob from", "exact mode", "skglm"], rows, note)


def paper_size_bank(cache):
    """The bank's file, and the scaled seconds and peak MB that fitting it took."""
    path, record = cache / "paper-size.gazecast", cache / "fit.json"
    if not record.exists():
        options = ("--set", f"moments_per_s={EVERY_FRAME_PER_S}", "--holdout", 0, "--out", path)
        seconds, megabytes = run_command("fit", paper_size_study(cache), "-m", "bank", *options)
        record.write_text(json.dumps([on_yardstick(seconds), megabytes]))
    return path, *json.loads(record.read_text())


def paper_size(cache):
    path, fit_s, fit_mb = paper_size_bank(cache)
    with tempfile.TemporaryDirectory() as folder:
        clip, frames = real_footage(Path(folder))
        seconds, megabytes = run_command("predict", clip, "-m", path, "-f", "array", "-o", folder)
    rows = [
        ("`fit`", f"{fit_s / 60:.1f} minutes", f"{fit_mb:.0f}"),
        ("`predict`", f"{frames / on_yardstick(seconds):.0f} frames a second", f"{megabytes:.0f}"),
    ]
    publish("speed.md", "paper-size", ["command", "speed", "peak MB"], rows)


if __name__ == "__main__":
    parts = {"skglm": skglm, "paper-size": paper_size}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=list(parts), help="by default all")
    parser.add_argument("--cache", type=Path, default=CACHE)
    parser.add_argument("--write", action="store_true", help="update the docs")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.cache)
