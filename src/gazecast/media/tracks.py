"""Carrying a source's sound, subtitles, chapters and timecode into a new video."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.container import OutputContainer
from av.stream import Stream

from gazecast.media.clock import Splicer
from gazecast.media.container import COVER_ART, Packet, packet_times_s
from gazecast.media.video import Contents

type _Recoder = Callable[[Packet | None], Iterable[Packet]]

_SOUND_THAT_PLAYS_ANYWHERE = frozenset({"aac", "mp3", "ac3", "eac3", "alac"})
_AAC_LAYOUTS = {1: "mono", 6: "5.1", 8: "7.1"}
_TEXT_SUBTITLES = frozenset({"mov_text", "subrip", "srt", "ass", "ssa", "webvtt", "text"})
# Camera data, such as the place of a recording, stays behind.
_FILE_TAGS = ("title", "artist", "copyright")
_TRACK_TAGS = ("language", "title", "handler_name")
_LEAD_IN_S = 0.1
"""Sound from before the first frame that a decoder may need to start on."""


class Tracks:
    """Adds a stream to `target` for each that can be carried, and says in `notes` what cannot."""

    def __init__(
        self, source: Contents, target: OutputContainer, picture: Stream, zero_s: float
    ) -> None:
        self._source, self._target, self._zero_s = source, target, zero_s
        self.notes: list[str] = []
        self._recoders: dict[int, _Recoder] = {}
        self._splicers: dict[int, Splicer] = {}
        self._last_dts: dict[int, int] = {}
        self._waiting: tuple[float, Packet] | None = None
        for stream in source.container.streams:
            if stream is not source.picture:
                self._add(stream)
        self._copy_tags(picture)

    def copy_until(self, time_s: float) -> None:
        """Write what belongs before `time_s` on the source's clock."""
        while (waiting := self._waiting or self._next()) is not None:
            self._waiting = waiting if waiting[0] > time_s else None
            if self._waiting:
                return
            self._mux(self._recoders[waiting[1].stream_index](waiting[1]))

    def finish(self) -> None:
        """Write the rest."""
        self.copy_until(float("inf"))
        for recode in self._recoders.values():
            self._mux(recode(None))

    def _next(self) -> tuple[float, Packet] | None:
        """The next packet to carry, moved to the new clock, with its time on the old one."""
        while self._recoders and (packet := next(self._source.packets, None)) is not None:
            index = packet.stream_index
            if not packet.size or index not in self._recoders or packet.pts is None:
                continue
            start_s, duration_s = packet_times_s(packet)
            splicer = self._splicers.get(index)
            shift_s = splicer.shift_s(start_s, duration_s) if splicer else 0.0
            packet.pts += round((shift_s - self._zero_s) / packet.time_base)
            if start_s + shift_s + duration_s <= self._zero_s - _LEAD_IN_S * bool(splicer):
                continue
            if packet.pts < 0 and not splicer:  # A subtitle that is already up.
                packet.duration, packet.pts = (packet.duration or 0) + packet.pts, 0
            packet.dts = packet.pts
            return start_s + shift_s, packet
        return None

    def _mux(self, packets: Iterable[Packet]) -> None:
        for packet in packets:
            # A track's times must rise, which those of a broadcast or a subtitle file may not.
            index, dts = packet.stream_index, packet.dts or 0
            packet.pts = packet.dts = max(dts, self._last_dts.get(index, dts - 1) + 1)
            self._last_dts[index] = packet.dts
            try:
                self._target.mux(packet)
            except av.InvalidDataError:
                self._note("Some of the sound is damaged, and was left out.")

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def _add(self, stream: Stream) -> None:
        codec = stream.codec_context.codec.canonical_name if stream.codec_context else None
        name = _name(stream, codec)
        text_codec = "srt" if self._target.format.name == "matroska" else "mov_text"
        is_held = codec in self._target.supported_codecs
        added: Stream
        if stream.type == "audio" and codec:
            self._splicers[stream.index] = Splicer(self._source.container)
            if is_held and codec in _SOUND_THAT_PLAYS_ANYWHERE:
                added, recoder = _copied(stream, self._target)
            else:
                added, recoder = _as_aac(stream, self._target)
                self._note(f"{name} was re-encoded as AAC.")
        elif stream.type == "subtitle" and is_held:
            added, recoder = _copied(stream, self._target)
        elif codec in _TEXT_SUBTITLES:
            added, recoder = _as_text(stream, self._target, text_codec, self._note)
            if codec in ("ass", "ssa"):
                self._note(f"{name} keeps its text, but not all of its styling.")
        else:
            if not self._is_rebuilt(stream):
                self._note(f"{name} could not be kept.")
            return
        added.metadata.update(_tags(stream.metadata, _TRACK_TAGS))
        added.disposition = stream.disposition
        self._recoders[stream.index] = recoder

    def _is_rebuilt(self, stream: Stream) -> bool:
        """MP4 keeps timecode and chapters in tracks, which FFmpeg makes anew."""
        holds_chapters = stream.name == "bin_data" and bool(self._source.container.chapters())
        return stream.type == "data" and ("timecode" in stream.metadata or holds_chapters)

    def _copy_tags(self, picture: Stream) -> None:
        container = self._source.container
        self._target.metadata.update(_tags(container.metadata, _FILE_TAGS))
        picture.metadata.update(_tags(self._source.picture.metadata, ("language",)))
        for holder in (container, *container.streams, self._source.picture):
            picture.metadata.update(_tags(holder.metadata, ("timecode",)))
        chapters = container.chapters()
        for number, chapter in enumerate(chapters, 1):
            shift = round(self._zero_s / (chapter["time_base"] or 1))
            chapter["id"], chapter["start"] = number, max(chapter["start"] - shift, 0)
            chapter["end"] = max(chapter["end"] - shift, 0)
        self._target.set_chapters(chapters)


def _copied(stream: Stream, target: OutputContainer) -> tuple[Stream, _Recoder]:
    copy = target.add_stream_from_template(stream)

    def recode(packet: Packet | None) -> Iterator[Packet]:
        if packet is not None:
            packet.stream = copy
            yield packet

    return copy, recode


def _as_aac(stream: Any, target: OutputContainer) -> tuple[Stream, _Recoder]:
    layout = _AAC_LAYOUTS.get(stream.codec_context.layout.nb_channels, "stereo")
    aac, clock_s = target.add_stream("aac", rate=48_000, layout=layout), 0.0

    def recode(packet: Packet | None) -> Iterator[Packet]:
        nonlocal clock_s
        frames = []
        with suppress(av.InvalidDataError):  # A player also goes on after a broken packet.
            frames = stream.decode(packet)
        for frame in frames:
            # Some codecs, such as WMA, give only the first frame of a packet a time.
            start_s = clock_s if frame.pts is None else float(frame.pts * stream.time_base)
            frame.time_base = Fraction(1, frame.sample_rate)
            frame.pts = round(start_s * frame.sample_rate)
            clock_s = start_s + frame.samples / frame.sample_rate
            yield from aac.encode(frame)
        if packet is None:
            yield from aac.encode(None)

    return aac, recode


def _as_text(
    stream: Any, target: OutputContainer, codec: str, note: Callable[[str], None]
) -> tuple[Stream, _Recoder]:
    text: Any = target.add_stream(codec, time_base=stream.time_base)
    stream.codec_context.open(strict=False)
    text.codec_context.subtitle_header = stream.codec_context.subtitle_header
    shown_until = 0

    def recode(packet: Packet | None) -> Iterator[Packet]:
        nonlocal shown_until
        if packet is not None and (lines := stream.codec_context.decode2(packet)):
            if codec == "mov_text" and (packet.pts or 0) < shown_until:
                note("MP4 shows one subtitle at a time, so those that overlap follow one another.")
            shown_until = (packet.pts or 0) + (packet.duration or 0)
            made = text.codec_context.encode_subtitle(lines)
            made.stream, made.time_base = text, packet.time_base
            made.pts, made.dts, made.duration = packet.pts, packet.dts, packet.duration
            yield made

    return text, recode


def _tags(metadata: dict[str, str], wanted: tuple[str, ...]) -> dict[str, str]:
    return {key.lower(): text for key, text in metadata.items() if key.lower() in wanted}


def _name(stream: Stream, codec: str | None) -> str:
    if stream.disposition & COVER_ART:
        return "The cover art"
    kind = {"audio": "Sound", "video": "Video"}.get(stream.type, stream.type.capitalize())
    details = ", ".join(d for d in (codec, stream.language) if d and d != "und")
    return f"{kind} track {stream.index}" + f" ({details})" * bool(details)
