import json

import av
import numpy as np
import PIL.Image
import polars as pl
import pytest

import gazecast
from gazecast.media.images import load_picture, save_picture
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
        ("in.mp4", ["-o", "o.png"], "ends in .mp4"),
        ("in.png", ["-o", "o.mp4"], "ends in .png"),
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
