"""From a trained network to the ONNX graph that a model file holds."""

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from gazecast.arrays import Array

from network.student import Student
from network.teacher import TOKEN_CHANNELS, Teacher

SMALLEST_HALVED_WEIGHT = 2000


class _FromBytes(nn.Module):
    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features, prior, context, _ = self.student(image.permute(2, 0, 1)[None].float())
        return features, prior, context


def export_graph(network: Student | Teacher) -> Array:
    """A graph from `input` (rows x columns x channels, any size) to the parts of `Features`."""
    module: nn.Module
    outputs = ["cells", "prior"]
    if isinstance(network, Student):
        module, example = _FromBytes(network), torch.zeros(288, 384, 3, dtype=torch.uint8)
        outputs.append("context")
    else:
        module, example = network, torch.zeros(27, 36, TOKEN_CHANNELS)
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # The tracing exporter is deprecated, but takes a second where its successor takes a minute.
        torch.onnx.export(
            module.cpu().eval(),
            (example,),
            file,  # type: ignore[arg-type]
            input_names=["input"],
            output_names=outputs,
            dynamic_axes={"input": {0: "rows", 1: "columns"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    _store_as_float16(model.graph)
    return np.frombuffer(model.SerializeToString(), dtype=np.uint8)


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the large weights. ONNX Runtime widens them once, while it loads the graph."""
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size >= SMALLEST_HALVED_WEIGHT:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            )


def export_readout(network: Student | Teacher) -> Array:
    """The weights of `gazecast.models.neural.readout.Readout`."""
    return network.readout.weights.weight.detach().cpu().numpy()[:, :, 0, 0]
