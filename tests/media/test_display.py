"""What a player shows: turned, in the right colours, uncombed, and on a ground."""

import io
import itertools

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from av.stream import Disposition
from PIL import Image, PngImagePlugin

import gazecast
from gazecast.media.encoding import Encoding
from gazecast.media.hdr import HLG, PQ, Colours, for_ordinary_screen
from gazecast.media.images import load_picture
from gazecast.media.native import blank_like, cropped, planes
from gazecast.media.original import save_part
from gazecast.media.sources import is_clip, open_clip
from gazecast.media.video_writer import write_video

from scenes import photo, write_clip

PHOTO = cv2.GaussianBlur(photo(width=160, height=120), (0, 0), 1.5)
DIM = (PHOTO * 0.8).astype(np.uint8)
"""Below the level at which highlights roll off."""


def error(pixels, expected):
    assert pixels.shape == expected.shape
    return np.abs(pixels - expected.astype(int)).mean()


def rewritten(path, **encoding):
    clip, out = open_clip(path), path.with_name("out.mp4")
    with write_video(out, fps=clip.fps, source=clip, encoding=Encoding(**encoding)) as write:
        for frame in clip:
            write(frame.native(), frame.time_s)
    return out


def first_frames(path):
    """As read, and after its native frames were written."""
    return [next(iter(open_clip(file))).rgb() for file in (path, rewritten(path, crf=10))]


def as_hdr(rgb, transfer, gamma):
    """By BT.2087 and BT.2100, with white at 203 cd/m²."""
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * (rgb / 255) ** gamma @ np.transpose(to_2020)
    if transfer == PQ:
        y = (nits / 10_000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375
    scene = (nits / 1000) ** (1 / 1.2)
    high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)


def lettering(level):
    """Artwork on the right of a clear sheet."""
    artwork = np.full((64, 192, 4), (level, level, level, 0), np.uint8)
    artwork[20:44, 140:180, 3] = 255
    return artwork


@pytest.mark.parametrize(("turns", "mirrored"), list(itertools.product(range(4), [False, True])))
def test_all_eight_display_matrices(encode, turns, mirrored):
    def tag(_, stream):  # FFmpeg turns anticlockwise, and then mirrors.
        stream.set_display_rotation(90 * turns, hflip=mirrored)

    path = encode("a.mp4", [PHOTO], "libx264", "yuv420p", options={"crf": "10"}, prepare=tag)
    expected = np.rot90(PHOTO, turns)[:, :: -1 if mirrored else 1]
    assert all(error(shown, expected) < 4 for shown in first_frames(path))
    assert error(planes(next(iter(open_clip(path))).native())[0], expected.mean(axis=2)) < 15


@pytest.mark.parametrize("matrix", [1, 6, 9])
@pytest.mark.parametrize("colour_range", [1, 2])
@pytest.mark.parametrize("layout", ["yuv420p", "yuv422p10le"])
def test_the_stated_matrix_and_range_are_used_and_kept(encode, matrix, colour_range, layout):
    red = np.full((48, 64, 3), (220, 30, 60), np.uint8)
    tags = {"colorspace": matrix, "color_range": colour_range, "color_trc": 1}
    path = encode("a.mkv", [red], "libx264", layout, tags=tags)
    assert all(error(shown, red) < 3 for shown in first_frames(path))
    with av.open(str(path.with_name("out.mp4"))) as container:
        frame = next(container.decode(video=0))
    assert {tag: getattr(frame, tag) for tag in tags} == tags
    black = blank_like(next(iter(open_clip(path))).native(), 16, 16)
    assert black.to_ndarray(format="rgb24").max() <= 1


def test_untagged_hd_keeps_its_colours_in_a_player_when_made_small(encode, tmp_path):
    clip = open_clip(encode("a.mp4", [np.zeros((720, 1280, 3), np.uint8)], "libx264", "yuv420p"))
    with write_video(tmp_path / "small.mp4", fps=25, source=clip) as write:
        write(cropped(next(iter(clip)).native(), 0, 0, 200, 200), 0)
    with av.open(str(tmp_path / "small.mp4")) as container:
        assert next(container.decode(video=0)).colorspace == 1


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("codec", [None, "h264", "av1"])
def test_hdr_is_tone_mapped_to_be_seen_and_kept_to_be_written(encode, transfer, codec):
    signal = np.rint(65535 * as_hdr(DIM, transfer, 2.4)).astype(np.uint16)
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": transfer}
    levels = "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    options = {"crf": "8", "x264-params": f"mastering-display={levels}:cll=900,300"}
    path = encode("a.mp4", [signal] * 2, "libx264", "yuv420p10le", options=options, tags=tags)
    source, copy = open_clip(path), open_clip(out := rewritten(path, codec=codec, crf=8))
    assert all(error(next(iter(clip)).rgb(), DIM) < 4 for clip in (source, copy))
    with av.open(str(out)) as container:
        assert container.streams.video[0].codec_context.codec.canonical_name == (codec or "hevc")
        frame = next(container.decode(video=0))
    assert frame.format.name == "yuv420p10le"
    assert {tag: getattr(frame, tag) for tag in tags} == tags

    def stated(clip):
        parts = np.frombuffer(clip.side_data["MASTERING_DISPLAY_METADATA"], np.int32, 20)
        return [*parts[::2] / parts[1::2], *clip.side_data["CONTENT_LIGHT_LEVEL"]]

    assert stated(copy) == pytest.approx(stated(source), abs=1e-3)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize(("x", "y"), [(0, 0), (35, 0), (36, 21), (79, 59)])
def test_a_native_crop_may_begin_at_any_pixel(encode, layout, x, y):
    (frame,) = open_clip(encode("a.mkv", [PHOTO], "ffv1", layout))
    part = cropped(frame.native(), x, y, 80, 60).to_ndarray(format="rgb24")
    assert error(part, PHOTO[y : y + 60, x : x + 80]) < 3


def test_a_crop_of_hdr_looks_like_its_original(cases, tmp_path):
    x, y, width, height = gazecast.crop(
        cases / "hlg.mp4", aspect="9:16", out=tmp_path / "a.mp4"
    ).window
    expected, written = load_picture(cases / "left.png").rgb, open_clip(tmp_path / "a.mp4")
    assert written.is_hdr
    assert error(next(iter(written)).rgb(), expected[y : y + height, x : x + width]) < 4


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_highlights_roll_off_and_do_not_clip(transfer):
    ramp = np.linspace(0, 65535, 1000).astype(np.uint16)[None, :, None].repeat(3, axis=2)
    shown = for_ordinary_screen(ramp, Colours(9, transfer), 2.4)[0, :, 1].astype(int)
    white = shown[750 if transfer == HLG else 580]
    assert (np.diff(shown) >= 0).all() and shown[0] == 0
    assert 225 < white < 240 and shown[-1] > 250


def test_hlg_made_by_zimg_looks_like_its_original(cases):
    shown = next(iter(open_clip(cases / "hlg.mp4"))).rgb()
    assert error(shown, load_picture(cases / "left.png").rgb) < 2


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("suffix", ["png", "heic", "avif"])
def test_hdr_stills_are_tone_mapped(tmp_path, transfer, suffix):
    signal = Image.fromarray(np.rint(255 * as_hdr(DIM, transfer, 2.2)).astype(np.uint8))
    path = tmp_path / f"a.{suffix}"
    if suffix == "png":
        (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([9, transfer, 0, 1]))
        signal.save(path, pnginfo=chunks)
    elif suffix == "heic":
        stated = {"color_primaries": 9, "transfer_characteristics": transfer}
        pillow_heif.from_pillow(signal).save(path, quality=95, **stated)
    else:
        signal.save(content := io.BytesIO(), "AVIF", quality=100, subsampling="4:4:4")
        before, _, after = content.getvalue().partition(b"colrnclx")
        path.write_bytes(before + b"colrnclx" + bytes([0, 9, 0, transfer]) + after[4:])
    save_part(picture := load_picture(path), (0, 0, 80, 60), tmp_path / "part.png")
    assert error(picture.rgb, DIM) < 4
    assert np.array_equal(load_picture(tmp_path / "part.png").rgb, picture.rgb[:60, :80])


def test_interlaced_video_is_not_combed(encode):
    def field(step):
        return np.roll(PHOTO, 6 * step, axis=1)

    odd_rows = np.arange(120)[:, None, None] % 2 == 1
    woven = [np.where(odd_rows, field(2 * i + 1), field(2 * i)) for i in range(6)]
    options = {"crf": "10", "x264-params": "interlaced=1"}
    path = encode("a.ts", woven, "libx264", "yuv444p", options=options)

    def combing(rgb):
        return np.abs(np.diff(rgb.astype(int), 2, axis=0)).mean()

    for clip in (open_clip(path), open_clip(rewritten(path))):
        frames = list(clip)
        assert np.diff([frame.time_s for frame in frames]) == pytest.approx([0.04] * 5)
        assert max(combing(frame.rgb()) for frame in frames) < combing(woven[0]) / 5


@pytest.mark.parametrize(
    ("name", "codec", "layout"),
    [("a.webm", "libvpx-vp9", "yuva420p"), ("a.mov", "qtrle", "argb"), ("a.mov", "png", "rgba")],
)
@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (150, 255), (255, 0)])
def test_a_transparent_clip_lies_on_a_ground_that_shows_it(
    encode, name, codec, layout, ink, ground
):
    path = encode(name, [0 * lettering(ink), *[lettering(ink)] * 5], codec, layout)
    for file in (path, rewritten(path)):
        *_, last = open_clip(file)
        assert last.rgb()[32, [20, 160], 1].tolist() == pytest.approx([ground, ink], abs=4)


def test_white_artwork_is_shown_on_black_but_a_white_card_on_white():
    card = lettering(255)
    card[8:56, 30:160] = 255
    card[14:50:4, 36:150, :3] = 0
    for source in (lambda pixels: pixels, Image.fromarray):
        assert load_picture(source(lettering(255))).rgb[32, [5, 160], 0].tolist() == [0, 255]
        assert load_picture(source(card)).rgb[32, 5, 0] == 255


def test_cover_art_is_not_the_video(tmp_path):
    with av.open(str(path := tmp_path / "a.mp4"), "w") as container:
        cover = container.add_stream("mjpeg", width=32, height=32, pix_fmt="yuvj420p")
        cover.disposition = Disposition.attached_pic
        video = container.add_stream("libx264", rate=25, width=160, height=120)
        container.mux([*cover.encode(av.VideoFrame(32, 32, "yuvj420p")), *cover.encode(None)])
        for _ in range(3):
            container.mux(video.encode(av.VideoFrame.from_ndarray(PHOTO)))
        container.mux(video.encode(None))
    assert [frame.width for frame in open_clip(path)] == [160] * 3


@pytest.mark.parametrize("suffix", ["gif", "png", "apng", "webp", "avif"])
def test_an_animated_picture_is_a_clip(tmp_path, suffix):
    pictures = [np.roll(PHOTO, 30 * index, axis=1) for index in range(3)]
    first, *rest = map(Image.fromarray, pictures)
    first.save(still := tmp_path / f"still.{suffix}")
    path = tmp_path / f"moving.{suffix}"
    first.save(path, save_all=True, append_images=rest, duration=[100, 300, 1000])
    assert is_clip(path) and not is_clip(still)
    for clip in (open_clip(path), open_clip(rewritten(path))):
        frames = list(clip)
        assert [frame.time_s for frame in frames] == pytest.approx([0, 0.1, 0.4])
        assert all(error(f.rgb(), p) < 7 for f, p in zip(frames, pictures, strict=True))
    with av.open(str(clip.path)) as container:
        assert container.duration / av.time_base == pytest.approx(1.4)


def test_the_pages_of_a_tiff_are_no_clip(tmp_path):
    page = Image.fromarray(PHOTO)
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page])
    assert not is_clip(tmp_path / "a.tif")


@pytest.mark.parametrize("size", [(63, 48), (64, 45), (63, 45)])
def test_native_frames_of_odd_sizes_are_written(encode, size):
    picture = PHOTO[: size[1], : size[0]]
    shown, written = first_frames(encode("a.mkv", [picture], "ffv1", "yuv444p"))
    assert written.shape == (46 if size[1] == 45 else 48, 64, 3)
    assert error(written[: size[1], : size[0]], shown) < 4


def test_an_overlay_of_untagged_video_leaves_the_guess_to_the_player(tmp_path):
    clip = write_clip(tmp_path / "a.mp4", [photo()] * 2)
    (overlay,) = gazecast.predict(clip, model="center", out=tmp_path / "out").written
    for path in (clip, overlay):
        with av.open(path) as container:
            assert next(container.decode(video=0)).colorspace == 2
