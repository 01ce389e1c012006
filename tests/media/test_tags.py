import struct

import av
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

import gazecast
from gazecast import GazecastError
from gazecast.media.images import load_picture
from gazecast.media.sources import open_clip
from gazecast.media.tags import copy_without_tags

from scenes import photo

SECRET = b"Ada Lovelace"
LATITUDE = (48.0, 51.0, 1234567.0)
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><creator>%s</creator></x:xmpmeta>' % SECRET
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def write_photo(path, **options):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, SECRET.decode()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: LATITUDE}
    text.add_text("Author", SECRET.decode())
    image, tags = Image.fromarray(photo(width=64, height=48)), dict(exif=exif.tobytes(), xmp=XMP)
    if path.suffix == ".heic":
        pillow_heif.from_pillow(image).save(path, icc_profile=PROFILE, **tags)
    else:
        image.save(path, icc_profile=PROFILE, comment=SECRET, pnginfo=text, **tags, **options)
    return path


def copied(source):
    before = source.read_bytes()
    copy_without_tags(source, target := source.with_stem("copy"))
    assert SECRET in before and source.read_bytes() == before
    for secret in (SECRET, struct.pack("<I", 1234567), struct.pack(">I", 1234567)):
        assert secret not in target.read_bytes()
    return target


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif", "heic"])
def test_a_photo_keeps_its_pixels_turn_and_profile(tmp_path, suffix):
    source = write_photo(tmp_path / f"a.{suffix}")
    copy = load_picture(target := copied(source))
    assert (copy.width, copy.height) == (48, 64)
    assert np.array_equal(copy.rgb, load_picture(source).rgb)
    if suffix != "heic":
        with Image.open(target) as image:
            assert image.info["icc_profile"] == PROFILE


def test_what_a_phone_appends_to_a_jpeg_goes(tmp_path):
    source = write_photo(tmp_path / "a.jpg", progressive=True, restart_marker_rows=1)
    source.write_bytes(source.read_bytes() * 2)
    assert np.array_equal(load_picture(copied(source)).rgb, load_picture(source).rgb)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "gif", "bmp"])
def test_a_picture_without_tags_is_copied_byte_for_byte(tmp_path, suffix):
    Image.fromarray(photo()).save(source := tmp_path / f"a.{suffix}")
    copy_without_tags(source, target := tmp_path / "copy")
    assert target.read_bytes() == source.read_bytes()


def shown(path):
    return [(frame.time_s, frame.rgb().tobytes()) for frame in open_clip(path)]


def test_an_animation_keeps_its_frames_and_times(tmp_path):
    later = [Image.fromarray(photo("coffee", 64, 48))]
    source = write_photo(tmp_path / "a.gif", append_images=later, duration=[70, 300], loop=0)
    assert shown(copied(source)) == shown(source) and len(shown(source)) == 2


def write_tagged_clip(path, codec, *, with_log=False):
    with av.open(str(path), "w") as container:
        container.metadata.update(artist=SECRET.decode(), location="+48.8577+002.2950/")
        video = container.add_stream(codec, rate=25, width=64, height=48)
        video.set_display_rotation(90)
        log = container.add_mux_stream("mov_text") if with_log else None
        for index in (0, 1, 2, 5, 6):
            frame = av.VideoFrame.from_ndarray(np.roll(photo(width=64, height=48), index, 1))
            frame.pts = index
            container.mux(video.encode(frame))
            if log:
                packet = av.Packet(len(SECRET * (index + 1)).to_bytes(2) + SECRET * (index + 1))
                packet.stream, packet.pts, packet.dts, packet.duration = log, index, index, 1
                packet.time_base = 1 / video.codec_context.framerate
                container.mux(packet)
        container.mux(video.encode(None))
    return path


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.mov", "mpeg4"),
        ("a.mkv", "libx264"),
        ("a.avi", "mpeg4"),
        ("a.wmv", "wmv2"),
    ],
)
def test_a_video_keeps_its_frames_times_and_turn(tmp_path, name, codec):
    source = write_tagged_clip(tmp_path / name, codec, with_log=name == "a.mov")
    if name == "a.wmv":  # It holds its tags as UTF-16.
        source.write_bytes(
            source.read_bytes().replace(SECRET.decode().encode("utf-16-le"), SECRET * 2)
        )
    target = copied(source)
    assert shown(target) == shown(source)
    with av.open(str(target)) as container:
        assert not {"artist", "location"} & {key.lower() for key in container.metadata}


def test_a_damaged_file_is_named(tmp_path):
    source = write_photo(tmp_path / "a.gif")
    source.write_bytes(source.read_bytes()[:-200])
    with pytest.raises(GazecastError, match=r"a\.gif: its tags cannot be removed"):
        copy_without_tags(source, tmp_path / "copy.gif")


def test_an_imported_study_holds_no_tags_in_pictures_or_frames(tmp_path):
    (frames := tmp_path / "stimuli/walk").mkdir(parents=True)
    for path in (frames / "1.jpg", frames / "2.jpg", frames.with_name("a.png")):
        write_photo(path)
    (gaze := tmp_path / "gaze.csv").write_text(
        "stimulus,observer,x,y,onset_ms,duration_ms\na.png,p,20,20,0,60\nwalk,p,20,20,0,60\n"
    )
    gazecast.import_study(gaze, out=tmp_path / "study", fps=25)
    copies = list((tmp_path / "study/stimuli").rglob("*.*"))
    assert len(copies) == 3 and not any(SECRET in path.read_bytes() for path in copies)
