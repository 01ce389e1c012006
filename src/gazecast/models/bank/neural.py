"""`bank-neural`: the Fixation Bank with Gamma Saliency and the learned map as further channels."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.bank.channels import Channels, ChannelStream, on_grid
from gazecast.models.bank.model import Bank
from gazecast.models.base import Model
from gazecast.models.gamma import Gamma
from gazecast.models.neural.small import Neural
from gazecast.models.registry import load_model


class LearnedChannels(Channels):
    """C, I, O and M, then the raw maps of `gamma` and of the package's `neural`."""

    names = (*Channels.names, "gamma", "neural")
    input_pixels = Neural.input_pixels

    def of_still(self, image: Image) -> Array:
        return self._joined(super().of_still(image), image, self._neural.raw_map(image))

    def of_stream(self) -> ChannelStream:
        low_level_of, learned_of = super().of_stream(), self._neural.raw_stream()

        def step(image: Image, time_s: float) -> Callable[[], Array]:
            low_level, learned = low_level_of(image, time_s), learned_of(image, time_s)
            return lambda: self._joined(
                low_level(), image, learned() if callable(learned) else learned
            )

        return step

    @cached_property
    def _neural(self) -> Model[Any]:
        return load_model("neural")

    def _joined(self, low_level: Array, image: Image, learned: Map) -> Array:
        return np.concatenate([low_level, [on_grid(Gamma().raw_map(image)), on_grid(learned)]])


class BankNeural(Bank):
    """The same blobs, signatures and solver as `bank`, over six channels."""

    channels_type = LearnedChannels
    input_pixels = LearnedChannels.input_pixels
