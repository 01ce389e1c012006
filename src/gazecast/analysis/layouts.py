"""Making a frame out of parts of another: one part, two in a split screen, or one on a blur."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.vision.resample import blur, resize_image, shrunk_shape

if TYPE_CHECKING:
    import av

type _Box = tuple[int, int, int, int]

_GROUND_PIXELS, _GROUND_BLUR_PX = 64 * 36, 2.0
_HIGHEST_DEEP_LEVEL = 1023


def laid_out(
    rgb: Image, boxes: Sequence[_Box], size: tuple[int, int], *, pads: bool = False
) -> Image:
    """The `boxes` of a picture, each an x, y, width and height, as a picture of `size`."""
    output = np.empty((size[1], size[0], 3), np.uint8)
    _paint(rgb, output, boxes, _places(boxes, size, pads), 1, pads)
    return output


def laid_out_native(
    frame: av.VideoFrame, boxes: Sequence[_Box], size: tuple[int, int], *, pads: bool = False
) -> av.VideoFrame:
    """As `laid_out`, in the frame's own colours and depth."""
    from gazecast.media.native import blank_like, planes

    output, places = blank_like(frame, *size), _places(boxes, size, pads)
    for source, target, step in zip(planes(frame), planes(output), (1, 2, 2), strict=True):
        _paint(source, target, boxes, places, step, pads)
        if target.dtype == np.uint16:  # Interpolation overshoots.
            np.minimum(target, _HIGHEST_DEEP_LEVEL, out=target)
    return output


def _places(boxes: Sequence[_Box], size: tuple[int, int], pads: bool) -> list[_Box]:
    """Where each box goes. Inner edges are even, so that colour and brightness share them."""
    width, height = size
    if pads:
        scale = min(width / boxes[0][2], height / boxes[0][3])
        x, y = (
            2 * min(round((side - scale * own) / 4), (side - 1) // 4)
            for side, own in zip(size, boxes[0][2:], strict=True)
        )
        return [(x, y, width - 2 * x, height - 2 * y)]
    if len(boxes) == 1:
        return [(0, 0, width, height)]
    half = max(size) // 4 * 2
    if width > height:
        return [(0, 0, half, height), (half, 0, width - half, height)]
    return [(0, 0, width, half), (0, half, width, height - half)]


def _paint(
    source: Array,
    target: Array,
    boxes: Sequence[_Box],
    places: Sequence[_Box],
    step: int,
    pads: bool,
) -> None:
    """`step` is the pixels a sample of this plane."""
    if pads:
        _paint_ground(_part(source, boxes[0], step), target)
    for box, place in zip(boxes, places, strict=True):
        part, room = _part(source, box, step), _part(target, place, step)
        if part.shape == room.shape:
            room[:] = part
        elif room.size:
            how = cv2.INTER_AREA if room.size < part.size else cv2.INTER_CUBIC
            room[:] = cv2.resize(part, room.shape[1::-1], interpolation=how)


def _paint_ground(picture: Array, target: Array) -> None:
    """The middle of `picture`, enlarged to cover `target` and blurred."""
    scale = min(picture.shape[0] / target.shape[0], picture.shape[1] / target.shape[1])
    rows, columns = (max(round(side * scale), 1) for side in target.shape[:2])
    top, left = (picture.shape[0] - rows) // 2, (picture.shape[1] - columns) // 2
    middle = picture[top : top + rows, left : left + columns]
    small = blur(resize_image(middle, shrunk_shape(middle.shape, _GROUND_PIXELS)), _GROUND_BLUR_PX)
    target[:] = cv2.resize(small, target.shape[1::-1], interpolation=cv2.INTER_LINEAR)


def _part(plane: Array, box: _Box, step: int) -> Array:
    left, top, columns, rows = (
        box[0] // step,
        box[1] // step,
        -(-box[2] // step),
        -(-box[3] // step),
    )
    return plane[top : top + rows, left : left + columns]
