"""Image processing: arrays in, arrays out."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
