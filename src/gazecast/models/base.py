"""The contract of every model. A new one implements `raw_map`, and for motion `raw_stream`."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, cast

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.errors import GazecastError
from gazecast.media.clips import (
    DEFAULT_FPS,
    Clip,
    Frame,
    checked_fps,
    frames_shown_at,
    timed_frames,
)
from gazecast.media.images import PictureSource, load_picture
from gazecast.media.sources import open_clip
from gazecast.models.calibration import CENTRE_PRIOR, Calibration
from gazecast.models.catalogue import registered_name
from gazecast.models.file import Header, TrainedOn, write_model_file
from gazecast.models.screens import Span, join_screens, rows_of, screen_spans
from gazecast.models.settings import ModelSettings, changed, for_files
from gazecast.prediction import FRAME_PREVIEW_PIXELS, STILL_PREVIEW_PIXELS, Prediction, preview_of
from gazecast.vision.featureless import is_featureless
from gazecast.vision.foveation import Viewing, foveate
from gazecast.vision.resample import resize_image, shrunk_shape, working_shape
from gazecast.vision.temporal import CutDetector

S = TypeVar("S", bound=ModelSettings)

LazyMap: TypeAlias = Callable[[], Map]
FrameMapper: TypeAlias = Callable[[Image, float], Map | LazyMap]
"""Takes each frame of one shot and its time in seconds, and gives the frame's raw map.

It may update its state and give a function that makes the map instead. That function is called
before the next frame or never, so that frames which nobody asks for cost little.
"""
ClipSource: TypeAlias = "str | os.PathLike[str] | Clip | Iterable[PictureSource]"

_BLANK_SCREEN_WEIGHT = 0.1
SMALLEST_DECODED_WIDTH_PX = 1000


@dataclass(frozen=True, eq=False)
class Screen:
    """The raw map of a whole picture, or of one screen of a tall page."""

    span: Span
    view: Image
    """What the method was given."""
    grid_shape: Shape
    raw: Map
    """All zeros where there is nothing to look at."""


class _Arrays(dict[str, Array]):
    def __missing__(self, name: str) -> Array:
        raise GazecastError(f"the model file lacks its array '{name}'")


class Model(ABC, Generic[S]):
    """Predicts gaze. Models never change, so threads may share one."""

    name: str = "custom"
    settings_type: ClassVar[type[ModelSettings]] = ModelSettings
    input_pixels: ClassVar[int] = 640 * 480
    """Larger pictures and frames are reduced to about this area before the method sees them."""
    grid_cells: ClassVar[int] = 80 * 60
    """The area of `Prediction.grid`, a screen."""

    def __init__(
        self,
        settings: S | None = None,
        *,
        arrays: Mapping[str, Array] | None = None,
        still: Calibration | None = None,
        video: Calibration | None = None,
        trained_on: TrainedOn | None = None,
    ) -> None:
        self.settings = settings or cast("S", self.settings_type())
        self.arrays: dict[str, Array] = _Arrays(arrays or {})
        self.still = still or Calibration()
        self.video = video or self.still
        self.trained_on = trained_on or TrainedOn()

    @property
    def method(self) -> str | None:
        """The registered name of the method, whatever the model's file is called."""
        return registered_name(type(self))

    @abstractmethod
    def raw_map(self, image: Image) -> Map:
        """The method's map of a still, at any size. `image` must not be written to."""

    def raw_stream(self) -> FrameMapper:
        """Fresh state for one shot of a video. By default each frame is taken as a still."""
        return lambda image, _time_s: partial(self.raw_map, image)

    def predict(self, image: PictureSource) -> Prediction:
        """Predict gaze on a path, a PIL image, or an RGB, RGBA or grey array."""
        picture = load_picture(image, min_width_px=SMALLEST_DECODED_WIDTH_PX)
        reduced = self.reduce(picture.rgb)
        grid, raw = self._calibrate(self.read(reduced), self.still)
        preview = preview_of(reduced, STILL_PREVIEW_PIXELS)
        return Prediction(grid, raw, picture.width, picture.height, preview=preview)

    def stream(self, source: ClipSource, *, fps: float | None = None) -> Iterator[Prediction]:
        """Predict each frame of a video file, a frame folder or any iterable of pictures, lazily.

        `fps` is the rate of the last two, 30 unless given.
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
        """Each frame with its prediction; or, for each of `times_s`, the frame then on screen."""
        for frame, screens in self.read_clip(frames, times_s):
            grid, raw = self._calibrate(screens, self.video)
            preview = (
                preview_of(screens[0].view, FRAME_PREVIEW_PIXELS) if len(screens) == 1 else None
            )
            yield frame, Prediction(grid, raw, frame.width, frame.height, frame.time_s, preview)

    def input_shape(self, width: int, height: int) -> Shape:
        """The shape at which the method is given a picture of this size."""
        top, bottom = screen_spans(width, height)[0]
        return shrunk_shape((height, width), round(self.input_pixels / (bottom - top)))

    def reduce(self, image: Image) -> Image:
        """The picture at the size that the method is given."""
        return resize_image(image, self.input_shape(image.shape[1], image.shape[0]))

    def read(self, reduced: Image) -> list[Screen]:
        """The raw maps of a still that `reduce` gave."""
        return [
            self._screen(span, view, partial(self.raw_map, view))
            for span, view in self._views(reduced)
        ]

    def read_clip(
        self, frames: Iterable[Frame], times_s: Iterable[float] | None = None
    ) -> Iterator[tuple[Frame, list[Screen]]]:
        """As `follow`, but stops short of calibration."""
        has_memory = type(self).raw_stream is not Model.raw_stream
        cuts, shape = CutDetector(), None
        mappers: list[FrameMapper] = []
        for frame, wanted in frames_shown_at(frames, times_s):
            if not (wanted or has_memory):
                continue
            previous_shape, shape = shape, self.input_shape(frame.width, frame.height)
            reduced = resize_image(frame.rgb(shape), shape)
            views = self._views(reduced)
            if (has_memory and cuts.is_cut(reduced)) or shape != previous_shape:
                mappers = [self.raw_stream() for _ in views]
            raws = [
                step(view, frame.time_s) for step, (_, view) in zip(mappers, views, strict=True)
            ]
            if wanted:
                screens = [self._screen(*view, raw) for view, raw in zip(views, raws, strict=True)]
                yield from [(frame, screens)] * wanted

    def has_nothing_to_see(self, image: Image) -> bool:
        """Whether to give the centre prior in place of the method's map."""
        return is_featureless(image)

    def with_settings(self, **changes: object) -> Self:
        """A copy with other settings."""
        return self.replace(settings=changed(self.settings, changes))

    def replace(self, **parts: Any) -> Self:
        """A copy with other `settings`, `arrays`, `still`, `video` or `trained_on`."""
        model = type(self)(**{**self._parts(), **parts})
        model.name = self.name
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which works wherever a model's name does."""
        if self.method is None:
            raise GazecastError(f"only registered models can be saved, and {self.name} is not one")
        header = Header(
            self.method,
            for_files(self.settings_type, asdict(self.settings)),
            self.still,
            self.video,
            self.trained_on.studies,
        )
        write_model_file(Path(path), header, self.trained_on.fingerprints, self.arrays)

    def digest(self) -> str:
        """A hash of everything that decides this model's predictions."""
        described = (type(self).__qualname__, self.settings, self.still, self.video)
        digest = hashlib.sha256(repr(described).encode())
        for name in sorted(self.arrays):
            digest.update(self.arrays[name].tobytes())
        return digest.hexdigest()

    def __repr__(self) -> str:
        return f"<gazecast model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Sessions and caches that a method builds on first use stay behind.
        return partial(type(self), **self._parts()), (), {"name": self.name}

    def _parts(self) -> dict[str, Any]:
        names = ("settings", "arrays", "still", "video", "trained_on")
        return {name: getattr(self, name) for name in names}

    def _views(self, reduced: Image) -> list[tuple[Span, Image]]:
        height, width = reduced.shape[:2]
        views = [(span, reduced[rows_of(span, height)]) for span in screen_spans(width, height)]
        if not self.settings.foveate:
            return views
        viewing = Viewing(field_deg=self.settings.field_deg)
        return [
            (span, view if is_featureless(view) else foveate(view, viewing=viewing))
            for span, view in views
        ]

    def _screen(self, span: Span, view: Image, raw: Map | LazyMap) -> Screen:
        grid_shape = working_shape(view.shape, self.grid_cells)
        if self.has_nothing_to_see(view):
            with np.errstate(all="ignore"):
                shape = np.shape(raw() if callable(raw) else raw)
            return Screen(span, view, grid_shape, np.zeros(shape, np.float32))
        values = np.asarray(raw() if callable(raw) else raw, np.float32)
        if values.ndim != 2 or not values.size or not np.isfinite(values).all():
            raise GazecastError(f"{self.name}: the raw map is not a 2-D array of finite numbers")
        return Screen(span, view, grid_shape, values)

    @staticmethod
    def _calibrate(screens: list[Screen], calibration: Calibration) -> tuple[Map, Map]:
        grids = [
            calibration.density(screen.raw, screen.grid_shape)
            if screen.raw.any()
            else _BLANK_SCREEN_WEIGHT * CENTRE_PRIOR.density(screen.raw, screen.grid_shape)
            for screen in screens
        ]
        spans = [screen.span for screen in screens]
        grid = join_screens(grids, spans)
        return grid / grid.sum(), join_screens([screen.raw for screen in screens], spans)
