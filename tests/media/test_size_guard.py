import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from gazecast.errors import GazecastError
from gazecast.media import size_guard
from gazecast.media.images import load_picture, picture_size
from gazecast.media.picture_file import opened_picture

SIZE = 336, 208


def encoded(kind, size=SIZE, **options):
    Image.new("L", size, 128).save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def declaring(kind, side):
    """A small picture whose header claims to be a square of that side."""
    if kind == "tiff":
        content = encoded(kind, compression="tiff_lzw")
        for tag, length in zip((256, 257), SIZE, strict=True):
            entry = struct.pack("<HHI", tag, 3, 1)
            content = content.replace(
                entry + struct.pack("<H", length), entry + struct.pack("<H", side)
            )
        return content
    layout = {"jpeg": ">HH", "webp": "<HH", "gif": "<HH", "avif": ">II"}[kind]
    stated = struct.pack(layout, *(SIZE[::-1] if kind == "jpeg" else SIZE))
    return encoded(kind).replace(stated, struct.pack(layout, side, side))


KINDS = pytest.mark.parametrize("kind", ["jpeg", "tiff", "webp", "gif", "avif"])


@KINDS
def test_a_header_just_within_the_limit_is_read(tmp_path, kind):
    (path := tmp_path / "a").write_bytes(declaring(kind, 15_800))
    assert picture_size(path) == (15_800, 15_800)


@KINDS
def test_a_picture_just_past_the_limit_is_refused_by_its_header(tmp_path, kind):
    (path := tmp_path / "big").write_bytes(declaring(kind, 15_900))
    with pytest.raises(GazecastError, match=r"big.*15900 x 15900 is past the limit of 250 mega"):
        picture_size(path)


def test_a_tiff_is_refused_for_the_size_of_its_tiles(tmp_path):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.zeros((16, 16), np.uint8), tile=(16, 16), compression="zlib")
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name in ("TileWidth", "TileLength"):
            tiff.pages.first.tags[name].overwrite(2**15)
    with pytest.raises(GazecastError, match="32768 x 32768 is past the limit"):
        load_picture(path)


def test_a_phones_avif_of_48_megapixels_opens(tmp_path):
    (path := tmp_path / "a.avif").write_bytes(encoded("avif", (8000, 6000), speed=10))
    assert load_picture(path).rgb.shape == (6000, 8000, 3)


def test_the_avif_decoder_is_held_to_the_limit_too(tmp_path, monkeypatch):
    """Its stream may be larger than its header says."""
    (path := tmp_path / "a.avif").write_bytes(encoded("avif"))
    monkeypatch.setattr(size_guard._ImageModule, "MAX_IMAGE_PIXELS", 1000)
    with pytest.raises(GazecastError):
        load_picture(path)


@KINDS
def test_the_programs_own_guard_holds_while_a_picture_is_open(tmp_path, monkeypatch, kind):
    (path := tmp_path / "a").write_bytes(encoded(kind, disposal=2))
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    with opened_picture(path) as image:
        with pytest.raises(Image.DecompressionBombError):
            Image.open(path)
        image.load()
        assert image.size == SIZE
