"""Rebuild the two ONNX graphs of DINOv2-small that `neural-large` fills with downloaded weights.

They hold no weights, only the names that the weights have in `model.safetensors`. Whatever prepares
a weight (transposing, scaling, rounding to 8 bits) is part of the graph, and ONNX Runtime computes
it once, while it loads.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from gazecast.models.neural.dinov2 import CHANNELS_A_LAYER as WIDTH
from gazecast.models.neural.dinov2 import LAYERS, PATCH_PX, graph_path

ATTENTION_HEADS = 6
FUSED = "com.microsoft"
LARGEST_LEVEL = 64
"""Of a rounded weight. With more, sums of two products overflow on x86 processors without VNNI."""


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
        ones, kept = self.constant(np.ones(WIDTH, np.float32)), []
        for depth in range(LAYERS[-1]):
            state = self.block(state, f"encoder.layer.{depth}")
            if depth + 1 in LAYERS:
                kept.append(self.op("LayerNormalization", state, ones))
        self.nodes.append(helper.make_node("Concat", kept, ["tokens"], axis=2))

    def block(self, state, name):
        normed = self.norm(state, f"{name}.norm1")
        parts = [
            self.linear(normed, f"{name}.attention.attention.{part}", WIDTH, WIDTH)
            for part in ("query", "key", "value")
        ]
        seen = self.op("MultiHeadAttention", *parts, num_heads=ATTENTION_HEADS, domain=FUSED)
        gain = self.weight(f"{name}.layer_scale1.lambda1", WIDTH)
        change = self.linear(seen, f"{name}.attention.output.dense", WIDTH, WIDTH, gain)
        state = self.op("Add", state, change)

        wide = self.linear(self.norm(state, f"{name}.norm2"), f"{name}.mlp.fc1", WIDTH, 4 * WIDTH)
        wide = self.op("Gelu", wide, domain=FUSED)
        gain = self.weight(f"{name}.layer_scale2.lambda1", WIDTH)
        return self.op("Add", state, self.linear(wide, f"{name}.mlp.fc2", 4 * WIDTH, WIDTH, gain))

    def norm(self, state, name):
        weights = (self.weight(f"{name}.{part}", WIDTH) for part in ("weight", "bias"))
        return self.op("LayerNormalization", state, *weights, epsilon=1e-6)

    def linear(self, values, name, fan_in, fan_out, gain=None):
        matrix = self.op("Transpose", self.weight(f"{name}.weight", fan_out, fan_in))
        bias = self.weight(f"{name}.bias", fan_out)
        if gain:
            matrix, bias = self.op("Mul", matrix, gain), self.op("Mul", bias, gain)
        if not self.in_8_bits:
            return self.op("Add", self.op("MatMul", values, matrix), bias)
        largest = self.op("ReduceMax", self.op("Abs", matrix), axes=[0], keepdims=0)
        step = self.op("Div", largest, self.constant(np.float32(LARGEST_LEVEL)))
        levels = self.op(
            "Cast", self.op("Round", self.op("Div", matrix, step)), to=TensorProto.INT8
        )
        return self.op("DynamicQuantizeMatMul", values, levels, step, "", bias, domain=FUSED)

    def op(self, kind, *inputs, **attributes):
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value):
        name = f"{value.flat[0]}x{value.size}"
        if all(tensor.name != name for tensor in self.tensors):
            self.tensors.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def weight(self, name, *shape):
        tensor = TensorProto(
            name=name, dims=shape, data_type=TensorProto.FLOAT, data_location=TensorProto.EXTERNAL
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
