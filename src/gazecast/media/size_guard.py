"""Pillow's readers, held to gazecast's size limit in place of Pillow's.

Pillow's guard starts below what phone cameras take, and its one setting belongs to the whole
process: to lift it even for a moment would lift it for every thread. So each reader gets a subclass
in which the methods that ask the guard see a stand-in for `PIL.Image`.
"""

import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import PIL.Image
from PIL.ImageFile import ImageFile

from gazecast.limits import MAX_PICTURE_PIXELS, past_limit

# The JPEG reader asks through its table of marker handlers.
_WAYS_TO_ASK = frozenset({"_decompression_bomb_check", "MAX_IMAGE_PIXELS", "MARKER"})


class _ImageModule:
    """`PIL.Image`, but for its guard."""

    MAX_IMAGE_PIXELS = 2 * MAX_PICTURE_PIXELS  # The AVIF reader allows its decoder half.

    def _decompression_bomb_check(self, size: tuple[int, int], **_: object) -> None:
        if problem := past_limit(*size, MAX_PICTURE_PIXELS):
            raise PIL.Image.DecompressionBombError(problem)

    def __getattr__(self, name: str) -> Any:
        return getattr(PIL.Image, name)


@cache
def with_own_limit(reader: Callable[..., ImageFile]) -> Callable[..., ImageFile]:
    """A reader from `PIL.Image.OPEN` that refuses a picture only past `MAX_PICTURE_PIXELS`."""
    from PIL.JpegImagePlugin import JpegImageFile, jpeg_factory

    if reader is jpeg_factory:  # All that it adds is the further pictures of an MPO.
        reader = JpegImageFile
    if not isinstance(reader, type):
        return reader
    names = vars(sys.modules[reader.__module__]) | {"Image": _ImageModule()}

    def asks(member: object) -> bool:
        return isinstance(member, FunctionType) and bool(_WAYS_TO_ASK & {*member.__code__.co_names})

    def rebound(method: FunctionType) -> FunctionType:
        return FunctionType(
            method.__code__,
            names,
            argdefs=method.__defaults__,
            closure=method.__closure__,
            kwdefaults=method.__kwdefaults__,
        )

    if "MARKER" in names:
        names["MARKER"] = {
            marker: (*labels, rebound(handler) if asks(handler) else handler)
            for marker, (*labels, handler) in names["MARKER"].items()
        }
    methods = {name: rebound(member) for name, member in vars(reader).items() if asks(member)}
    return type(reader.__name__, (reader,), methods) if methods else reader
