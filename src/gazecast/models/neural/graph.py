"""Running a network's ONNX graph."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.neural.readout import Features

# Unless this is set before it loads, ONNX Runtime keeps a device identifier and reports usage.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

CPU = "CPUExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")
_ONLY_FATAL_MESSAGES = 4


def gpu_providers() -> list[str]:
    """The GPU providers that the installed build of ONNX Runtime has."""
    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def open_session(
    graph: bytes, providers: Sequence[str] = (CPU,), weights: Mapping[str, Array] | None = None
) -> onnxruntime.InferenceSession:
    """One thread a call, and any number of calls at once: parallel work is shared out above.

    `weights` stand in for the graph's external tensors.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ONLY_FATAL_MESSAGES
    options.add_session_config_entry("session.load_model_format", "ONNX")
    if weights:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(graph, options, providers, enable_fallback=False)


class Graph:
    """A network that a model file holds."""

    def __init__(self, serialised: Array) -> None:
        graph = serialised.tobytes()
        # Wherever in a graph a tensor names another file, it does so under this key.
        if b"location" in graph:
            raise GazecastError("the model file's network refers to other files, so it is refused")
        with _blaming_the_file():
            self._session = open_session(graph)

    def __call__(self, grid: Array) -> Features:
        """The features of pixels or tokens, given as rows x columns x channels."""
        with _blaming_the_file():
            return Features(*(batch[0] for batch in self._session.run(None, {"input": grid})))


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise GazecastError(f"the model file's network is damaged ({error})") from None
