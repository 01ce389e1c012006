"""A study of the Fixation Bank paper's size, made of the training clips of hevc."""

import csv
from pathlib import Path

from harness import data_folder

import av
import numpy as np

import gazecast
from gazecast.study.stimulus import FIRST_MOMENT_S
from gazecast.vision.resample import resize_image

CACHE = Path("gazecast-out/paper-size-bank")
PAPER_FRAMES = 23_670
EVERY_FRAME_PER_S = 60
CROPS = (
    (0, 0, 1, 1),
    (0, 0, 0.85, 0.85),
    (0.15, 0.15, 1, 1),
    (0.1, 0, 0.9, 0.8),
    (0.1, 0.2, 0.9, 1),
)


def write_640x480(path, pictures, fps):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", round(fps), {"preset": "ultrafast", "crf": "20"})
        stream.codec_context.width, stream.codec_context.height = 640, 480
        for picture in pictures:
            small = np.ascontiguousarray(resize_image(picture, (480, 640)))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(small, format="rgb24")))
        container.mux(stream.encode(None))
    return path


def cropped_frames(clip, crop):
    left, top, right, bottom = crop
    for frame in clip:
        picture = frame.rgb((540, 720))
        height, width = picture.shape[:2]
        yield picture[round(top * height) : round(bottom * height),
                      round(left * width) : round(right * width)]  # fmt: skip


def paper_size_study(cache):
    """The training clips, whole and then cropped, until they have the paper's number of frames."""
    folder = cache / "study"
    if (folder / "fixations.csv").exists():
        return folder
    (folder / "stimuli").mkdir(parents=True, exist_ok=True)
    training = gazecast.load_study(data_folder() / "hevc").split("train")
    rows, frames = [("stimulus", "observer", "x", "y", "onset_ms", "duration_ms")], 0
    for (index, crop), stimulus in ((c, s) for c in enumerate(CROPS) for s in training):
        if frames >= PAPER_FRAMES:
            break
        name, clip, gaze = f"{stimulus.path.stem}-{index}.mp4", stimulus.clip(), stimulus.fixations
        write_640x480(folder / "stimuli" / name, cropped_frames(clip, crop), clip.fps)
        left, top, right, bottom = crop
        x = 640 * (gaze.x / stimulus.width - left) / (right - left)
        y = 480 * (gaze.y / stimulus.height - top) / (bottom - top)
        columns = zip(gaze.observer, x, y, gaze.onset_ms, gaze.duration_ms, strict=True)
        rows += [(name, *row) for row in columns if 0 <= row[1] < 640 and 0 <= row[2] < 480]
        frames += clip.frame_count - np.ceil(FIRST_MOMENT_S * clip.fps)
    with (folder / "fixations.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder
