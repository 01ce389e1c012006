"""The model contract, the registry and every method."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
