"""The one picture or clip that an analysis is about, and where its results go."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazecast.analysis.shares import mean_prediction
from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.files import refuse_to_overwrite
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.clips import Clip
from gazecast.media.images import Picture, PictureSource, encode_picture, load_picture
from gazecast.media.medium import SMALLEST_DECODED_WIDTH_PX
from gazecast.media.schedule import MOMENTS_PER_S
from gazecast.media.sources import is_clip, open_clip
from gazecast.models.provider import Provider
from gazecast.prediction import Prediction
from gazecast.vision.resample import resize_image, shrunk_shape

Source: TypeAlias = "PictureSource | Clip"
Destination: TypeAlias = "str | os.PathLike[str] | None"

_BACKDROPS = 6
_BACKDROP_PIXELS = 1280 * 720
_MOST_LOOKS_KEPT = 2000


def open_source(
    source: Source, fps: float | None, *, min_width_px: int | None = None
) -> Picture | Clip:
    """A clip, or else a picture."""
    if isinstance(source, Clip):
        return source
    if isinstance(source, str | os.PathLike) and is_clip(Path(source)):
        if Path(source).is_dir() and fps is None:
            raise GazecastError(
                f"{source}: is a folder; give one picture or video, or --fps to read it as frames"
            )
        return open_clip(source, fps=fps)
    return load_picture(source, min_width_px=min_width_px)


class Subject:
    """A picture or a clip, as one model sees it."""

    def __init__(
        self,
        source: Source,
        model: Provider,
        *,
        fps: float | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.medium = open_source(source, fps, min_width_px=SMALLEST_DECODED_WIDTH_PX)
        self.model, self._progress = model, progress
        self.path, self.width, self.height = self.medium.path, self.medium.width, self.medium.height
        self.is_video = isinstance(self.medium, Clip)
        self.name = self.path.absolute().name if self.path else "picture"
        self.stem = Path(self.name).stem
        self.backdrops: list[tuple[float, Image]] = []
        """The picture, or a few frames with their times; there once `looks` has run."""
        self.end_s = 0.0
        """When a clip's last frame ends; likewise."""
        self._kept: list[Prediction] = []

    def looks(self) -> Iterator[Prediction]:
        """The prediction for a picture; for a clip, six a second from its start."""
        if self._kept:
            yield from self._kept
        elif isinstance(self.medium, Clip):
            yield from self._follow(self.medium)
        else:
            self.backdrops, self._kept = [(0.0, self.medium.rgb)], [self.model.predict(self.medium)]
            yield self._kept[0]

    @cached_property
    def overall(self) -> Prediction:
        """The mean of `looks`."""
        return mean_prediction(self.looks())

    @property
    def backdrop(self) -> Image:
        """The picture, or a frame from the middle of the clip."""
        return self.backdrops[len(self.backdrops) // 2][1]

    def _follow(self, clip: Clip) -> Iterator[Prediction]:
        start_s, self.end_s = clip.span_s()
        count = max(math.ceil((self.end_s - start_s) * MOMENTS_PER_S - 1e-6), 1)
        times_s = (start_s + np.arange(count) / MOMENTS_PER_S).tolist()
        pictured = {int((index + 0.5) * count / _BACKDROPS) for index in range(_BACKDROPS)}
        shape = shrunk_shape((clip.height, clip.width), _BACKDROP_PIXELS)
        self.backdrops, kept, total = [], [], np.zeros(())
        for index, (frame, prediction) in enumerate(self.model.follow(clip, times_s)):
            look = replace(prediction, raw=prediction.grid, time_s=times_s[index], preview=None)
            if index in pictured:
                self.backdrops.append((times_s[index], resize_image(frame.rgb(shape), shape)))
            # A short clip is predicted once; a long one again, rather than fill the memory.
            if count <= _MOST_LOOKS_KEPT:
                kept.append(look)
            total = total + look.grid
            self._progress(index + 1, count)
            yield look
        self._kept, self.overall = kept, mean_prediction([replace(look, grid=total)])


class Pictured:
    """A result with a picture, which Jupyter shows."""

    _draw: Callable[[], Image]

    def picture(self) -> Image:
        """The picture that the command writes, as an RGB array."""
        return self._draw()

    def _repr_png_(self) -> bytes:
        return encode_picture(self.picture())


def destinations(
    out: Destination, names: Sequence[str | None], inputs: Sequence[Path | None]
) -> list[Path | None]:
    """A path for each of `names` in the folder `out`, checked against `inputs`.

    If `out` is itself named like a picture or a table, it stands for the first of its kind, and
    the rest are not written.
    """
    if out is None:
        return [None] * len(names)
    out = Path(out)
    suffix = out.suffix.lower().replace(".jpeg", ".jpg").replace(".jpg", ".png")
    single = next((name for name in names if name and suffix and name.endswith(suffix)), None)
    if single and not out.is_dir():
        paths = [out if name == single else None for name in names]
    elif out.exists() and not out.is_dir():
        raise GazecastError(f"{out}: is a file; give a folder to write to")
    else:
        paths = [out / name if name else None for name in names]
    for path in filter(None, paths):
        check_output(path, inputs)
    return paths


def check_output(path: Path, inputs: Sequence[Path | None]) -> None:
    """Refuse to replace an input, or to add a picture to a folder of frames."""
    given = list(filter(None, inputs))
    refuse_to_overwrite(path, *given)
    if path.is_dir():
        raise GazecastError(f"{path}: is a folder; give the name of a file")
    if any(source.resolve() == path.parent.resolve() for source in given):
        raise GazecastError(f"{path}: is inside the folder of frames; write it elsewhere")
