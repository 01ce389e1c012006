"""`measure` on up to a million fixations and 20 regions, beside a pandas script."""

import json
import sys
import tempfile
from pathlib import Path

import harness

import numpy as np
import polars as pl

from gazecast.media.images import save_picture

OBSERVERS, FIXATIONS, WIDTH, HEIGHT = 200, 25, 800, 600
REGIONS = {f"r{n}": [160 * (n % 5), 150 * (n // 5), 160, 150] for n in range(20)}
PANDAS = """
import json, sys, pandas as pd
study, regions, out = sys.argv[1:]
gaze, parts = pd.read_csv(f"{study}/fixations.csv"), []
trial = [gaze.stimulus, gaze.observer]
for name, (x, y, width, height) in json.load(open(regions)).items():
    inside = gaze.x.between(x, x + width, "left") & gaze.y.between(y, y + height, "left")
    gaze.loc[inside, "region"] = name
    cells = pd.DataFrame({
        "fixations": inside, "dwell_ms": gaze.duration_ms * inside,
        "visits": inside & ~inside.groupby(trial).shift(fill_value=False),
    })
    first = gaze.onset_ms.where(inside).groupby(trial).min()
    parts.append(cells.groupby(trial).sum().assign(first_onset_ms=first, region=name))
pd.concat(parts).to_csv(f"{out}/pandas_by_trial.csv")
gaze.to_csv(f"{out}/pandas_by_fixation.csv", index=False)
"""


def write_study(folder, stimuli):
    random = np.random.default_rng(0)
    stimulus, observer, step = np.indices((stimuli, OBSERVERS, FIXATIONS)).reshape(3, -1)
    save_picture(harness.photo(WIDTH, HEIGHT), folder / "stimuli/0.jpg")
    for index in range(1, stimuli):
        (folder / f"stimuli/{index}.jpg").hardlink_to(folder / "stimuli/0.jpg")
    x, y = random.uniform(0, [WIDTH - 1, HEIGHT - 1], (len(step), 2)).round(1).T
    durations = random.integers(100, 290, len(step))
    columns = dict(stimulus=stimulus, observer=observer, x=x, y=y, onset_ms=300 * step)
    columns |= dict(duration_ms=durations, group=observer % 2)
    pl.DataFrame(columns).write_csv(folder / "fixations.csv")
    return folder


def cell(seconds, megabytes):
    return f"{harness.on_yardstick(seconds):.1f} s, {megabytes:.0f} MB"


def main(folder):
    (regions := folder / "regions.json").write_text(json.dumps(REGIONS))
    out, rows, keys = folder / "out", [], ["stimulus", "observer", "region"]
    harness.run_command("measure", write_study(folder / "warm", 1), "-o", out)  # Numba compiles.
    for stimuli in (50, 200):
        study = write_study(folder / str(stimuli), stimuli)
        line = "measure", study, "-r", regions, "-o", out
        times = [harness.run_command(*line), harness.run_command(*line, "--by", "group")]
        times += [harness.run_command(study, regions, out, program=(sys.executable, "-c", PANDAS))]
        rows.append([f"{stimuli * OBSERVERS * FIXATIONS:,}", *(cell(*one) for one in times)])
    theirs = pl.read_csv(out / "pandas_by_trial.csv").sort(keys)
    ours = pl.read_csv(out / "by_trial.csv").select(theirs.columns)
    ours = ours.with_columns(pl.col("stimulus").str.strip_suffix(".jpg")).cast(theirs.schema)
    assert ours.sort(keys).equals(theirs), "the two disagree"
    header = ["fixations", "`measure`", "with `--by`", "pandas"]
    harness.publish("speed.md", "measure", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
