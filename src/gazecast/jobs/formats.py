"""The kinds of file that a prediction can become. A new one is a sink and a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from gazecast.arrays import Array, Image, Map
from gazecast.media.array_writer import write_grids
from gazecast.media.clips import Clip
from gazecast.media.encoding import QUICK
from gazecast.media.images import save_picture
from gazecast.media.medium import Frame, Medium
from gazecast.prediction import Prediction
from gazecast.report.overlay import fog_overlay, grey_map, heat_overlay
from gazecast.vision.resample import resize

Sink: TypeAlias = Callable[[Frame, Prediction], None]


class Format(NamedTuple):
    """One file for each input."""

    endings: tuple[str, str]
    """What follows the stem, for a picture and for a clip."""
    open: Callable[[Path, Medium, bool, list[str]], AbstractContextManager[Sink]]
    """Given the path, the input, whether maps are raw and a list for notes, takes each frame."""
    needs_full_frames: bool = False


@contextmanager
def _painted(
    paint: Callable[[Image, Map], Image], path: Path, medium: Medium, raw: bool, notes: list[str]
) -> Iterator[Sink]:
    with _pictures(path, medium, notes, with_tracks=True) as write:
        yield lambda frame, p: write(paint(frame.rgb(), _shown(p, raw)), frame.time_s)


@contextmanager
def _map(path: Path, medium: Medium, raw: bool, notes: list[str]) -> Iterator[Sink]:
    with _pictures(path, medium, notes, with_tracks=False) as write:
        yield lambda frame, p: write(grey_map(_shown(p, raw), (p.height, p.width)), frame.time_s)


@contextmanager
def _array(path: Path, medium: Medium, raw: bool, _notes: list[str]) -> Iterator[Sink]:
    if medium.is_video:
        with write_grids(path) as write:
            yield lambda frame, p: write(_shown(p, raw), frame.time_s)
    else:
        yield lambda _, p: save_array(
            resize(p.raw, (p.height, p.width)) if raw else p.density(), path
        )


FORMATS = {
    "overlay": Format(
        ("_overlay.png", "_overlay.mp4"), partial(_painted, heat_overlay), needs_full_frames=True
    ),
    "fog": Format(("_fog.png", "_fog.mp4"), partial(_painted, fog_overlay), needs_full_frames=True),
    "map": Format(("_map.png", "_map.mp4"), _map),
    "array": Format((".npy", ".npz"), _array),
}


def save_array(values: Array, path: Path) -> None:
    """As `np.save`, which would add its suffix to a name in capitals."""
    with path.open("wb") as file:
        np.save(file, values)


def _shown(prediction: Prediction, raw: bool) -> Map:
    return prediction.raw if raw else prediction.grid


@contextmanager
def _pictures(
    path: Path, medium: Medium, notes: list[str], *, with_tracks: bool
) -> Iterator[Callable[[Array, float], None]]:
    if not isinstance(medium, Clip):
        yield lambda pixels, _time_s: save_picture(pixels, path)
        return
    from gazecast.media.video_writer import write_video

    source = medium if with_tracks else None
    with write_video(path, fps=medium.fps, source=source, encoding=QUICK) as write:
        yield write
    notes += write.notes
