"""`foveate_file`: a picture or a clip as the eye resolves it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from gazecast.analysis.counting import recorded_paths
from gazecast.analysis.scanpath import Scanpath, Viewers, draw_scanpath
from gazecast.arrays import Array, Image
from gazecast.errors import GazecastError, option
from gazecast.files import DEFAULT_OUT, PathLike
from gazecast.jobs.destination import Destination, inputs_in
from gazecast.jobs.result import Outputs, Result
from gazecast.jobs.scanpath import showings_for
from gazecast.jobs.subject import Source, name_of, paths_of
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.documents import stem_of
from gazecast.media.medium import Medium, Still
from gazecast.media.sources import open_medium
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import DESKTOP
from gazecast.vision.foveation import Viewing, foveate

type Points = Sequence[Sequence[float]]
type _Views = Iterator[tuple[Image, float]]

_SCANPATH_FPS = 25
_UNTIMED_MS = 300
"""How long a fixation is shown whose times were not recorded."""


@dataclass(frozen=True, eq=False)
class FoveateResult(Result):
    """A foveated picture or film. It also stands for the path of its file, as in `open(result)`."""

    _medium: Still | Clip = field(repr=False)
    _views: Callable[[], _Views] = field(repr=False)
    _frame_count: int | None = field(repr=False)
    _still: Callable[[], Image] | None = field(repr=False)
    _progress: Progress = field(default=no_progress, repr=False)

    def __fspath__(self) -> str:
        return str(self.written[0])

    __str__ = __fspath__

    def _draw(self) -> Image:
        return self._still() if self._still else next(self._views())[0]

    def _write(self, kind: str, path: Path) -> Sequence[str] | None:
        if kind != "film":
            return super()._write(kind, path)
        from gazecast.media.video_writer import write_video

        clip = self._medium if isinstance(self._medium, Clip) else None
        with write_video(path, fps=clip.fps if clip else _SCANPATH_FPS, source=clip) as write:
            for done, (pixels, time_s) in enumerate(self._views(), 1):
                write(pixels, time_s)
                self._progress(done, max(self._frame_count or 0, done))
        return write.notes


def foveate_file(
    source: Source,
    *,
    out: PathLike | None = None,
    overwrite: bool = False,
    at: Points = (),
    follow: bool = False,
    viewing: Viewing = Viewing(),  # noqa: B008 - frozen
    model: ModelSource = None,
    where: Where = None,
    fixations: int = 10,
    seed: int = 0,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> FoveateResult:
    """Write `source` as seen from the (x, y) points `at`, by default its centre.

    With `follow`, the eye moves as `model` predicts: through a clip, or along a scanpath of
    `fixations` over a picture. That is written as video, or as one picture with a fovea at every
    fixation if `out` names a picture. A study as the model gives its first trial, as recorded.
    Without `out`, it goes to the commands' usual folder.

    >>> gazecast.foveate_file("photo.jpg", at=[(140, 60)], out="seen").written[0].name
    'photo_foveated.png'
    """
    if follow and len(at):
        raise GazecastError(f"give {option('at')} or {option('follow', True)}, not both")
    if where and not follow:
        raise GazecastError(f"{option('where')} chooses the gaze for {option('follow', True)}")
    medium = open_medium(source, fps, DESKTOP.size_px())
    provider = load(model, where=where) if follow else None
    out, stem = DEFAULT_OUT if out is None else out, f"{stem_of(name_of(medium))}_foveated"
    names = {"film": f"{stem}.mp4"} if follow or medium.is_video else {}
    if not medium.is_video and (not follow or Destination(out).file):
        names["picture"] = f"{stem}.png"
    outputs = Outputs(names, [*paths_of(medium), *inputs_in(*provider.files if provider else ())])
    destination = outputs.claim(out, overwrite)
    points, still = _checked(at, medium) if len(at) else None, None
    path, notes = None, list(medium.notes)
    if provider and provider.is_recorded:
        showings = showings_for(provider, medium)
        whole = medium.is_video or showings.are_samples
        path = next(recorded_paths(showings, None if whole else max(fixations, 1)))
        notes += [f"The eye is that of {path.label}; {option('where')} chooses another."]

    if isinstance(medium, Clip):
        views = partial(_clip_views, medium, points, provider, seed, viewing)
        if path:
            views = partial(_recorded_views, medium, path, viewing)
        count = medium.frame_count
    else:
        (frame,), ends = medium, [0]
        image = frame.rgb()
        if provider:
            drawn = path or draw_scanpath(
                next(provider.follow(medium))[1], fixations=fixations, seed=seed
            )
            points, ends = np.column_stack([drawn.x, drawn.y]), _last_frames(drawn)
        views, count = partial(_still_views, image, points, ends, viewing), ends[-1]
        still = partial(foveate, image, points, viewing=viewing)
    result = FoveateResult(medium, views, count, still, progress, notes=notes, _outputs=outputs)
    return replace(result._written_to(destination), _progress=no_progress)


def _checked(at: Points, medium: Medium) -> Array:
    points = np.atleast_2d(np.asarray(at, float))
    for point in points:
        if len(point) != 2 or not (
            0 <= point[0] <= medium.width and 0 <= point[1] <= medium.height
        ):
            raise GazecastError(
                f"the gaze point {point.tolist()} is not an x, y in the "
                f"{medium.width} x {medium.height} pixels of {medium.path or 'the picture'}"
            )
    return points


def _clip_views(
    clip: Clip, points: Array | None, model: Provider | None, seed: int, viewing: Viewing
) -> _Views:
    full_size = clip.height, clip.width
    if model is None:
        for frame in read_ahead(clip, [full_size]):
            yield foveate(frame.rgb(), points, viewing=viewing), frame.time_s
        return
    viewer = Viewers(seed=seed)
    frames = read_ahead(clip, [full_size, model.input_shape(clip.width, clip.height)])
    for frame, prediction in model.follow(frames):
        yield foveate(frame.rgb(), viewer.watch(prediction), viewing=viewing), frame.time_s


def _recorded_views(clip: Clip, path: Scanpath, viewing: Viewing) -> _Views:
    """The eye stays where it last was, between fixations and while it is off the clip."""
    for frame in read_ahead(clip, [(clip.height, clip.width)]):
        latest = max(int((path.onset_ms <= round(1000 * frame.time_s, 6)).sum()) - 1, 0)
        yield foveate(frame.rgb(), (path.x[latest], path.y[latest]), viewing=viewing), frame.time_s


def _last_frames(path: Scanpath) -> list[int]:
    """The frame of the film at which each fixation ends."""
    lasts_ms = np.diff(path.onset_ms, append=np.nan)
    lasts_ms = np.where(lasts_ms >= 0, lasts_ms, path.duration_ms)
    ends_ms = np.nan_to_num(lasts_ms, nan=_UNTIMED_MS).cumsum()
    ends: list[int] = np.ceil(ends_ms * _SCANPATH_FPS / 1000).clip(1).astype(int).tolist()
    return ends


def _still_views(image: Image, points: Array | None, ends: list[int], viewing: Viewing) -> _Views:
    for point, first, end in zip(() if points is None else points, [0, *ends], ends, strict=False):
        seen = foveate(image, point, viewing=viewing)
        yield from ((seen, index / _SCANPATH_FPS) for index in range(first, end))
