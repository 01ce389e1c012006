"""The Fixation Bank (Zhao, Siagian and Itti, CVPR 2015)."""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
