"""Rebuild analysis/fitted/margins.json: each model's errors on regions, for their intervals.

All errors are measured on the training splits. A model's errors on what it learned from are too
small if it can remember single stimuli, so such models get other stimuli, or borrow margins.

Name the models to redo, or name none to redo those that changed since the last run.
"""

from collections import defaultdict

import msgspec
import numpy as np
from held_out import held_out_stills

from gazecast.analysis.intervals import MARGINS_PATH, MeasuredModel, measured_models
from gazecast.analysis.trials import looks_at, margins_from, try_usual_regions
from gazecast.models.catalogue import ENTRIES
from gazecast.models.registry import load

from shipping import recipe_parser, training_stimuli

STILLS_A_STUDY = 40
MOMENTS_A_CLIP = 36
LEARNED_STILLS_BY_HEART = ("neural", "neural-large", "bank-neural")
TUNED_TO_THE_CLIPS = ("neural", "neural-large", "bank", "bank-neural")
LENDER = "center"
"""With no unseen clip to be measured on, those models take the video margins of one that sees
nothing. Their own, even from fits that leave out each clip, are too narrow for new clips."""


def stimuli_for(name, options, training):
    """The stimuli on which a model's errors are fair."""
    stills, clips = ([s for s in training if s.is_video == moves] for moves in (False, True))
    if name in LEARNED_STILLS_BY_HEART:
        stills = held_out_stills(options)
    return stills + ([] if name in TUNED_TO_THE_CLIPS else clips)


def measure(models, options):
    training = training_stimuli(options, STILLS_A_STUDY)
    takers = defaultdict(list)
    stimuli = {}
    for name in models:
        for stimulus in stimuli_for(name, options, training):
            stimuli[stimulus.path] = stimulus
            takers[stimulus.path].append(name)
    trials = {name: {False: [], True: []} for name in models}
    random = {name: np.random.default_rng(0) for name in models}
    for path in sorted(stimuli):
        stimulus, names = stimuli[path], takers[path]
        each = looks_at([models[name] for name in names], stimulus, most_moments=MOMENTS_A_CLIP)
        for name, looks in zip(names, each, strict=True):
            trials[name][stimulus.is_video].append(try_usual_regions(looks, random[name]))
    for name, own in trials.items():
        print(f"{name}: {len(own[False])} stills and {len(own[True])} clips")
        yield name, MeasuredModel(models[name].digest(), margins_from(own[False], own[True]))


if __name__ == "__main__":
    parser = recipe_parser(__doc__)
    parser.add_argument("models", nargs="*", help="by default, all that changed since the last run")
    options = parser.parse_args()
    models = {name: load(name) for name in options.models or ENTRIES}
    if not options.models:
        current = {one.digest for one in measured_models().values()}
        models = {name: model for name, model in models.items() if model.digest() not in current}
    fresh = dict(measure(models, options))
    measured_models.cache_clear()
    everything = measured_models() | fresh
    for name in TUNED_TO_THE_CLIPS:
        for kind in ("clip", "moment"):
            everything[name].margins[kind] = everything[LENDER].margins[kind]
    lines = [
        b"  %s: %s" % (msgspec.json.encode(name), msgspec.json.encode(measured))
        for name, measured in sorted(everything.items())
    ]
    (options.out or MARGINS_PATH).write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")
