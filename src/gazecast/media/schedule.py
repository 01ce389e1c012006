"""Picking moments in time: at a steady rate, and the frames that are then on screen."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gazecast.media.medium import Frame

MOMENTS_PER_S = 6
"""The rate at which video is scored, learned from and measured."""
TOLERANCE_S = 1e-6
"""Times that are nearer than this differ only by rounding."""


def times_between(start_s: float, end_s: float, per_s: float = MOMENTS_PER_S) -> list[float]:
    """Evenly spaced times from `start_s` to short of `end_s`."""
    count = math.ceil((end_s - start_s) * per_s - TOLERANCE_S)
    return [start_s + index / per_s for index in range(count)]


def thinned[T](items: Sequence[T], most: int) -> list[T]:
    """At most `most` of `items`, evenly spaced."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]


class Pace:
    """For frames whose times are not known beforehand: lets one through every `interval_s`."""

    def __init__(self, interval_s: float) -> None:
        self._interval_s, self._due_s = interval_s, -math.inf

    def takes(self, time_s: float, *, regardless: bool = False) -> bool:
        """Whether the frame at `time_s` is due. If so, the next interval counts from it."""
        if not (regardless or time_s >= self._due_s):
            return False
        self._due_s = time_s + self._interval_s
        return True


def frames_shown_at(
    frames: Iterable[Frame], times_s: Iterable[float] | None
) -> Iterator[tuple[Frame, int]]:
    """Each frame, with how many of `times_s` fall while it is on screen.

    Stops with the frame that covers the last time. The first and last frames also cover
    times before and after the clip. With None, every frame counts once and none is read early.
    """
    if times_s is None:
        yield from ((frame, 1) for frame in frames)
        return
    remaining = sorted(times_s, reverse=True)
    shown: Frame | None = None
    for following in frames:
        if shown is not None:
            count = len(remaining)
            while remaining and remaining[-1] < following.time_s - TOLERANCE_S:
                remaining.pop()
            yield shown, count - len(remaining)
        if not remaining:
            return
        shown = following
    if shown is not None:
        yield shown, len(remaining)
