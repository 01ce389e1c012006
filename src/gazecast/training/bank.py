"""Building a fixation bank from recorded gaze (section 2.2 of the paper), and calibrating it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.media.medium import Frame, Medium
from gazecast.models.bank.blobs import render, territories
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.equations import Candidates, candidates
from gazecast.models.bank.exemplars import Exemplars, quantise
from gazecast.models.bank.model import Bank
from gazecast.models.bank.settings import BankSettings
from gazecast.models.provider import Provider, Readings, source_of
from gazecast.study.stimulus import Stimulus
from gazecast.training.calibration import calibrate
from gazecast.training.channel_samples import Sample, samples_of
from gazecast.training.merging import merged
from gazecast.training.provenance import having_seen

_FOLDS = 5
_MOST_UNMERGED = 40_000
"""Merging whenever this many exemplars wait keeps memory flat, however large the study."""
_CLEAR_SHARE = 0.01


def fit_bank[B: Bank](
    model: B, stimuli: Sequence[Stimulus], *, extend: bool = False, cautious: bool = True
) -> B:
    """`model` with exemplars from `stimuli`, and calibrated on them; `extend` keeps its own too.

    A bank recognises its own exemplars, and calibrating on those would make it far too sure. So
    each stimulus is seen by a bank that lacks its group. `cautious` is as for `calibrate`.
    """
    folds = _folds(stimuli)
    parts = [collect_exemplars(model, fold) for fold in folds]
    # Where a kept channel is already right there is nothing to store, and that is no error.
    may_be_empty = model.settings.kept_channel and any(stimulus.is_viewed for stimulus in stimuli)
    if not (may_be_empty or any(map(len, parts))):
        raise GazecastError("no stimulus has both something to see and gaze to learn from")
    kept = [model.exemplars] if extend else []
    strangers: dict[Path, Bank] = {}
    for index, fold in enumerate(folds):
        bank = with_exemplars(model, kept + parts[:index] + parts[index + 1 :])
        strangers |= {stimulus.path: bank for stimulus in fold}
    fitted = calibrate(_Strangers(model, strangers), stimuli, cautious=cautious)
    whole = with_exemplars(model, kept + parts).replace(still=fitted.still, video=fitted.video)
    return having_seen(whole, stimuli)


def with_exemplars[B: Bank](model: B, parts: Sequence[Exemplars]) -> B:
    """`model` with `parts`, merged to its size, in place of the exemplars that it had."""
    joined = Exemplars.joined([Exemplars.none(len(model.channel_names)), *parts])
    return model.replace(
        arrays=model.arrays | merged(joined, model.settings.most_exemplars).arrays()
    )


def collect_exemplars(model: Bank, stimuli: Sequence[Stimulus]) -> Exemplars:
    """The exemplars of every picture, and of every moment of a clip."""
    parts, waiting = [Exemplars.none(len(model.channel_names))], 0
    for stimulus in stimuli:
        for sample in samples_of(model, stimulus, model.settings.moments_per_s):
            parts.append(exemplars_of(model, sample, stimulus.name))
            waiting += len(parts[-1])
            if waiting > _MOST_UNMERGED:
                parts, waiting = [with_exemplars(model, parts).exemplars], 0
    return Exemplars.joined(parts)


def exemplars_of(model: Bank, sample: Sample, stimulus: str) -> Exemplars:
    """Those of one frame's blobs that are clearly positive or clearly negative."""
    settings = model.settings
    found = candidates(sample.channels, model.channel_names, settings)
    if settings.kept_channel:
        positive, negative = _under_or_overrated(found, sample.gaze)
    else:
        positive, negative = _at_or_off_the_peak(found, sample.gaze, settings)
    count = len(positive)
    return Exemplars(
        signature=quantise(found.signatures),
        channel=found.blobs.channel,
        centre=found.blobs.centre,
        positive=positive,
        copies=np.ones(count, np.int32),
        stimulus=np.full(count, stimulus),
        time_s=np.full(count, sample.time_s, np.float32),
    )[positive | negative]


def _at_or_off_the_peak(
    found: Candidates, gaze: Map, settings: BankSettings
) -> tuple[Array, Array]:
    """The paper's labels (section 2.2.3)."""
    row, column = divmod(int(gaze.argmax()), GRID[1])
    distance = np.hypot(*(found.blobs.centre - [column + 0.5, row + 0.5]).T)
    return distance <= settings.positive_cells, distance >= settings.negative_cells


def _under_or_overrated(found: Candidates, gaze: Map) -> tuple[Array, Array]:
    """Whether a blob drew more gaze than its channel gave it, or less.

    A kept channel already favours the blob at the peak, and would otherwise count that twice.
    """
    drawn = np.tensordot(territories(render(found.blobs, GRID)), gaze, 2)
    surplus = drawn - found.maps.sum(axis=(1, 2)) / found.maps.sum()
    return surplus > _CLEAR_SHARE, surplus < -_CLEAR_SHARE


def _folds(stimuli: Sequence[Stimulus]) -> list[list[Stimulus]]:
    """The groups, dealt out in turn."""
    folds: dict[int, list[Stimulus]] = {}
    turn_of: dict[tuple[str, str], int] = {}
    for stimulus in stimuli:
        turn = turn_of.setdefault((stimulus.study, stimulus.group), len(turn_of))
        folds.setdefault(turn % _FOLDS, []).append(stimulus)
    return list(folds.values())


class _Strangers(Provider):
    """Gives each stimulus the maps of a bank that has not learned from it."""

    def __init__(self, model: Bank, bank_of: Mapping[Path, Bank]) -> None:
        self.name, self.still, self.video = model.name, model.still, model.video
        self._bank_of = bank_of

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        rest = iter(frames)
        first = next(rest)
        bank = self._bank_of[source_of(first, self)[1]]
        return bank.read(frames if isinstance(frames, Medium) else chain([first], rest), times_s)
