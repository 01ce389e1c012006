"""`demo`: a first result that needs no data."""

import os
from pathlib import Path

import cv2
import numpy as np

from gazecast.arrays import Image
from gazecast.jobs.predict import Batch, predict
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.media.photos import sample_photo
from gazecast.media.video_writer import write_video
from gazecast.models.registry import ModelSource, load

_FPS, _FRAMES = 25, 75


def demo(
    *,
    model: ModelSource = None,
    out: str | os.PathLike[str] = "gazecast-demo",
    progress: Progress = no_progress,
) -> Batch:
    """Predict NASA's public-domain portrait of Eileen Collins, and a clip that pans over it."""
    loaded, photo = load(model), sample_photo("astronaut")
    still, clip = Path(out, "inputs", "astronaut.png"), Path(out, "inputs", "pan.mp4")
    save_picture(photo, still)
    with write_video(clip, fps=_FPS) as write:
        for index in range(_FRAMES):
            write(_pan(photo, index / (_FRAMES - 1)), index / _FPS)
    return predict(
        [still, clip], model=loaded, out=out, formats=["overlay", "html"], progress=progress
    )


def _pan(photo: Image, progress: float) -> Image:
    """A 480 x 360 view that eases from the helmet up to the face."""
    eased = (1 - np.cos(np.pi * progress)) / 2
    zoom, left, top = 1.25, 120 * (1 - eased), 220 * (1 - eased)
    return cv2.warpAffine(photo, zoom * np.array([[1, 0, -left], [0, 1, -top]]), (480, 360))
