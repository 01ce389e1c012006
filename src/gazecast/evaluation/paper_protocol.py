"""A clip as the Fixation Bank paper prepares it: cropped to 4:3, and one frame in five."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property

from gazecast.media.clips import Clip
from gazecast.media.fingerprint import Fingerprint
from gazecast.media.medium import Frame
from gazecast.media.schedule import times_between
from gazecast.study.stimulus import Moment, Stimulus

ASPECT = 4 / 3
FRAME_STEP = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class PaperStimulus(Stimulus):
    """Stands wherever a `Stimulus` does, in training too."""

    whole: Stimulus

    def clip(self) -> Clip:
        return _CentreCrop(self.whole.clip(), self.width, self.height)

    def moments(self, *, per_s: float = math.nan, min_fixations: int = 1) -> list[Moment]:
        """The middle of every fifth frame that has gaze; `per_s` is ignored."""
        fps, (start_s, end_s) = self.whole.clip().fps, self.span_s
        times_s = times_between(start_s + 0.5 / fps, end_s, fps / FRAME_STEP)
        return self.moments_at(times_s, min_fixations)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return self.whole.fingerprint


def as_in_paper(stimulus: Stimulus) -> Stimulus:
    """The central 4:3 of a clip. Gaze outside it counts as dropped. A picture stays as it is."""
    if not stimulus.is_video:
        return stimulus
    width = min(stimulus.width, round(stimulus.height * ASPECT))
    height = min(stimulus.height, round(stimulus.width / ASPECT))
    gaze = stimulus.fixations
    x, y = gaze.x - (stimulus.width - width) / 2, gaze.y - (stimulus.height - height) / 2
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    parts = {part.name: getattr(stimulus, part.name) for part in fields(Stimulus)}
    parts.update(width=width, height=height, fixations=replace(gaze, x=x, y=y)[inside])
    parts["dropped"] += int((~inside).sum())
    return PaperStimulus(**parts, whole=stimulus)


class _CentreCrop(Clip):
    def __init__(self, whole: Clip, width: int, height: int) -> None:
        self._whole, self.width, self.height = whole, width, height
        self.path, self.fps, self.frame_count = whole.path, whole.fps, whole.frame_count
        self.start_s = whole.start_s

    def __iter__(self) -> Iterator[Frame]:
        x, y = (self._whole.width - self.width) / 2, (self._whole.height - self.height) / 2
        return (frame.part(x, y, self.width, self.height) for frame in self._whole)

    def span_s(self) -> tuple[float, float]:
        return self._whole.span_s()
