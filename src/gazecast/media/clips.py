"""What every moving stimulus offers, and the two kinds that need no video decoder."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from gazecast.arrays import Image, Shape
from gazecast.errors import GazecastError
from gazecast.media.images import PictureSource, load_picture, picture_size
from gazecast.media.medium import Frame, Medium

DEFAULT_FPS = 30.0
_FRAMES_AHEAD = 4


class Clip(Medium):
    """A video, an animated picture or a folder of frames."""

    is_video = True
    is_hdr = False
    is_transparent = False
    has_plain_yuv = False
    """Whether its native frames are 8-bit and of ordinary colours, and need no trip through RGB."""
    fps: float
    frame_count: int | None
    """What the file declares, for progress bars."""
    gapped_tick_s: float | None = None
    """The step of an AVI's clock, if some of its steps hold no frame."""


class FrameFolder(Clip):
    """Picture files shown one after another at `fps`."""

    path: Path

    def __init__(self, path: Path, files: Sequence[Path], fps: float) -> None:
        if not files:
            raise GazecastError(f"{path}: the folder holds no pictures to read as frames")
        self.path, self.files, self.fps = path, files, checked_fps(fps)
        self.width, self.height = picture_size(files[0])
        self.frame_count = len(files)

    def __iter__(self) -> Iterator[Frame]:
        for index, file in enumerate(self.files):
            yield Frame(index / self.fps, self.width, self.height, partial(self._read, file), self)

    def span_s(self) -> tuple[float, float]:
        return 0.0, len(self.files) / self.fps

    def _read(self, file: Path, shape: Shape) -> Image:
        picture = load_picture(file, min_width_px=shape[1])
        if (picture.width, picture.height) != (self.width, self.height):
            raise GazecastError(
                f"{file}: {picture.width} x {picture.height} pixels, but the first frame "
                f"of its folder has {self.width} x {self.height}"
            )
        return picture.rgb


def timed_frames(pictures: Iterable[PictureSource], fps: float) -> Iterator[Frame]:
    """Pictures from any source, such as a camera, as frames."""
    for index, source in enumerate(pictures):
        # Cameras reuse their buffer, and models keep earlier frames.
        rgb = load_picture(source).rgb.copy()
        yield Frame(index / fps, rgb.shape[1], rgb.shape[0], partial(_at_full_size, rgb))


def read_ahead(
    frames: Iterable[Frame], shapes: Iterable[Shape] = (), *, native: bool = False
) -> Iterator[Frame]:
    """`frames`, decoded and converted on another core. Ask them only for what was named here."""
    source, shapes = iter(frames), set(shapes)

    def prepare() -> Frame | None:
        if (frame := next(source, None)) is None:
            return None
        if native:
            ready = frame.native()
            frame = replace(frame, to_native=lambda: ready)
        return replace(frame, convert={s: frame.rgb(s) for s in shapes}.__getitem__)

    with ThreadPoolExecutor(1) as reader:
        ahead = deque(reader.submit(prepare) for _ in range(_FRAMES_AHEAD))
        while frame := ahead.popleft().result():
            ahead.append(reader.submit(prepare))
            yield frame


def checked_fps(fps: float) -> float:
    """`fps`, if it can be a frame rate."""
    if not 0 < fps < math.inf:
        raise GazecastError(f"the frame rate must be a positive number, not {fps}")
    return float(fps)


def _at_full_size(rgb: Image, _shape: Shape) -> Image:
    return rgb
