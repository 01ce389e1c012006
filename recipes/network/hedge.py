"""How a network fares in a lab that it never saw: a head is trained without each study in turn."""

from itertools import groupby
from operator import attrgetter

import torch

from gazecast.media.schedule import thinned
from gazecast.models.base import Model
from gazecast.models.neural.readout import to_density
from gazecast.training import calibration
from gazecast.vision.resample import resize, working_shape

from network.examples import blurred_points, points_of
from network.stages import KINDS, OWN_PRIORS, examples_of, folder_for
from network.teacher import Teacher, as_tensor, train_teacher
from network.tokens import TokenCache

STEPS, RATE = 800, 3e-3
PICTURES_A_STUDY = 100


def left_out_readings(taught, held_out, folder):
    """For each study of fixations: a calibration that knows only the others, and its own maps."""
    examples, tokens = examples_of(taught), TokenCache(folder / "tokens")
    for study in dict.fromkeys(still.study for still in held_out):
        if not (others := [still for still in held_out if still.study != study]):
            continue
        torch.manual_seed(0)
        head, seen = Teacher(OWN_PRIORS), [each for each in examples if each.study != study]
        checkpoint = folder_for(examples, folder) / f"head-without-{study}.pt"
        plan = dict(kinds=KINDS, steps=STEPS, rate=RATE, seed=0, checkpoint=checkpoint)
        train_teacher(head, seen, tokens, **plan)
        own = thinned([still for still in taught if still.study == study], PICTURES_A_STUDY)
        fitted = calibration.fit_calibration(_read(head, others, tokens), calibration.Calibration())
        yield fitted, _read(head, own, tokens)


@torch.no_grad()
def _read(head, stills, tokens):
    readings = []
    for study, (*group,) in groupby(stills, attrgetter("study")):
        for still, example in zip(group, examples_of(group), strict=True):
            levels, warp = tokens(example)
            raw = to_density(head.logits(as_tensor(levels).float(), warp)[0].cpu().numpy())
            shape = working_shape(example.image.shape, Model.grid_cells)
            gaze = resize(blurred_points(points_of(still), example.image.shape, 0), shape)
            readings.append(calibration.Example(resize(raw, shape), gaze, 1 / len(group), study))
    return readings
