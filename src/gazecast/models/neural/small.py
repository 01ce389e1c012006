"""`neural`, the default model: a small network on ONNX Runtime."""

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper, built
from gazecast.models.neural.graph import Graph
from gazecast.models.neural.layout import Layout
from gazecast.models.neural.network import Network
from gazecast.models.neural.readout import Features, Readout, grid_basis, on_grid, to_density
from gazecast.models.neural.shot import Shot
from gazecast.models.neural.sizing import input_shape
from gazecast.models.settings import ModelSettings
from gazecast.vision.resample import resize_image


class Neural(Network[ModelSettings]):
    """MobileNetV3 under a light decoder, taught by gaze and by the heads of `neural-large`."""

    @built
    def _graph(self) -> Graph:
        return Graph(self.arrays["graph"])

    @property
    def readout(self) -> Readout:
        """The linear last step, which can be fitted again."""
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
        return np.concatenate([[present], self.terms(features), grid_basis(*shape)])

    @staticmethod
    def terms(features: Features) -> Array:
        """What `readout` and `context` weigh, on the grid of the cells."""
        assert features.context is not None
        return np.concatenate([features.cells, on_grid(features.context, features.cells.shape[1:])])

    def feature_stream(self) -> FrameMapper:
        return Shot(self.arrays, self.see).feature_maps

    @property
    def still_weights(self) -> tuple[str, ...]:
        return "readout", "context", "prior"

    def see(self, image: Image) -> tuple[Map, Array]:
        """The still map's logits and the feature cells, which the video part builds on."""
        features = self.features(image)
        return self.readout.log_density(features), features.cells
