"""What each command does, as Python calls."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
