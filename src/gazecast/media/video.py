"""Reading video files, one frame at a time and as a player shows them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gazecast.arrays import Image, Shape
from gazecast.errors import GazecastError
from gazecast.limits import MAX_FRAME_PIXELS, check_size
from gazecast.media.clips import DEFAULT_FPS, Clip
from gazecast.media.images import as_rgb
from gazecast.media.medium import Frame

# Playlists are left out: they would make FFmpeg open other files and addresses.
_SELF_CONTAINED_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,gif,apng,mxf,dv,yuv4mpegpipe,"
    "h264,hevc,m4v,ivf"
)
# For the others FFmpeg only estimates it, and a stream such as MPEG-TS may end anywhere.
_FORMATS_THAT_STATE_THEIR_LENGTH = ("mov", "matroska", "avi")
_LONGEST_JITTER_S = 0.5
# Before version 19, which needs Python 3.12, PyAV fails on a title that is not UTF-8.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}


@contextmanager
def opened_video(path: Path) -> Iterator[InputContainer]:
    """Open a video file, and turn whatever goes wrong with it into a message."""
    if not path.is_file():
        raise GazecastError(f"{path}: no such file")
    options = {"format_whitelist": _SELF_CONTAINED_FORMATS, "max_pixels": str(MAX_FRAME_PIXELS)}
    try:
        with av.open(str(path.absolute()), options=options, **_LENIENT_TAGS) as container:
            if not container.streams.video:
                raise GazecastError(f"{path}: the file holds no video")
            yield container
    except av.FFmpegError as error:
        raise GazecastError(
            f"{path}: not a video, or damaged or cut off ({error.strerror})"
        ) from None


class VideoFile(Clip):
    """A video file. Rotation tags and non-square pixels are applied."""

    def __init__(self, path: Path, *, decoder_threads: int = 0) -> None:
        self.path, self._decoder_threads = path, decoder_threads
        with opened_video(path) as container:
            stream = container.streams.video[0]
            if stream.codec_context is None:
                raise GazecastError(f"{path}: no decoder for this video's codec")
            coded = stream.codec_context
            check_size(path, coded.width or 1, coded.height or 1, MAX_FRAME_PIXELS)
            self._has_timestamps = container.format.name not in ("avi", "h264", "hevc")
            self.fps = float(stream.average_rate or stream.guessed_rate or DEFAULT_FPS)
            self.frame_count = stream.frames or None
            first = next(container.decode(stream), None)
            if first is None:
                raise GazecastError(f"{path}: the video holds no frames that can be decoded")
            self._start_s = self._time_s(first, 0, -1 / self.fps)
            self._quarter_turns = round(first.rotation / 90) % 4
            size = round(first.width * (stream.sample_aspect_ratio or 1)), first.height
            self.width, self.height = size[::-1] if self._quarter_turns % 2 else size
            check_size(path, self.width, self.height, MAX_FRAME_PIXELS)

    def __iter__(self) -> Iterator[Frame]:
        # A reformatter keeps its filters between frames only while the size stays the same.
        reformatters: dict[Shape, VideoReformatter] = {}
        stamp_s, time_s, shift_s = -1 / self.fps, -math.inf, 0.0
        for index, decoded in enumerate(self._decode()):
            stamp_s = self._time_s(decoded, index, stamp_s)
            # Time never runs back, though the clock starts again where recordings were joined.
            if stamp_s + shift_s < time_s - _LONGEST_JITTER_S:
                shift_s = time_s + 1 / self.fps - stamp_s
            time_s = max(time_s, stamp_s + shift_s)
            convert = partial(self._convert, decoded, reformatters)
            yield Frame(time_s, self.width, self.height, convert, self)

    def span_s(self) -> tuple[float, float]:
        with opened_video(self.path) as container:
            packets = (packet for packet in container.demux(video=0) if packet.size)
            if not self._has_timestamps:
                return 0.0, sum(1 for _ in packets) / self.fps
            return self._start_s, max(_end_s(packet, 1 / self.fps) for packet in packets)

    def _time_s(self, decoded: av.VideoFrame, index: int, previous_s: float) -> float:
        if not self._has_timestamps:
            return index / self.fps
        return previous_s + 1 / self.fps if decoded.pts is None else decoded.time

    def _decode(self) -> Iterator[av.VideoFrame]:
        with opened_video(self.path) as container:
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.thread_count = self._decoder_threads
            end_s, packets, ends_broken = 0.0, 0, False
            for packet in container.demux():
                if packet.size:
                    end_s, ends_broken = max(end_s, _end_s(packet, 1 / self.fps)), packet.is_corrupt
                if packet.stream is stream:
                    packets += packet.size > 0
                    yield from stream.decode(packet)
            # FFmpeg ends quietly where a file was cut off.
            if not container.format.name.startswith(_FORMATS_THAT_STATE_THEIR_LENGTH):
                return
            declared_s = (container.duration or 0) / av.time_base
            if not self._has_timestamps:
                declared_s = stream.frames / self.fps
            all_there = 0 < stream.frames <= packets
            if ends_broken or (not all_there and end_s < 0.98 * declared_s - 2 / self.fps):
                raise GazecastError(f"{self.path}: the video is cut off after {end_s:.2f} s")

    def _convert(
        self, decoded: av.VideoFrame, reformatters: dict[Shape, VideoReformatter], shape: Shape
    ) -> Image:
        rows, columns = shape[::-1] if self._quarter_turns % 2 else shape
        transparent = any(component.is_alpha for component in decoded.format.components)
        converted = reformatters.setdefault(shape, VideoReformatter()).reformat(
            decoded,
            columns,
            rows,
            "rgba" if transparent else "rgb24",
            interpolation="AREA",
            threads=1,
        )
        return as_rgb(np.rot90(converted.to_ndarray(), self._quarter_turns))


def _end_s(packet: "av.Packet[Any]", usual_duration_s: float) -> float:
    start = packet.dts if packet.pts is None else packet.pts
    tick_s = float(packet.time_base or 0)
    return (start or 0) * tick_s + ((packet.duration or 0) * tick_s or usual_duration_s)
