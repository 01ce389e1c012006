"""The Fixation Bank paper's baseline: one weight a channel, the same at every place."""

from functools import partial

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.bank.channels import Channels, ChannelSettings
from gazecast.models.base import FrameMapper, Model


class Regression(Model[ChannelSettings]):
    """(C, I, O, M, 1) . w, fitted to gaze by least squares, apart for stills and for video."""

    settings_type = ChannelSettings
    input_pixels = Channels.input_pixels

    def raw_map(self, image: Image) -> Map:
        return self._combine("still_weights", self.channels.of_still(image))

    def raw_stream(self) -> FrameMapper:
        return self.channels.stream_through(partial(self._combine, "video_weights"))

    def feature_maps(self, image: Image) -> Array:
        return self.channels.of_still(image)

    def feature_stream(self) -> FrameMapper:
        return self.channels.of_stream()

    @property
    def channels(self) -> Channels:
        """Makes the feature maps, which are the bank's."""
        return Channels(self.settings)

    def _combine(self, name: str, channels: Array) -> Map:
        weights = self.arrays.shaped(name, len(channels) + 1)
        combined: Map = np.maximum(np.tensordot(weights[:-1], channels, 1) + weights[-1], 0)
        return combined
