"""Predicting one input and writing its output files."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gazecast.arrays import Map
from gazecast.files import atomic_path
from gazecast.jobs.inputs import Input
from gazecast.media.array_writer import write_grids
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.images import load_picture, save_picture
from gazecast.media.medium import SMALLEST_DECODED_WIDTH_PX, Frame
from gazecast.media.sources import is_clip, open_clip
from gazecast.models.provider import Provider
from gazecast.prediction import Prediction
from gazecast.report.overlay import grey_map, heat_overlay
from gazecast.vision.resample import resize

if TYPE_CHECKING:
    from gazecast.report.explorer import PageItem

# What follows the stem, for a picture and for a clip.
ENDINGS = {
    "overlay": ("_overlay.png", "_overlay.mp4"),
    "map": ("_map.png", "_map.mp4"),
    "array": (".npy", ".npz"),
}


def output_paths(item: Input, formats: list[str], out: Path) -> dict[str, Path]:
    """Where each format's file goes."""
    moves = is_clip(item.path)
    return {name: out / f"{item.stem}{ENDINGS[name][moves]}" for name in formats}


@dataclass(frozen=True)
class OutputWriter:
    """How every input of one batch is predicted and written."""

    model: Provider
    raw: bool
    fps: float | None
    for_page: bool
    decoder_threads: int = 0
    """For each video; 0 leaves it to FFmpeg."""

    def write(
        self, item: Input, paths: Mapping[str, Path], advance: Callable[[float], None]
    ) -> "PageItem | None":
        """Write `paths`, and give the input's part of the page if one is wanted.

        `advance` is told what share of a clip each frame is.
        """
        if is_clip(item.path):
            return self._write_clip(item, paths, advance)
        return self._write_picture(item, paths)

    def _shown(self, prediction: Prediction) -> Map:
        return prediction.raw if self.raw else prediction.grid

    def _write_picture(self, item: Input, paths: Mapping[str, Path]) -> "PageItem | None":
        picture = load_picture(item.path, min_width_px=SMALLEST_DECODED_WIDTH_PX)
        prediction = self.model.predict(picture)
        shape = picture.height, picture.width
        if "overlay" in paths:
            whole = picture if picture.rgb.shape[:2] == shape else load_picture(item.path)
            save_picture(heat_overlay(whole.rgb, self._shown(prediction)), paths["overlay"])
        if "map" in paths:
            save_picture(grey_map(self._shown(prediction), shape), paths["map"])
        if "array" in paths:
            with atomic_path(paths["array"]) as partial:
                np.save(
                    partial, resize(prediction.raw, shape) if self.raw else prediction.density()
                )
        if not self.for_page:
            return None
        from gazecast.report.explorer import picture_item

        return picture_item(_title(item), picture.rgb, prediction)

    def _write_clip(
        self, item: Input, paths: Mapping[str, Path], advance: Callable[[float], None]
    ) -> "PageItem | None":
        clip = open_clip(item.path, fps=self.fps, decoder_threads=self.decoder_threads)
        shapes = [self.model.input_shape(clip.width, clip.height)]
        if "overlay" in paths:
            shapes.append((clip.height, clip.width))
        with ExitStack() as stack:
            page = None
            if self.for_page:
                from gazecast.report.explorer import ClipRecorder

                page = stack.enter_context(ClipRecorder(_title(item), clip))
                shapes.append(page.shape)
            sinks = [stack.enter_context(self._sink(*entry, clip)) for entry in paths.items()]
            for frame, prediction in self.model.follow(read_ahead(clip, shapes)):
                for sink in sinks:
                    sink(frame, self._shown(prediction))
                if page:
                    page.add(frame, prediction)
                advance(1 / (clip.frame_count or np.inf))
            return page.finish() if page else None

    @staticmethod
    @contextmanager
    def _sink(kind: str, path: Path, clip: Clip) -> Iterator[Callable[[Frame, Map], None]]:
        if kind == "array":
            with write_grids(path) as write:
                yield lambda frame, values: write(values, frame.time_s)
            return
        from gazecast.media.video_writer import write_video

        if kind == "overlay":
            with write_video(path, fps=clip.fps, sound_from=clip.path, encoding="quick") as write:
                yield lambda frame, values: write(heat_overlay(frame.rgb(), values), frame.time_s)
        else:
            shape = clip.height, clip.width
            with write_video(path, fps=clip.fps, encoding="quick") as write:
                yield lambda frame, values: write(grey_map(values, shape), frame.time_s)


def _title(item: Input) -> str:
    return (item.stem.parent / f"{item.stem.name}{item.path.suffix}").as_posix()
