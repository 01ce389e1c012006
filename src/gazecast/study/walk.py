"""The one loop that pairs what providers make of a stimulus with the gaze at that moment."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gazecast.arrays import Image, Map, Shape
from gazecast.media.medium import Frame, Medium
from gazecast.prediction import Screen
from gazecast.study.stimulus import Moment, Stimulus
from gazecast.vision.resample import blur, resize

type Read[T] = Callable[[Iterable[Frame], Sequence[float]], Iterator[tuple[Frame, T]]]
"""A provider's `follow` or `read`, or a model's `read_features`."""

_LONGEST_SHARED_GAP_S = 1.0


class Walk[T]:
    """Iterates over the moments of a stimulus, with each reader's frame and output by name.

    The stimulus is decoded once for all readers, and not at all for those named in `blind`.
    """

    def __init__(
        self,
        stimulus: Stimulus,
        readers: Mapping[str, Read[T]],
        moments: Sequence[Moment] | None = None,
        *,
        blind: Collection[str] = (),
    ) -> None:
        self._stimulus, self._readers, self._blind = stimulus, readers, blind
        self.moments = stimulus.moments() if moments is None else moments
        self._decoding_s = 0.0
        self._spent_s = dict.fromkeys(readers, 0.0)

    def __iter__(self) -> Iterator[tuple[Moment, dict[str, tuple[Frame, T]]]]:
        if not self.moments:
            return
        times_s = [moment.time_s for moment in self.moments]
        frames = self._frames_by_reader(self._stimulus.medium(), times_s)
        streams = {name: read(frames[name], times_s) for name, read in self._readers.items()}
        for moment in self.moments:
            outputs = {}
            for name, stream in streams.items():
                start = time.perf_counter() - self._decoding_s
                outputs[name] = next(stream)
                self._spent_s[name] += time.perf_counter() - self._decoding_s - start
            yield moment, outputs

    def time_ms(self, name: str) -> float:
        """What a reader took for each moment, less decoding; NaN for one that is blind."""
        if name not in self._readers or name in self._blind:
            return np.nan
        return 1000 * self._spent_s[name] / len(self.moments)

    def _frames_by_reader(
        self, medium: Medium, times_s: Sequence[float]
    ) -> Mapping[str, Iterable[Frame]]:
        seeing = [name for name in self._readers if name not in self._blind]
        if not medium.is_video:
            if seeing:
                next(iter(medium)).rgb((1, 1))  # Decoded here, on no reader's time.
            return dict.fromkeys(self._readers, medium)
        blank = [Frame(t, medium.width, medium.height, _no_pixels, medium) for t in times_s]
        frames: dict[str, Iterable[Frame]] = dict.fromkeys(self._blind, blank)
        gaps_s = [b - a for a, b in pairwise([self._stimulus.span_s[0], *times_s])]
        # Shared frames wait in memory until the last reader has had them, so from one moment
        # to the next. Across a long gap it is better to decode again.
        if len(seeing) == 1 or max(gaps_s) > _LONGEST_SHARED_GAP_S:
            return frames | {name: self._timed(medium) for name in seeing}
        return frames | dict(zip(seeing, _shared(self._timed(medium), len(seeing)), strict=True))

    def _timed(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        start = time.perf_counter()
        for frame in frames:
            self._decoding_s += time.perf_counter() - start
            yield frame
            start = time.perf_counter()


@dataclass(frozen=True, eq=False)
class ViewedScreen:
    """One screen of a picture or of a frame, and the gaze that fell on it."""

    stimulus: Stimulus
    moment: Moment
    frame: Frame
    screen: Screen

    def counts(self, shape: Shape) -> Map:
        """The gaze in each cell of a grid over the screen: fixations, or a published map's mass."""
        stimulus, gaze, (top, bottom) = self.stimulus, self.moment.fixations, self.screen.span
        if (published := stimulus.published_map()) is not None:
            rows = round(shape[0] / (bottom - top))
            first = min(round(top * rows), rows - shape[0])
            whole = resize(published, (rows, shape[1])).astype(np.float32)
            mass: Map = whole[first : first + shape[0]] / whole.sum()
            return mass
        down, across = gaze.y / stimulus.height, gaze.x / stimulus.width
        counts = np.histogram2d(down, across, shape, [(top, bottom), (0, 1)])[0]
        return counts.astype(np.float32)

    def shares(self, shape: Shape, sigma_cells: float) -> Map:
        """`counts`, summing to 1. Fixations are blurred; a published map already is."""
        counts = blur(self.counts(shape), 0 if self.stimulus.map_path else sigma_cells)
        shares: Map = counts / counts.sum()
        return shares


def walk_screens(
    stimulus: Stimulus, read: Read[list[Screen]], moments: Sequence[Moment] | None = None
) -> Iterator[ViewedScreen]:
    """Every screen, at every moment, that has both something to see and gaze on it."""
    for moment, outputs in Walk(stimulus, {"": read}, moments):
        frame, screens = outputs[""]
        for screen in screens:
            viewed = ViewedScreen(stimulus, moment, frame, screen)
            if screen.raw.any() and viewed.counts(screen.grid_shape).any():
                yield viewed


def _no_pixels(_shape: Shape) -> Image:
    raise AssertionError("a blind reader asked for pixels")


def _shared(frames: Iterator[Frame], readers: int) -> list[Iterator[Frame]]:
    """As `itertools.tee`, which frees items only in blocks of 57: too many for large frames."""
    queues: list[list[Frame]] = [[] for _ in range(readers)]

    def read(own: list[Frame]) -> Iterator[Frame]:
        while True:
            if not own:
                if (frame := next(frames, None)) is None:
                    return
                for queue in queues:
                    queue.append(frame)
            yield own.pop(0)

    return [read(queue) for queue in queues]
