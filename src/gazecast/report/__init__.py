"""Overlays, plots and pages."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
