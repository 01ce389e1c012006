"""Frames in FFmpeg's own form, which reach an encoder without a trip through 8-bit RGB."""

from fractions import Fraction
from typing import Any

import av
import cv2
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from gazecast.arrays import Array

COLOUR_TAGS = ("colorspace", "color_range", "color_primaries", "color_trc")
BT709_MATRIX, UNSTATED_MATRIX, BT601_MATRIX, BT2020_MATRIX = 1, 2, 6, 9
SHALLOW, DEEP = "yuv420p", "yuv420p10le"


class Filters:
    """A chain of FFmpeg's filters, each as `name=options`. It adapts to the frames it is given."""

    def __init__(self, *steps: str) -> None:
        self._steps = steps
        self._graph: Graph | None = None
        self._built_for: tuple[object, ...] = ()

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        """For a chain that answers each frame at once."""
        (filtered,) = self.push(frame)
        return filtered

    def push(self, frame: av.VideoFrame | None) -> list[av.VideoFrame]:
        """Take a frame, or None at the end, and give those that are ready."""
        ready = []
        if frame is not None and _layout(frame) != self._built_for:
            ready = self.push(None)
            self._build(frame)
        if self._graph is None:
            return ready
        self._graph.vpush(frame)
        while True:
            try:
                ready.append(self._graph.vpull())
            except av.BlockingIOError:
                return ready
            except av.EOFError:
                self._graph, self._built_for = None, ()
                return ready

    def _build(self, frame: av.VideoFrame) -> None:
        graph = Graph()
        graph.threads = 1
        source = graph.add(
            "buffer",
            video_size=f"{frame.width}x{frame.height}",
            pix_fmt=frame.format.name,
            time_base=str(frame.time_base or Fraction(1, 1000)),
            colorspace=str(frame.colorspace),
            range=str(frame.color_range),
        )
        steps = [step.partition("=") for step in self._steps]
        nodes = [graph.add(name, options or None) for name, _, options in steps]
        graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()
        self._graph, self._built_for = graph, _layout(frame)


def planes(frame: av.VideoFrame) -> list[Array]:
    """Views of Y, U and V. A decoder still needs its frames, so write only into your own."""
    dtype = np.uint16 if frame.format.name == DEEP else np.uint8
    return [
        np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def blank_like(frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
    """A black frame of the same format and colour tags."""
    blank = av.VideoFrame(width, height, frame.format.name)
    copy_colour_tags(frame, blank)
    black = 0 if frame.color_range == ColorRange.JPEG else 16
    for plane, level in zip(planes(blank), (black, 128, 128), strict=True):
        plane[:] = level * (4 if frame.format.name == DEEP else 1)
    return blank


def cropped(frame: av.VideoFrame, x: int, y: int, width: int, height: int) -> av.VideoFrame:
    """A copy of a rectangle. At an odd `x`, FFmpeg's `crop` garbles the colours of 10 bits."""
    part = av.VideoFrame(width, height, frame.format.name)
    copy_colour_tags(frame, part)
    for target, source, step in zip(planes(part), planes(frame), (1, 2, 2), strict=True):
        target[:] = source[y // step :, x // step :][: target.shape[0], : target.shape[1]]
    return part


def from_pixels(pixels: Array) -> av.VideoFrame:
    """An RGB or grey array as a frame. An odd side grows by one repeated pixel."""
    if pixels.ndim == 2:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
    extra_row, extra_column = pixels.shape[0] % 2, pixels.shape[1] % 2
    if extra_row or extra_column:
        pixels = cv2.copyMakeBorder(pixels, 0, extra_row, 0, extra_column, cv2.BORDER_REPLICATE)
    stacked: Any = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)
    frame = av.VideoFrame.from_ndarray(stacked, format=SHALLOW)
    frame.colorspace, frame.color_range = BT601_MATRIX, ColorRange.MPEG  # What OpenCV gives.
    frame.color_primaries, frame.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    return frame


def from_picture(rgb: Array) -> av.VideoFrame:
    """As `from_pixels`, at the picture's exact size."""
    frame, (height, width) = from_pixels(rgb), rgb.shape[:2]
    is_even = (frame.height, frame.width) == (height, width)
    return frame if is_even else cropped(frame, 0, 0, width, height)


def as_yuv(colours: Array, matrix: int, value_range: int) -> Array:
    """Rows of R, G and B as the Y, U and V of a frame with these tags."""
    row = av.VideoFrame.from_ndarray(np.ascontiguousarray(colours[None]), format="rgb24")
    matrix = BT601_MATRIX if matrix == UNSTATED_MATRIX else matrix
    levels = "pc" if value_range == ColorRange.JPEG else "tv"
    coded = Filters(f"scale=out_color_matrix={matrix}:out_range={levels}", "format=yuv444p")(row)
    return np.concatenate(planes(coded)).T


def copy_colour_tags(source: object, target: object) -> None:
    """Between frames, decoders and encoders, which all name them alike."""
    for tag in COLOUR_TAGS:
        setattr(target, tag, getattr(source, tag))


def _layout(frame: av.VideoFrame) -> tuple[object, ...]:
    return frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range
