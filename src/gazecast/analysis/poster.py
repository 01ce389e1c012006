"""Choosing the frame that stands for a clip."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from gazecast.analysis.framing import Framing
from gazecast.arrays import Image, Map
from gazecast.media.medium import Frame
from gazecast.media.schedule import Pace
from gazecast.models.provider import Provider
from gazecast.vision.resample import resize, resize_image, shrunk_shape

_LOOKS_PER_S = 3
_JUDGED_PIXELS = 640 * 480
_WELL_LIT_LEVEL = 60
"""A frame whose median is nearer than this to black or white loses by the square of it."""
_LEAST_LIT = 0.01


def poster_frame(model: Provider, frames: Iterable[Frame], framing: Framing) -> tuple[Frame, Map]:
    """The frame whose subject is sharpest and best seated, and its density."""
    pace = Pace(0.9 / _LOOKS_PER_S)
    chosen = (replace(f, convert=cache(f.convert)) for f in frames if pace.takes(f.time_s))

    def appeal(look: tuple[Frame, Map]) -> float:
        frame, grid = look
        image = frame.rgb(model.input_shape(frame.width, frame.height))
        _, merit = framing.best(grid, image)
        # Gaze gathers most tightly on a face that is turned to the viewer.
        return max(merit, 0.01) * float(np.sqrt(grid.max())) * _clarity(image, grid, framing)

    return max(((frame, prediction.grid) for frame, prediction in model.follow(chosen)), key=appeal)


def _clarity(image: Image, grid: Map, framing: Framing) -> float:
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    grey = resize_image(grey, shrunk_shape(grey.shape, _JUDGED_PIXELS))
    detail = resize(np.abs(cv2.Laplacian(grey, cv2.CV_32F)), grid.shape)
    level = float(np.median(framing.finder.part(grey, framing.finder.area)))
    lit = np.clip(min(level, 255 - level) / _WELL_LIT_LEVEL, 0, 1) ** 2
    # The root keeps a busy texture from outweighing a well-placed subject.
    return float(np.sqrt((detail * grid).sum()) * max(lit, _LEAST_LIT))
