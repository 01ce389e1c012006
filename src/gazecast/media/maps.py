"""Reading attention maps that are stored as grey pictures, videos or arrays."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.limits import MAX_PICTURE_PIXELS
from gazecast.media.clips import Clip, FrameFolder
from gazecast.media.images import load_picture
from gazecast.media.medium import Frame
from gazecast.media.picture_file import opened_picture
from gazecast.media.sources import open_clip

type TimedMaps = Iterator[tuple[float, Callable[[], Array]]]
"""When each map takes over, on its clip's clock, and a function that reads it."""

_LOG_OF_MOST_IN_A_PIXEL = -3
_MAX_TINT = 8
"""Levels by which the channels of a grey picture may differ after lossy coding."""


def checked_map(values: object, name: str) -> Array:
    """`values` as a 2-D array of finite floats; float64 stays, so that no ranks merge."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise GazecastError(f"{name} must be one array, not parts of different sizes") from None
    if array.ndim > 2 and array.squeeze().ndim == 2:
        array = array.squeeze()
    if array.ndim != 2 or not array.size or array.dtype.kind not in "buif":
        raise GazecastError(
            f"{name} must be a 2-D array of numbers; this is {array.dtype} of shape {array.shape}"
        )
    if not np.isfinite(array).all():
        raise GazecastError(f"{name} holds NaN or infinite values")
    return np.ascontiguousarray(array, np.result_type(array.dtype, np.float32))


def foreign_map(array: object, name: str) -> Array:
    """Another tool's map. Log densities, as DeepGaze and pysaliency give, are exponentiated."""
    values = checked_map(array, name)
    return np.exp(values) if _is_log_density(values) else values


def _is_log_density(values: Array) -> bool:
    """Whether the exponentials sum to 1 here, or would at the size of some picture."""
    if values.max() >= 0:
        return False
    mean = float(np.exp(values).mean(dtype=np.float64))
    # No one pixel of a picture holds much of the gaze.
    was_resized = values.max() < _LOG_OF_MOST_IN_A_PIXEL and mean > 1 / MAX_PICTURE_PIXELS
    return was_resized or abs(mean * values.size - 1) < 0.01


def read_map(file: Path) -> Array:
    """The one map in a grey picture, an `.npy` or an `.npz`."""
    if file.suffix.lower() not in (".npy", ".npz"):
        return _read_picture(file)
    arrays = _arrays_of(file)
    if len(arrays) != 1 and "grid" not in arrays:
        raise GazecastError(f"{file}: holds {len(arrays)} arrays, and none is named 'grid'")
    return foreign_map(arrays.get("grid", next(iter(arrays.values()))), str(file))


def read_timed_maps(file: Path, clip: Clip) -> TimedMaps:
    """The maps of `clip` in a video, a folder of frames, or an `.npz` of `time_s` and `grid`."""
    start_s, end_s = clip.span_s()
    if file.suffix.lower() == ".npz":
        arrays = _arrays_of(file)
        shown_s, grids = arrays.get("time_s", np.zeros(0)), arrays.get("grid", np.zeros(0))
        if grids.ndim != 3 or shown_s.shape != grids.shape[:1] or (np.diff(shown_s) < 0).any():
            raise GazecastError(f"{file}: needs ascending 'time_s', and in 'grid' a map for each")
        length_s = np.ptp(shown_s) * len(shown_s) / max(len(shown_s) - 1, 1)
        _check_lengths(file, length_s, end_s - start_s)
        for time_s, grid in zip(shown_s.tolist(), grids, strict=True):
            yield time_s, partial(foreign_map, grid, str(file))
        return
    maps = open_clip(file, fps=clip.fps)
    first_s, last_s = maps.span_s()
    _check_lengths(file, last_s - first_s, end_s - start_s)
    for index, frame in enumerate(maps):
        if isinstance(maps, FrameFolder):
            yield frame.time_s + start_s, partial(read_map, maps.files[index])
        else:
            yield frame.time_s - first_s + start_s, partial(_grey_frame, frame, file)


def _read_picture(file: Path) -> Array:
    with opened_picture(file) as image:
        # More than 8 bits would be lost on the way to RGB.
        if image.mode in ("L", "F") or image.mode.startswith("I"):
            return checked_map(np.asarray(image), str(file))
    return _grey(load_picture(file).rgb, file)


def _grey_frame(frame: Frame, file: Path) -> Array:
    return _grey(frame.rgb(), file)


def _grey(rgb: Array, file: Path) -> Array:
    if np.ptp(rgb[::4, ::4], axis=2).max() > _MAX_TINT:
        raise GazecastError(f"{file}: is in colour; a map must be grey, not a heat map or overlay")
    return rgb[:, :, 1].astype(np.float32)


def _check_lengths(file: Path, maps_s: float, clip_s: float) -> None:
    if abs(maps_s - clip_s) > max(0.5, 0.02 * clip_s):
        raise GazecastError(f"{file}: its maps last {maps_s:.1f} s, but the clip {clip_s:.1f} s")


def _arrays_of(file: Path) -> dict[str, Array]:
    try:
        with file.open("rb") as stream:
            loaded = np.load(stream, allow_pickle=False)
            return {"grid": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise GazecastError(f"{file}: not a readable map ({error})") from None
