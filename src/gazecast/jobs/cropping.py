"""Cropping one picture or clip, for `crop` and for a batch."""

import hashlib
import math
import pickle
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from gazecast.analysis.director import Director
from gazecast.analysis.framing import Framing, Request
from gazecast.analysis.poster import poster_frame
from gazecast.analysis.window import Window, largest_size, share_inside
from gazecast.arrays import Map
from gazecast.errors import GazecastError, option
from gazecast.jobs.batch import Done, Task, Work
from gazecast.jobs.crop_result import Cropped, CropResult, Delivery
from gazecast.jobs.destination import suffixes_like
from gazecast.jobs.subject import Source
from gazecast.jobs.workers import Progress, reporting
from gazecast.media.bars import active_area
from gazecast.media.clips import Clip
from gazecast.media.encoding import Encoding
from gazecast.media.images import Picture, load_picture, picture_size
from gazecast.media.medium import Frame, Still
from gazecast.media.sources import is_clip, open_clip, open_medium
from gazecast.models.provider import Provider, state_of

FILE_DELAY_S, PIPE_DELAY_S, LONGEST_DELAY_S = 2.0, 1.0, 10.0
_MOST_HELD_BYTES, _MOST_HELD_BYTES_OF_A_PIPE = 400e6, 3e9
_SPARE_RESOLUTION = 1.5
"""A JPEG decoder's own reduction is soft, so the last part is left to a better filter."""
_SHARE_OF_MODELS_WIDTH = 0.75


@dataclass(frozen=True)
class Cropping(Work):
    """The options of `crop`, checked. In a batch, its value is each input's result as a row."""

    model: Provider
    request: Request
    encoding: Encoding
    quality: int
    poster: bool
    delay_s: float | None
    fps: float | None
    only_reports: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.quality <= 100:
            raise GazecastError(f"{option('quality')} runs from 1 to 100; got {self.quality}")
        if not 0 <= (self.delay_s or 0) <= LONGEST_DELAY_S:
            raise GazecastError(
                f"{option('delay_s')} runs from 0 to {LONGEST_DELAY_S:g} seconds; "
                f"got {self.delay_s:g}"
            )

    def endings(self, source: Path) -> Mapping[str, str]:
        return self.endings_for(source.suffix, is_video=is_clip(source))

    def endings_for(self, suffix: str, *, is_video: bool) -> dict[str, str]:
        """As `endings`, for what may have no path."""
        if is_video:
            ending = "_poster.jpg" if self.poster else "_crop.mp4"
        elif suffix.lower() in suffixes_like("crop.png"):
            ending = f"_crop{suffix.lower()}"
        else:
            ending = "_crop.png"
        return {"crop": ending, "path": "_path.csv"}

    def settings(self) -> object:
        asked = self.request
        keep = state_of(self.region_files()), hashlib.sha256(pickle.dumps(asked.keep)).hexdigest()
        shape = asked.shape, asked.size, asked.resize, asked.layout, keep
        return shape, self.encoding, self.quality, self.poster, self.delay_s

    def region_files(self) -> list[Path]:
        """Those that are read for what to keep."""
        if self.request.keep is None:
            return []
        from gazecast.analysis.region_input import region_files

        return [file for file in region_files(self.request.keep) if file.exists()]

    def gives_values(self) -> bool:
        return self.only_reports

    def __call__(self, task: Task) -> Done:
        medium = self.open(task.item.source, task.threads)
        result = self.crop(medium, task.paths.get("crop"), task.progress)
        if "path" in task.paths:
            result._write("path", task.paths["path"])
        return Done(result.notes, Cropped(task.item.label, result.window, result.kept))

    def open(self, source: Source, decoder_threads: int = 0) -> Still | Clip:
        """A JPEG that is to be made small is decoded once, no larger than is needed."""
        if not isinstance(source, Path):
            return open_medium(source, self.fps, self.model.window_px)
        if is_clip(source) and (self.fps or not source.is_dir()):
            return open_clip(source, fps=self.fps, decoder_threads=decoder_threads)
        resize = self.request.resize
        if not resize or source.suffix.lower() not in (".jpg", ".jpeg") or source.is_dir():
            return open_medium(source, self.fps, self.model.window_px)
        width, height = picture_size(source)
        window = self.request.size or largest_size((width, height), resize, even=False)
        needed_px = max(
            _SPARE_RESOLUTION * width * resize[0] / window[0],
            _SHARE_OF_MODELS_WIDTH * self.model.input_shape(width, height)[1],
        )
        return Still(load_picture(source, min_width_px=math.ceil(needed_px)))

    def crop(
        self, medium: Still | Clip, target: Path | BinaryIO | None, progress: Progress
    ) -> CropResult:
        """Find the windows, and write the crop to `target`: a clip's while they are being found."""
        if isinstance(medium, Still):
            framing = self._framing(medium, active_area(medium))
            (_, prediction), picture = next(self.model.follow(medium)), medium.picture
            result = self._of_picture(picture, prediction.grid, framing, target)
            return replace(result, notes=[*medium.notes, *result.notes])
        frames, area = _with_active_area(medium)
        frames = reporting(frames, medium.frame_count, progress)
        framing = self._framing(medium, area)
        if not self.poster:
            return self._of_clip(medium, frames, framing, target)
        frame, grid = poster_frame(self.model, frames, framing)
        picture = Picture(frame.rgb(), frame.width, frame.height)
        result = self._of_picture(picture, grid, framing, target)
        return replace(result, time_s=frame.time_s - medium.start_s)

    def _framing(self, medium: Still | Clip, area: Sequence[int]) -> Framing:
        is_video = medium.is_video and not self.poster
        return self.request.framing((medium.width, medium.height), area, is_video=is_video)

    def _of_picture(
        self, picture: Picture, grid: Map, framing: Framing, target: Path | BinaryIO | None
    ) -> CropResult:
        windows, _ = framing.best(grid, picture.rgb)
        delivery = Delivery(Still(picture), framing, self.encoding, self.quality)
        if isinstance(target, Path):
            delivery.save(windows, target)
        return CropResult.of(delivery, windows, share_inside(grid, framing.finder.frame, windows))

    def _of_clip(
        self, clip: Clip, frames: Iterable[Frame], framing: Framing, target: Path | BinaryIO | None
    ) -> CropResult:
        is_pipe, delay_s = clip.path is None, self.delay_s
        if delay_s is None:
            delay_s = PIPE_DELAY_S if is_pipe else FILE_DELAY_S
        # Whoever reads a pipe that a pipe feeds is waiting.
        is_live = not isinstance(target, Path) and (is_pipe or self.delay_s is not None)
        delivery = Delivery(clip, framing, replace(self.encoding, live=is_live), self.quality)
        director, notes = Director(self.model, framing, delay_s), []
        held_bytes = delay_s * clip.fps * clip.width * clip.height * (3 if clip.is_hdr else 1.5)
        if target is None:
            deque(director.windows(frames), maxlen=0)
        elif held_bytes <= (_MOST_HELD_BYTES_OF_A_PIPE if is_pipe else _MOST_HELD_BYTES):
            notes = delivery.film(director.follow(frames), target)
        elif is_pipe:
            raise GazecastError(
                f"{delay_s:g} seconds of this stream take {held_bytes / 1e9:.1f} GB; give a "
                f"shorter {option('delay_s')}"
            )
        else:
            notes = delivery.film(zip(clip, director.windows(frames), strict=True), target)
        paths = director.paths()
        windows = [Window(int(path.x[0]), int(path.y[0]), *framing.finder.size) for path in paths]
        return replace(CropResult.of(delivery, windows, director.kept(), paths), notes=notes)


def _with_active_area(clip: Clip) -> tuple[Iterable[Frame], Sequence[int]]:
    """A pipe cannot be read ahead, so its bars are those of its first frame."""
    if clip.path is not None:
        return clip, active_area(clip)
    frames = iter(clip)
    first = next(frames)
    return chain([first], frames), active_area(Still(first.rgb()))
