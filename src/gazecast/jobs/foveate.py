"""`foveate`: a picture or a clip as the eye resolves it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gazecast.arrays import Array, Image
from gazecast.errors import GazecastError
from gazecast.jobs.subject import check_output, open_source
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.images import Picture, save_picture
from gazecast.media.sources import VIDEO_SUFFIXES
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, load
from gazecast.vision.foveation import Viewing, foveate

Points = Sequence[Sequence[float]]

_SCANPATH_FPS = 25


def foveate_file(
    source: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    at: Points = (),
    follow: bool = False,
    viewing: Viewing = Viewing(),  # noqa: B008 - frozen
    model: ModelSource = None,
    fixations: int = 10,
    seed: int = 0,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> Path:
    """Write `source` as seen from the (x, y) points `at`, by default its centre.

    With `follow`, the eye moves as `model` predicts: through a clip, or along a scanpath of
    `fixations` over a picture. That is written as video, or as one picture with a fovea at every
    fixation if `out` names a picture.
    """
    if follow and len(at):
        raise GazecastError("give gaze points or follow the predicted gaze, not both")
    medium = open_source(source, fps)
    moves = follow or isinstance(medium, Clip)
    usual_name = f"{Path(source).absolute().stem}_foveated.{'mp4' if moves else 'png'}"
    path = Path(out or "gazecast-out")
    path = path / usual_name if path.is_dir() or not path.suffix else path
    check_output(path, [Path(source)])
    points = _checked(at, medium) if len(at) else None

    if isinstance(medium, Clip):
        views = _clip_views(medium, points, load(model) if follow else None, seed, viewing)
        _write(views, path, medium.fps, medium.path, medium.frame_count, progress)
    elif follow:
        _follow_scanpath(medium, path, model, fixations, seed, viewing, progress)
    else:
        save_picture(foveate(medium.rgb, points, viewing=viewing), path)
    return path


def _checked(at: Points, medium: Picture | Clip) -> Array:
    points = np.atleast_2d(np.asarray(at, float))
    for point in points:
        if len(point) != 2 or not (
            0 <= point[0] <= medium.width and 0 <= point[1] <= medium.height
        ):
            raise GazecastError(
                f"the gaze point {point.tolist()} is not an x, y in the "
                f"{medium.width} x {medium.height} pixels of {medium.path}"
            )
    return points


def _clip_views(
    clip: Clip, points: Array | None, model: Provider | None, seed: int, viewing: Viewing
) -> Iterator[tuple[Image, float]]:
    full_size = clip.height, clip.width
    if model is None:
        for frame in read_ahead(clip, [full_size]):
            yield foveate(frame.rgb(), points, viewing=viewing), frame.time_s
        return
    from gazecast.analysis.scanpath import Viewers

    viewer = Viewers(seed=seed)
    frames = read_ahead(clip, [full_size, model.input_shape(clip.width, clip.height)])
    for frame, prediction in model.follow(frames):
        yield foveate(frame.rgb(), viewer.watch(prediction), viewing=viewing), frame.time_s


def _follow_scanpath(
    picture: Picture,
    path: Path,
    model: ModelSource,
    fixations: int,
    seed: int,
    viewing: Viewing,
    progress: Progress,
) -> None:
    from gazecast.analysis.scanpath import draw_scanpath

    scanpath = draw_scanpath(load(model).predict(picture), fixations=fixations, seed=seed)
    points = np.column_stack([scanpath.x, scanpath.y])
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        save_picture(foveate(picture.rgb, points, viewing=viewing), path)
        return
    ends_ms = [*scanpath.onset_ms[1:], scanpath.onset_ms[-1] + scanpath.duration_ms[-1]]
    last_frames = np.ceil(np.array(ends_ms) * _SCANPATH_FPS / 1000).astype(int).tolist()

    def views() -> Iterator[tuple[Image, float]]:
        for point, first, last in zip(points, [0, *last_frames], last_frames, strict=False):
            seen = foveate(picture.rgb, point, viewing=viewing)
            yield from ((seen, index / _SCANPATH_FPS) for index in range(first, last))

    _write(views(), path, _SCANPATH_FPS, None, last_frames[-1], progress)


def _write(
    views: Iterator[tuple[Image, float]],
    path: Path,
    fps: float,
    sound_from: Path | None,
    count: int | None,
    progress: Progress,
) -> None:
    from gazecast.media.video_writer import write_video

    with write_video(path, fps=fps, sound_from=sound_from) as write:
        for done, (pixels, time_s) in enumerate(views, 1):
            write(pixels, time_s)
            progress(done, max(count or 0, done))
