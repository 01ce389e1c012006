"""`encode`: ordinary video files that spend their bits where people look."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gazecast.analysis.footage import Footage, survey
from gazecast.analysis.offsets import LOOKS_PER_S, Guidance, frame_offsets, offset_grid
from gazecast.errors import GazecastError, option
from gazecast.files import DEFAULT_OUT, PathLike
from gazecast.jobs.batch import Batch, BatchJob, Done, Task, Work
from gazecast.jobs.workers import Progress, no_progress, reporting
from gazecast.media.array_writer import write_grids
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.documents import file_of, is_drawing
from gazecast.media.encoding import Encoding
from gazecast.media.images import PICTURE_SUFFIXES
from gazecast.media.medium import Frame
from gazecast.media.sources import is_clip, open_clip
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, Where, load

MAX_STRENGTH = 3
_SURVEY_SHARE = 0.2
"""Of the progress bar."""


def encode(
    clips: PathLike | Iterable[PathLike],
    *,
    codec: str | None = None,
    crf: float | None = None,
    preset: str | None = None,
    strength: float = 1.0,
    model: ModelSource = None,
    where: Where = None,
    out: PathLike | None = DEFAULT_OUT,
    offsets: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Batch:
    """Encode clips, and folders of them, more finely where people look and more coarsely elsewhere.

    `codec` is "h264" or "hevc", and `crf` and `preset` are that encoder's. At `strength` 0 it gets
    no guidance. `offsets` takes the quantiser offsets, for another encoder; with `out=None`, only
    those are written.

    >>> gazecast.encode("clip.mp4", crf=26, out="small.mp4").written[0].name
    'small.mp4'
    """
    if not 0 <= strength <= MAX_STRENGTH:
        raise GazecastError(f"{option('strength')} runs from 0 to {MAX_STRENGTH}; got {strength:g}")
    if out is None and offsets is None:
        raise GazecastError(f"give {option('out')} or {option('offsets')}")
    encoding = Encoding(codec, crf, preset, for_delivery=True, guided=strength > 0)
    work = GuidedEncoding(
        load(model, where=where),
        encoding,
        Guidance(strength),
        fps,
    )
    job = BatchJob.over(
        clips,
        work,
        out,
        overwrite=overwrite,
        elsewhere={"offsets": offsets},
        skip=lambda entry: fps is None and _is_still(entry),
    )
    return job.run(workers, scheduler, progress)


@dataclass(frozen=True)
class GuidedEncoding(Work):
    """Reads a clip twice: once for its attention, and once to encode it."""

    model: Provider
    encoding: Encoding
    guidance: Guidance
    fps: float | None

    def endings(self, source: Path) -> Mapping[str, str]:
        if _is_still(source):
            raise GazecastError(f"{source}: is a picture; only video is encoded")
        return {"video": "_encoded.mp4", "offsets": "_offsets.npz"}

    def settings(self) -> object:
        return self.encoding, self.guidance

    def __call__(self, task: Task) -> Done:
        clip = open_clip(task.item.path, fps=self.fps, decoder_threads=task.threads)
        footage = None
        if self.encoding.guided or "offsets" in task.paths:
            frames = reporting(clip, clip.frame_count, task.progress, 0, _SURVEY_SHARE)
            footage = survey(self.model, frames, offset_grid(clip.width, clip.height), LOOKS_PER_S)
        if footage and "offsets" in task.paths:
            with write_grids(task.paths["offsets"]) as write:
                planned = zip(frame_offsets(footage, self.guidance), footage.time_s, strict=True)
                for offsets_qp, time_s in planned:
                    write(offsets_qp, time_s - clip.start_s)
        if "video" not in task.paths:
            return Done()
        frames = reporting(
            read_ahead(clip, native=True), clip.frame_count, task.progress, _SURVEY_SHARE, 1
        )
        return Done(self.film(clip, frames, footage, task.paths["video"]))

    def film(
        self, clip: Clip, frames: Iterable[Frame], footage: Footage | None, path: Path
    ) -> list[str]:
        """Write the frames, guided by `footage`. Gives notes on what could not be kept."""
        from gazecast.media.video_writer import write_video

        planned = (
            frame_offsets(footage, self.guidance) if footage and self.encoding.guided else None
        )
        with write_video(path, fps=clip.fps, source=clip, encoding=self.encoding) as write:
            for frame in frames:
                write(frame.native(), frame.time_s, next(planned) if planned else None)
        return write.notes


def _is_still(path: Path) -> bool:
    is_picture = path.suffix.lower() in PICTURE_SUFFIXES or is_drawing(path)
    return is_picture and file_of(path).is_file() and not is_clip(path)
