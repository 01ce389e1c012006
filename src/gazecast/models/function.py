"""A Python function, standing where a model does."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from gazecast.arrays import Array, Image, Shape
from gazecast.media.maps import foreign_map
from gazecast.media.medium import Frame
from gazecast.media.schedule import frames_shown_at
from gazecast.models.provider import Provider, Readings, whole_screen
from gazecast.prediction import Prediction

type MapFunction = Callable[[Image], Any]
"""From an RGB array to a map of any size, or to a `Prediction`."""

# Other people's code need not be safe on several threads.
_ONE_CALL_AT_A_TIME = threading.RLock()


class FunctionMaps(Provider):
    """What a function returns for each picture or frame, which it is given at full size."""

    def __init__(self, function: MapFunction) -> None:
        self.name = getattr(function, "__name__", type(function).__name__)
        self._function = function

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        for frame, wanted in frames_shown_at(frames, times_s):
            if wanted:
                yield from [(frame, whole_screen(self._map(frame.rgb()), frame))] * wanted

    def input_shape(self, width: int, height: int) -> Shape:
        return height, width

    def _map(self, image: Image) -> Array:
        # The copies keep a function that reuses either array from touching another's results.
        with _ONE_CALL_AT_A_TIME:
            result = self._function(image.copy())
            values = result.grid if isinstance(result, Prediction) else result
            return foreign_map(values, f"the map from {self.name}").copy()
