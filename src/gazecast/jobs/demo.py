"""`demo`: a first result that needs no data."""

import tempfile

import cv2
import numpy as np

from gazecast.arrays import Image
from gazecast.files import DEMO_OUT, PathLike
from gazecast.jobs.batch import Batch
from gazecast.jobs.destination import Destination
from gazecast.jobs.predict import predict
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.media.photos import sample_photo
from gazecast.media.video_writer import write_video
from gazecast.models.registry import ModelSource, load

_FPS, _FRAMES = 25, 75
_SAMPLES = {"still": "inputs/astronaut.png", "clip": "inputs/pan.mp4"}


def demo(
    *,
    model: ModelSource = None,
    out: PathLike = DEMO_OUT,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> Batch:
    """Predict NASA's public-domain portrait of Eileen Collins, and a clip that pans over it.

    >>> gazecast.demo(model="gamma").written[-1].name
    'index.html'
    """
    provider, photo = load(model), sample_photo("astronaut")
    is_page_only = Destination(out, overwrite=overwrite).claim({"page": "index.html"}).file
    with tempfile.TemporaryDirectory() as scratch:
        samples = Destination(scratch if is_page_only else out, overwrite=overwrite).claim(_SAMPLES)
        with samples.writing(samples.paths["still"]) as staged:
            save_picture(photo, staged)
        with (
            samples.writing(samples.paths["clip"]) as staged,
            write_video(staged, fps=_FPS) as write,
        ):
            for index in range(_FRAMES):
                write(_pan(photo, index / (_FRAMES - 1)), index / _FPS)
        return predict(
            samples.paths.values(),
            model=provider,
            out=out,
            overwrite=overwrite,
            formats=["html"] if is_page_only else ["overlay", "html"],
            progress=progress,
        )


def _pan(photo: Image, progress: float) -> Image:
    """A 480 x 360 view that eases from the helmet up to the face."""
    eased = (1 - np.cos(np.pi * progress)) / 2
    zoom, left, top = 1.25, 120 * (1 - eased), 220 * (1 - eased)
    return cv2.warpAffine(photo, zoom * np.array([[1, 0, -left], [0, 1, -top]]), (480, 360))
