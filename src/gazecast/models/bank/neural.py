"""`bank-neural`: the Fixation Bank with Gamma Saliency and a network's map as further channels."""

import os
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError
from gazecast.models.bank.blobs import render, territories
from gazecast.models.bank.channels import GRID, Channels, on_grid
from gazecast.models.bank.exemplars import Exemplars
from gazecast.models.bank.model import Bank
from gazecast.models.base import FrameMapper, Model, built
from gazecast.models.gamma import Gamma
from gazecast.models.neural.small import Neural
from gazecast.models.registry import load_model, shipped_path
from gazecast.vision.resample import resize

_OWN_NETWORK = "network."
"""Goes before the name of each of the network's arrays."""
_PACKAGE_NETWORK = "uses_package_network"
"""An array of the shipped file, which saves it from holding a second copy of `neural`."""
NETWORK_OF_VERSION_1 = shipped_path("legacy/neural")
"""Files of version 1 hold no network. They were fitted on this one."""


class BankNeural(Bank):
    """C, I, O and M, then the raw maps of `gamma` and of a network."""

    channel_names = (*Channels.names, "gamma", "neural")
    input_pixels = Neural.input_pixels

    def raw_map(self, image: Image) -> Map:
        return self._raw(*self._of_still(image))

    def raw_stream(self) -> FrameMapper:
        return self._stream_through(self._raw)

    def feature_maps(self, image: Image) -> Array:
        return self._of_still(image)[0]

    def feature_stream(self) -> FrameMapper:
        return self._stream_through(lambda channels, _learned: channels)

    @built
    def network(self) -> Model[Any]:
        """The model whose raw map is the last channel."""
        own = {
            name.removeprefix(_OWN_NETWORK): array
            for name, array in self.arrays.items()
            if name.startswith(_OWN_NETWORK)
        }
        if own:
            return Neural(arrays=own)
        return load_model("neural" if _PACKAGE_NETWORK in self.arrays else NETWORK_OF_VERSION_1)

    def around(self, network: Model[Any]) -> Self:
        """An empty bank with these settings around `network`, with that one's calibration."""
        if not isinstance(network, Neural):
            raise GazecastError(f"{network.name} is not `neural` or a refit of it")
        return self.replace(
            arrays=Exemplars.none(len(self.channel_names)).arrays() | _arrays_of(network),
            still=network.still,
            video=network.video,
            trained_on=network.trained_on,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the network too, so that the file predicts the same after the package changes."""
        Model.save(self._with_own_network(), path)

    def digest(self) -> str:
        return Model.digest(self._with_own_network())

    def save_into_package(self, path: str | os.PathLike[str]) -> None:
        """Write a file that reads whatever `neural` the package has."""
        arrays = self.exemplars.arrays() | {_PACKAGE_NETWORK: np.array(True)}
        Model.save(self.replace(arrays=arrays), path)

    def _with_own_network(self) -> Self:
        return self.replace(arrays=self.exemplars.arrays() | _arrays_of(self.network))

    def _raw(self, channels: Array, learned: Map) -> Map:
        explanation = self.explain_channels(channels)
        if self.settings.kept_channel != "neural":
            return explanation.raw
        if not len(explanation.weights):
            return learned
        # Equation 4 again, with each blob's part of the network's map at its full resolution.
        gain = np.tensordot(explanation.weights, territories(render(explanation.blobs, GRID)), 1)
        return np.asarray(learned * resize(gain, (learned.shape[0], learned.shape[1])))

    def _of_still(self, image: Image) -> tuple[Array, Map]:
        return _joined(self.channels.of_still(image), image, self.network.raw_map(image))

    def _stream_through(self, combine: Callable[[Array, Map], Array]) -> FrameMapper:
        low_level_of, learned_of = self.channels.of_stream(), self.network.raw_stream()

        def step(image: Image, time_s: float) -> Callable[[], Array]:
            low_level, learned = low_level_of(image, time_s), learned_of(image, time_s)
            return lambda: combine(
                *_joined(low_level(), image, learned() if callable(learned) else learned)
            )

        return step


def _joined(low_level: Array, image: Image, learned: Map) -> tuple[Array, Map]:
    """All channels on the grid, and the network's map as it came."""
    return np.concatenate([low_level, [on_grid(Gamma().raw_map(image)), on_grid(learned)]]), learned


def _arrays_of(network: Model[Any]) -> dict[str, Array]:
    return {_OWN_NETWORK + name: array for name, array in network.arrays.items()}
