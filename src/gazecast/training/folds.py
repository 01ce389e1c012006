"""Cross-validation: every stimulus predicted by a fit that left its group out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from gazecast.arrays import Shape
from gazecast.errors import GazecastError
from gazecast.media.medium import Frame, Medium
from gazecast.models.provider import Provider, Readings, source_of
from gazecast.prediction import Prediction
from gazecast.study.stimulus import Stimulus


class OutOfSample(Provider):
    """Hands each of a study's stimuli to the one fit that did not see it."""

    def __init__(self, name: str, fits: Mapping[Stimulus, Provider]) -> None:
        self.name = name
        self._fits = {stimulus.path.resolve(): fit for stimulus, fit in fits.items()}
        self._any = next(iter(fits.values()))
        # They only mark it as calibrated; each fit applies its own.
        self.still = next((fit.still for fit in fits.values() if fit.still), None)
        self.video = next((fit.video for fit in fits.values() if fit.video), None)
        self.files = self._any.files

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        fit, frames = self._fit_for(frames)
        return fit.read(frames, times_s)

    def follow(
        self, frames: Iterable[Frame], times_s: Iterable[float] | None = None
    ) -> Iterator[tuple[Frame, Prediction]]:
        fit, frames = self._fit_for(frames)
        return fit.follow(frames, times_s)

    def input_shape(self, width: int, height: int) -> Shape:
        return self._any.input_shape(width, height)

    def lacking(self, paths: Sequence[Path]) -> set[Path]:
        return {path for path in paths if path.resolve() not in self._fits}

    def _fit_for(self, frames: Iterable[Frame]) -> tuple[Provider, Iterable[Frame]]:
        remaining = iter(frames)
        first = next(remaining)
        path = source_of(first, self)[1]
        if (fit := self._fits.get(path.resolve())) is None:
            raise GazecastError(f"{path}: is not a stimulus that {self.name} held out")
        is_still = isinstance(frames, Medium) and not frames.is_video
        return fit, frames if is_still else chain([first], remaining)
