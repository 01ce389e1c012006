"""`neural`, the default model: a small network on ONNX Runtime."""

from typing import Self

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper, built
from gazecast.models.neural.graph import Graph
from gazecast.models.neural.layout import Layout
from gazecast.models.neural.network import Network
from gazecast.models.neural.readout import Features, Readout, grid_basis, to_density
from gazecast.models.neural.shot import Shot
from gazecast.models.neural.sizing import input_shape
from gazecast.models.settings import ModelSettings
from gazecast.vision.resample import resize, resize_image

_STILL_WEIGHTS = ("readout", "context", "prior")


class Neural(Network[ModelSettings]):
    """MobileNetV3 under a light decoder, taught by recorded gaze and by `neural-large`'s head.

    Its arrays are `graph`; `readout`, `context` and `prior` for stills; and `video`.
    """

    @built
    def _graph(self) -> Graph:
        return Graph(self.arrays["graph"])

    @property
    def readout(self) -> Readout:
        """The linear last step, which can be fitted again without torch."""
        return Readout(self.arrays["readout"], self.arrays["prior"], self.arrays["context"])

    def features(self, image: Image) -> Features:
        """What the network sees in a picture, at one cell for every 8 x 8 of its input pixels."""
        shape = input_shape(image.shape, Layout.of(self.arrays).network_pixels)
        return self._graph(resize_image(image, shape))

    def raw_map(self, image: Image) -> Map:
        return to_density(self.readout.log_density(self.features(image)))

    def raw_stream(self) -> FrameMapper:
        return Shot(self.arrays, self.see).raw_map

    def feature_maps(self, image: Image) -> Array:
        features = self.features(image)
        shape = features.cells.shape[1], features.cells.shape[2]
        present = np.log(resize_image(to_density(self.readout.log_density(features)), shape))
        assert features.context is not None
        context = [resize(channel, shape) for channel in features.context]
        return np.concatenate([[present], features.cells, context, grid_basis(*shape)])

    def feature_stream(self) -> FrameMapper:
        return Shot(self.arrays, self.see).feature_maps

    def reweighted(self, change: Array, *, is_video: bool) -> Self:
        names = ("video",) if is_video else _STILL_WEIGHTS
        ends = np.cumsum([self.arrays[name].shape[-1] for name in names])
        changes = zip(names, np.split(change, ends[:-1]), strict=True)
        return self.replace(arrays=self.arrays | {n: self.arrays[n] + c for n, c in changes})

    def see(self, image: Image) -> tuple[Map, Array]:
        """The still map's logits and the feature cells, which the video part builds on."""
        features = self.features(image)
        return self.readout.log_density(features), features.cells
