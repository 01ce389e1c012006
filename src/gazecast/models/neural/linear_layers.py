"""DINOv2's linear layers, from the hub's form to the one that the backbone's graph multiplies by.

ONNX Runtime could do this while it loads a graph, but in ten times the time and twice the memory.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from gazecast.arrays import Array

LARGEST_LEVEL = 64
"""Of a rounded weight. With more, sums of two products overflow on x86 processors without VNNI."""
GAINS = {
    "attention.attention.query": None,
    "attention.attention.key": None,
    "attention.attention.value": None,
    "attention.output.dense": "layer_scale1",
    "mlp.fc1": None,
    "mlp.fc2": "layer_scale2",
}
"""A block's linear layers, and the gain that follows each."""


def linear_layers(
    weights: Mapping[str, Array], block: str, in_8_bits: bool
) -> Iterator[tuple[str, Array]]:
    """Each layer's `matrix` and `bias`, times its gain; in 8 bits, also each column's `step`."""
    for layer, gain in GAINS.items():
        name = f"{block}.{layer}"
        matrix, bias = weights[f"{name}.weight"].T, weights[f"{name}.bias"]
        if gain:
            factors = weights[f"{block}.{gain}.lambda1"]
            matrix, bias = matrix * factors, bias * factors
        if in_8_bits:
            step = np.abs(matrix).max(axis=0) / LARGEST_LEVEL
            matrix = np.rint(matrix / step).astype(np.int8)
            yield f"{name}.step", step
        yield f"{name}.matrix", np.ascontiguousarray(matrix)
        yield f"{name}.bias", bias
