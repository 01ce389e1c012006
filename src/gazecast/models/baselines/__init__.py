"""The models that the two papers compare with, one a file."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
