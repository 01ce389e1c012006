"""Noticing the damaged stretches and missing ends that FFmpeg passes over in silence."""

import math
from collections import deque
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from gazecast.errors import GazecastError
from gazecast.media.asf import lost_blocks
from gazecast.media.container import Packet, packet_times_s

# For the others FFmpeg only estimates it, and a stream such as MPEG-TS may begin and end anywhere.
_FORMATS_THAT_STATE_THEIR_LENGTH = ("mov", "matroska", "avi")
_RAGGED_END_S = 0.5
_LONGEST_FRAMING_BYTES = 512
_MOST_REORDERED_FRAMES = 16
_EMPTY_AVI_FRAME_BYTES = 8


class Inspector:
    """Watches the packets and frames of one pass over a clip."""

    def __init__(
        self, name: object, container: InputContainer, stream: VideoStream, fps: float
    ) -> None:
        self._name, self._container, self._stream, self._step_s = name, container, stream, 1 / fps
        self._format = container.format.name.split(",")[0]
        self._is_whole_file = self._format in _FORMATS_THAT_STATE_THEIR_LENGTH
        self._indexed = len(stream.index_entries) if self._format == "avi" else stream.frames
        self._packets = self._read_to = self._suspect_until = 0
        self._read_s, self._ends_broken = 0.0, False
        self._position: int | None = None
        self._strayed_s: float | None = None
        self._first_s: float | None = None
        self._shown_until_s = -math.inf
        self._has_begun = self._is_whole_file
        self._broken_since_s: float | None = None
        self._stretches: list[tuple[float, float]] = []
        self._lost_blocks: deque[int] = deque()
        if self._format == "asf" and isinstance(name, Path):
            self._lost_blocks.extend(lost_blocks(name))

    def see_packet(self, packet: Packet) -> None:
        """Take the next packet of any stream."""
        start_s, duration_s = packet_times_s(packet)
        self._read_s = max(self._read_s, start_s + (duration_s or self._step_s))
        self._ends_broken = packet.is_corrupt
        if packet.stream is self._stream:
            if self._format == "avi" and self._strayed_s is None and not self._is_next(packet):
                self._strayed_s = start_s
            self._packets += 1
        skipped_bytes = (packet.pos or 0) - self._read_to if self._read_to else 0
        has_skipped = self._format == "matroska" and skipped_bytes > _LONGEST_FRAMING_BYTES
        while self._lost_blocks and self._lost_blocks[0] <= (packet.pos or 0):
            self._lost_blocks.popleft()
            has_skipped = True
        # Either may be harmless, so it counts only if frames then turn out to be missing.
        if packet.is_corrupt or has_skipped:
            threads = self._stream.codec_context.thread_count
            self._suspect_until = self._packets + _MOST_REORDERED_FRAMES + threads
        # Matroska may lace several packets into one block, and then gives them one position.
        is_laced, self._position = packet.pos == self._position, packet.pos
        self._read_to = (self._read_to if is_laced else packet.pos or 0) + packet.size
        if self._format == "matroska":
            self._read_to += sum(extra.data_size for extra in packet.iter_sidedata())

    def see_failure(self) -> None:
        """Learn that a packet could not be decoded."""
        if self._has_begun and self._broken_since_s is None:
            self._broken_since_s = self._shown_until_s

    def see_frame(self, frame: av.VideoFrame, time_s: float) -> None:
        """Take the next decoded frame. Damage lasts until a sound key frame."""
        # After a broken block of a WMV file, one missing frame is proof enough.
        least_gap_s = self._step_s / 2 if self._format == "asf" else self._step_s
        follows_gap = self._first_s is not None and time_s > self._shown_until_s + least_gap_s
        if self._first_s is None:
            self._first_s = time_s
        if frame.is_corrupt or (follows_gap and self._packets < self._suspect_until):
            self.see_failure()
        if frame.key_frame and not frame.is_corrupt:
            self._has_begun = True
            self._close_stretch(time_s)
        self._shown_until_s = time_s + self._step_s

    def check_so_far(self) -> None:
        """Refuse the clip if a damaged stretch has gone by."""
        if not self._stretches:
            return
        first_s = self._first_s or 0.0
        places = ", ".join(
            f"from {start_s - first_s:.2f} to {end_s - first_s:.2f} s"
            if start_s > first_s
            else "at its start"
            for start_s, end_s in self._stretches
        )
        raise GazecastError(
            f"{self._name}: the video is damaged {places}, where frames are missing or broken. "
            "To use what is left, re-encode it with ffmpeg."
        )

    def check_at_end(self) -> None:
        """Refuse the clip if it was damaged or is cut off."""
        self.check_so_far()
        # An AVI's clock counts what is read, so lost frames leave no gap; only the index tells.
        if self._strayed_s is not None and (lost := self._indexed - self._packets) > 0:
            self._stretches.append((self._strayed_s, self._strayed_s + lost * self._step_s))
            self.check_so_far()
        if self._lost_blocks or (self._is_whole_file and self._is_cut_off()):
            read_s = self._read_s - (self._stream.start_time or 0) * (self._stream.time_base or 0)
            raise GazecastError(f"{self._name}: the video is cut off after {read_s:.2f} s")
        since_s = math.inf if self._broken_since_s is None else self._broken_since_s
        if self._is_whole_file or since_s < self._shown_until_s - _RAGGED_END_S:
            self._close_stretch(max(self._shown_until_s, self._read_s * self._is_whole_file))
        self.check_so_far()

    def _is_next(self, packet: Packet) -> bool:
        entries = self._stream.index_entries
        return self._packets >= self._indexed or entries[self._packets].size == packet.size

    def _close_stretch(self, end_s: float) -> None:
        if self._broken_since_s is not None:
            self._stretches.append((self._broken_since_s, end_s))
            self._broken_since_s = None

    def _is_cut_off(self) -> bool:
        stream, stated_s = self._stream, (self._container.duration or 0) / av.time_base
        all_there = 0 < self._indexed <= self._packets
        if self._format == "avi":
            # Its length counts empty frames, which leave a few bytes each but give no packet.
            tick_s = float(stream.time_base or self._step_s)
            stated_s = stream.frames * tick_s
            empty_bytes = (stated_s - self._read_s) / tick_s * _EMPTY_AVI_FRAME_BYTES
            bytes_left = (self._container.size or 0) - self._read_to
            all_there = self._indexed == self._packets and bytes_left >= empty_bytes
        is_short = self._read_s < 0.98 * stated_s - 2 * self._step_s
        return self._ends_broken or (is_short and not all_there)
