import re

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import GazecastError
from gazecast.media.clips import timed_frames
from gazecast.media.images import save_picture
from gazecast.media.schedule import frames_shown_at
from gazecast.media.sources import open_clip
from gazecast.media.video_writer import write_video

from scenes import photo, write_clip

FRAMES = [np.roll(photo(width=160, height=120), 3 * index, axis=1) for index in range(30)]


def times(path):
    return [frame.time_s for frame in open_clip(path)]


@pytest.mark.parametrize("times_ms", [[0], [0, 40, 200, 220, 700], [5000, 5040, 5080]])
@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_frames_come_at_their_own_times(tmp_path, times_ms, suffix):
    path = write_clip(tmp_path / f"a.{suffix}", FRAMES[: len(times_ms)], times_ms=times_ms)
    assert times(path) == pytest.approx(np.array(times_ms) / 1000)
    assert open_clip(path).span_s()[0] == pytest.approx(times_ms[0] / 1000)


def test_time_goes_on_where_two_recordings_were_joined(tmp_path):
    part = write_clip(tmp_path / "part.ts", FRAMES).read_bytes()
    (tmp_path / "joined.ts").write_bytes(2 * part)
    assert np.diff(times(tmp_path / "joined.ts")) == pytest.approx([0.04] * 59)
    start_s, end_s = open_clip(tmp_path / "joined.ts").span_s()
    assert end_s - start_s == pytest.approx(2.4)


def test_avi_frames_count_from_zero(tmp_path):
    path = write_clip(tmp_path / "a.AVI", FRAMES, fps=20)
    assert times(path) == pytest.approx(np.arange(30) / 20)
    assert open_clip(path).span_s() == pytest.approx((0, 1.5))


@pytest.mark.parametrize("codec", ["libx264", "mpeg4", "ffv1"])
@pytest.mark.parametrize(
    "places", [[*range(12), *range(30, 48)], range(0, 60, 2)], ids=["dropped", "every other empty"]
)
def test_an_avi_runs_on_its_own_clock(tmp_path, codec, places):
    path = write_clip(tmp_path / "a.avi", FRAMES, places=places, codec=codec)
    assert times(path)[:-2] == pytest.approx(np.array(places[:-2]) / 25)
    assert len(times(path)) == open_clip(path).frame_count == 30


def test_a_stream_copied_into_an_avi_keeps_its_length(cases):
    assert times(cases / "copied.avi") == pytest.approx(np.arange(100) / 25)
    assert open_clip(cases / "copied.avi").span_s() == pytest.approx((0, 4))


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [("mkv", "libx264"), ("mp4", "libx264"), ("ts", "libx264"), ("avi", "ffv1"), ("wmv", "wmv2")],
)
def test_a_damaged_stretch_is_named(encode, cli, tmp_path, suffix, codec):
    noise = np.random.default_rng(0).integers(0, 255, (100, 48, 64, 3), np.uint8)
    path = encode(f"a.{suffix}", noise, codec, "yuv420p", options={"g": "10"})
    content = bytearray(path.read_bytes())
    start, end = len(content) * 4 // 10, len(content) * 6 // 10
    content[start:end] = bytes(end - start)
    path.write_bytes(content)
    run = cli("predict", path, "--model", "center", "--out", tmp_path / "out")
    stretch = re.search(r"a\.\w+: the video is damaged from (\S+) to (\S+) s", run.err)
    assert run.status == 1 and not list(tmp_path.glob("out/*.mp4"))
    assert 1.1 < float(stretch[1]) < 1.8 and 1.6 < float(stretch[2]) < 3.3


def test_a_wmv_file_may_pause_but_not_stop_short(tmp_path):
    times_ms = [*range(0, 600, 40), *range(3000, 3600, 40)]
    path = write_clip(tmp_path / "a.wmv", FRAMES, times_ms=times_ms, codec="wmv2")
    assert times(path) == pytest.approx(np.array(times_ms) / 1000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(GazecastError, match="cut off after"):
        times(path)


def test_a_broadcast_may_begin_and_end_anywhere(encode):
    path = encode("a.ts", FRAMES * 2, "libx264", "yuv420p", options={"g": "10"})
    content = path.read_bytes()
    path.write_bytes(content[len(content) // 5 : -len(content) // 5])
    assert 25 <= len(times(path)) <= 40


def test_a_late_clock_is_hidden_from_people(tmp_path):
    path = write_clip(tmp_path / "a.ts", FRAMES, times_ms=3_600_000 + 40 * np.arange(30))
    assert next(gazecast.load("center").stream(path)).time_s == pytest.approx(3600)
    (overlay,) = gazecast.predict(path, model="center", out=tmp_path / "out").written
    assert open_clip(overlay).span_s() == pytest.approx((0, 1.2))
    assert gazecast.scanpath(path, model="center").scanpaths[0].onset_ms[0] == 0
    assert gazecast.crop(path, aspect="1:1", model="center").path.time_s[0] == 0


def test_frame_folders_are_in_natural_order_in_any_case(tmp_path):
    for level, name in enumerate(["1.png", "2.PNG", "10.png", ".hidden.png"]):
        save_picture(np.full((8, 8, 3), level, np.uint8), tmp_path / name)
    frames = list(open_clip(tmp_path, fps=10))
    assert [(f.time_s, f.rgb()[0, 0, 0]) for f in frames] == [(0, 0), (0.1, 1), (0.2, 2)]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
@pytest.mark.parametrize("kept", [0, 0.5, 0.8])
def test_a_cut_off_video_is_reported(tmp_path, suffix, kept):
    noise = np.random.default_rng(0).integers(0, 255, (30, 48, 64, 3), np.uint8)
    path = write_clip(tmp_path / f"cut.{suffix}", list(noise))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(GazecastError, match=r"cut\..*cut off"):
        times(path)


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    path = write_clip(tmp_path / "old.avi", FRAMES[:2])
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert len(times(path)) == 2


def test_a_playlist_is_not_followed(tmp_path):
    write_clip(tmp_path / "other.mp4", FRAMES[:2])
    (path := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(GazecastError, match="not a video"):
        open_clip(path)


@pytest.mark.parametrize(
    ("suffix", "codec"), [("mp4", "aac"), ("mkv", "pcm_s16le"), ("avi", "mp3"), ("wmv", "wmav2")]
)
def test_writing_keeps_the_sound(tmp_path, suffix, codec):
    source = write_clip(
        tmp_path / f"in.{suffix}",
        FRAMES,
        sound=codec,
        codec="wmv2" if suffix == "wmv" else "libx264",
    )
    with write_video(tmp_path / "out.mp4", fps=25, source=open_clip(source)) as write:
        for frame in open_clip(source):
            write(frame.rgb(), frame.time_s)
    with av.open(str(tmp_path / "out.mp4")) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert len(samples) / 48_000 == pytest.approx(1.2, abs=0.08)
    assert np.abs(np.fft.rfft(samples)).argmax() * 48_000 / len(samples) == pytest.approx(
        440, abs=2
    )
    assert times(tmp_path / "out.mp4") == pytest.approx(np.arange(30) / 25, abs=2e-3)


@pytest.mark.parametrize("times_s", [[0], [0, 0.04, 0.3, 0.31, 0.9], [5, 5.04, 5.08]])
def test_writing_keeps_timing_and_colour_at_odd_sizes(tmp_path, times_s):
    with write_video(path := tmp_path / "out.mp4", fps=25) as write:
        for time_s in times_s:
            write(np.full((45, 63, 3), (200, 40, 90), np.uint8), time_s)
    assert times(path) == pytest.approx(np.subtract(times_s, times_s[0]), abs=1e-3)
    assert next(iter(open_clip(path))).rgb()[20, 30] == pytest.approx((200, 40, 90), abs=4)


def test_an_interrupted_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), write_video(tmp_path / "out.mp4", fps=25) as write:
        write(FRAMES[0], 0)
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@given(st.lists(st.integers(-5, 130), max_size=12))
def test_each_time_gets_the_frame_then_on_screen(hundredths):
    frames = timed_frames([np.zeros((1, 1))] * 10, fps=10)
    shown = frames_shown_at(frames, [time / 100 for time in hundredths])
    indices = [round(10 * frame.time_s) for frame, count in shown for _ in range(count)]
    assert indices == [min(max(time // 10, 0), 9) for time in sorted(hundredths)]
