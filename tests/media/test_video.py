import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from gazecast import GazecastError
from gazecast.media.clips import timed_frames
from gazecast.media.images import save_picture
from gazecast.media.schedule import frames_shown_at
from gazecast.media.sources import is_clip, open_clip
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


def test_avi_frames_count_from_zero(tmp_path):
    path = write_clip(tmp_path / "a.AVI", FRAMES, fps=20)
    assert times(path) == pytest.approx(np.arange(30) / 20)
    assert open_clip(path).span_s() == pytest.approx((0, 1.5))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotation_tag_is_applied(tmp_path, degrees):
    # FFmpeg's display matrix holds the anticlockwise turn that a player makes.
    stored = [np.rot90(FRAMES[0], -degrees // 90)]
    clip = open_clip(write_clip(tmp_path / "a.mp4", stored, rotation=degrees))
    assert (clip.width, clip.height) == (160, 120)
    assert np.abs(next(iter(clip)).rgb() - FRAMES[0].astype(int)).mean() < 6


def test_frame_folders_are_in_natural_order_in_any_case(tmp_path):
    for level, name in enumerate(["1.png", "2.PNG", "10.png", ".hidden.png"]):
        save_picture(np.full((8, 8, 3), level, np.uint8), tmp_path / name)
    frames = list(open_clip(tmp_path, fps=10))
    assert [(f.time_s, f.rgb()[0, 0, 0]) for f in frames] == [(0, 0), (0.1, 1), (0.2, 2)]


def test_an_animated_gif_is_a_clip(tmp_path):
    first, *rest = map(Image.fromarray, FRAMES[:3])
    first.save(tmp_path / "still.gif")
    first.save(tmp_path / "moving.gif", save_all=True, append_images=rest, duration=100)
    assert not is_clip(tmp_path / "still.gif") and is_clip(tmp_path / "moving.gif")
    assert times(tmp_path / "moving.gif") == pytest.approx([0, 0.1, 0.2])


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
