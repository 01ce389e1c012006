"""What fitting asks of a network."""

from abc import abstractmethod
from typing import Self

import numpy as np

from gazecast.arrays import Array
from gazecast.models.base import Model
from gazecast.models.settings import ModelSettings


class Network[S: ModelSettings = ModelSettings](Model[S]):
    """A model whose log density is linear in its last weights.

    Its `feature_maps` and `feature_stream` give the present log map, then the term of each weight.
    """

    @property
    @abstractmethod
    def still_weights(self) -> tuple[str, ...]:
        """The arrays whose last axes hold the weights for stills, in the order of the terms."""

    def reweighted(self, change: Array, *, is_video: bool) -> Self:
        """A copy with `change` added to the weights for clips, or to those for stills."""
        names = ("video",) if is_video else self.still_weights
        ends = np.cumsum([self.arrays[name].shape[-1] for name in names])
        changes = zip(names, np.split(change, ends[:-1]), strict=True)
        return self.replace(arrays=self.arrays | {n: self.arrays[n] + c for n, c in changes})
