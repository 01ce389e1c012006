"""Pointing the cameras at a clip, in one pass and a fixed time behind it."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from gazecast.analysis.camera import Camera, CameraPath, Steadiness
from gazecast.analysis.footage import Scout
from gazecast.analysis.framing import Framing
from gazecast.analysis.window import Window, share_inside
from gazecast.arrays import Map
from gazecast.media.medium import Frame
from gazecast.media.schedule import TOLERANCE_S
from gazecast.models.provider import Provider

_IN_A_PANE = Steadiness(cut_toll_s=np.inf)
_LASTING_LOOKS = 25
"""A split screen divides the attention of about this many, so that nobody changes pane."""


class Director:
    """Gives each frame its windows once the frame `delay_s` later has come."""

    def __init__(self, model: Provider, framing: Framing, delay_s: float) -> None:
        self._model, self._framing, self._delay_s = model, framing, delay_s
        steadiness = Steadiness() if framing.panes == 1 else _IN_A_PANE
        self._scout = Scout(model, steadiness.looks_per_s)
        self._cameras = [
            Camera(framing.finder, self._scout.cuts.starts, delay_s, steadiness)
            for _ in range(framing.panes)
        ]
        self._waiting: deque[tuple[Frame | None, float, Map | None]] = deque()
        self._lasting: Map = np.zeros((), np.float32)
        self._looks_in_shot = self._shot = 0
        # Compact, as a stream may run for days.
        self._times_s, self._shots, self._corners = array("d"), array("i"), array("i")
        self._kept = array("f")

    def follow(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, list[Window]]]:
        """Each frame with its windows. The frames of the delay wait in memory."""
        return ((frame, windows) for frame, windows in self._run(frames, holds=True) if frame)

    def windows(self, frames: Iterable[Frame]) -> Iterator[list[Window]]:
        """As `follow`, with no frame held."""
        return (windows for _, windows in self._run(frames, holds=False))

    def paths(self) -> list[CameraPath]:
        """Each camera's so far. Times count from the first frame."""
        time_s, shot = np.array(self._times_s) - self._times_s[0], np.array(self._shots, np.intp)
        corners = np.array(self._corners, np.intp).reshape(len(shot), -1, 2)
        return [CameraPath(time_s, x, y, shot) for x, y in corners.transpose(1, 2, 0)]

    def kept(self) -> float:
        """The mean share of predicted attention that was in view."""
        return float(np.mean(self._kept))

    def _run(
        self, frames: Iterable[Frame], *, holds: bool
    ) -> Iterator[tuple[Frame | None, list[Window]]]:
        for number, frame in enumerate(frames):
            self._waiting.append((frame if holds else None, frame.time_s, self._see(number, frame)))
            due_s = frame.time_s - self._delay_s + TOLERANCE_S
            while self._waiting and self._waiting[0][1] <= due_s:
                yield self._next()
        for camera in self._cameras:
            camera.end()
        while self._waiting:
            yield self._next()

    def _see(self, number: int, frame: Frame) -> Map | None:
        frame = replace(frame, convert=cache(frame.convert))
        if (prediction := self._scout.look(frame)) is None:
            return None
        grid, shot = prediction.grid, len(self._scout.cuts.starts)
        self._looks_in_shot = 1 + self._looks_in_shot * (shot == self._shot)
        share, self._shot = 1 / min(self._looks_in_shot, _LASTING_LOOKS), shot
        self._lasting = self._lasting * (1 - share) + grid * share
        image = frame.rgb(self._model.input_shape(frame.width, frame.height))
        for camera, merits in zip(
            self._cameras, self._framing.merits(grid, image, self._lasting), strict=True
        ):
            camera.see(number, frame.time_s, merits)
        return grid

    def _next(self) -> tuple[Frame | None, list[Window]]:
        frame, time_s, grid = self._waiting.popleft()
        windows = [camera.window(len(self._times_s), time_s) for camera in self._cameras]
        self._times_s.append(time_s)
        self._shots.append(self._cameras[0].shot)
        self._corners.extend(place for window in windows for place in window[:2])
        if grid is not None:
            self._kept.append(share_inside(grid, self._framing.finder.frame, windows))
        return frame, windows
