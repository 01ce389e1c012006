"""`neural-large`: trained heads on the frozen DINOv2, averaged with the small network."""

from dataclasses import dataclass, field

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError
from gazecast.models.base import FrameMapper, Model, built
from gazecast.models.neural.dinov2 import HUB_NAME, load_backbone
from gazecast.models.neural.graph import Graph
from gazecast.models.neural.layout import Layout
from gazecast.models.neural.readout import Readout, to_density
from gazecast.models.neural.second_opinion import SecondOpinion
from gazecast.models.neural.shot import Shot
from gazecast.models.neural.small import Neural
from gazecast.models.neural.video_design import VideoDesign
from gazecast.models.settings import NOT_IN_FILES, ModelSettings, NonNegative
from gazecast.vision.resample import resize

GRAPH_SUFFIX, READOUT_SUFFIX = "_graph", "_readout"
"""After a head's name, in the names of its two arrays."""


@dataclass(frozen=True, kw_only=True)
class LargeSettings(ModelSettings):
    """Settings of `neural-large`."""

    backbone: str = field(default=HUB_NAME, metadata=NOT_IN_FILES)
    """A name on the model hub, or a folder that holds that model's weights."""
    interval_s: NonNegative = 0.19
    """In video, the least time between two runs of the backbone."""


class NeuralLarge(Model[LargeSettings]):
    """Holds the arrays of `neural`, and a graph and a readout for each head."""

    settings_type = LargeSettings
    input_pixels = 800 * 600

    @built
    def _small(self) -> Neural:
        return Neural(arrays=self.arrays)

    @built
    def _heads(self) -> list[tuple[Graph, Readout]]:
        arrays = self.arrays
        heads = [name.removesuffix(GRAPH_SUFFIX) for name in arrays if name.endswith(GRAPH_SUFFIX)]
        if not heads:
            raise GazecastError("the model file is damaged: it has no heads")
        return [
            (Graph(arrays[h + GRAPH_SUFFIX]), Readout(arrays[h + READOUT_SUFFIX], arrays["prior"]))
            for h in heads
        ]

    def raw_map(self, image: Image) -> Map:
        head_logits, _ = self._look(image, Layout.of(self.arrays).backbone_still_pixels)
        logits, _ = self._see(image)
        share = Layout.of(self.arrays).head_share
        return to_density(logits + share * (resize(head_logits, logits.shape) - logits))

    def raw_stream(self) -> FrameMapper:
        return self._shot().raw_map

    def feature_stream(self) -> FrameMapper:
        return self._shot().feature_maps

    def _shot(self) -> Shot:
        layout = Layout.of(self.arrays)
        heads = SecondOpinion(
            lambda image: self._look(image, layout.backbone_video_pixels)[0],
            self.settings.interval_s,
            layout.head_share,
            VideoDesign.of(self.arrays),
        )
        return Shot(self.arrays, self._see, heads)

    def _see(self, image: Image) -> tuple[Map, Array]:
        return self._small.see(self._small.reduce(image))

    def _look(self, image: Image, pixels: int) -> tuple[Map, Array]:
        in_8_bits = Layout.of(self.arrays).backbone_in_8_bits
        tokens = load_backbone(self.settings.backbone, in_8_bits=in_8_bits).tokens(image, pixels)
        logits: Map = np.mean(
            [out.log_density(graph(tokens)) for graph, out in self._heads], axis=0
        )
        return logits, tokens
