"""How often `measure --by` finds a difference, in simulated experiments. Also checks MultiMatch."""

import argparse
from pathlib import Path

import harness

import numpy as np
import polars as pl
from multimatch_gaze import docomparison

from gazecast.analysis.levels import Hits, Levels
from gazecast.analysis.multimatch import multimatch
from gazecast.study.showings import Showings
from gazecast.study.stimulus import Fixations, Stimulus

SCENES, SPOTS, SIZE = 4, 4, np.array([400, 300])
# Each has its observers, the levels at which one meets a scene, and the fixations at each level.
DESIGNS = {
    "between, 10 and 10": (20, lambda who, scene: [who % 2], (10, 10)),
    "between, 5 and 15": (20, lambda who, scene: [int(who >= 5)], (10, 10)),
    "within, 12": (12, lambda who, scene: [0, 1], (10, 10)),
    "within, 12, each scene at one level": (12, lambda who, scene: [(who + scene) % 2], (10, 10)),
    "mixed, 6 at both and 6 at each": (
        18,
        lambda who, scene: [[0, 1], [0], [1]][who % 3],
        (10, 10),
    ),
    "within, 12; 5 fixations against 20": (12, lambda who, scene: [0, 1], (5, 20)),
    "between, 10 and 10; 5 fixations against 20": (20, lambda who, scene: [who % 2], (5, 20)),
    "between, 5 and 15; 5 fixations against 20": (20, lambda who, scene: [int(who >= 5)], (5, 20)),
}


def experiment(observers, levels_of, lengths, random, *, alike=False, effect=0.0):
    """Gaze on a few spots. Observers have an offset and a taste in spots, unless `alike`."""
    offsets = random.normal(0, 12, (observers, 2)) * (not alike)
    tastes = (
        np.full((observers, SPOTS), 1 / SPOTS)
        if alike
        else random.dirichlet([2] * SPOTS, observers)
    )
    showings, hits, column = [], {}, []
    for scene in range(SCENES):
        spots, parts = random.uniform(0.15, 0.85, (SPOTS, 2)) * SIZE, []
        for who in range(observers):
            for level in levels_of(who, scene):
                count = lengths[level]
                spot = random.choice(SPOTS, count, p=tastes[who])
                spot[random.random(count) < effect * level] = 0
                places = np.clip(random.normal(spots[spot] + offsets[who], 15), 0, SIZE - 1)
                parts.append(np.column_stack([places, np.tile([who, level], (count, 1))]))
        x, y, who, level = np.concatenate(parts).T
        gaze = Fixations(x, y, who.astype(int), x, x, len(column) + np.arange(len(x)))
        stimulus = Stimulus(str(scene), "", Path(), *SIZE, False, gaze, 0, 15.0, str(scene))
        showings.append(Showings(stimulus, gaze, None, None, None, None))
        hits[stimulus.name] = Hits(["spot"], np.hypot(x - spots[0, 0], y - spots[0, 1])[None] < 40)
        column += level.tolist()
    tests = Levels(pl.Series("level", column), showings).tests(hits, random)
    return [min(t.p_corrected for t in tests if t.of == of) for of in ("all maps", "map", "region")]


def multimatch_error(random, pairs=200):
    worst = 0
    for _ in range(pairs):
        paths = [
            random.uniform([0, 0, 80], [800, 600, 600], (random.integers(3, 30), 3)) for _ in "ab"
        ]
        ends = np.cumsum([0, *map(len, paths)])
        ours = multimatch(np.vstack(paths), ends[None, :2], ends[None, 1:], 800, 600)[0]
        records = (np.rec.fromarrays(path.T, names="start_x,start_y,duration") for path in paths)
        worst = max(worst, np.abs(ours - docomparison(*records, screensize=[800, 600])).max())
    return worst


def main(runs):
    random, rows = np.random.default_rng(0), []
    print(f"Largest difference from multimatch-gaze: {multimatch_error(random):.1g}")

    def rates(design, count, **options):
        p = np.array([experiment(*design, random, **options) for _ in range(count)])
        return (p < 0.05).mean(axis=0)

    for name, design in DESIGNS.items():
        null, alike = rates(design, runs), rates(design, runs, alike=True)[0]
        power = rates(design, runs // 5, effect=0.25)[0]
        rows.append([name, *(f"{rate:.1%}" for rate in (*null, alike)), f"{power:.0%}"])
    header = ["design and observers", "all maps", "any one map", "a region"]
    header += ["all maps, observers alike", "all maps, real effect"]
    margin = 196 * (0.05 * 0.95 / runs) ** 0.5
    note = (
        f"{runs:,} experiments a cell, so a true 5% shows as {5 - margin:.1f}% to "
        f"{5 + margin:.1f}% in 19 cells of 20; {runs // 5} in the last column."
    )
    harness.publish("accuracy.md", "null", header, rows, note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--write", action="store_true")
    main(parser.parse_args().runs)
