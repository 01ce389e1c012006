"""When a player shows each frame."""

import math
from fractions import Fraction

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazecast.media.clips import DEFAULT_FPS
from gazecast.media.container import Packet, packet_times_s

_LONGEST_JITTER_S = 0.5
_LONGEST_BROADCAST_GAP_S = 10
"""FFmpeg takes a longer jump in an MPEG stream for a new clock."""
_WITHOUT_TIMESTAMPS = ("h264", "hevc")


class Splicer:
    """Closes up a clock that starts again, as it does where recordings were joined."""

    def __init__(self, container: InputContainer) -> None:
        may_jump = container.format.name in ("mpegts", "mpeg")
        self._longest_gap_s = _LONGEST_BROADCAST_GAP_S if may_jump else math.inf
        self._latest_s: float | None = None
        self._shift_s = 0.0

    def shift_s(self, stamp_s: float, step_s: float) -> float:
        """What to add to the next stamp of a stream, whose stamps are usually `step_s` apart."""
        if self._latest_s is not None:
            ahead_s = stamp_s + self._shift_s - self._latest_s
            if not -_LONGEST_JITTER_S <= ahead_s <= self._longest_gap_s:
                self._shift_s = self._latest_s + step_s - stamp_s
        self._latest_s = stamp_s + self._shift_s
        return self._shift_s


class FrameClock:
    """The times of one pass over a stream. They never run back."""

    def __init__(self, container: InputContainer, stream: VideoStream) -> None:
        self._format, self._tick_s = container.format.name, stream.time_base or Fraction(0)
        rates = [rate for rate in (stream.average_rate, stream.guessed_rate) if rate]
        # An AVI's stated rate is that of its clock, which may tick several times a frame.
        rate = min(rates if self._format == "avi" else rates[:1], default=Fraction(DEFAULT_FPS))
        self.fps, self._step_s = float(rate), 1 / rate
        self._frames, self._packets = Splicer(container), Splicer(container)
        self._packet_count = self._first_tick = 0
        self._delay_ticks: int | None = None
        self._stamp_s, self._time_s = -self._step_s, -math.inf
        self.end_s = 0.0
        """When the packets so far end."""

    def count(self, packet: Packet) -> None:
        """Take the stream's next packet."""
        if not self._packet_count:
            self._first_tick = packet.dts or 0
        self._packet_count += 1
        start_s, duration_s = packet_times_s(packet)
        if self._format in _WITHOUT_TIMESTAMPS:
            self.end_s = self._packet_count / self.fps
        elif self._format == "avi":
            self.end_s = float((packet.dts or 0) * self._tick_s + self._step_s)
        elif packet.pts is not None or packet.dts is not None:
            if packet.dts is not None:
                start_s += self._packets.shift_s(float(packet.dts * self._tick_s), 1 / self.fps)
            self.end_s = max(self.end_s, start_s + (duration_s or 1 / self.fps))

    def time_s(self, frame: av.VideoFrame) -> float:
        """The time of the next decoded frame."""
        stated_s = self._stated_s(frame)
        self._stamp_s = self._stamp_s + self._step_s if stated_s is None else stated_s
        stamp_s = float(self._stamp_s)
        self._time_s = max(self._time_s, stamp_s + self._frames.shift_s(stamp_s, 1 / self.fps))
        return self._time_s

    def _stated_s(self, frame: av.VideoFrame) -> Fraction | None:
        if self._format != "avi":
            has_time = frame.pts is not None and self._format not in _WITHOUT_TIMESTAMPS
            return (frame.pts or 0) * self._tick_s if has_time else None
        # An AVI only has places for packets. A frame is shown at the place of the packet that
        # brings it out of the decoder, less the delay with which B-frames make the first come.
        if frame.dts is None:
            return None
        if self._delay_ticks is None:
            self._delay_ticks = frame.dts - self._first_tick
        return (frame.dts - self._delay_ticks) * self._tick_s
