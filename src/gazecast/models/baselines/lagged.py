"""The stream of a method that compares each frame with one a fixed time earlier."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import msgspec

from gazecast.arrays import Image, Map
from gazecast.models.base import FrameMapper, LazyMap
from gazecast.vision.temporal import LagBuffer

Lag = Annotated[float, msgspec.Meta(gt=0, le=2)]


def lagged_stream[Seen](
    see: Callable[[Image], Seen], saliency: Callable[[Seen, Seen | None], Map], lag_s: float
) -> FrameMapper:
    """Run `see` on every frame, and `saliency(now, before)` on those that are wanted.

    The first frame of a shot has no `before`, so it is taken as a still.
    """
    past = LagBuffer[Seen](lag_s)

    def step(image: Image, time_s: float) -> LazyMap:
        seen = see(image)
        before, age_s = past.push(seen, time_s)
        return partial(saliency, seen, before if age_s else None)

    return step
