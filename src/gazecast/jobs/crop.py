"""`crop`: the part of a picture or video that keeps the most attention."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gazecast.analysis.camera import CameraPath, Steadiness, kept_share, plan
from gazecast.analysis.footage import survey
from gazecast.analysis.shapes import Box
from gazecast.analysis.shares import Meter
from gazecast.analysis.window import Pair, Window, best_window, window_size
from gazecast.arrays import Image
from gazecast.files import PathLike
from gazecast.jobs.destination import suffixes_like
from gazecast.jobs.result import Outputs, Result
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.text import Block, counted
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.bars import active_area
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.medium import Frame, Still
from gazecast.media.original import save_part
from gazecast.models.registry import ModelSource

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class CropResult(Result):
    """Where the window lies, in the pixels of the input as displayed."""

    window: Window
    """Its x, y, width and height; for a video, in the first frame."""
    kept: float
    """The share of predicted attention inside the window."""
    path: CameraPath | None
    """For a video, the arrays `time_s`, `x`, `y` and `shot`, with a value for each frame."""
    _medium: Still | Clip = field(repr=False)
    _progress: Progress = field(default=no_progress, repr=False)

    def tables(self) -> "dict[str, pl.DataFrame]":
        """`path`: the window, or for a video the window in each frame."""
        import polars as pl

        window, path = self.window._asdict(), self.path
        if path is None:
            return {"path": pl.DataFrame([window])}
        moving = {"time_s": path.time_s.round(6), **window, "x": path.x, "y": path.y}
        return {"path": pl.DataFrame({**moving, "shot": path.shot}).with_row_index("frame")}

    def _draw(self) -> Image:
        x, y, width, height = self.window
        return next(iter(self._medium)).rgb()[y : y + height, x : x + width]

    def _body(self) -> Iterator[Block]:
        x, y, width, height = self.window
        place = f"at x={x}, y={y}"
        if self.path:
            place = f"through {counted(int(self.path.shot[-1]) + 1, 'shot')}, starting {place},"
        yield f"{width} x {height} {place} keeps {self.kept:.0%} of the attention"

    def _write(self, kind: str, path: Path) -> Sequence[str] | None:
        if kind != "crop":
            return super()._write(kind, path)
        if isinstance(self._medium, Clip):
            return self._film(self._medium, path)
        save_part(self._medium.picture, self.window, path)
        return None

    def _film(self, clip: Clip, file: Path) -> list[str]:
        from gazecast.media.native import cropped
        from gazecast.media.video_writer import write_video

        assert self.path is not None
        frames = _counted(read_ahead(clip, native=True), clip, self._progress, 1, 2)
        with write_video(file, fps=clip.fps, source=clip) as write:
            for frame, x, y in zip(frames, self.path.x, self.path.y, strict=True):
                write(cropped(frame.native(), x, y, *self.window[2:]), frame.time_s)
        return write.notes


def crop(
    source: Source,
    *,
    aspect: Pair | None = None,
    size: Pair | None = None,
    model: ModelSource = None,
    out: PathLike | None = None,
    path_csv: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> CropResult:
    """Find the largest window of `aspect`, or one of `size` in pixels, that keeps the most.

    In a video the window moves like a steady camera. `out` takes the cropped picture or video,
    and `path_csv` the window in each frame.

    >>> gazecast.crop("photo.jpg", aspect="1:1", out="square.jpg").window.width
    240
    """
    subject = Subject(source, model, fps)
    medium = subject.medium
    left, top, width, height = area = active_area(medium)
    sides = window_size(width, height, aspect=aspect, size=size, even=medium.is_video)
    outputs = Outputs({"crop": f"{subject.stem}_crop{_suffix(subject)}"}, subject.inputs)
    destination = outputs.claim(out, overwrite)
    table = Outputs({"path": f"{subject.stem}_path.csv"}, subject.inputs).claim(path_csv, overwrite)
    if isinstance(medium, Clip):
        steadiness = Steadiness()
        frames = _counted(medium, medium, progress, 0, 2 if out else 1)
        footage = survey(
            subject.model, (f.part(*area) for f in frames), (36, 64), steadiness.looks_per_s
        )
        path = plan(footage, sides, steadiness)
        kept = kept_share(footage, path, sides)
        path = CameraPath(path.time_s - medium.start_s, path.x + left, path.y + top, path.shot)
        window = Window(int(path.x[0]), int(path.y[0]), *sides)
    else:
        if (width, height) != (medium.width, medium.height):
            subject = Subject(next(iter(medium)).part(*area).rgb(), subject.model, None)
        window, path = best_window(subject.overall, sides), None
        kept = float(Meter([Box("", *window)], subject.overall).shares(subject.overall)[0])
        window = Window(window.x + left, window.y + top, *sides)
    result = CropResult(window, kept, path, medium, progress, _outputs=outputs)
    return replace(result._written_to(destination, table), _progress=no_progress)


def _suffix(subject: Subject) -> str:
    own = Path(subject.name).suffix.lower()
    return ".mp4" if subject.is_video else own if own in suffixes_like("crop.png") else ".png"


def _counted(
    frames: Iterable[Frame], clip: Clip, progress: Progress, passes_done: int, passes: int
) -> Iterator[Frame]:
    for index, frame in enumerate(frames):
        progress(passes_done + min(index / (clip.frame_count or 1e9), 1), passes)
        yield frame
