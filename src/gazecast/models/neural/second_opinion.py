"""How the heads of `neural-large`, too slow to see every look, correct the small network."""

from collections.abc import Callable

import numpy as np

from gazecast.arrays import Image, Map
from gazecast.media.schedule import Pace
from gazecast.models.neural.motion import Movement
from gazecast.models.neural.shot import salience_of
from gazecast.models.neural.video_design import VideoDesign
from gazecast.vision.resample import resize


class SecondOpinion:
    """Moves the small network's logits a `share` of the way to those that `ask` gives.

    It asks every `interval_s`. In between it keeps how the two differed, and carries that along
    the flow, so the small network supplies whatever is new. Files of version 1 keep the answer
    itself, in place, which soon goes stale.
    """

    def __init__(
        self, ask: Callable[[Image], Map], interval_s: float, share: float, design: VideoDesign
    ) -> None:
        self._ask, self._pace, self._share, self._design = ask, Pace(interval_s), share, design

    def __call__(self, logits: Map, image: Image, time_s: float, movement: Movement) -> Map:
        if is_fresh := self._pace.takes(time_s):
            self._answer = resize(self._ask(image), logits.shape)
        if not self._design.carries_correction:
            self._correction: Map = self._answer - logits
        elif is_fresh:
            theirs, own = (
                salience_of(each, movement.surprise.shape) + self._design.salience_floor
                for each in (self._answer, logits)
            )
            self._correction = np.log(theirs / own)
        else:
            self._correction = movement.carried(self._correction)
        return logits + self._share * resize(self._correction, logits.shape)
