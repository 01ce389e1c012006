"""Study folders and their importers."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
