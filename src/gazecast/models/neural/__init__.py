"""The learned models: a small network on ONNX Runtime and a large one on DINOv2."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
