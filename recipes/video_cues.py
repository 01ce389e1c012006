"""Print what each cue of the video part is worth, by cross-validation over the training clips.

A cue's gain is what the NSS of the raw maps falls by when the weights are fitted without it.
"""

from dataclasses import replace

import numpy as np

from gazecast.evaluation.truth import PAPER_GRID
from gazecast.models.registry import load_model
from gazecast.vision.resample import resize

from shipping import VIDEO_STUDIES, recipe_parser, training_stimuli
from video_part import DESIGN, fitted_change, held_out_maps, read_samples, unfitted

CUES = ("below", "busy", "speed", "surprise", "ahead of a pan", "incoming", "feature")
"""Each stands for the terms that have it in their name."""


def held_out_nss(samples):
    scores, weights = [], []
    for sample, raw in held_out_maps(samples, fitted_change(samples[::3])):
        raw, gaze = resize(raw, PAPER_GRID), resize(sample.gaze, PAPER_GRID)
        scores.append(np.average((raw - raw.mean()) / raw.std(), weights=gaze))
        weights.append(sample.case.weight)
    return np.average(scores, weights=weights)


def without(cue, samples):
    features = ["feature"] * (len(samples[0].case.terms) - len(DESIGN.terms))
    kept = np.array([[cue not in name] for name in [*DESIGN.terms, *features]])
    return [replace(s, case=s.case._replace(terms=s.case.terms * kept)) for s in samples]


def print_gains(samples):
    whole = held_out_nss(samples)
    print(f"NSS {whole:.3f}")
    for cue in CUES:
        print(f"{whole - held_out_nss(without(cue, samples)):+.3f} {cue}")


if __name__ == "__main__":
    parser = recipe_parser(__doc__, VIDEO_STUDIES)
    parser.add_argument("model", help="a name or a model file")
    options = parser.parse_args()
    print_gains(read_samples(unfitted(load_model(options.model)), training_stimuli(options)))
