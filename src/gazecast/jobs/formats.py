"""The kinds of file that a prediction can become. A new one is a sink and a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gazecast.arrays import Array, Map, Shape
from gazecast.media.array_writer import write_grids
from gazecast.media.clips import Clip
from gazecast.media.encoding import PAINTED, QUICK
from gazecast.media.images import save_picture
from gazecast.media.medium import Frame, Medium
from gazecast.prediction import Prediction
from gazecast.report.overlay import Coat, fog, grey_map, heat
from gazecast.vision.resample import resize

type Sink = Callable[[Frame, Prediction], None]


class Format(NamedTuple):
    """One file for each input."""

    endings: tuple[str, str]
    """What follows the stem, for a picture and for a clip."""
    open: Callable[[Path, Medium, bool, list[str]], AbstractContextManager[Sink]]
    """Given the path, the input, whether maps are raw and a list for notes, takes each frame."""
    needs_full_frames: bool = False


@contextmanager
def _painted(
    coat: Callable[[Map, Shape], Coat], path: Path, medium: Medium, raw: bool, notes: list[str]
) -> Iterator[Sink]:
    with _pictures(path, medium, notes, is_painted=True) as write:

        def paint(frame: Frame, prediction: Prediction) -> None:
            ready = coat(_shown(prediction, raw), (frame.height, frame.width))
            is_native = isinstance(medium, Clip) and medium.has_plain_yuv
            write(
                ready.over_native(frame.native()) if is_native else ready.over(frame.rgb()),
                frame.time_s,
            )

        yield paint


@contextmanager
def _map(path: Path, medium: Medium, raw: bool, notes: list[str]) -> Iterator[Sink]:
    with _pictures(path, medium, notes, is_painted=False) as write:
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
        ("_overlay.png", "_overlay.mp4"), partial(_painted, heat), needs_full_frames=True
    ),
    "fog": Format(("_fog.png", "_fog.mp4"), partial(_painted, fog), needs_full_frames=True),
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
    path: Path, medium: Medium, notes: list[str], *, is_painted: bool
) -> Iterator[Callable[[Any, float], None]]:
    if not isinstance(medium, Clip):
        yield lambda pixels, _time_s: save_picture(pixels, path)
        return
    from gazecast.media.video_writer import write_video

    source, encoding = (medium, PAINTED) if is_painted else (None, QUICK)
    with write_video(path, fps=medium.fps, source=source, encoding=encoding) as write:
        yield write
    notes += write.notes
