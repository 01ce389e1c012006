"""90% intervals for a share of attention, from a model's measured errors.

An interval is for the share that an eye-tracking study of the usual size would record, so it holds
that study's own sampling noise as well as the model's error.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from gazecast.arrays import Array
from gazecast.models.provider import Provider

LEVEL = 0.9
MARGINS_PATH = Path(__file__).with_name("fitted") / "margins.json"

type Kind = Literal["still", "clip", "moment"]
"""A share of a picture, of a whole video, or of one instant of a video."""

_SMALLEST_FRACTION = 0.002


@dataclass(frozen=True)
class Margins:
    """How far a real share may lie below and above a predicted one.

    On the scale of arcsin(sqrt(share)), each distance is exp(weights . `margin_terms`).
    """

    below: tuple[float, ...]
    above: tuple[float, ...]

    def interval(self, shares: Array, areas: Array) -> tuple[Array, Array]:
        """The low and high ends for regions with these predicted shares and fractions of area."""
        terms, middle = margin_terms(shares, areas), to_angle(shares)
        low, high = middle - np.exp(terms @ self.below), middle + np.exp(terms @ self.above)
        return np.sin(np.maximum(low, 0)) ** 2, np.sin(np.minimum(high, np.pi / 2)) ** 2


@dataclass(frozen=True)
class MeasuredModel:
    """The margins of one exact model."""

    digest: str
    margins: dict[Kind, Margins]


def to_angle(shares: Array) -> Array:
    """The scale on which the noise of a proportion is about the same at any size."""
    angles: Array = np.arcsin(np.sqrt(shares))
    return angles


def margin_terms(shares: Array, areas: Array) -> Array:
    """What a margin depends on, along a new last axis."""
    shares, areas = np.broadcast_arrays(shares, areas)
    fractions = np.stack([shares, 1 - shares, areas, 1 - areas], axis=-1)
    logs = np.log(np.maximum(fractions, _SMALLEST_FRACTION))
    return np.concatenate([np.ones_like(logs[..., :1]), logs], axis=-1)


def shipped_margins(model: Provider) -> dict[Kind, Margins]:
    """Those measured for exactly this model; none after a refit or a change of settings."""
    digest = model.digest()
    return next((one.margins for one in measured_models().values() if one.digest == digest), {})


@cache
def measured_models() -> dict[str, MeasuredModel]:
    """What `recipes/region_margins.py` wrote, by model name."""
    return msgspec.json.decode(MARGINS_PATH.read_bytes(), type=dict[str, MeasuredModel])
