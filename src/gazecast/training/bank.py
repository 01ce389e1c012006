"""Building a fixation bank from recorded gaze (section 2.2 of the paper)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.dictionary import COSINES_A_CHANNEL
from gazecast.models.bank.exemplars import Exemplars
from gazecast.models.bank.model import Bank
from gazecast.models.bank.signatures import basis, encode, quantise, unit_length
from gazecast.study.stimulus import Stimulus
from gazecast.training.channel_samples import Sample, samples_of
from gazecast.training.provenance import having_seen

B = TypeVar("B", bound=Bank)

_MOST_UNMERGED = 200_000
"""Merging whenever this many exemplars wait keeps memory flat, however large the study."""


def fit_bank(model: B, stimuli: Sequence[Stimulus], *, extend: bool = False) -> B:
    """`model` with a bank built from `stimuli`; with `extend`, added to the one it has."""
    most = model.settings.most_exemplars
    parts = [model.exemplars] if extend else []
    waiting = learned = 0
    for stimulus in stimuli:
        for sample in samples_of(model, stimulus, model.settings.moments_per_s):
            parts.append(exemplars_of(model, sample, stimulus.name))
            waiting += len(parts[-1])
            learned += len(parts[-1])
            if waiting > _MOST_UNMERGED:
                parts, waiting = [merged(Exemplars.joined(parts), most)], 0
    if not learned:
        raise GazecastError("no stimulus has both something to see and gaze to learn from")
    bank = merged(Exemplars.joined(parts), most)
    return having_seen(model.replace(arrays=bank.arrays()), stimuli)


def exemplars_of(model: Bank, sample: Sample, stimulus: str) -> Exemplars:
    """The blobs of one frame that are clearly at the gaze peak, or clearly away from it."""
    blobs, _, signatures = model.decompose(sample.channels)
    row, column = divmod(int(sample.gaze.argmax()), GRID[1])
    distance = np.hypot(*(blobs.centre - [column + 0.5, row + 0.5]).T)
    positive = distance <= model.settings.positive_cells
    count = len(distance)
    return Exemplars(
        signature=quantise(signatures),
        channel=blobs.channel,
        centre=blobs.centre,
        positive=positive,
        copies=np.ones(count, np.int32),
        stimulus=np.full(count, stimulus),
        time_s=np.full(count, sample.time_s, np.float32),
    )[positive | (distance >= model.settings.negative_cells)]


def merged(exemplars: Exemplars, most: int) -> Exemplars:
    """At most `most` exemplars a dictionary, each counting the near-duplicates it replaces."""
    parts = []
    for channel in np.unique(exemplars.channel):
        own = exemplars[exemplars.channel == channel]
        if len(own) > most:
            kept, stand_in = np.unique(_stand_ins(own, most), return_inverse=True)
            own = replace(own[kept], copies=np.bincount(stand_in, own.copies).astype(np.int32))
        parts.append(own)
    return Exemplars.joined(parts)


def _stand_ins(exemplars: Exemplars, count: int) -> Array:
    """For each exemplar, the most alike of `count` that are chosen as k-means++ chooses.

    Each is drawn in proportion to how badly those before it stand for it. Only exemplars of
    the same block can stand for each other.
    """
    codes = unit_length(encode(exemplars.signature, basis(GRID, COSINES_A_CHANNEL)))
    blocks = [np.flatnonzero(exemplars.positive == label) for label in (False, True)]
    codes_of_block = [codes[block] for block in blocks]
    likeness = np.full(len(codes), -2, np.float32)
    stand_in = np.zeros(len(codes), np.intp)
    firsts = [block[0] for block in blocks if len(block)]
    for turn, draw in enumerate(np.random.default_rng(0).random(count)):
        need = np.cumsum(np.maximum(1 - likeness, 1e-9) * exemplars.copies)
        chosen = firsts[turn] if turn < len(firsts) else np.searchsorted(need, draw * need[-1])
        label = int(exemplars.positive[chosen])
        similarity = codes_of_block[label] @ codes[chosen]
        closer = similarity > likeness[blocks[label]]
        likeness[blocks[label][closer]] = similarity[closer]
        stand_in[blocks[label][closer]] = chosen
    return stand_in
