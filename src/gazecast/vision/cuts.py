"""Where one shot ends and the next begins: at a cut, a fade or a dissolve.

Changes are mean absolute differences between thumbnails, in levels of 8 bits.
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.vision.resample import resize_image

SEEN_SHAPE = (96, 128)
"""A larger frame tells the detector nothing more."""

_COMPARED_SHAPE, _DETAIL_SHAPE = (12, 16), (48, 64)
_LEAST_CHANGE, _LEAST_CHANGE_IN_THE_DARK, _USUAL_BRIGHTNESS = 18, 2, 100
_LEAST_JUMP = 2.5
"""How many times the recent change a cut must be."""
_LONGEST_FLASH_S, _SHARE_AFTER_FLASH = 0.35, 0.75
_LEAST_CORRELATION = 0.6
_MOST_LEFT_BY_LIGHT = 0.35
"""A change is one of light if gain and offset explain all but this share of it."""
_FADED_SHARE, _FAINT_CONTRAST, _BLANK_CONTRAST = 0.2, 2, 0.3
_LONGEST_FAINT_S = 1.5
"""A faint picture that stays for longer is a shot of its own."""
_SAMPLES_PER_S, _DISSOLVE_SPANS = 10, (4, 8, 14, 24)
_MOST_LEFT_BY_BLEND, _MOST_DETAIL_IN_BLEND, _MOST_CONTRAST_RATIO = 0.4, 0.72, 2.2


class _View(NamedTuple):
    number: int
    time_s: float
    thumbnail: Image
    brightness: float
    contrast: float


class _Sample(NamedTuple):
    view: _View
    detail: float


@dataclass
class _Fade:
    first: _View
    faintest: _View


class CutDetector:
    """Takes a clip's frames in order. It answers at once, and `starts` has the benefit of time."""

    def __init__(self) -> None:
        self.starts: list[int] = []
        """The frames that begin a shot, but for frame 0. A flash is taken back once the picture
        returns, and a fade or a dissolve is dated back to its middle."""
        self._previous: _View | None = None
        self._recent_change = 0.0
        self._samples: deque[_Sample] = deque(maxlen=max(_DISSOLVE_SPANS) + 1)
        self._boldest: _View | None = None
        self._next_sample_s = -math.inf
        self._fade: _Fade | None = None
        self._before_flash: _View | None = None
        self._settled_starts = 0

    def is_cut(self, image: Image, time_s: float) -> bool:
        """Whether what came before `image`, the next frame, no longer bears on it."""
        sampled = cv2.resize(image, SEEN_SHAPE[::-1], interpolation=cv2.INTER_LINEAR)
        previous = self._previous
        view = self._previous = _view_of(sampled, previous.number + 1 if previous else 0, time_s)
        if previous is None:
            self._fade = _Fade(view, view) if view.contrast < _BLANK_CONTRAST else None
            self._sample(view, sampled)
            return False
        jumps = self._jumps(previous, view)
        if self._returns_from_flash(view):
            return jumps
        if self._fade or self._fades_out(previous, view):
            return self._fades_in(view) or jumps
        if jumps:
            # The usual movement is known only from the third frame on.
            if view.number > 1 and not _is_relit(previous, view):
                self._watch_for_return(previous)
                self._begin_shot(view.number, view)
            return True
        if self._sample(view, sampled) and (middle := self._dissolve_middle()):
            self._begin_shot(middle.number, view)
            return True
        return False

    def shot_numbers(self) -> Array:
        """The shot of each frame so far, from 0."""
        count = self._previous.number + 1 if self._previous else 0
        return np.searchsorted(self.starts, np.arange(count), side="right")

    def _jumps(self, previous: _View, view: _View) -> bool:
        """A large change that the movement just before does not explain."""
        change, usual = _change(previous, view), self._recent_change
        # Decays rather than resets, so that repeated frames in a fast pan do not make cuts.
        self._recent_change = max(change, 0.6 * usual)
        if change <= max(_LEAST_JUMP * usual, _LEAST_CHANGE_IN_THE_DARK):
            return False
        return change > _LEAST_CHANGE or (_differ(previous, view) and _unrelated(previous, view))

    def _begin_shot(self, start: int | None, view: _View) -> None:
        if start is not None:
            self.starts.append(start)
        self._samples.clear()
        # What is left of a quick dissolve must not count as another.
        self._boldest, self._next_sample_s = view, view.time_s + _LONGEST_FLASH_S

    def _watch_for_return(self, before: _View) -> None:
        if self._before_flash is None:
            self._before_flash, self._settled_starts = before, len(self.starts)

    def _returns_from_flash(self, view: _View) -> bool:
        before = self._before_flash
        if before is None or view.time_s - before.time_s > _LONGEST_FLASH_S:
            self._before_flash = None
            return False
        if _change(before, view) >= _least_change(before.brightness) * _SHARE_AFTER_FLASH:
            return False
        del self.starts[self._settled_starts :]
        self._before_flash = self._fade = None
        return True

    def _fades_out(self, previous: _View, view: _View) -> bool:
        """Whether a picture has all but gone. An object that leaves a plain ground is no fade."""
        boldest = self._boldest
        if boldest and view.contrast < _FADED_SHARE * boldest.contrast:
            is_blank = view.contrast < _FAINT_CONTRAST or _is_relit(previous, view)
            if is_blank and _differ(boldest, view):
                if previous.contrast > boldest.contrast / 2:
                    self._watch_for_return(previous)
                self._fade = _Fade(view, view)
        return self._fade is not None

    def _fades_in(self, view: _View) -> bool:
        assert self._fade is not None
        faintest, first = self._fade.faintest, self._fade.first
        if view.contrast <= faintest.contrast + 0.1:
            self._fade.faintest = view
        rises = view.contrast > 1.5 * faintest.contrast + 1
        stays = view.contrast > _BLANK_CONTRAST and view.time_s > first.time_s + _LONGEST_FAINT_S
        # A clip that opens on a blank has no shot before it.
        follows_shot = first.number > 0
        if rises or stays:
            self._fade = None
            self._begin_shot((faintest if rises else first).number if follows_shot else None, view)
        return rises and follows_shot

    def _sample(self, view: _View, sampled: Image) -> bool:
        if view.time_s < self._next_sample_s:
            return False
        self._next_sample_s = view.time_s + 0.75 / _SAMPLES_PER_S
        grey = resize_image(cv2.cvtColor(sampled, cv2.COLOR_RGB2GRAY), _DETAIL_SHAPE)
        detail = cv2.norm(cv2.Laplacian(grey, cv2.CV_16S), cv2.NORM_L2SQR)
        self._samples.append(_Sample(view, detail))
        self._boldest = max((sample.view for sample in self._samples), key=lambda v: v.contrast)
        return True

    def _dissolve_middle(self) -> _View | None:
        for span in _DISSOLVE_SPANS:
            if span < len(self._samples):
                first, middle, last = (self._samples[-1 - age] for age in (span, span // 2, 0))
                if _is_blend(first, middle, last):
                    return middle.view
        return None


def _view_of(sampled: Image, number: int, time_s: float) -> _View:
    thumbnail = resize_image(sampled, _COMPARED_SHAPE)
    means, spreads = (sum(values.ravel().tolist()) / 3 for values in cv2.meanStdDev(thumbnail))
    return _View(number, time_s, thumbnail, means, spreads)


def _change(one: _View, other: _View) -> float:
    return cv2.norm(one.thumbnail, other.thumbnail, cv2.NORM_L1) / one.thumbnail.size


def _least_change(brightness: float) -> float:
    return max(_LEAST_CHANGE * min(brightness / _USUAL_BRIGHTNESS, 1), _LEAST_CHANGE_IN_THE_DARK)


def _differ(one: _View, other: _View) -> bool:
    """By as much as two shots do, for their brightness. A lamp in the dark counts for little."""
    brightness = max(one.brightness, other.brightness)
    changes = np.minimum(cv2.absdiff(one.thumbnail, other.thumbnail), brightness)
    return bool(changes.mean() > _least_change(brightness))


def _centred(view: _View) -> Array:
    values = view.thumbnail.ravel().astype(np.float32)
    centred: Array = values - np.float32(view.brightness)
    return centred


def _unrelated(one: _View, other: _View) -> bool:
    x, y = _centred(one), _centred(other)
    return bool(x @ y <= _LEAST_CORRELATION * np.sqrt((x @ x) * (y @ y)))


def _is_relit(one: _View, other: _View) -> bool:
    if _unrelated(one, other):
        return False
    bold, faint = map(_centred, sorted((one, other), key=lambda view: -view.contrast))
    left = np.abs(faint - bold * (bold @ faint) / (bold @ bold)).mean()
    return bool(left < _MOST_LEFT_BY_LIGHT * _change(one, other))


def _is_blend(first: _Sample, middle: _Sample, last: _Sample) -> bool:
    """Two unlike pictures, mixed, have half their detail. Movement keeps it, or is no mixture."""
    if middle.detail >= _MOST_DETAIL_IN_BLEND * (first.detail + last.detail) / 2:
        return False
    low, high = sorted((first.view.contrast, last.view.contrast))
    if high > _MOST_CONTRAST_RATIO * low or not _differ(first.view, last.view):
        return False
    if _is_relit(first.view, last.view):
        return False
    start, half, end = (s.view.thumbnail.ravel().astype(np.float32) for s in (first, middle, last))
    whole, part = end - start, half - start
    share = float(part @ whole) / float(whole @ whole)
    left = np.abs(part - share * whole).mean() / np.abs(whole).mean()
    return bool(0.3 < share < 0.7 and left < _MOST_LEFT_BY_BLEND)
