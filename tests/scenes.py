"""Pictures, clips and studies with known answers."""

from contextlib import suppress
from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
import pytest
from skimage import data

from gazecast.media.images import save_picture


@cache
def photo(name="astronaut", width=320, height=240):
    """One of scikit-image's own photographs: astronaut, coffee, chelsea or rocket."""
    image = cv2.resize(getattr(data, name)(), (width, height), interpolation=cv2.INTER_AREA)
    image.flags.writeable = False
    return image


def square(x, y, *, side=24, colour=(220, 30, 30), ground=(128, 128, 128), size=(320, 240)):
    """A square centred on (x, y) on a plain ground."""
    image = np.full((size[1], size[0], 3), ground, np.uint8)
    top, left = round(y - side / 2), round(x - side / 2)
    image[max(top, 0) : top + side, max(left, 0) : left + side] = colour
    return image


def peak(values):
    """The (x, y) of a map's highest cell, as fractions of its sides."""
    row, column = np.unravel_index(values.argmax(), values.shape)
    return (column + 0.5) / values.shape[1], (row + 0.5) / values.shape[0]


def correlation(first, second):
    return np.corrcoef(np.ravel(first), np.ravel(second))[0, 1]


def symlink(path, target):
    """Make `path` a link, or skip the test where the user may not, as is usual on Windows."""
    with suppress(OSError):
        path.symlink_to(target, target.is_dir())
    if not path.is_symlink():
        pytest.skip("symbolic links cannot be made")


def write_clip(
    path, frames, *, fps=25, times_ms=None, places=None, sound=None, rotation=0, codec="libx264"
):
    """Encode frames without the code under test.

    `places` are the frames' ticks on a clock that runs at `fps`. `sound` names an audio codec.
    """
    with av.open(str(path), "w") as container:
        video = container.add_stream(codec, rate=fps)
        encoder = video.codec_context
        encoder.height, encoder.width = frames[0].shape[:2]
        if codec == "libx264":
            encoder.pix_fmt = "yuv444p" if encoder.height % 2 or encoder.width % 2 else "yuv420p"
            encoder.options = {"crf": "12", "preset": "veryfast"}
        if times_ms is not None:
            video.time_base = video.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream(sound, rate=48_000, layout="mono") if sound else None
        if sound == "wmav2":
            audio.codec_context.bit_rate = 64_000
        for index, pixels in zip(places or range(len(frames)), frames, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            frame.pts = index if times_ms is None else int(times_ms[index])
            for packet in video.encode(frame):
                packet.duration = 1 if times_ms is None else round(1000 / fps)
                container.mux(packet)
        for packet in video.encode(None):
            packet.duration = 1 if times_ms is None else round(1000 / fps)
            container.mux(packet)
        if audio:
            tone = 8000 * np.sin(2 * np.pi * 440 * np.arange(48_000 * len(frames) // fps) / 48_000)
            frame = av.AudioFrame.from_ndarray(tone.astype(np.int16)[None], "s16", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            container.mux([*audio.encode(frame), *audio.encode(None)])
    return path


def write_study(folder, *, stills=8, clips=0, observers=6, seed=0):
    """A study whose observers look at a red square on a faint texture."""
    random = np.random.default_rng(seed)
    rows = ["stimulus,observer,x,y,onset_ms,duration_ms"]
    (folder / "stimuli").mkdir(parents=True)
    for index in range(stills + clips):
        x, y = random.uniform([70, 50], [210, 190])
        texture = cv2.resize(random.integers(0, 24, (18, 24, 3), np.uint8), (320, 240))
        is_clip = index >= stills
        name = f"{index}.mp4" if is_clip else f"{index}.png"
        if is_clip:
            frames = [square(x + step, y) + texture for step in range(40)]
            write_clip(folder / "stimuli" / name, frames)
        else:
            save_picture(square(x, y) + texture, folder / "stimuli" / name)
        for observer in range(observers):
            for step in range(8):
                gaze_x, gaze_y = random.normal([x + is_clip * 5 * step, y], 7)
                rows.append(f"{name},p{observer},{gaze_x:.1f},{gaze_y:.1f},{200 * step},200")
    (folder / "fixations.csv").write_text("\n".join(rows) + "\n")
    return folder
