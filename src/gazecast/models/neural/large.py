"""`neural-large`: trained heads on the frozen DINOv2, averaged with the small network."""

from dataclasses import dataclass, field

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.errors import GazecastError
from gazecast.models.base import FrameMapper, built
from gazecast.models.neural.dinov2 import HUB_NAME, load_backbone
from gazecast.models.neural.graph import Graph
from gazecast.models.neural.layout import Layout
from gazecast.models.neural.network import Network
from gazecast.models.neural.readout import Features, Readout, grid_basis, on_grid, to_density
from gazecast.models.neural.second_opinion import SecondOpinion
from gazecast.models.neural.shot import Shot
from gazecast.models.neural.small import Neural
from gazecast.models.neural.video_design import VideoDesign
from gazecast.models.settings import NOT_IN_FILES, ModelSettings, NonNegative
from gazecast.vision.resample import resize, resize_image

GRAPH_SUFFIX, READOUT_SUFFIX = "_graph", "_readout"
"""After a head's name, in the names of its two arrays."""


@dataclass(frozen=True, kw_only=True)
class LargeSettings(ModelSettings):
    """Settings of `neural-large`."""

    backbone: str = field(default=HUB_NAME, metadata=NOT_IN_FILES)
    """A name on the model hub, or a folder that holds that model's weights."""
    interval_s: NonNegative = 0.75
    """In video, the least time between two runs of the backbone."""


class NeuralLarge(Network[LargeSettings]):
    """Holds the arrays of `neural`, and a graph and a readout for each head."""

    settings_type = LargeSettings
    input_pixels = 800 * 600

    @built
    def _small(self) -> Neural:
        return Neural(arrays=self.arrays)

    @built
    def _heads(self) -> dict[str, tuple[Graph, Readout]]:
        arrays = self.arrays
        heads = [name.removesuffix(GRAPH_SUFFIX) for name in arrays if name.endswith(GRAPH_SUFFIX)]
        if not heads:
            raise GazecastError("the model file is damaged: it has no heads")
        return {
            head: (
                Graph(arrays[head + GRAPH_SUFFIX]),
                Readout(arrays[head + READOUT_SUFFIX], arrays["prior"]),
            )
            for head in heads
        }

    def raw_map(self, image: Image) -> Map:
        return self._mixed(image)[0]

    def raw_stream(self) -> FrameMapper:
        return self._shot().raw_map

    def feature_maps(self, image: Image) -> Array:
        density, small, heads = self._mixed(image)
        shape, share = small.cells.shape[1:], Layout.of(self.arrays).head_share
        terms = [
            (1 - share) * self._small.terms(small),
            *(share / len(heads) * on_grid(head.cells, shape) for head in heads),
        ]
        return np.concatenate([[np.log(resize_image(density, shape))], *terms, grid_basis(*shape)])

    def feature_stream(self) -> FrameMapper:
        return self._shot().feature_maps

    @property
    def still_weights(self) -> tuple[str, ...]:
        return "readout", "context", *(head + READOUT_SUFFIX for head in self._heads), "prior"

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

    def _mixed(self, image: Image) -> tuple[Map, Features, list[Features]]:
        """A still's density, and the features of the small network and of each head."""
        layout = Layout.of(self.arrays)
        head_logits, heads = self._look(image, layout.backbone_still_pixels)
        small = self._small.features(self._small.reduce(image))
        logits = self._small.readout.log_density(small)
        logits += layout.head_share * (resize(head_logits, logits.shape) - logits)
        return to_density(logits), small, heads

    def _look(self, image: Image, pixels: int) -> tuple[Map, list[Features]]:
        in_8_bits = Layout.of(self.arrays).backbone_in_8_bits
        tokens = load_backbone(self.settings.backbone, in_8_bits=in_8_bits).tokens(image, pixels)
        seen = [(readout, graph(tokens)) for graph, readout in self._heads.values()]
        logits: Map = np.mean([readout.log_density(features) for readout, features in seen], axis=0)
        return logits, [features for _, features in seen]
