import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import Image, ImageFile

from gazecast.media.images import load_picture
from gazecast.media.original import save_part

from scenes import photo

BOX, PART = (31, 20, 101, 57), np.s_[20:77, 31:132]
GREY = photo()[:, :, 1]


@pytest.mark.parametrize("out", ["png", "tif", "bmp"])
@pytest.mark.parametrize(
    "write",
    [
        lambda path: Image.fromarray(photo()).convert("P").save(path, "GIF"),
        lambda path: Image.fromarray(photo()).convert("1").save(path, "PNG"),
        lambda path: Image.fromarray(photo()).convert("CMYK").save(path, "JPEG"),
        lambda path: Image.fromarray(GREY * np.uint16(257)).save(path, "PNG"),
        lambda path: Image.fromarray(np.dstack([photo(), GREY])).save(path, "PNG"),
        lambda path: tifffile.imwrite(path, photo() / np.float32(255), photometric="rgb"),
        lambda path: pillow_heif.from_pillow(Image.fromarray(photo())).save(path, format="HEIF"),
    ],
    ids=["palette", "one bit", "cmyk", "deep", "transparent", "floats", "heic"],
)
def test_a_part_looks_as_it_did_in_the_whole(tmp_path, write, out):
    write(source := tmp_path / "whole")
    save_part(picture := load_picture(source), BOX, path := tmp_path / f"part.{out}")
    assert np.array_equal(load_picture(path).rgb, picture.rgb[PART])


def test_a_part_takes_one_decoding_even_if_its_format_cannot_hold_it(tmp_path, monkeypatch):
    Image.fromarray(photo()).convert("CMYK").save(source := tmp_path / "whole.jpg")
    picture, decoded = load_picture(source, min_width_px=80), []
    monkeypatch.setattr(ImageFile.ImageFile, "load_end", lambda image: decoded.append(image.size))
    save_part(picture, BOX, tmp_path / "part.png")
    assert decoded == [(320, 240)]


@pytest.mark.parametrize("suffix", ["jpg", "png", "bmp", "tif", "avif", "webp"])
def test_pillows_own_size_guard_is_neither_asked_nor_changed(tmp_path, monkeypatch, suffix):
    exif = Image.Exif()
    exif[0x0112] = 1 if suffix == "bmp" else 6
    Image.new("RGB", (2000, 1600)).save(source := tmp_path / f"a.{suffix}", exif=exif, speed=10)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1_000_000)
    save_part(load_picture(source), (0, 0, 1500, 1500), part := tmp_path / "part.png")
    assert load_picture(part).width == 1500 and Image.MAX_IMAGE_PIXELS == 1_000_000
