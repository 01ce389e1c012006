"""The speed of scoring: beside pysaliency, and through the command at ten times the stimuli.

python benchmarks/speed_evaluate.py [--peer PYTHON] [--write]

PYTHON is an interpreter that has pysaliency; without one, only the command is timed. It needs
`pip install pysaliency torch 'numpy<2.4' 'setuptools<80'`.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import harness

import numpy as np

import gazecast
from gazecast.evaluation import score
from gazecast.media.images import save_picture
from gazecast.models.provider import Provider, whole_screen

SEVEN = ("auc", "sauc", "nss", "cc", "sim", "kl", "ig")
FIXATIONS = 140
SIGMA_PX = 24

# The peer is handed its maps in memory too, and makes each human map once.
PEER = """
import json, sys, time, warnings
warnings.simplefilter("ignore")
import numpy as np, pysaliency
given = np.load(sys.argv[1])
density, (x, y) = given["density"].astype(float), given["gaze"]
logs, uniform = np.log(density / density.sum()), pysaliency.UniformModel()
stimuli = pysaliency.Stimuli([np.full(density.shape, n, np.uint8) for n in range(len(x))])
n = np.repeat(np.arange(len(x)), x.shape[1])
fixations = pysaliency.Fixations.create_without_history(x.ravel(), y.ravel(), n)
class Maps(pysaliency.SaliencyMapModel):
    def _saliency_map(self, stimulus): return density
class Densities(pysaliency.Model):
    def _log_density(self, stimulus): return logs
def run():
    maps, human = Maps(), pysaliency.FixationMap(stimuli, fixations, kernel_size=int(sys.argv[2]))
    Densities().information_gain(stimuli, fixations, uniform, average="image")
    return {
        "auc": maps.AUCs(stimuli, fixations).mean(),  # its faster way
        "sauc": maps.sAUC(stimuli, fixations, average="image"),
        "nss": maps.NSS(stimuli, fixations, average="image"),
        "cc": maps.CC(stimuli, human),
        "sim": maps.SIM(stimuli, human),
        "kl": maps.image_based_kl_divergence(stimuli, human),
    }
run()
start = time.perf_counter()
scores = run()
print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "scores": scores}))
"""


class InMemory(Provider):
    """The same map for every picture, so that only scoring is timed."""

    name, reads_pixels = "map", False

    def __init__(self, density):
        self.density = density

    def read(self, frames, times_s=None):
        return ((frame, whole_screen(self.density, frame)) for frame in frames)


def write_study(folder, count, density):
    """`count` pictures of 800 x 600, each with 14 observers who follow `density`."""
    chances = density.ravel().astype(float)
    drawn = np.random.default_rng(0).choice(
        chances.size, (count, FIXATIONS), p=chances / chances.sum()
    )
    y, x = np.divmod(drawn, density.shape[1])
    save_picture(harness.photo(800, 600), folder / "stimuli/0.jpg")
    for index in range(1, count):
        (folder / f"stimuli/{index}.jpg").hardlink_to(folder / "stimuli/0.jpg")
    rows = [f"{n}.jpg,{k // 10},{x[n, k]},{y[n, k]}" for n, k in np.ndindex(x.shape)]
    (folder / "fixations.csv").write_text("\n".join(["stimulus,observer,x,y", *rows]))
    sigmas = [f"{index}.jpg,{SIGMA_PX}" for index in range(count)]
    (folder / "stimuli.csv").write_text("\n".join(["stimulus,sigma_px", *sigmas]))
    return np.stack([x, y])


def beside_pysaliency(folder, density, python, count=40):
    gaze = write_study(folder / "peer", count, density)
    stimuli = gazecast.load_study(folder / "peer").stimuli

    def run():
        return score(InMemory(density), stimuli, metrics=SEVEN, baselines=False)

    own_ms = harness.median_ms(run, seconds=2)
    np.savez(folder / "peer.npz", density=density, gaze=gaze)
    command = [python, "-c", PEER, str(folder / "peer.npz"), str(SIGMA_PX)]
    peer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    scores = run()
    apart = max(abs(scores.mean("map", name) - value) for name, value in peer["scores"].items())
    rows = [
        [name, f"{harness.on_yardstick(time_ms) / count:.1f}"]
        for name, time_ms in (("gazecast", own_ms), ("pysaliency", peer["ms"]))
    ]
    note = (
        f"One thread, {count} maps of 800 x 600 with {FIXATIONS} fixations each, the human map "
        f"included. The two differ by at most {apart:.0e} on the six metrics other than IG, whose "
        "baselines differ."
    )
    header = ["AUC, sAUC, NSS, CC, SIM, KL and IG", "ms a picture"]
    harness.publish("speed.md", "metrics", header, rows, note)


def through_the_command(folder, density):
    rows = []
    for count, cores in ((100, 1), (100, None), (1000, None)):
        study = folder / str(count)
        if not study.exists():
            write_study(study, count, density)
        options = ["--workers", cores] if cores else []
        out = folder / f"out-{count}-{cores}"  # In one folder, a run would resume the last.
        seconds, peak_mb = harness.run_command(
            "evaluate", study, "--model", "gamma", "--out", out, *options
        )
        rows.append(
            [f"{count:,}", cores or "all", f"{harness.on_yardstick(seconds):.1f}", f"{peak_mb:.0f}"]
        )
    harness.publish("speed.md", "evaluate", ["pictures", "cores", "seconds", "peak MB"], rows)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--peer")
    options.add_argument("--write", action="store_true")
    python = options.parse_args().peer
    density = gazecast.load("gamma").predict(harness.photo(800, 600)).density()
    with tempfile.TemporaryDirectory() as folder:
        if python:
            beside_pysaliency(Path(folder), density, python)
        through_the_command(Path(folder), density)


if __name__ == "__main__":
    main()
