"""Reading video, one frame at a time and as a player shows it."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.limits import MAX_FRAME_PIXELS, check_size
from gazecast.media.clips import Clip
from gazecast.media.container import (
    PIPE_NAME,
    Packet,
    explained,
    opened_pipe,
    opened_video,
    picture_stream,
)
from gazecast.media.decoding import Decoding, Timed
from gazecast.media.display import Converter, Display, has_alpha
from gazecast.media.medium import Frame
from gazecast.media.native import BT601_MATRIX, BT709_MATRIX, SHALLOW, UNSTATED_MATRIX
from gazecast.media.transparency import ground_for, sampled

_FRAMES_THAT_DECIDE_THE_GROUND = 100
_MOST_UNCLAIMED_PACKETS = 10_000
_USUAL_MATRICES = (BT601_MATRIX, BT709_MATRIX, UNSTATED_MATRIX)
_EMPTY_FRAME_BYTES = 8
"""MPEG-4 needs no more to say that a frame was not coded."""


class Contents(NamedTuple):
    """What a video holds besides its picture."""

    container: InputContainer
    picture: VideoStream
    packets: Iterator[Packet | None]
    """Those of the other streams; None while the next has not arrived."""


class Video(Clip):
    """A clip that FFmpeg decodes."""

    display: Display
    side_data: dict[str, bytes]
    """The first frame's, by FFmpeg's name for each kind."""

    @abstractmethod
    def contents(self) -> AbstractContextManager[Contents]:
        """For a writer to carry over."""

    def _describe(self, name: object, decoding: Decoding, opening: Iterator[Timed]) -> None:
        self.fps = decoding.clock.fps
        self.start_s, first = next(opening, (0.0, None))
        if first is None:
            decoding.inspector.check_at_end()
            raise GazecastError(f"{name}: the video holds no frames that can be decoded")
        transparent: list[Array] = []
        if has_alpha(first):
            frames = chain([first], (frame for _, frame in opening))
            samples = map(_small_rgba, islice(frames, 0, _FRAMES_THAT_DECIDE_THE_GROUND, 4))
            transparent = [sample for sample in samples if sample[:, :, 3].min() < 255]
        self.is_transparent = bool(transparent)
        pixel_aspect = float(decoding.stream.sample_aspect_ratio or 1)
        self.display = Display.of(first, pixel_aspect, ground_for(transparent), self.is_transparent)
        self.width, self.height = self.display.width, self.display.height
        check_size(str(name), self.width, self.height, MAX_FRAME_PIXELS)
        self.is_hdr = self.display.colours.is_hdr
        self.has_plain_yuv = (
            first.format.name == SHALLOW
            and first.colorspace in _USUAL_MATRICES
            and self.display.colours.is_ordinary
        )
        self.side_data = _side_data(first)

    def _shown(self, decoded: Iterable[Timed]) -> Iterator[Frame]:
        converter = Converter(self.display)
        for time_s, frame in decoded:
            rgb, native = partial(converter.rgb, frame), partial(converter.native, frame)
            sample = partial(converter.rgb, frame, scaler="FAST_BILINEAR")
            yield Frame(time_s, self.width, self.height, rgb, self, native, sample)


class VideoFile(Video):
    """A video file. Reading it fails at the end of a damaged stretch, or where it is cut off."""

    path: Path

    def __init__(self, path: Path, *, decoder_threads: int = 0) -> None:
        self.path, self._decoder_threads = path, decoder_threads
        with opened_video(path) as container:
            decoding = Decoding(path, container)
            stream, self.frame_count = decoding.stream, decoding.stream.frames or None
            index = stream.index_entries
            # Without its index, an AVI lists only the few frames that were read to open it.
            if container.format.name == "avi" and index and index[-1].timestamp > stream.frames / 2:
                self.frame_count = len(index)
                if sum(entry.size > _EMPTY_FRAME_BYTES for entry in index) < stream.frames:
                    self.gapped_tick_s = float(stream.time_base or 0)
            self._describe(path, decoding, decoding.frames(threads=1))

    def __iter__(self) -> Iterator[Frame]:
        with opened_video(self.path) as container:
            decoding = Decoding(self.path, container)
            for frame in self._shown(decoding.frames(self._decoder_threads)):
                decoding.inspector.check_so_far()
                yield frame
            decoding.inspector.check_at_end()

    def span_s(self) -> tuple[float, float]:
        with opened_video(self.path) as container:
            decoding = Decoding(self.path, container)
            deque(decoding.packets(), maxlen=0)
            decoding.inspector.check_at_end()
            return self.start_s, decoding.clock.end_s

    @contextmanager
    def contents(self) -> Iterator[Contents]:
        with opened_video(self.path) as container:
            picture = picture_stream(container, self.path)
            others = tuple(stream for stream in container.streams if stream is not picture)
            yield Contents(container, picture, container.demux(others) if others else iter(()))


class VideoPipe(Video):
    """A video that arrives as it is made, and can be read once. Damage is reported at its end."""

    def __init__(self, pipe: BinaryIO, *, decoder_threads: int = 0) -> None:
        self.path, self.frame_count, self._container = None, None, opened_pipe(pipe)
        self._aside: deque[Packet] = deque()
        self._is_read = False
        self._decoding = Decoding(PIPE_NAME, self._container, self._aside.append)
        frames = self._decoding.frames(decoder_threads, at_once=True)
        with explained(PIPE_NAME):
            opening = list(islice(frames, 1))
        self._describe(PIPE_NAME, self._decoding, iter(opening))
        self._frames, self._is_carried = chain(opening, frames), False

    def __iter__(self) -> Iterator[Frame]:
        if self._is_read:
            raise GazecastError(f"{PIPE_NAME} can be read only once; save it as a file first")
        self._is_read = True
        with explained(PIPE_NAME):
            for frame in self._shown(self._frames):
                while not self._is_carried and len(self._aside) > _MOST_UNCLAIMED_PACKETS:
                    self._aside.popleft()
                yield frame
        self._decoding.inspector.check_at_end()

    def span_s(self) -> tuple[float, float]:
        raise GazecastError(f"{PIPE_NAME} does not state its length; save it as a file first")

    @contextmanager
    def contents(self) -> Iterator[Contents]:
        self._is_carried = True
        yield Contents(self._container, self._decoding.stream, self._arrived())

    def _arrived(self) -> Iterator[Packet | None]:
        while True:
            yield self._aside.popleft() if self._aside else None


def _small_rgba(frame: av.VideoFrame) -> Array:
    return sampled(frame.to_ndarray(format="rgba", threads=1)).copy()


def _side_data(frame: av.VideoFrame) -> dict[str, bytes]:
    return {kind.name: bytes(frame.side_data[kind]) for kind in frame.side_data}
