"""Rebuild the two ONNX graphs of DINOv2-small that `neural-large` fills with downloaded weights.

They hold no weights, only their names: those in `model.safetensors`, or those that
`gazecast.models.neural.linear_layers` gives.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from gazecast.models.neural.dinov2 import CHANNELS_A_LAYER as WIDTH
from gazecast.models.neural.dinov2 import LAYERS, PATCH_PX, graph_path

ATTENTION_HEADS = 6
FUSED = "com.microsoft"


class Builder:
    def __init__(self, in_8_bits):
        self.in_8_bits, self.nodes, self.tensors = in_8_bits, [], []

    def transformer(self):
        """From each patch's pixels and position to its standardised state after `LAYERS`."""
        kernel = self.weight(
            "embeddings.patch_embeddings.projection.weight", WIDTH, 3, PATCH_PX, PATCH_PX
        )
        embedding = self.op("Transpose", self.op("Flatten", kernel))
        state = self.op("Add", self.op("MatMul", "patches", embedding), "positions")
        self.tensors.append(numpy_helper.from_array(np.ones(WIDTH, np.float32), "ones"))
        kept = []
        for depth in range(LAYERS[-1]):
            state = self.block(state, f"encoder.layer.{depth}")
            if depth + 1 in LAYERS:
                kept.append(self.op("LayerNormalization", state, "ones"))
        self.nodes.append(helper.make_node("Concat", kept, ["tokens"], axis=2))

    def block(self, state, name):
        normed = self.norm(state, f"{name}.norm1")
        parts = [
            self.linear(normed, f"{name}.attention.attention.{part}", WIDTH, WIDTH)
            for part in ("query", "key", "value")
        ]
        seen = self.op("MultiHeadAttention", *parts, num_heads=ATTENTION_HEADS, domain=FUSED)
        change = self.linear(seen, f"{name}.attention.output.dense", WIDTH, WIDTH)
        state = self.op("Add", state, change)

        wide = self.linear(self.norm(state, f"{name}.norm2"), f"{name}.mlp.fc1", WIDTH, 4 * WIDTH)
        wide = self.op("Gelu", wide, domain=FUSED)
        return self.op("Add", state, self.linear(wide, f"{name}.mlp.fc2", 4 * WIDTH, WIDTH))

    def norm(self, state, name):
        weights = (self.weight(f"{name}.{part}", WIDTH) for part in ("weight", "bias"))
        return self.op("LayerNormalization", state, *weights, epsilon=1e-6)

    def linear(self, values, name, fan_in, fan_out):
        kind = TensorProto.INT8 if self.in_8_bits else TensorProto.FLOAT
        matrix = self.weight(f"{name}.matrix", fan_in, fan_out, kind=kind)
        bias = self.weight(f"{name}.bias", fan_out)
        if not self.in_8_bits:
            return self.op("Add", self.op("MatMul", values, matrix), bias)
        step = self.weight(f"{name}.step", fan_out)
        return self.op("DynamicQuantizeMatMul", values, matrix, step, "", bias, domain=FUSED)

    def op(self, kind, *inputs, **attributes):
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def weight(self, name, *shape, kind=TensorProto.FLOAT):
        tensor = TensorProto(
            name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL
        )
        tensor.external_data.add(key="location", value="model.safetensors")
        self.tensors.append(tensor)
        return name


def serialised_graph(in_8_bits):
    builder = Builder(in_8_bits)
    builder.transformer()
    widths = {"patches": 3 * PATCH_PX**2, "positions": WIDTH, "tokens": WIDTH * len(LAYERS)}
    *inputs, output = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "count", width])
        for name, width in widths.items()
    )
    graph = helper.make_graph(builder.nodes, "dinov2", inputs, [output], builder.tensors)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


if __name__ == "__main__":
    for in_8_bits in (True, False):
        graph_path(in_8_bits).write_bytes(serialised_graph(in_8_bits))
