"""`gazecast crop`: the part of a picture or video that keeps the most attention."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gazecast.analysis.camera import CameraPath, Steadiness, kept_share, plan, survey
from gazecast.analysis.shapes import Box
from gazecast.analysis.shares import Meter
from gazecast.analysis.window import Pair, Window, best_window, window_size
from gazecast.errors import GazecastError
from gazecast.jobs.subject import Destination, Source, check_output, open_source
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.images import Picture
from gazecast.media.medium import SMALLEST_DECODED_WIDTH_PX, Frame
from gazecast.media.original import save_part
from gazecast.media.sources import check_video_name
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, load


@dataclass(eq=False)
class CropResult:
    """Where the window lies, in the pixels of the input as displayed."""

    window: Window
    """For a video, in its first frame."""
    kept: float
    """The share of predicted attention inside the window."""
    path: CameraPath | None = None
    """For a video, the window's corner in every frame."""
    written: list[Path] = field(default_factory=list)


def crop(
    source: Source,
    *,
    aspect: Pair | None = None,
    size: Pair | None = None,
    model: ModelSource = None,
    out: Destination = None,
    path_csv: Destination = None,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> CropResult:
    """Find the largest window of `aspect`, or one of `size` in pixels, that keeps the most.

    In a video the window moves like a steady camera. `out` takes the cropped picture or video,
    and `path_csv` the window in each frame.
    """
    medium = open_source(source, fps, min_width_px=SMALLEST_DECODED_WIDTH_PX)
    is_video = isinstance(medium, Clip)
    sides = window_size(medium.width, medium.height, aspect=aspect, size=size, even=is_video)
    file, table = (None if given is None else Path(given) for given in (out, path_csv))
    written = [path for path in (file, table) if path]
    for path in written:
        check_output(path, [medium.path])
    if file and table and file.resolve() == table.resolve():
        raise GazecastError(f"{file}: the crop and its path need a file each")
    if file and is_video:
        check_video_name(file)
    if isinstance(medium, Clip):
        result = _crop_clip(medium, sides, load(model), file, progress)
    else:
        result = _crop_picture(medium, sides, load(model), file)
    if table:
        _write_path(result, table)
    result.written = written
    return result


def _crop_picture(
    picture: Picture, size: tuple[int, int], model: Provider, out: Path | None
) -> CropResult:
    prediction = model.predict(picture)
    window = best_window(prediction, size)
    if out:
        save_part(picture, window, out)
    return CropResult(window, float(Meter([Box("", *window)], prediction).shares(prediction)[0]))


def _crop_clip(
    clip: Clip, size: tuple[int, int], model: Provider, out: Path | None, progress: Progress
) -> CropResult:
    def counted(frames: Iterable[Frame], passes_done: int) -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            progress(passes_done + min(index / (clip.frame_count or 1e9), 1), 2 if out else 1)
            yield frame

    steadiness = Steadiness()
    footage = survey(model, counted(clip, 0), size, steadiness.looks_per_s)
    path = plan(footage, size, steadiness)
    if out:
        from gazecast.media.video_writer import write_video

        frames = counted(read_ahead(clip, [(clip.height, clip.width)]), 1)
        with write_video(out, fps=clip.fps, sound_from=clip.path) as write:
            for frame, x, y in zip(frames, path.x, path.y, strict=True):
                write(frame.rgb()[y : y + size[1], x : x + size[0]], frame.time_s)
    first = Window(int(path.x[0]), int(path.y[0]), *size)
    return CropResult(first, kept_share(footage, path, size), path)


def _write_path(result: CropResult, file: Path) -> None:
    import polars as pl

    from gazecast.study.tables import write_table

    window, path = result.window._asdict(), result.path
    if path is None:
        write_table(pl.DataFrame([window]), file)
        return
    moving = {"time_s": path.time_s.round(6), **window, "x": path.x, "y": path.y, "shot": path.shot}
    write_table(pl.DataFrame(moving).with_row_index("frame"), file)
