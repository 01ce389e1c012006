"""Writing video that keeps its source's timing, colours and other tracks."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.stream import VideoStream

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.media.clips import Clip
from gazecast.media.container import PIPE_NAME, Packet, bare
from gazecast.media.encoding import CODECS, Encoding
from gazecast.media.hdr import Colours
from gazecast.media.interest import InterestMarker
from gazecast.media.native import (
    BT601_MATRIX,
    BT709_MATRIX,
    DEEP,
    SHALLOW,
    UNSTATED_MATRIX,
    Filters,
    copy_colour_tags,
    from_pixels,
)
from gazecast.media.sources import check_video_name
from gazecast.media.tracks import Tracks
from gazecast.media.video import Contents, Video
from gazecast.priority import priority_kept

_TICK_S = Fraction(1, 90_000)
_FILE_OPTIONS = {"movflags": "+faststart"}
_PIPE_OPTIONS = {"cluster_time_limit": "0", "flush_packets": "1", "max_interleave_delta": "1"}
_FRAMES_OF_X265_DELAY = 2
"""Given no more frames than this, it leaves their decoding times undefined."""
_CAPTIONS = "A53_CC"
_PER_SCENE_HDR = {"DOVI_METADATA": "Dolby Vision", "DYNAMIC_HDR_PLUS": "HDR10+"}


@contextmanager
def write_video(
    target: Path | BinaryIO,
    *,
    fps: float,
    source: Clip | None = None,
    encoding: Encoding = Encoding(),  # noqa: B008 - frozen
) -> Iterator[VideoWriter]:
    """Yield `write(frame, time_s)`. The first frame is time zero.

    A path gets an MP4, which appears when the block ends. A pipe gets Matroska, frame by frame.
    The sound, subtitles, chapters and timecode of `source` are carried over.
    """
    with ExitStack() as stack:
        if isinstance(target, Path):
            check_video_name(target)
            name, place = str(target), str(stack.enter_context(atomic_path(target)).absolute())
            opening: dict[str, Any] = {"file": place, "container_options": _FILE_OPTIONS}
        else:
            name, pipe = PIPE_NAME, bare(target)
            opening = {"file": pipe, "format": "matroska", "container_options": _PIPE_OPTIONS}
        contents = stack.enter_context(source.contents()) if isinstance(source, Video) else None
        try:
            with av.open(mode="w", **opening) as container:
                writer = VideoWriter(container, fps, source, contents, encoding)
                yield writer
                writer.finish()
        except av.FFmpegError as error:
            # Of a failed write to a pipe, PyAV says only that its callback failed.
            is_shut = isinstance(error, av.error.PyAVCallbackError)
            cause = "it is closed, or its disk is full" if is_shut else error.strerror
            raise GazecastError(f"{name}: cannot write the video ({cause})") from None


class VideoWriter:
    """Takes native frames, or RGB or grey arrays. The first sets the size and the colours.

    An odd side grows by one pixel, since players need even ones.
    """

    def __init__(
        self,
        container: OutputContainer,
        fps: float,
        source: Clip | None,
        contents: Contents | None,
        encoding: Encoding,
    ) -> None:
        self.notes: list[str] = []
        """What of the source could not be kept as it was."""
        self._container, self._fps, self._encoding = container, fps, encoding
        self._source, self._contents = source, contents
        self._stream: VideoStream | None = None
        self._tracks: Tracks | None = None
        self._to_even_size: Filters | None = None
        self._marker: InterestMarker | None = None
        self._zero_s, self._last_tick, self._count = 0.0, -1, 0
        self._usual_ticks = round(1 / fps / _TICK_S)

    def __call__(
        self, picture: av.VideoFrame | Array, time_s: float, offsets_qp: Map | None = None
    ) -> None:
        """`offsets_qp` is a grid over the frame, of what the encoder adds to its QP."""
        frame = picture if isinstance(picture, av.VideoFrame) else self._from_pixels(picture)
        if self._stream is None:
            self._stream = self._begin(frame, time_s)
            with priority_kept():
                self._container.start_encoding()
        if self._to_even_size:
            frame = self._to_even_size(frame)
        if offsets_qp is not None:
            self._marker = self._marker or InterestMarker(offsets_qp.shape, self._stream)
            frame = self._marker(frame, offsets_qp)
        self._last_tick = max(round((time_s - self._zero_s) / _TICK_S), self._last_tick + 1)
        # An encoder would otherwise copy the source's choice of key frames and B-frames.
        frame.pts, frame.time_base, frame.pict_type = self._last_tick, _TICK_S, PictureType.NONE
        self._count += 1
        self._mux(self._stream.encode(frame))
        if self._tracks:
            self._tracks.copy_until(time_s)

    def finish(self) -> None:
        """Write what is still held back."""
        if self._stream is None:
            raise GazecastError("there are no frames to write")
        held_back, end_tick = self._stream.encode(None), self._unusual_end_tick()
        if self._count <= _FRAMES_OF_X265_DELAY:
            for packet in held_back:
                packet.dts = packet.pts
        self._mux(held_back[:-1])
        # An MP4 takes its length from the packet that is decoded last, even if it is a B-frame.
        for packet in held_back[-1:]:
            self._mux([packet], end_tick and end_tick - (packet.pts or 0))
        if self._tracks:
            self._tracks.finish()
            self.notes += self._tracks.notes

    def _unusual_end_tick(self) -> int | None:
        """When the source ends, if its last frame stays far longer or shorter than most do."""
        if self._source is None or self._source.frame_count != self._count:
            return None
        end_tick = round((self._source.span_s()[1] - self._zero_s) / _TICK_S)
        frames = (end_tick - self._last_tick) / self._usual_ticks
        return end_tick if 0 < frames < 0.5 or frames > 1.5 else None

    def _mux(self, packets: Iterable[Packet], ticks: int | None = None) -> None:
        for packet in packets:
            packet.duration = ticks or self._usual_ticks  # Without it players drop the last frame.
            self._container.mux(packet)

    def _from_pixels(self, pixels: Array) -> av.VideoFrame:
        frame = from_pixels(pixels)
        if isinstance(self._source, Video) and self._source.display.leaves_matrix_open:
            # It was read as it is written, so a player's guess now suits it as it did the source.
            frame.colorspace = UNSTATED_MATRIX
        return frame

    def _begin(self, frame: av.VideoFrame, time_s: float) -> VideoStream:
        self._zero_s = time_s
        is_hdr = Colours(frame.color_primaries, frame.color_trc).is_hdr
        stream = self._add_picture(frame, is_hdr)
        encoder = stream.codec_context
        if frame.width % 2 or frame.height % 2:
            # `pad` drops an odd last row or column, so two are filled.
            right, bottom = 2 * (frame.width % 2), 2 * (frame.height % 2)
            self._to_even_size = Filters(
                f"pad={encoder.width}:{encoder.height}",
                f"fillborders=right={right}:bottom={bottom}:mode=smear",
            )
        if self._source:
            self.notes += _losses(self._source, frame, encoder.name)
        if self._contents:
            self._tracks = Tracks(self._contents, self._container, stream, time_s)
        return stream

    def _add_picture(self, frame: av.VideoFrame, is_hdr: bool) -> VideoStream:
        source, codec = self._source, self._encoding.codec_for(is_hdr=is_hdr)
        light_levels = source.side_data if is_hdr and isinstance(source, Video) else {}
        if codec == "av1":  # It has no other switch for a page of chatter.
            os.environ.setdefault("SVT_LOG", "1")
        stream = self._container.add_stream(
            CODECS[codec].encoder,
            rate=Fraction(self._fps).limit_denominator(1001),
            options=self._encoding.encoder_options(codec, light_levels),
        )
        assert isinstance(stream, VideoStream)
        encoder = stream.codec_context
        encoder.width, encoder.height = (side + side % 2 for side in (frame.width, frame.height))
        stays_deep = is_hdr or (frame.format.name == DEEP and codec != "h264")
        encoder.pix_fmt = DEEP if stays_deep else SHALLOW
        stream.time_base = encoder.time_base = _TICK_S
        encoder.thread_type, encoder.thread_count = "AUTO", self._encoding.threads
        copy_colour_tags(frame, encoder)
        if source and frame.colorspace == UNSTATED_MATRIX:
            guess = _guessed_matrix(source.width, source.height)
            if guess != _guessed_matrix(frame.width, frame.height):
                encoder.colorspace = guess
        if codec == "hevc" and self._container.format.name != "matroska":
            encoder.codec_tag = "hvc1"  # The only one that Apple's players open.
        return stream


def _guessed_matrix(width: int, height: int) -> int:
    """What players assume of untagged video. A new size must not change their mind."""
    return BT709_MATRIX if width >= 1280 or height > 576 else BT601_MATRIX


def _losses(source: Clip, first: av.VideoFrame, codec: str) -> Iterator[str]:
    stays_hdr = Colours(first.color_primaries, first.color_trc).is_hdr
    # Captions travel inside each frame, and only x264 writes them unasked.
    has_captions = isinstance(source, Video) and _CAPTIONS in source.side_data
    if has_captions and (first.side_data.get(_CAPTIONS) is None or codec != "libx264"):
        yield "The closed captions could not be kept."
    if source.is_transparent:
        yield "Transparency could not be kept, so the picture lies on a plain ground."
    if source.is_hdr and not stays_hdr:
        yield "HDR was tone-mapped for an ordinary screen."
    elif isinstance(source, Video):
        for kind, name in _PER_SCENE_HDR.items():
            if kind in source.side_data:
                yield f"The picture stays HDR, but its {name} metadata could not be kept."
