"""Keeping whole groups of stimuli out of a fit, to judge it on."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gazecast.errors import GazecastError, option
from gazecast.models.file import TrainedOn
from gazecast.study.stimulus import Stimulus


def split_by_group(
    stimuli: Sequence[Stimulus], share: float, *, seen: TrainedOn | None = None
) -> tuple[list[Stimulus], list[Stimulus]]:
    """Stimuli to fit on, and about `share` of each study's pictures and clips to hold out.

    Groups that are not in `seen` are held out first, so that the stock model is judged fairly
    too. The choice is repeatable, and at least one group is left to fit on.
    """

    def was_seen(members: list[Stimulus]) -> bool:
        return seen is not None and any(member.fingerprint in seen for member in members)

    held: set[Stimulus] = set()
    for pool in _pools(stimuli):
        wanted = len(held) + share * sum(map(len, pool))
        for members in sorted(pool, key=was_seen)[:-1]:
            if len(held) < wanted:
                held.update(members)
    return [s for s in stimuli if s not in held], [s for s in stimuli if s in held]


def folds_by_group(stimuli: Sequence[Stimulus], count: int) -> list[list[Stimulus]]:
    """Whole groups dealt into `count` parts. The same stimuli give the same parts."""
    groups = [members for pool in _pools(stimuli) for members in pool]
    if not 2 <= count <= len(groups):
        raise GazecastError(
            f"{option('folds')} runs from 2 to the number of groups, which is {len(groups)}"
        )
    return [[s for members in groups[start::count] for s in members] for start in range(count)]


def _pools(stimuli: Sequence[Stimulus]) -> list[list[list[Stimulus]]]:
    """The groups of each study's pictures, and of its clips, in a repeatable shuffled order."""
    groups: dict[tuple[str, str], list[Stimulus]] = defaultdict(list)
    for stimulus in stimuli:
        groups[stimulus.study, stimulus.group].append(stimulus)
    pools = defaultdict(list)
    for members in groups.values():
        pools[members[0].study, members[0].is_video].append(members)
    return [
        sorted(pool, key=lambda members: hashlib.sha256(ascii(members[0].group).encode()).digest())
        for pool in pools.values()
    ]


def without_copies_of(held_out: Sequence[Stimulus], stimuli: Sequence[Stimulus]) -> list[Stimulus]:
    """`stimuli`, less any that shows the same as a held-out one under another name."""
    if not held_out:
        return list(stimuli)
    fingerprints = np.stack([stimulus.fingerprint.own for stimulus in held_out])
    return [stimulus for stimulus in stimuli if not stimulus.fingerprint.is_among(fingerprints)]
