import json

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.analysis.footage import Footage
from gazecast.analysis.offsets import Guidance, frame_offsets
from gazecast.media.encoding import Encoding
from gazecast.media.images import save_picture
from gazecast.media.native import DEEP, from_pixels, planes
from gazecast.media.sources import open_clip
from gazecast.media.video_writer import write_video

from scenes import photo, write_clip


def grain(count, seed=0):
    return (
        np.random.default_rng(seed).integers(90, 160, (count, 128, 256, 1), np.uint8).repeat(3, 3)
    )


def left(image):
    return np.tile(np.arange(32) < 12, (16, 1)).astype(float)


def errors_left_and_right(source, coded):
    one, other = (
        np.array([planes(frame.native())[0] for frame in open_clip(path)], float)
        for path in (source, coded)
    )
    squares = (one - other) ** 2
    return squares[..., :64].mean(), squares[..., 192:].mean()


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("encode") / "grain.mp4", grain(8), sound="aac")


@pytest.mark.parametrize("codec", ["h264", "hevc"])
@pytest.mark.parametrize("preset", ["ultrafast", "superfast", "veryfast"])
def test_bits_move_to_where_people_look(clip, tmp_path, codec, preset):
    files = {strength: tmp_path / f"{strength}.mp4" for strength in (0, 1)}
    for strength, file in files.items():
        gazecast.encode(
            clip, codec=codec, crf=20, preset=preset, strength=strength, model=left, out=file
        )
    plain, guided = (errors_left_and_right(clip, file) for file in files.values())
    assert plain[0] == pytest.approx(plain[1], rel=0.2)
    assert guided[0] < 1.2 * plain[0]
    assert guided[1] > 3 * guided[0]
    assert files[1].stat().st_size < 0.9 * files[0].stat().st_size
    with av.open(files[1]) as container:
        assert (container.streams.video[0].name, len(container.streams.audio)) == (codec, 1)


@pytest.mark.parametrize(("codec", "is_deep"), [("h264", False), ("hevc", True)])
def test_six_steps_of_offset_double_the_quantiser(tmp_path, codec, is_deep):
    frames = [from_pixels(pixels) for pixels in grain(3)]
    frames = [frame.reformat(format=DEEP) for frame in frames] if is_deep else frames
    encoding = Encoding(codec, 10, "veryfast", guided=True)
    with write_video(tmp_path / "a.mp4", fps=25, encoding=encoding) as write:
        for index, frame in enumerate(frames):
            write(frame, index / 25, np.array([[0.0, 6.0]]))
    coded = next(iter(open_clip(tmp_path / "a.mp4"))).native()
    errors = planes(coded)[0].astype(float) - planes(frames[0])[0]
    assert errors[:, 128:].std() / errors[:, :128].std() == pytest.approx(2, rel=0.12)


def footage(grids, shots):
    count = len(grids)
    return Footage(64, 48, np.arange(count) / 6, np.array(shots), np.arange(count), np.array(grids))


def spot(column):
    grid = np.full((12, 16), 1e-4, np.float16)
    grid[6, column] = 1
    return grid


def test_offsets_glide_within_a_shot_and_jump_at_a_cut():
    grids = [spot(2)] * 12 + [spot(13)] * 12
    gliding, cut = (
        np.array(list(frame_offsets(footage(grids, shots), Guidance())))
        for shots in ([0] * 24, [0] * 12 + [1] * 12)
    )
    assert np.abs(np.diff(gliding, axis=0)).max() < 0.2 * np.ptp(gliding)
    assert np.allclose(cut[:12], cut[0], atol=1e-3) and np.allclose(cut[12:], cut[-1], atol=1e-3)
    assert cut[11, 6, 2] < 0 < cut[12, 6, 2]


def test_the_background_stays_as_it_is_when_attention_scatters():
    one, other = spot(2).round(), spot(6).round()
    grids = [one] * 12 + [(one + other) / 2] * 12
    offsets = np.array(list(frame_offsets(footage(grids, [0] * 24), Guidance())))
    assert np.ptp(offsets[:, :, 12:]) < 1e-4 < 2 < np.ptp(offsets[:, 6, 2])


@given(st.integers(0, 99), st.floats(0, 3))
def test_offsets_are_bounded_and_an_even_density_gets_none(seed, strength):
    peaky = np.random.default_rng(seed).dirichlet(np.full(192, 0.02)).reshape(12, 16)
    grids = [peaky.astype(np.float16), np.full((12, 16), 1 / 192, np.float16)]
    first, second = frame_offsets(footage(grids, [0, 1]), Guidance(strength))
    assert np.ptp(first) <= 23 * strength
    assert np.abs(second).max() < 1e-4


def test_a_folder_resumes_and_offsets_come_alone(clip, cli, tmp_path):
    write_clip(tmp_path / "in.mkv", [photo(width=33, height=17)] * 3)
    save_picture(photo(), tmp_path / "poster.png")
    line = "encode", tmp_path, "-m", "gamma", "--json", "--out", tmp_path / "out"
    assert len(json.loads(cli(*line).out)["written"]) == 1
    assert len(json.loads(cli(*line).out)["skipped"]) == 1
    assert len(json.loads(cli(*line, "--strength", 0.5).out)["written"]) == 1
    (path,) = gazecast.encode(clip, model=left, out=None, offsets=tmp_path / "o.npz").written
    with np.load(path) as arrays:
        assert arrays["time_s"] == pytest.approx(np.arange(8) / 25)
        assert arrays["grid"][:, :, 0].max() < 0 < 8 < arrays["grid"][:, :, -1].min()


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--codec av1", "--strength 0"), ("--strength nan", "from 0 to 3"), ("--crf 70", "0 to 51")],
)
def test_what_cannot_be_done_is_refused(clip, cli, tmp_path, words, cause):
    run = cli("encode", clip, *words.split(), "--out", tmp_path)
    assert (run.status, cause in run.err, list(tmp_path.iterdir())) == (1, True, [])
