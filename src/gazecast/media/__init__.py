"""Images and video, in and out."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
