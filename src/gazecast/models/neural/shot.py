"""The causal video part: the network's recent maps and recent motion, in one log-linear mix."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.errors import GazecastError
from gazecast.models.neural.cues import TERMS, Cues, Memory
from gazecast.models.neural.motion import MotionMeter, Movement
from gazecast.models.neural.readout import to_density
from gazecast.models.neural.video_design import VideoDesign
from gazecast.vision.resample import resize_image

type See = Callable[[Image], tuple[Map, Array]]
"""From a frame to the still map's logits and the network's feature cells."""
type Revise = Callable[[Map, Image, float, Movement], Map]
"""From those logits, the frame, its time and what moved, to better logits."""

_DAMAGED = "the model file's video part is damaged"


class Shot:
    """The state of one shot. Give every frame to `raw_map`, or every frame to `feature_maps`."""

    def __init__(self, arrays: Mapping[str, Array], see: See, revise: Revise | None = None) -> None:
        self._design, self._weights = VideoDesign.of(arrays), arrays["video"]
        terms = self._design.terms
        if not terms or len(TERMS.keys() & terms) != len(terms):
            raise GazecastError(f"{_DAMAGED}, or has terms that need a later gazecast")
        self._see, self._revise = see, revise
        self._memory = Memory()
        self._meter: MotionMeter | None = None
        self._looked_s: float | None = None
        self._shown_s = -math.inf

    def raw_map(self, image: Image, time_s: float) -> Map:
        """The density of the latest look, towards which the frames in between glide."""
        if self._looks(image, time_s):
            self._latest = to_density(self._logits)
        elapsed_s, self._shown_s = max(time_s - self._shown_s, 0), time_s
        return self._memory.add("shown", self._latest, elapsed_s, self._design.glide_s).copy()

    def feature_maps(self, image: Image, time_s: float) -> Array:
        """The log map of the latest look, then the term of each weight."""
        self._looks(image, time_s)
        return np.concatenate([[self._logits], self._terms])

    def _looks(self, image: Image, time_s: float) -> bool:
        """Take in the frame if it is time for another look, and say whether it was."""
        design = self._design
        elapsed_s = design.look_interval_s if self._looked_s is None else time_s - self._looked_s
        if elapsed_s < design.look_interval_s:
            return False
        self._looked_s = time_s
        logits, features = self._see(image)
        shape = features.shape[1], features.shape[2]
        if self._weights.shape != (len(design.terms) + len(features),):
            raise GazecastError(_DAMAGED)
        self._meter = self._meter or MotionMeter(shape)
        movement = self._meter.measure(image, elapsed_s)
        if self._revise:
            logits = self._revise(logits, image, time_s, movement)
        cues = Cues(design, self._memory, salience_of(logits, shape), movement)
        features = self._memory.add("features", features, elapsed_s, design.sight_memory_s)
        self._terms = np.concatenate([[TERMS[name](cues) for name in design.terms], features])
        self._logits = np.tensordot(self._weights, self._terms, 1)
        return True


def salience_of(logits: Map, shape: Shape) -> Map:
    """The density of `logits` on a grid of `shape`, as a multiple of the uniform one."""
    return resize_image(to_density(logits), shape) * logits.size
