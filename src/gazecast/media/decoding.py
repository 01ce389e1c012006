"""One pass over a video: its packets, and its frames with their times, free of combing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import cast

import av
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from gazecast.limits import MAX_FRAME_PIXELS, check_size
from gazecast.media.clock import FrameClock
from gazecast.media.container import Packet, picture_stream
from gazecast.media.damage import Inspector
from gazecast.media.native import Filters, copy_colour_tags

type Timed = tuple[float, av.VideoFrame]

# FFmpeg's own decoders ignore the alpha that WebM stores beside each frame.
_DECODERS_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}


class Decoding:
    """Reads an open container to its end. Packets of other streams go to `aside`."""

    def __init__(
        self,
        name: object,
        container: InputContainer,
        aside: Callable[[Packet], object] = lambda _packet: None,
    ) -> None:
        self._container, self._aside = container, aside
        self.stream = picture_stream(container, name)
        coded = self.stream.codec_context
        check_size(str(name), coded.width or 1, coded.height or 1, MAX_FRAME_PIXELS)
        self.clock = FrameClock(container, self.stream)
        self.inspector = Inspector(name, container, self.stream, self.clock.fps)

    def packets(self) -> Iterator[Packet]:
        """The picture's packets. Empty ones hold no frame, and would stop a decoder."""
        for packet in self._container.demux():
            if not packet.size:
                continue
            self.inspector.see_packet(packet)
            if packet.stream is self.stream:
                self.clock.count(packet)
                yield packet
            else:
                self._aside(packet)

    def frames(self, threads: int, *, at_once: bool = False) -> Iterator[Timed]:
        """Each frame that can be decoded. `at_once` gives up speed for the least delay."""
        decoder = _decoder_for(self.stream)
        decoder.thread_type, decoder.thread_count = "SLICE" if at_once else "AUTO", threads
        return _deinterlaced(self._decoded(decoder))

    def _decoded(self, decoder: VideoCodecContext) -> Iterator[Timed]:
        for packet in _and_none(self.packets()):
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                self.inspector.see_failure()
                continue
            for frame in frames:
                time_s = self.clock.time_s(frame)
                self.inspector.see_frame(frame, time_s)
                yield time_s, frame


def _and_none(packets: Iterable[Packet]) -> Iterator[Packet | None]:
    yield from packets
    yield None


def _decoder_for(stream: VideoStream) -> VideoCodecContext:
    own, tags = stream.codec_context, {key.lower(): text for key, text in stream.metadata.items()}
    if tags.get("alpha_mode") != "1" or own.name not in _DECODERS_WITH_ALPHA:
        return own
    decoder = cast("VideoCodecContext", av.CodecContext.create(_DECODERS_WITH_ALPHA[own.name], "r"))
    decoder.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
    copy_colour_tags(own, decoder)
    return decoder


def _deinterlaced(frames: Iterable[Timed]) -> Iterator[Timed]:
    """One frame for each, made from its first field and its neighbours in time."""
    bwdif, has_begun = Filters("bwdif=mode=send_frame:deint=interlaced"), False
    waiting_s: deque[float] = deque()
    for time_s, frame in frames:
        has_begun |= frame.interlaced_frame
        if has_begun:
            waiting_s.append(time_s)
            yield from ((waiting_s.popleft(), ready) for ready in bwdif.push(frame))
        else:
            yield time_s, frame
    yield from zip(waiting_s, bwdif.push(None), strict=True)
