"""The contract of every model. A new one implements `raw_map`, and for motion `raw_stream`."""

import hashlib
import inspect
import os
from abc import abstractmethod
from annotationlib import Format
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self, cast

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.errors import GazecastError, option
from gazecast.library_threads import ONE_BLAS_THREAD
from gazecast.media.medium import Frame, Still
from gazecast.media.schedule import frames_shown_at
from gazecast.models.calibration import Calibration
from gazecast.models.catalogue import registered_name
from gazecast.models.file import CUSTOM_PREFIX, ModelHeader, TrainedOn, write_model_file
from gazecast.models.provider import Provider, Readings
from gazecast.models.screens import rows_of, screen_spans
from gazecast.models.settings import ModelSettings, changed, for_files
from gazecast.models.viewport import Viewport, assumed_screen_px
from gazecast.prediction import Screen, Span
from gazecast.vision.cuts import CutDetector
from gazecast.vision.featureless import is_featureless
from gazecast.vision.foveation import Viewing, foveate
from gazecast.vision.resample import resize_image, shrunk_shape, working_shape

type LazyMap = Callable[[], Map]
type FrameMapper = Callable[[Image, float], Map | LazyMap]
"""Takes each frame of one shot and its time in seconds, and gives the frame's raw map.

It may update its state and give a function that makes the map instead. That function is called
before the next frame or never, so that frames which nobody asks for cost little.
"""


class built[T]:
    """A model's cached property, which copies with the same settings and arrays share."""

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build, self.__doc__ = build, build.__doc__

    def __get__(self, model: Model[Any] | None, owner: type | None = None) -> T:
        if model is None:
            return self  # type: ignore[return-value]
        key = self._build.__qualname__, model.settings
        if key not in model._built:
            model._built[key] = self._build(model)
        return cast(T, model._built[key])


class _Arrays(Mapping[str, Array]):
    """Read-only, since every `load` of a shipped model shares them."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = {name: np.asarray(array).view() for name, array in arrays.items()}
        for array in self._arrays.values():
            array.flags.writeable = False

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            raise _MissingArray(f"the model file lacks its array '{name}'")
        return self._arrays[name]

    def shaped(self, name: str, *shape: int) -> Array:
        if self[name].shape != shape:
            raise GazecastError(f"the model file is damaged: '{name}' has the wrong shape")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __or__(self, more: Mapping[str, Array]) -> dict[str, Array]:
        return {**self, **more}


class _MissingArray(GazecastError, KeyError):
    __str__ = GazecastError.__str__


class Model[S: ModelSettings = ModelSettings](Provider):
    """Predicts gaze from pixels. A subclass implements `raw_map`.

    >>> import gazecast, numpy as np
    >>> class Brightness(gazecast.Model):
    ...     def raw_map(self, image):
    ...         return image.mean(axis=2)
    >>> Brightness().predict(np.eye(48, 64)).grid.shape
    (60, 80)
    """

    still: Calibration
    video: Calibration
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
        self.settings = settings or cast(S, self.settings_type())
        self._arrays = _Arrays(arrays or {})
        self.still = still or Calibration()
        self.video = video or self.still
        self.trained_on = trained_on or TrainedOn()
        self._built: dict[object, object] = {}

    @property
    def arrays(self) -> _Arrays:
        """What the method has learned. `replace` makes a model with others."""
        return self._arrays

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

    def feature_maps(self, image: Image) -> Array:
        """Planes x rows x columns: what fitting learns from, in a method that has such a part."""
        raise GazecastError(f"{self.name} has no features to learn from")

    def feature_stream(self) -> FrameMapper:
        """As `raw_stream`, for `feature_maps`."""
        return lambda image, _time_s: partial(self.feature_maps, image)

    def has_nothing_to_see(self, image: Image) -> bool:
        """Whether to give the centre prior in place of the method's map."""
        return is_featureless(image)

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        has_memory = type(self).raw_stream is not Model.raw_stream
        return self._scan(frames, times_s, self.raw_map, self.raw_stream, has_memory, ndim=2)

    def read_features(
        self, frames: Iterable[Frame], times_s: Iterable[float] | None = None
    ) -> Readings:
        """As `read`, with the same screens and cuts, but each screen holds the `feature_maps`."""
        has_memory = type(self).feature_stream is not Model.feature_stream
        return self._scan(
            frames, times_s, self.feature_maps, self.feature_stream, has_memory, ndim=3
        )

    def seen_through(self, viewport: Viewport) -> Self:
        return self._copy(viewport=viewport)

    def spans_of(self, frame: Frame) -> list[Span]:
        """The screens in which it reads a picture or a frame."""
        source = frame.source
        if self.viewport is None and source and source.screen_px:
            return screen_spans(frame.height, source.screen_px)
        pixels = source.picture.rgb if isinstance(source, Still) else None
        return self._spans(frame.width, frame.height, pixels)

    def input_shape(self, width: int, height: int) -> Shape:
        _, bottom = self._spans(width, height)[0]
        return shrunk_shape((height, width), round(self.input_pixels / bottom))

    def reduce(self, image: Image) -> Image:
        """One screen at the size that the method is given."""
        return resize_image(image, shrunk_shape(image.shape, self.input_pixels))

    def with_settings(self, **changes: object) -> Self:
        if "where" in changes and not hasattr(self.settings, "where"):
            raise GazecastError(f"{option('where')} chooses recorded gaze; {self.name} is a model")
        return self.replace(settings=changed(self.settings, changes))

    def replace(
        self,
        *,
        settings: S | None = None,
        arrays: Mapping[str, Array] | None = None,
        still: Calibration | None = None,
        video: Calibration | None = None,
        trained_on: TrainedOn | None = None,
    ) -> Self:
        """A copy with the parts that are given in place of its own."""
        parts: dict[str, Any] = {
            "still": still or self.still,
            "video": video or self.video,
            "trained_on": trained_on or self.trained_on,
        }
        if settings is None and arrays is None:
            return self._copy(**parts)
        arrays = self.arrays if arrays is None else arrays
        model = type(self)(settings=settings or self.settings, arrays=arrays, **parts)
        model.name, model.files, model.viewport = self.name, self.files, self.viewport
        return model

    def check_savable(self) -> None:
        parts = dict.fromkeys(("settings", "arrays", "still", "video", "trained_on"))
        try:
            # A subclass may annotate with names that only type checkers import.
            inspect.signature(type(self), annotation_format=Format.STRING).bind(**parts)
        except TypeError:
            raise GazecastError(
                f"no model file can hold {self.name}, as {type(self).__name__}.__init__ differs "
                "from Model's; keep its options in `settings`, and its data in `arrays`"
            ) from None

    def save(self, path: str | os.PathLike[str]) -> None:
        self.check_savable()
        method = self.method or CUSTOM_PREFIX + type(self).__name__
        settings = for_files(self.settings_type, asdict(self.settings))
        header = ModelHeader(method, settings, self.still, self.video, self.trained_on.studies)
        write_model_file(Path(path), header, self.trained_on.fingerprints, dict(self.arrays))

    def digest(self) -> str:
        if self.method is None:
            return super().digest()
        described = (type(self).__qualname__, self.settings, self.still, self.video)
        digest = hashlib.sha256(repr(described).encode())
        for name in sorted(self.arrays):
            digest.update(self.arrays[name].tobytes())
        return digest.hexdigest()

    def __getstate__(self) -> dict[str, Any]:
        # Sessions and caches that a method builds on first use stay behind.
        return {
            name: {} if name == "_built" else value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def _scan(
        self,
        frames: Iterable[Frame],
        times_s: Iterable[float] | None,
        of_still: Callable[[Image], Array],
        of_shot: Callable[[], FrameMapper],
        has_memory: bool,
        *,
        ndim: int,
    ) -> Readings:
        """Reduce each frame, cut it into screens, and give each shot a fresh state."""
        if isinstance(frames, Still):
            (frame,) = frames
            views = self._views(frames.picture.rgb, self.spans_of(frame))
            with ONE_BLAS_THREAD:
                screens = [self._screen(s, v, partial(of_still, v), ndim) for s, v in views]
            yield frame, screens
            return
        cuts, shape = CutDetector(), None
        mappers: list[FrameMapper] = []
        for frame, wanted in frames_shown_at(frames, times_s):
            if not (wanted or has_memory):
                continue
            previous_shape, shape = shape, self.input_shape(frame.width, frame.height)
            reduced = resize_image(frame.rgb(shape), shape)
            views = self._views(reduced, self.spans_of(frame))
            with ONE_BLAS_THREAD:
                if (has_memory and cuts.is_cut(reduced, frame.time_s)) or shape != previous_shape:
                    mappers = [of_shot() for _ in views]
                steps = zip(mappers, views, strict=True)
                raws = [(span, view, step(view, frame.time_s)) for step, (span, view) in steps]
                screens = [self._screen(*raw, ndim) for raw in raws if wanted]
            yield from [(frame, screens)] * wanted

    def _spans(self, width: int, height: int, pixels: Image | None = None) -> list[Span]:
        if self.viewport:
            return screen_spans(height, width * self.viewport.aspect)
        return screen_spans(height, assumed_screen_px(width, height, pixels))

    def _views(self, image: Image, spans: list[Span]) -> list[tuple[Span, Image]]:
        views = [(span, self.reduce(image[rows_of(span, len(image))])) for span in spans]
        if not self.settings.foveate:
            return views
        viewing = Viewing(field_deg=self.settings.field_deg)
        return [
            (span, view if is_featureless(view) else foveate(view, viewing=viewing))
            for span, view in views
        ]

    def _screen(self, span: Span, view: Image, raw: Map | LazyMap, ndim: int) -> Screen:
        grid_shape = working_shape(view.shape, self.grid_cells)
        if self.has_nothing_to_see(view):
            with np.errstate(all="ignore"):
                shape = np.shape(raw() if callable(raw) else raw)
            return Screen(span, view, grid_shape, np.zeros(shape, np.float32))
        values = np.asarray(raw() if callable(raw) else raw, np.float32)
        if values.ndim != ndim or not values.size or not np.isfinite(values).all():
            raise GazecastError(
                f"{self.name}: the raw map is not a {ndim}-D array of finite numbers"
            )
        return Screen(span, view, grid_shape, values)
