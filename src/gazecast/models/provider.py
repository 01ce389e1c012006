"""Whatever gives maps: a model, a function, a folder of maps or recorded gaze."""

import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from gazecast.arrays import Map, Shape
from gazecast.errors import GazecastError, option
from gazecast.files import file_state
from gazecast.media.clips import DEFAULT_FPS, Clip, checked_fps, timed_frames
from gazecast.media.images import PictureSource
from gazecast.media.medium import Frame, Medium, Still
from gazecast.media.sources import open_clip, open_still
from gazecast.models.calibration import CENTRE_PRIOR, Calibration
from gazecast.models.file import TrainedOn
from gazecast.models.screens import join_screens
from gazecast.models.viewport import DESKTOP, Viewport
from gazecast.prediction import (
    FRAME_PREVIEW_PIXELS,
    STILL_PREVIEW_PIXELS,
    Prediction,
    Screen,
    preview_of,
)
from gazecast.vision.resample import resize, shrunk_shape, working_shape

if TYPE_CHECKING:  # Quoted where they are used, or `inspect.signature` would fail.
    from gazecast.study.showings import Showings
    from gazecast.study.stimulus import Stimulus

type ClipSource = str | os.PathLike[str] | Clip | Iterable[PictureSource]
type Readings = Iterator[tuple[Frame, list[Screen]]]

_BLANK_SCREEN_WEIGHT = 0.1
_UNIFORM_SHARE = 1e-4
_WHOLE_GRID_CELLS = 160 * 120


class Provider(ABC):
    """Gives a map for a picture, or for each frame of a clip. Threads may share one."""

    name: str = "custom"
    still: Calibration | None = None
    """Without one, a map is only scaled to sum to 1. `video` is the same for clips."""
    video: Calibration | None = None
    trained_on: TrainedOn = TrainedOn()
    files: tuple[Path, ...] = ()
    """The files and folders that it was made from, which no output may replace."""
    viewport: Viewport | None = None
    """What pictures are seen through. Without one, a model assumes the likeliest."""
    is_recorded: ClassVar[bool] = False
    """Whether its maps are a measurement of gaze, not a prediction."""
    reads_pixels: ClassVar[bool] = True

    @abstractmethod
    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        """As `follow`, but stops short of calibration."""

    def predict(self, image: PictureSource) -> Prediction:
        """Predict gaze on a path, a PIL image, or an RGB, RGBA or grey array.

        >>> import gazecast, numpy as np
        >>> prediction = gazecast.load("gamma").predict(np.eye(48, 64))
        >>> prediction.density().shape
        (48, 64)
        """
        return next(self.follow(open_still(image, self.window_px)))[1]

    def stream(self, source: ClipSource, *, fps: float | None = None) -> Iterator[Prediction]:
        """Predict each frame of a video file, a frame folder or any iterable of pictures, lazily.

        `fps` is the rate of the last two, 30 unless given.

        >>> import gazecast, numpy as np
        >>> [p.time_s for p in gazecast.load("gamma").stream([np.eye(48, 64)] * 3, fps=10)]
        [0.0, 0.1, 0.2]
        """
        frames: Iterable[Frame]
        if isinstance(source, str | os.PathLike | Clip):
            frames = open_clip(source, fps=fps)
        else:
            frames = timed_frames(source, checked_fps(DEFAULT_FPS if fps is None else fps))
        return (prediction for _, prediction in self.follow(frames))

    def follow(
        self, frames: Iterable[Frame], times_s: Iterable[float] | None = None
    ) -> Iterator[tuple[Frame, Prediction]]:
        """Each frame with its prediction; or, for each of `times_s`, the frame then on screen.

        `frames` may be any `Medium`. A still gives one prediction.
        """
        for frame, screens in self.read(frames, times_s):
            view = screens[0].view if len(screens) == 1 else None
            if isinstance(frames, Still):
                time_s, calibration = None, self.still
                view, pixels = frames.picture.rgb if view is None else view, STILL_PREVIEW_PIXELS
            else:
                time_s, calibration, pixels = frame.time_s, self.video, FRAME_PREVIEW_PIXELS
            preview = None if view is None else preview_of(view, pixels)
            grid, raw = _density(screens, calibration), joined_raw(screens)
            size, screen_px = (frame.width, frame.height), screens[0].span[1] * frame.height
            yield frame, Prediction(grid, raw, *size, time_s, preview, screen_px)

    @property
    def window_px(self) -> tuple[int, int]:
        """The width and height of the window in which it is shown a web page."""
        return (self.viewport or DESKTOP).size_px()

    def input_shape(self, width: int, height: int) -> Shape:
        """The shape at which it wants the pixels of a picture of this size."""
        return shrunk_shape((height, width), FRAME_PREVIEW_PIXELS)

    def lacking(self, paths: Sequence[Path]) -> set[Path]:
        """Those of a study's stimuli that it has no map for."""
        return set()

    def showings(self, medium: Medium) -> "Showings | None":  # noqa: UP037
        """The trials on `medium`, if its maps are made of recorded fixations."""
        return None

    def has_seen(self, stimulus: "Stimulus") -> bool:  # noqa: UP037
        """Whether it was made from the gaze on `stimulus`, so that a score there would flatter."""
        return len(self.trained_on.fingerprints) > 0 and stimulus.fingerprint in self.trained_on

    def digest(self) -> str:
        """Equal for providers that are known to give the same maps.

        Nothing is known of a user's own code, so by default no two digests are equal.
        """
        return secrets.token_hex(16)

    def with_settings(self, **changes: object) -> Provider:
        """A copy with other settings."""
        raise GazecastError(f"{self.name} gives maps, but is not a model with settings")

    def named(self, name: str) -> Self:
        """A copy under another name."""
        return self._copy(name=name)

    def seen_through(self, viewport: Viewport) -> Self:
        """A copy that reads a page in screens of this shape."""
        raise GazecastError(
            f"{self.name} gives one map for a whole picture, so it takes no {option('viewport')}"
        )

    def calibrated(self, calibration: Calibration, *, is_video: bool) -> Self:
        """A copy with another calibration for clips, or for stills."""
        return self._copy(**{"video" if is_video else "still": calibration})

    def having_learned_from(self, more: TrainedOn) -> Self:
        """A copy that lists more stimuli for evaluation to leave out."""
        return self._copy(trained_on=self.trained_on | more)

    def check_savable(self) -> None:
        """Raise unless `save` can write a file that will load again."""
        raise GazecastError(f"{self.name} is not a Model, so no model file can hold it")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which works wherever a model's name does."""
        self.check_savable()

    def __repr__(self) -> str:
        return f"<gazecast model {self.name}>"

    def _copy(self, **changes: object) -> Self:
        # Not `copy.copy`, which would leave behind the sessions that were built on first use.
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **changes)
        return copy


def whole_screen(raw: Map, frame: Frame) -> list[Screen]:
    """A map that covers the whole of a frame, however tall that is."""
    return [Screen((0.0, 1.0), None, whole_grid_shape(frame.width, frame.height), raw)]


def whole_grid_shape(width: int, height: int) -> Shape:
    """The grid of a `whole_screen`."""
    screens = min(max(1, height // width), 64)
    return working_shape((height, width), _WHOLE_GRID_CELLS * screens)


def source_of(frame: Frame, provider: Provider) -> tuple[Medium, Path]:
    """Where a frame is from, for providers that look their maps up."""
    if frame.source is None or frame.source.path is None:
        raise GazecastError(f"{provider.name} needs the path of a picture or clip, not its pixels")
    return frame.source, frame.source.path


def state_of(files: Iterable[Path]) -> str:
    """A `digest` for maps that are looked up in `files`."""
    return repr([(file.absolute(), file_state(file)) for file in files])


def joined_raw(screens: Sequence[Screen]) -> Map:
    """The raw map of the whole picture."""
    return join_screens([screen.raw for screen in screens], [screen.span for screen in screens])


def _density(screens: Sequence[Screen], calibration: Calibration | None) -> Map:
    grids = [_screen_density(screen, calibration) for screen in screens]
    grid = join_screens(grids, [screen.span for screen in screens])
    density: Map = grid / grid.sum()
    return density


def _screen_density(screen: Screen, calibration: Calibration | None) -> Map:
    if calibration is None:
        values = resize(screen.raw - min(screen.raw.min(), 0), screen.grid_shape)
        shares: Map = (values / (values.sum() or 1)).astype(np.float32)
        return shares + np.float32(_UNIFORM_SHARE / shares.size)
    if screen.raw.any():
        return calibration.density(screen.raw.astype(np.float32, copy=False), screen.grid_shape)
    return _BLANK_SCREEN_WEIGHT * CENTRE_PRIOR.density(screen.raw, screen.grid_shape)
