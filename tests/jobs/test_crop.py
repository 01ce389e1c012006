import io
import json
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import av
import cv2
import numpy as np
import PIL.Image
import polars as pl
import pytest
from PIL import ImageFile

import gazecast
from gazecast.media.images import load_picture, save_picture
from gazecast.media.medium import Still
from gazecast.media.sources import open_clip

from scenes import photo, square, write_clip


def is_red(pixels):
    return pixels[:, :, 0].astype(int) - pixels[:, :, 1] > 120


def test_a_still_is_cut_exactly_around_its_subject(cli, tmp_path):
    source = square(250, 120) + photo() // 32
    save_picture(source, tmp_path / "in.png")
    out = tmp_path / "out.png"
    run = cli("crop", tmp_path / "in.png", "--aspect", "9:16", "-m", "gamma", "-o", out, "--json")
    x, y, width, height = json.loads(run.out)["window"].values()
    assert (width, height) == (135, 240) and is_red(load_picture(out).rgb).sum() == 24 * 24
    assert np.array_equal(load_picture(out).rgb, source[y : y + height, x : x + width])


def test_a_large_sideways_photo_is_cut_upright_at_full_size_without_camera_data(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a camera"
    upright = square(1900, 700, side=200, size=(2400, 1400))
    PIL.Image.fromarray(np.rot90(upright)).save(tmp_path / "in.jpg", exif=exif)
    for name in ("out.jpg", "out.bmp"):
        gazecast.crop(tmp_path / "in.jpg", size="1000x900", model="gamma", out=tmp_path / name)
        with PIL.Image.open(tmp_path / name) as cropped:
            assert cropped.size == (1000, 900) and not cropped.getexif()
            assert is_red(np.asarray(cropped)).sum() == pytest.approx(200 * 200, rel=0.03)


def test_transparency_is_kept(tmp_path):
    pixels = np.dstack([square(200, 120), 255 * is_red(square(200, 120)).astype(np.uint8)])
    PIL.Image.fromarray(pixels).save(tmp_path / "in.png")
    x = gazecast.crop(tmp_path / "in.png", aspect=1, model="gamma", out=tmp_path / "o.png").window.x
    with PIL.Image.open(tmp_path / "o.png") as cropped:
        assert np.array_equal(cropped, pixels[:, x : x + 240])


def test_a_video_keeps_its_subject_timing_and_sound_and_jumps_at_the_cut(cli, tmp_path):
    frames = [square(70, 120)] * 22 + [square(250, 120, ground=(40, 40, 40))] * 28
    clip = write_clip(tmp_path / "in.mp4", frames, sound="aac")
    out, table = tmp_path / "out.mp4", tmp_path / "path.csv"
    run = cli("crop", clip, "--aspect", "9:16", "-m", "gamma", "-o", out, "--path-csv", table)
    assert "136 x 240 through 2 shots" in run.out
    cropped = list(open_clip(out))
    assert [frame.time_s for frame in cropped] == pytest.approx(np.arange(50) / 25)
    assert min(is_red(frame.rgb()).sum() for frame in cropped) > 22 * 22
    path = pl.read_csv(table)
    assert path.columns == ["frame", "time_s", "x", "y", "width", "height", "shot"]
    assert np.flatnonzero(np.diff(path["x"])).tolist() == [21]
    with av.open(str(clip)) as before, av.open(str(out)) as after:
        sound = [[bytes(packet) for packet in one.demux(audio=0)] for one in (before, after)]
    assert sound[0] == sound[1]


@pytest.mark.parametrize(("size", "rotation"), [((321, 241), 0), ((320, 240), 90)])
def test_one_frame_odd_sides_and_rotation(tmp_path, size, rotation):
    clip = write_clip(tmp_path / "in.mp4", [square(160, 120, size=size)], rotation=rotation)
    result = gazecast.crop(clip, aspect="1:1", model="gamma", out=tmp_path / "out.mp4")
    (frame,) = open_clip(tmp_path / "out.mp4")
    assert (frame.width, frame.height) == result.window[2:] == (240, 240)
    assert is_red(frame.rgb()).sum() > 22 * 22 and 0.5 < result.kept <= 1


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("in.png", ["-o", "in.png"], "is an input"),
        ("in.mp4", ["--path-csv", "in.mp4"], "is an input"),
        ("in.mp4", ["-o", "o.mp4", "--path-csv", "o.mp4"], "ends in .csv"),
        ("in.png", ["-o", "o.mp4"], "ends in .png"),
        ("in.png", ["-o", "-"], "is for video"),
        ("in.mp4", ["in.png", "-o", "-"], "one input"),
        ("in.mp4", ["in.png", "-o", "o.mp4"], "is one file"),
        ("in.mp4", ["--delay", "-1"], "--delay runs"),
        ("in.png", ["--quality", "0"], "--quality runs"),
    ],
)
def test_bad_outputs_are_refused_and_nothing_changes(
    cli, tmp_path, monkeypatch, source, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    save_picture(photo(), tmp_path / "in.png")
    write_clip(tmp_path / "in.mp4", [photo()] * 2)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = cli("crop", source, "--aspect", "1:1", "-m", "gamma", *arguments)
    assert run.status == 1 and cause in run.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def two_squares(size=(320, 240)):
    picture = square(60, 120, size=size)
    picture[108:132, 248:272] = (30, 30, 220)
    return picture


def test_a_thumbnail_of_a_large_photo_takes_one_small_decoding(tmp_path, monkeypatch):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    upright = square(3600, 1500, side=300, size=(4000, 3000))
    PIL.Image.fromarray(np.rot90(upright)).save(tmp_path / "in.jpg", exif=exif)
    decoded = []
    monkeypatch.setattr(ImageFile.ImageFile, "load_end", lambda image: decoded.append(image.size))
    result = gazecast.crop(tmp_path / "in.jpg", resize="200x200", model="gamma", out=tmp_path / "t")
    assert decoded == [(375, 500)] and result.window == (1000, 0, 3000, 3000)
    thumbnail = load_picture(result.written[0]).rgb
    assert thumbnail.shape == (200, 200, 3)
    assert np.argwhere(is_red(thumbnail)).mean(axis=0) == pytest.approx((99.5, 172.8), abs=1)


@pytest.mark.parametrize("mode", ["P", "1", "RGBA", "CMYK", "I;16"])
def test_any_kind_of_picture_can_be_resized(tmp_path, mode):
    grey = PIL.Image.fromarray(square(160, 120, side=100, colour=(255,) * 3, ground=(0,) * 3))
    deep = PIL.Image.fromarray(np.asarray(grey)[:, :, 0] * np.uint16(257))
    (deep if mode == "I;16" else grey.convert(mode)).save(tmp_path / "in.tif")
    gazecast.crop(tmp_path / "in.tif", resize="48x36", model="center", out=tmp_path / "o.tif")
    assert (load_picture(tmp_path / "o.tif").rgb[:, :, 0] > 128).sum() == pytest.approx(225, abs=32)


def test_size_codec_and_quality_are_delivered(cli, tmp_path):
    clip = write_clip(tmp_path / "in.mp4", [photo()] * 3)
    common = "crop", clip, "--resize", "180x320", "-m", "center", "-o"
    cli(*common, tmp_path / "a.mp4", "--codec", "hevc", "--preset", "ultrafast")
    with av.open(str(tmp_path / "a.mp4")) as video:
        coded = video.streams.video[0].codec_context
        assert (coded.name, coded.width, coded.height) == ("hevc", 180, 320)
    for flag, small, large, kind in (("--crf", 40, 10, "mp4"), ("--quality", 20, 90, "jpg")):
        files = [tmp_path / f"{value}.{kind}" for value in (small, large)]
        for file in files:
            cli(*common, file, flag, file.stem)
        assert 2 * files[0].stat().st_size < files[1].stat().st_size


@pytest.mark.parametrize("is_video", [False, True])
def test_split_and_padded_layouts_show_both_subjects(tmp_path, is_video):
    source = write_clip(tmp_path / "in.mp4", [two_squares()] * 3) if is_video else two_squares()
    for layout in ("split", "pad"):
        result = gazecast.crop(source, resize="180x320", layout=layout, model="gamma", out=tmp_path)
        rgb = next(iter((open_clip if is_video else Still)(result.written[0]))).rgb()
        red, blue = (np.argwhere(is_red(rgb[:, :, ::way])).mean(axis=0) for way in (1, -1))
        if layout == "split":
            assert [*red, *blue] == pytest.approx([80, 90, 240, 90], abs=50)
            assert result.tables()["path"]["second_x"][0] == result.second_window.x > 100
        else:
            assert [*red, *blue] == pytest.approx([159.5, 33.3, 159.5, 145.7], abs=1)
            assert np.abs(rgb[:80].astype(int) - 128).max() < 5
        assert np.abs(result.picture().astype(int) - rgb).mean() < 2


def test_keep_outranks_attention(cli, tmp_path):
    clip = write_clip(tmp_path / "in.mp4", [square(270, 120)] * 3)
    run = cli("crop", clip, "--aspect", "9:16", "--keep", "10,10,30,30", "-m", "gamma", "--json")
    assert max(json.loads(run.out)["path"]["x"]) <= 10


@pytest.mark.parametrize("suffix", ["png", "mp4"])
def test_bars_go_and_a_folder_of_maps_still_lines_up(tmp_path, suffix):
    barred = np.pad(photo(width=240) // 2 + 60, ((0, 0), (80, 80), (0, 0)))
    source, heat = (
        tmp_path / f"in.{suffix}",
        square(130, 120, colour=(255,) * 3, ground=(0,) * 3, size=(400, 240)),
    )
    (tmp_path / "maps").mkdir()
    for path, picture in ((source, barred), (tmp_path / "maps" / source.name, heat)):
        write_clip(path, [picture] * 3) if suffix == "mp4" else save_picture(picture, path)
    assert gazecast.crop(source, aspect=1, model=tmp_path / "maps").window == (80, 0, 240, 240)
    narrow = gazecast.crop(source, size="60x240", model=tmp_path / "maps").window
    assert narrow.x + 30 == pytest.approx(130, abs=6)


def test_a_poster_is_sharp_and_lit(tmp_path):
    blurred = cv2.GaussianBlur(photo(), (0, 0), 3)
    frames = [photo() * 0, blurred, photo() // 6, photo(), blurred]
    clip = write_clip(tmp_path / "in.mp4", [frame for frame in frames for _ in range(10)])
    result = gazecast.crop(clip, aspect=1, out=tmp_path / "poster.png")
    assert 1.2 <= result.time_s < 1.6 and result.path is None
    expected = photo()[:, result.window.x :][:, :240].astype(int)
    assert np.abs(load_picture(tmp_path / "poster.png").rgb - expected).mean() < 6


def test_frames_too_large_to_hold_are_read_again_to_the_same_video(tmp_path, monkeypatch):
    clip = write_clip(tmp_path / "in.mp4", [square(60 + 4 * step, 120) for step in range(50)])
    result = gazecast.crop(clip, aspect="9:16", model="gamma", out=tmp_path / "held.mp4")
    result.save(tmp_path / "saved.mp4")
    monkeypatch.setattr("gazecast.jobs.cropping._MOST_HELD_BYTES", 0)
    gazecast.crop(clip, aspect="9:16", model="gamma", out=tmp_path / "again.mp4")
    assert np.ptp(result.path.x) > 60
    assert len({(tmp_path / f"{n}.mp4").read_bytes() for n in ("held", "saved", "again")}) == 1


def test_a_folder_is_cropped_past_a_bad_file_and_resumes(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_picture(photo(), tmp_path / "in/a.jpg")
    save_picture(photo(), tmp_path / "in/deep/a.png")
    write_clip(tmp_path / "in/b.mov", [photo()] * 3, sound="pcm_s16le")
    Path("in/bad.jpg").write_text("no picture")
    Path("keep.json").write_text('{"a": [0, 0, 9, 9]}')
    options = {"resize": "64x64", "keep": "keep.json", "model": "center", "out": "in/out"}
    batch = gazecast.crop_many("in", path_csv="paths", **options)
    assert sorted(path.as_posix() for path in batch.written) == [
        *("in/out/a_crop.jpg", "in/out/b_crop.mp4", "in/out/deep/a_crop.png"),
        *("paths/a_path.csv", "paths/b_path.csv", "paths/deep/a_path.csv"),
    ]
    assert [failure.input.name for failure in batch.failed] == ["bad.jpg"]
    assert "b.mov" in batch.notes[0] and "AAC" in batch.notes[0]
    assert batch.tables()["crops"]["x"].to_list() == [0, 0, 0]
    assert len(gazecast.crop_many("in", **options).skipped) == 3
    assert len(gazecast.crop_many("in", quality=50, **options).written) == 3
    Path("keep.json").write_text('{"a": [300, 0, 9, 9]}')
    assert gazecast.crop_many("in", quality=50, **options).crops[0].window.x >= 69
    run = cli("crop", "in/a.jpg", "in/b.mov", "--aspect", "1:1", "-m", "center")
    assert run.status == 0 and "in/b.mov" in run.out and "wrote" not in run.out


LIVE = [sys.executable, "-m", "gazecast", "crop", "-", "--aspect", "9:16", "-m", "gamma", "-o", "-"]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_between_two_ffmpeg_pipes(tmp_path):
    clip = write_clip(tmp_path / "in.mp4", [square(250, 120)] * 30, sound="aac")
    ffmpeg = ["ffmpeg", "-v", "error", "-i"]
    sent = subprocess.check_output([*ffmpeg, clip, "-c", "copy", "-f", "matroska", "-"])
    done = subprocess.run([*LIVE, "--json"], input=sent, capture_output=True, check=True)
    assert len(json.loads(done.stderr)["path"]["x"]) == 30
    subprocess.run([*ffmpeg, "-", "-c", "copy", tmp_path / "o.mp4"], input=done.stdout, check=True)
    assert [is_red(f.rgb()).sum() > 22 * 22 for f in open_clip(tmp_path / "o.mp4")] == [True] * 30
    with av.open(str(tmp_path / "o.mp4")) as video:
        assert video.streams.audio


@pytest.mark.parametrize(("delay_s", "held"), [(0, 0), (0.4, 10)])
def test_a_stream_comes_out_its_delay_behind(delay_s, held):
    def frames_in(content):
        with suppress(av.FFmpegError), av.open(io.BytesIO(content)) as video:
            return sum(packet.size > 0 for packet in video.demux())
        return 0

    frame = b"FRAME\n" + cv2.cvtColor(square(250, 120), cv2.COLOR_RGB2YUV_I420).tobytes()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*LIVE, "--delay", str(delay_s)], **pipes) as live:
        (watchdog := threading.Timer(120, live.kill)).start()
        live.stdin.write(b"YUV4MPEG2 W320 H240 F25:1 Ip A1:1 C420\n" + 30 * frame)
        live.stdin.flush()
        # The container gives a frame up when the next begins.
        early = b""
        while frames_in(early) < 29 - held and (more := live.stdout.read1()):
            early += more
        rest = live.communicate()[0]
        watchdog.cancel()
    assert 29 - held <= frames_in(early) <= 30 - held and frames_in(early + rest) == 30
