"""Fitting of calibrations, banks and networks."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
