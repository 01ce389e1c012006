"""Opening a video file or pipe, and finding the picture in it."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from gazecast.errors import GazecastError
from gazecast.limits import MAX_FRAME_PIXELS

type Packet = av.Packet[Any]

PIPE_NAME = "the pipe"
COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails

# Playlists are left out: they would make FFmpeg open other files and addresses.
_SELF_CONTAINED_FORMATS = (
    "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,gif,apng,mxf,dv,yuv4mpegpipe,nut,"
    "h264,hevc,m4v,ivf"
)
_OPTIONS = {"format_whitelist": _SELF_CONTAINED_FORMATS, "max_pixels": str(MAX_FRAME_PIXELS)}
_PIPE_OPTIONS = {"analyzeduration": "500000"}


@contextmanager
def opened_video(path: Path) -> Iterator[InputContainer]:
    """Open a video file, and turn whatever goes wrong with it into a message."""
    if not path.is_file():
        raise GazecastError(f"{path}: no such file")
    with explained(path), av.open(str(path.absolute()), options=_OPTIONS) as container:
        yield container


def opened_pipe(pipe: BinaryIO) -> InputContainer:
    """Open a stream of bytes that can be read once."""
    with explained(PIPE_NAME):
        return cast(InputContainer, av.open(bare(pipe), "r", options=_OPTIONS | _PIPE_OPTIONS))


def bare(pipe: BinaryIO) -> Any:
    """A stream as FFmpeg is to have it: without the buffer, which would wait until it was full."""
    raw = getattr(pipe, "raw", pipe)
    if isinstance(raw, io.FileIO) and stat.S_ISFIFO(os.fstat(raw.fileno()).st_mode):
        # On Windows a pipe claims that it can seek, and a seek then does nothing.
        return SimpleNamespace(read=raw.read, write=raw.write)
    return raw


@contextmanager
def explained(name: object) -> Iterator[None]:
    """Turn FFmpeg's failure to read `name` into a message."""
    try:
        yield
    except av.FFmpegError as error:
        raise GazecastError(
            f"{name}: not a video, or damaged or cut off ({error.strerror})"
        ) from None


def picture_stream(container: InputContainer, name: object) -> VideoStream:
    """The stream that a player shows: never cover art, and the default one of several."""
    moving = [stream for stream in container.streams.video if not stream.disposition & COVER_ART]
    if not moving:
        raise GazecastError(f"{name}: the file holds no video")
    stream = min(moving, key=lambda s: (s.frames == 1, not s.disposition & Disposition.default))
    if stream.codec_context is None:
        raise GazecastError(f"{name}: no decoder for this video's codec")
    return stream


def packet_times_s(packet: Packet) -> tuple[float, float]:
    """When a packet is presented, and for how long; zero where it does not say."""
    start, tick_s = packet.dts if packet.pts is None else packet.pts, packet.time_base or 0
    return float((start or 0) * tick_s), float((packet.duration or 0) * tick_s)
