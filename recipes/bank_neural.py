"""Rebuild `bank-neural`. It reads the package's `neural`, so rebuild that first."""

from held_out import held_out_stills

import gazecast
from gazecast.models.registry import shipped_path, untrained
from gazecast.training.bank import collect_exemplars, with_exemplars
from gazecast.training.provenance import having_seen

from shipping import CALIBRATION_STILLS_A_STUDY, recipe_parser, training_stimuli

# Chosen by cross-validation within the training splits of cat2000, fiwi, mit1003 and osie.
SETTINGS = {
    "kept_channel": "neural",
    "weight_power": 0.25,
    "bandwidth_cells": 0.6,
    "least_mass": 0.01,
}

if __name__ == "__main__":
    options = recipe_parser(__doc__).parse_args()
    held_out = {stimulus.path for stimulus in held_out_stills(options)}
    stimuli = [
        s for s in training_stimuli(options, CALIBRATION_STILLS_A_STUDY) if s.path not in held_out
    ]
    # The network has learned from these stimuli, so its own calibration is kept.
    empty = untrained("bank-neural", **SETTINGS).around(gazecast.load("neural"))
    bank = having_seen(with_exemplars(empty, [collect_exemplars(empty, stimuli)]), stimuli)
    if options.out:
        bank.save(options.out)
    else:
        bank.save_into_package(shipped_path(bank.name))
