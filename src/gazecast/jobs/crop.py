"""`crop`: pictures and video reframed around what people look at."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gazecast.analysis.framing import Request
from gazecast.analysis.window import Pair
from gazecast.errors import GazecastError, option
from gazecast.files import PathLike
from gazecast.jobs.batch import BatchJob
from gazecast.jobs.crop_result import CropBatch, Cropped, CropResult
from gazecast.jobs.cropping import Cropping
from gazecast.jobs.destination import Destination, inputs_in, suffixes_like
from gazecast.jobs.inputs import as_sources
from gazecast.jobs.result import Outputs
from gazecast.jobs.subject import Source, name_of, paths_of
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.documents import is_address, stem_of
from gazecast.media.encoding import Encoding
from gazecast.media.original import DEFAULT_QUALITY
from gazecast.media.sources import PIPE, open_clip
from gazecast.models.registry import ModelSource, Where, load

if TYPE_CHECKING:  # Quoted where it is used, or `inspect.signature` would fail.
    from gazecast.analysis.region_input import RegionSource


def crop(
    source: Source,
    *,
    aspect: Pair | None = None,
    size: Pair | None = None,
    resize: Pair | None = None,
    layout: str = "window",
    keep: "RegionSource | None" = None,  # noqa: UP037
    poster: bool = False,
    delay_s: float | None = None,
    model: ModelSource = None,
    where: Where = None,
    out: PathLike | None = None,
    path_csv: PathLike | None = None,
    overwrite: bool = False,
    codec: str | None = None,
    crf: float | None = None,
    preset: str | int | None = None,
    quality: int = DEFAULT_QUALITY,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> CropResult:
    """Find the largest window of `aspect`, or one of `size` in pixels, that frames the subject.

    `resize` is the size to deliver, and alone makes a thumbnail. `layout` is "window", "split" or
    "pad". The regions in `keep` stay inside. In a video the window moves like a steady camera that
    sees `delay_s` ahead; `poster`, or a picture as `out`, gives one frame instead. `out` takes the
    crop, and `path_csv` the window in each frame. "-" is standard input or output, for video.

    >>> gazecast.crop("photo.jpg", aspect="1:1", out="square.jpg").window.width
    240
    >>> gazecast.crop("clip.mp4", resize="90x160", out="poster.jpg").output_size
    (90, 160)
    """
    work = _cropping(**locals())
    is_piped = out is not None and os.fspath(out) == PIPE
    if isinstance(source, str | os.PathLike) and not is_address(source):
        source = open_clip(PIPE) if os.fspath(source) == PIPE else Path(source)
    medium = work.open(source)
    name = "stream" if medium.is_video and not medium.path else name_of(medium)
    stem, endings = stem_of(name), work.endings_for(Path(name).suffix, is_video=medium.is_video)
    read = [*paths_of(medium), *inputs_in(*work.model.files), *work.region_files()]
    outputs = Outputs({"crop": stem + endings["crop"]}, read)
    destination = outputs.claim(None if is_piped else out, overwrite)
    table = Outputs({"path": stem + endings["path"]}, read).claim(path_csv, overwrite)
    if is_piped:
        if work.poster or not medium.is_video or sys.stdout.isatty():
            raise GazecastError(f"{option('out', PIPE)} is for video, and needs a pipe to take it")
        result = work.crop(medium, sys.stdout.buffer, progress)
    elif destination.paths:
        with destination.writing(destination.paths["crop"]) as staged:
            result = work.crop(medium, staged, progress)
    else:
        result = work.crop(medium, None, progress)
    result = replace(result, _outputs=outputs)._written_to(table)
    return replace(result, written=[*destination.paths.values(), *result.written])


def crop_many(
    inputs: PathLike | Iterable[PathLike],
    *,
    aspect: Pair | None = None,
    size: Pair | None = None,
    resize: Pair | None = None,
    layout: str = "window",
    keep: "RegionSource | None" = None,  # noqa: UP037
    poster: bool = False,
    delay_s: float | None = None,
    model: ModelSource = None,
    where: Where = None,
    out: PathLike | None = None,
    path_csv: PathLike | None = None,
    overwrite: bool = False,
    codec: str | None = None,
    crf: float | None = None,
    preset: str | int | None = None,
    quality: int = DEFAULT_QUALITY,
    fps: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> CropBatch:
    """As `crop`, for pictures, videos and folders of these, on all cores.

    What an earlier run has made is skipped. A bad input is listed in the result's `failed`, and
    the rest are still done.

    >>> batch = gazecast.crop_many(["photo.jpg", "clip.mp4"], resize="64x64", poster=True, out="t")
    >>> [path.name for path in batch.written]
    ['photo_crop.jpg', 'clip_poster.jpg']
    """
    work = _cropping(**locals())
    sources = as_sources(inputs)
    if PIPE in (*map(str, sources), out and os.fspath(out)):
        raise GazecastError(f"a pipe ({PIPE}) goes with one input, and no folder")
    read = work.region_files()
    job = BatchJob.over(
        sources, work, out, overwrite=overwrite, elsewhere={"path": path_csv}, also_read=read
    )
    crops: list[Cropped] = []
    batch = job.run(workers, scheduler, progress, crops.extend)
    return CropBatch(**vars(batch), crops=crops)


def _cropping(**given: Any) -> Cropping:
    """From the arguments that `crop` and `crop_many` share."""
    file, fps = Destination(given["out"]).file, given["fps"]
    shape = {name: given[name] for name in ("aspect", "size", "resize", "layout", "keep")}
    return Cropping(
        load(given["model"], where=given["where"]),
        Request.of(**shape),
        Encoding(given["codec"], given["crf"], given["preset"]),
        given["quality"],
        given["poster"] or bool(file and file.suffix.lower() in suffixes_like("poster.jpg")),
        given["delay_s"],
        fps,
        only_reports=given["out"] is None and given["path_csv"] is None,
    )
