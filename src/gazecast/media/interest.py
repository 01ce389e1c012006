"""Handing an encoder quantiser offsets, as FFmpeg's regions of interest."""

import ctypes

import av
import numpy as np
from av.video.stream import VideoStream

from gazecast.arrays import Map
from gazecast.media.encoding import BLOCK_PX
from gazecast.media.native import DEEP, Filters

_STEPS_A_QP = 100
_REGION = np.dtype(
    [(name, np.int32) for name in "size top bottom left right numerator denominator".split()]
)
"""FFmpeg's `AVRegionOfInterest`."""


class InterestMarker:
    """Gives frames an offset for each cell of a grid that covers them."""

    def __init__(self, grid: tuple[int, ...], stream: VideoStream) -> None:
        encoder = stream.codec_context
        # Encoders grow a region to whole blocks, so cells that split one would overlap.
        down, across = (
            BLOCK_PX * np.linspace(0, -(-side // BLOCK_PX), cells + 1).round()
            for side, cells in zip((encoder.height, encoder.width), grid, strict=True)
        )
        regions = self._regions = np.zeros(grid, _REGION)
        regions["size"] = _REGION.itemsize
        regions["top"], regions["bottom"] = down[:-1, None], down[1:, None]
        regions["left"], regions["right"] = across[:-1], across[1:]
        # An offset is stated as a share of the encoder's range of QP.
        regions["denominator"] = _STEPS_A_QP * (63 if encoder.pix_fmt == DEEP else 51)
        # PyAV cannot make side data, so FFmpeg's filter does, a region at a time.
        self._with_regions = Filters(*["addroi"] * regions.size)

    def __call__(self, frame: av.VideoFrame, offsets_qp: Map) -> av.VideoFrame:
        marked = self._with_regions(frame)
        self._regions["numerator"] = np.rint(_STEPS_A_QP * offsets_qp)
        side_data = marked.side_data["REGIONS_OF_INTEREST"]
        if side_data.buffer_size != self._regions.nbytes:
            raise AssertionError("this FFmpeg lays out its regions of interest in another way")
        # PyAV shows the buffer as read-only, though it was made for this frame alone.
        ctypes.memmove(side_data.buffer_ptr, self._regions.ctypes.data, self._regions.nbytes)
        return marked
