"""The terms of the video part: maps made of what was lately salient, and of what lately moved."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.models.neural.motion import Movement
from gazecast.models.neural.readout import grid_basis
from gazecast.models.neural.video_design import VideoDesign
from gazecast.vision.resample import blur


class Memory:
    """Named means over the past, with exponential weights and no pull towards zero at the start."""

    def __init__(self) -> None:
        self._means: dict[str, tuple[Array, float]] = {}

    def add(self, name: str, value: Array, elapsed_s: float, memory_s: float) -> Array:
        """The mean of that name, once it has taken in a `value` that stands for `elapsed_s`."""
        mean, weight = self._means.get(name, (value, 0.0))
        fresh = -math.expm1(-elapsed_s / memory_s)
        weight += fresh * (1 - weight)
        if fresh > 0:
            mean = mean + fresh / weight * (value - mean)
        self._means[name] = mean, weight
        return mean


@dataclass(eq=False)
class Cues:
    """One look, together with the earlier ones. A cue that no term asks for is never computed."""

    design: VideoDesign
    memory: Memory
    seen: Map
    """The still map of this look, with a mean of about 1."""
    movement: Movement

    @cached_property
    def salience(self) -> Map:
        design = self.design
        if not design.remembers_log_salience:
            return self._lately("salience", self.seen, design.sight_memory_s)
        logs = np.log(self.seen + design.salience_floor / 2)
        salience: Map = np.exp(self._lately("salience", logs, design.sight_memory_s))
        return salience

    @cached_property
    def speed(self) -> Map:
        design, movement = self.design, self.movement
        velocity = movement.velocity - movement.pan * design.discounts_the_camera
        speed = np.hypot(velocity[..., 0], velocity[..., 1])
        if design.texture_levels:
            speed *= np.tanh(movement.texture() / design.texture_levels)
        return self._lately("speed", speed, design.motion_memory_s)

    @cached_property
    def busy(self) -> float:
        """From 0 to 1. Where the salient things move fast, viewers trail them and scatter."""
        return math.tanh(float((self.salience * self.speed).mean()) / self.design.brisk_cells_a_s)

    @cached_property
    def salience_near(self) -> Map:
        return self.log_salience(self.design.salience_near_cells)

    @cached_property
    def salience_around(self) -> Map:
        return self.log_salience(self.design.around_cells)

    @cached_property
    def surprise_near(self) -> Map:
        return self.log_surprise(self.design.motion_near_cells)

    @cached_property
    def _surprise(self) -> Map:
        return self._lately("surprise", self.movement.surprise, self.design.surprise_memory_s)

    @cached_property
    def position(self) -> dict[str, Map]:
        """From -1 to 1 across the picture; `r` is the distance from its centre."""
        x, y, *_, radius, _ = grid_basis(*self.seen.shape)
        return {"x": x, "y": y, "r": radius}

    def log_salience(self, sigma_cells: float) -> Map:
        return _log_of_blurred(self.salience, sigma_cells, self.design.salience_floor)

    def log_speed(self, sigma_cells: float) -> Map:
        floor = self.design.speed_floor_cells_a_s + self.design.floor_share * self.speed.mean()
        return _log_of_blurred(self.speed, sigma_cells, floor)

    def log_surprise(self, sigma_cells: float) -> Map:
        floor = self.design.surprise_floor_levels + self.design.floor_share * self._surprise.mean()
        return _log_of_blurred(self._surprise, sigma_cells, floor)

    def ahead_of_a_pan(self) -> Map:
        """High on the side where the camera uncovers the scene."""
        pan = self._lately("pan", self.movement.pan, self.design.motion_memory_s)
        slide_x, slide_y = np.tanh(pan / self.design.brisk_cells_a_s)
        ahead: Map = -slide_x * self.position["x"] - slide_y * self.position["y"]
        return ahead

    def incoming(self) -> Map:
        """High on what makes for the centre, and low on what is about to leave the picture."""
        design, velocity = self.design, self.movement.velocity
        outward = velocity[..., 0] * self.position["x"] + velocity[..., 1] * self.position["y"]
        lately = self._lately("outward", outward, design.motion_memory_s)
        incoming: Map = np.tanh(blur(lately, design.motion_near_cells) / -design.brisk_cells_a_s)
        return incoming

    def _lately(self, name: str, value: Array, memory_s: float) -> Array:
        return self.memory.add(name, value, self.movement.elapsed_s, memory_s)


TERMS: dict[str, Callable[[Cues], Map]] = {
    "salience near": lambda cues: cues.salience_near,
    "salience around": lambda cues: cues.salience_around,
    "below salience": lambda cues: -np.gradient(cues.salience_near, axis=0),
    "busy salience near": lambda cues: cues.busy * cues.salience_near,
    "busy salience around": lambda cues: cues.busy * cues.salience_around,
    "busy salience wide": lambda cues: cues.busy * cues.log_salience(cues.design.wide_cells),
    "speed near": lambda cues: cues.log_speed(cues.design.motion_near_cells),
    "speed around": lambda cues: cues.log_speed(cues.design.around_cells),
    "speed wide": lambda cues: cues.log_speed(cues.design.wide_cells),
    "surprise near": lambda cues: cues.surprise_near,
    "surprise around": lambda cues: cues.log_surprise(cues.design.around_cells),
    "busy surprise near": lambda cues: cues.busy * cues.surprise_near,
    "y": lambda cues: cues.position["y"],
    "x^2": lambda cues: cues.position["x"] ** 2,
    "y^2": lambda cues: cues.position["y"] ** 2,
    "r": lambda cues: cues.position["r"],
    "busy r": lambda cues: cues.busy * cues.position["r"],
    "ahead of a pan": Cues.ahead_of_a_pan,
    "incoming": Cues.incoming,
}
"""Model files name these, so a term never changes its meaning."""


def _log_of_blurred(values: Map, sigma_cells: float, floor: float) -> Map:
    logs: Map = np.log(blur(values, sigma_cells) + floor)
    return logs
