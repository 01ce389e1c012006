"""Keeping whole groups of stimuli out of a fit, to judge it on."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from gazecast.models.file import TrainedOn
from gazecast.study.stimulus import Stimulus


def split_by_group(
    stimuli: Sequence[Stimulus], share: float, *, seen: TrainedOn | None = None
) -> tuple[list[Stimulus], list[Stimulus]]:
    """Stimuli to fit on, and about `share` of each study's pictures and clips to hold out.

    Groups that are not in `seen` are held out first, so that the stock model is judged fairly
    too. The choice is repeatable, and at least one group is left to fit on.
    """
    groups: dict[tuple[str, str], list[Stimulus]] = defaultdict(list)
    for stimulus in stimuli:
        groups[stimulus.study, stimulus.group].append(stimulus)
    pools = defaultdict(list)
    for members in groups.values():
        pools[members[0].study, members[0].is_video].append(members)

    def order(members: list[Stimulus]) -> tuple[bool, bytes]:
        was_seen = seen is not None and any(member.fingerprint in seen for member in members)
        return was_seen, hashlib.sha256(ascii(members[0].group).encode()).digest()

    held: set[Stimulus] = set()
    for pool in pools.values():
        wanted = len(held) + share * sum(map(len, pool))
        for members in sorted(pool, key=order)[:-1]:
            if len(held) < wanted:
                held.update(members)
    return [s for s in stimuli if s not in held], [s for s in stimuli if s in held]


def without_copies_of(held_out: Sequence[Stimulus], stimuli: Sequence[Stimulus]) -> list[Stimulus]:
    """`stimuli`, less any that shows the same as a held-out one under another name."""
    if not held_out:
        return list(stimuli)
    fingerprints = np.stack([stimulus.fingerprint.own for stimulus in held_out])
    return [stimulus for stimulus in stimuli if not stimulus.fingerprint.is_among(fingerprints)]
