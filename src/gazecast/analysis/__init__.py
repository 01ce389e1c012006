"""Answers drawn from predictions: regions, scanpaths and crops."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
