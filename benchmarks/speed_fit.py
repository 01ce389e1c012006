"""How long `gazecast fit` takes on a small study, and what it gains on held-out stimuli."""

import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from harness import GAZECAST, data_folder, on_yardstick, publish

import polars as pl

import gazecast

FITS = [
    ("neural", "osie", 50),
    ("neural", "mit1003", 50),
    ("gamma", "osie", 50),
    ("bank", "osie", 50),
    ("gbvs", "osie", 50),
    ("bank", "hevc", 4),
]


def small_study(name, count, folder):
    """The first `count` validation stimuli of a study, as a study with no splits."""
    source = gazecast.load_study(data_folder() / name)
    stimuli = source.split("validation")[:count]
    (folder / "stimuli").mkdir(parents=True)
    for stimulus in stimuli:
        shutil.copyfile(stimulus.path, folder / "stimuli" / stimulus.name)
    chosen = pl.col("stimulus").is_in([stimulus.name for stimulus in stimuli])
    for table in ("fixations.csv", "stimuli.csv"):
        rows = pl.read_csv(source.path / table, infer_schema=False).filter(chosen)
        rows.drop("split", strict=False).write_csv(folder / table)
    return folder


def row(model, name, count, folder):
    study = small_study(name, count, folder / name)
    command = [GAZECAST, "fit", study, "--model", model, "--out", folder / "fit.gazecast", "--json"]
    start = time.perf_counter()
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    seconds = on_yardstick(time.perf_counter() - start)
    gain = json.loads(printed)["verdicts"][0]["gain_bits"]
    interval = "" if gain["low"] is None else f" [{gain['low']:+.2f}, {gain['high']:+.2f}]"
    return f"`{model}`", f"{count} of {name}", f"{seconds:.1f}", f"{gain['mean']:+.2f}{interval}"


if __name__ == "__main__":
    rows = []
    for fit in FITS:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(row(*fit, Path(scratch)))
    header = ["model", "stimuli", "seconds", "held-out gain over stock, bits a fixation"]
    publish("speed.md", "fit", header, rows)
