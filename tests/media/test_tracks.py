"""What passes from a source into a new video, and through pipes."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import pytest

from gazecast import GazecastError
from gazecast.media.encoding import Encoding
from gazecast.media.sources import open_clip, open_pipe
from gazecast.media.video_writer import write_video

from scenes import photo, write_clip

FRAMES = [np.roll(photo(width=160, height=120), 3 * index, axis=1) for index in range(25)]


def copy(clip, target, **encoding):
    with write_video(target, fps=clip.fps, source=clip, encoding=Encoding(**encoding)) as write:
        for frame in clip:
            write(frame.native(), frame.time_s)
    return write.notes


def with_everything(container, video):
    container.metadata.update(title="Film", location="+48.8+002.3/", timecode="01:02:03:04")
    names = {"time_base": Fraction(1, 1000), "metadata": {"title": "Two"}}
    container.set_chapters([{"id": 1, "start": 400, "end": 1000, **names}])
    container.add_attachment("font.ttf", "font/ttf", b"glyphs")
    tracks = [
        container.add_stream(codec, rate=48_000, layout=layout)
        for codec, layout in (("aac", "mono"), ("flac", "5.1"))
    ]
    subtitles = container.add_mux_stream("subrip")
    for stream, language in zip([*tracks, subtitles], ["fra", "deu", "jpn"], strict=True):
        stream.metadata["language"] = language
    line = av.Packet("Ça va".encode())
    line.stream, line.time_base = subtitles, Fraction(1, 1000)
    line.pts, line.dts, line.duration = 200, 200, 500
    packets = [line]
    for track in tracks:
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 48_000), np.int16), "s16", "mono")
        silence.sample_rate, silence.pts = 48_000, 0
        packets += [*track.encode(silence), *track.encode(None)]
    return packets


@pytest.mark.parametrize("via_pipe", [False, True])
def test_tracks_pass_through_or_are_named(encode, tmp_path, via_pipe):
    clip = open_clip(encode("a.mkv", FRAMES, "libx264", "yuv420p", prepare=with_everything))
    notes = copy(clip, between := io.BytesIO() if via_pipe else tmp_path / "between.mp4")
    assert notes == [
        "Sound track 2 (flac, deu) was re-encoded as AAC.",
        "Attachment track 4 could not be kept.",
    ]
    again = open_pipe(io.BytesIO(between.getvalue())) if via_pipe else open_clip(between)
    assert copy(again, tmp_path / "out.mp4") == []
    with av.open(str(tmp_path / "out.mp4")) as out:
        sound = [
            (track.language, track.codec_context.layout.nb_channels) for track in out.streams.audio
        ]
        assert sound == [("fra", 1), ("deu", 6)]
        assert all(0.95 < t.duration * t.time_base < 1.1 for t in out.streams.audio)
        (chapter,) = out.chapters()
        assert chapter["metadata"]["title"] == "Two"
        assert out.streams.video[0].metadata["timecode"] == "01:02:03:04"
        assert out.metadata["title"] == "Film" and "location" not in out.metadata
        (subtitles,) = out.streams.subtitles
        (line,) = (packet for packet in out.demux(subtitles) if packet.size > 2)
        assert (subtitles.language, line.decode()[0].dialogue.decode()) == ("jpn", "Ça va")
        times_s = [float(ticks * line.time_base) for ticks in (line.pts, line.duration)]
        assert times_s == pytest.approx([0.2, 0.5], abs=0.03)


def test_sound_goes_on_where_two_recordings_were_joined(tmp_path):
    part = write_clip(tmp_path / "part.ts", FRAMES, sound="aac").read_bytes()
    (tmp_path / "joined.ts").write_bytes(2 * part)
    copy(open_clip(tmp_path / "joined.ts"), tmp_path / "out.mp4")
    with av.open(str(tmp_path / "out.mp4")) as out:
        lengths_s = [float(stream.duration * stream.time_base) for stream in out.streams]
    assert lengths_s == pytest.approx([2, 2], abs=0.1)


@pytest.mark.parametrize("codec", ["h264", "hevc", "av1"])
def test_a_live_writer_holds_back_few_frames(codec):
    pipe, sizes = io.BytesIO(), []
    with write_video(pipe, fps=25, encoding=Encoding(codec, live=True)) as write:
        for index, pixels in enumerate(FRAMES):
            write(pixels, index / 25)
            sizes.append(pipe.tell())
    assert (np.diff(sizes[3:]) > 0).all()
    assert len(list(open_pipe(io.BytesIO(pipe.getvalue())))) == 25


@pytest.mark.parametrize("codec", ["h264", "hevc", "av1"])
@pytest.mark.parametrize("count", [1, 2, 3, 25])
def test_a_steady_rate_stays_exact_at_any_length(tmp_path, codec, count):
    clip = open_clip(write_clip(tmp_path / "a.mp4", FRAMES[:count]))
    copy(clip, tmp_path / "out.mp4", codec=codec)
    written = open_clip(tmp_path / "out.mp4")
    assert (written.fps, len(list(written))) == (25, count)
    assert written.span_s() == pytest.approx((0, count / 25))


def test_a_pipe_gives_frames_before_it_ends_and_only_once(tmp_path):
    content = write_clip(tmp_path / "a.mkv", FRAMES * 3).read_bytes()
    reading, writing = os.pipe()
    with (
        os.fdopen(reading, "rb") as source,
        ThreadPoolExecutor(1) as pool,
        os.fdopen(writing, "wb") as sink,
    ):
        sent = pool.submit(lambda: (sink.write(content), sink.flush()))
        frames = iter(clip := open_pipe(source))
        assert [next(frames).time_s for _ in range(60)] == pytest.approx(np.arange(60) / 25)
        sent.result()
        sink.close()
        assert len(list(frames)) == 15
        with pytest.raises(GazecastError, match="only once"):
            list(clip)


@pytest.mark.parametrize("content", [b"", b"no video" * 1000])
def test_a_pipe_without_video_is_refused(content):
    with pytest.raises(GazecastError, match="the pipe: not a video"):
        open_pipe(io.BytesIO(content))


@pytest.mark.parametrize("wrong", [{"codec": "vp9"}, {"crf": 52}, {"preset": "quick"}])
def test_an_impossible_encoding_is_refused(wrong):
    with pytest.raises(GazecastError, match=f"`{next(iter(wrong))}`"):
        Encoding(**wrong)
