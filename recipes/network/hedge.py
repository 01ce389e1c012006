"""A calibration that also holds in labs which the networks never saw.

Labs differ in how much their viewers agree. To see by how much, a head is trained without each
study in turn, and that study stands for a new lab. The density is then mixed with its own square
root until the most scattered of them has half its gaze in the 50% region. Raising the whole
density to a power would do that too, but blunts the peaks.
"""

import logging
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

import numpy as np
import torch

from gazecast.media.schedule import thinned
from gazecast.models.base import Model
from gazecast.models.calibration import KNOTS, Calibration, log_salience
from gazecast.models.neural.readout import to_density
from gazecast.training.calibration import Example, collect_examples, fit_calibration
from gazecast.training.provenance import having_seen
from gazecast.vision.resample import resize, working_shape

from network.examples import blurred_points, points_of
from network.stages import KINDS, OWN_PRIORS, examples_of, folder_for
from network.teacher import Teacher, as_tensor, train_teacher
from network.tokens import TokenCache

STEPS, RATE = 800, 3e-3
PICTURES_A_STUDY = 100
SHARES = np.linspace(0, 1, 21)

logger = logging.getLogger(__name__)


def calibrate_with_hedge(model, taught, held_out, folder):
    """`model` with its calibration for stills fitted to `held_out`, and hedged."""
    share = 0.0
    for fitted, own in left_out_readings(taught, held_out, folder):
        needed = share_needed(fitted, own)
        logger.info("left out, %s needs a hedge of %.2f", own[0].study, needed)
        share = max(share, needed)
    examples = collect_examples(model, held_out)
    calibration = hedged(fit_calibration(examples, Calibration()), examples, share)
    return having_seen(model.calibrated(calibration, is_video=False), held_out)


def hedged(calibration, examples, share):
    """The calibration whose curve gives the mixture, on maps as sharp as is usual in `examples`."""
    heights = np.concatenate([[0], np.cumsum(np.diff(KNOTS) * calibration.slopes)])
    log_ratios = []
    for example in examples:
        salience = log_salience(example.raw, example.raw.shape, calibration.blur)
        odds = np.exp(np.interp(salience, KNOTS, heights))
        log_ratios.append(np.log(odds.sum() / np.sqrt(odds).sum()))
    mixed = (1 - share) * np.exp(heights) + share * np.exp(heights / 2 + np.mean(log_ratios))
    slopes = np.diff(np.log(mixed)) / np.diff(KNOTS)
    return replace(calibration, slopes=tuple(slopes.round(4).tolist()))


def share_needed(calibration, examples):
    """The share of the square root at which the 50% region holds half the gaze."""
    held = []
    for example in examples:
        density = calibration.density(example.raw, example.raw.shape).ravel()
        order = np.argsort(-density)
        gaze = np.cumsum(example.gaze.ravel()[order]) / example.gaze.sum()
        held.append([np.interp(0.5, _mixed(density[order], s).cumsum(), gaze) for s in SHARES])
    return float(np.interp(0.5, np.mean(held, axis=0), SHARES))


def _mixed(density, share):
    root = np.sqrt(density)
    return (1 - share) * density + share * root / root.sum()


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
        fitted = fit_calibration(_read(head, others, tokens), Calibration())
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
            readings.append(Example(resize(raw, shape), gaze, 1 / len(group), study))
    return readings
