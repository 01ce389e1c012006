"""`neural`, the default model: a small network on ONNX Runtime."""

from functools import cached_property

from gazecast.arrays import Array, Image, Map
from gazecast.models.base import FrameMapper, Model
from gazecast.models.neural.graph import Graph
from gazecast.models.neural.layout import Layout
from gazecast.models.neural.readout import Features, Readout, to_density
from gazecast.models.neural.shot import Shot
from gazecast.models.neural.sizing import input_shape
from gazecast.models.settings import ModelSettings
from gazecast.vision.resample import resize_image


class Neural(Model[ModelSettings]):
    """MobileNetV3 under a light decoder, taught by recorded gaze and by `neural-large`'s head.

    Its arrays are `graph`; `readout`, `context` and `prior` for stills; and `video`.
    """

    @cached_property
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
        return Shot(self.see, self.arrays["video"])

    def see(self, image: Image, _time_s: float = 0.0) -> tuple[Map, Array]:
        """The still map's logits and the feature cells, which the video part builds on."""
        features = self.features(image)
        return self.readout.log_density(features), features.cells
