"""Write values.json: what pysaliency and pymovements make of the inputs in made_up.py.

Run it in an environment of its own, with pysaliency, torch and pymovements. It uses no gazecast.
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pymovements
import pysaliency
from made_up import SIGMA_PX, asc_recording, maps_and_gaze

np.trapz = np.trapezoid  # noqa: NPY201 - pysaliency calls it by the name that NumPy dropped


def scores():
    made = maps_and_gaze()
    maps, xs, ys = zip(*made.values(), strict=True)
    stimuli = pysaliency.Stimuli([np.full(m.shape, n, np.uint8) for n, m in enumerate(maps)])
    owners = np.repeat(range(len(maps)), list(map(len, xs)))
    gaze = pysaliency.Fixations.create_without_history(np.hstack(xs), np.hstack(ys), owners)

    class Maps(pysaliency.SaliencyMapModel):
        def _saliency_map(self, stimulus):
            return maps[stimulus[0, 0]].copy()

    class Densities(pysaliency.Model):
        def _log_density(self, stimulus):
            density = np.exp(maps[stimulus[0, 0]])
            return np.log(density / density.sum())

    def by_stimulus(values):
        return [values[owners == n].mean() for n in range(len(maps))]

    def at_first(n):
        return pysaliency.Fixations.create_without_history(xs[n], ys[n], np.zeros(len(xs[n]), int))

    model, human = Maps(), pysaliency.FixationMap(stimuli, gaze, kernel_size=SIGMA_PX)
    columns = {
        "auc": by_stimulus(model.AUCs(stimuli, gaze)),
        "auc_judd": [model.AUC_Judd(stimuli[[n]], at_first(n)) for n in range(len(maps))],
        "sauc": by_stimulus(model.AUCs(stimuli, gaze, nonfixations="shuffled")),
        "nss": by_stimulus(model.NSSs(stimuli, gaze)),
        "cc": model.CCs(stimuli, human),
        "sim": model.SIMs(stimuli, human),
        "kl": model.KLDivs(
            stimuli, human, minimum_value=0, log_regularization=2.2204e-16,
            quotient_regularization=2.2204e-16,
        ),
        "ig_of_exponential": by_stimulus(Densities().information_gains(stimuli, gaze)),
    }  # fmt: skip
    return {
        name: {metric: round(float(values[n]), 7) for metric, values in columns.items()}
        for n, name in enumerate(made)
    }


def asc():
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "made_up.asc")).write_text(asc_recording())
        recording = pymovements.gaze.from_asc(file, events=True)
    times_ms = recording.samples["time"].to_numpy()
    pixels = np.array(recording.samples["pixel"].to_list(), float)
    speeds = np.gradient(pixels, times_ms / 1000, axis=0) / 30
    found = pymovements.events.ivt(speeds, times_ms, minimum_duration=60, velocity_threshold=30)
    return {
        "samples": len(times_ms),
        "lost": int(np.isnan(pixels[:, 0]).sum()),
        "mean_time_x_y": [times_ms.mean(), *np.nanmean(pixels, axis=0).round(6)],
        "tracker_fixations": recording.events.frame.select("onset", "offset").rows(),
        "ivt_fixations": found.frame.select("onset", "offset").rows(),
    }


if __name__ == "__main__":
    versions = {name: version(name) for name in ("pysaliency", "pymovements")}
    values = {"versions": versions, "scores": scores(), "asc": asc()}
    Path(__file__).with_name("values.json").write_text(json.dumps(values, indent=1) + "\n")
