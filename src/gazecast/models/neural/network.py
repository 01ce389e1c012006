"""What fitting asks of a network."""

from abc import abstractmethod
from typing import Self

from gazecast.arrays import Array
from gazecast.models.base import Model, S


class Network(Model[S]):
    """A model whose log density is linear in its last weights.

    Its `feature_maps` and `feature_stream` give the present log map, then the term of each weight.
    """

    @abstractmethod
    def reweighted(self, change: Array, *, is_video: bool) -> Self:
        """A copy with `change` added to the weights for clips, or to those for stills."""
