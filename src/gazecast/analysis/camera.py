"""A virtual camera: a window that follows attention, and sees a fixed time ahead.

At each look it plans as far as it can see, by dynamic programming: the path of most merit, less
tolls on panning and cutting. It commits to the first step, and eases that in.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazecast.analysis.window import Track, Viewfinder, Window
from gazecast.arrays import Array

_LEAD_SHARE = 0.5
"""Of a short delay, this much goes to starting early, and the rest to planning."""


@dataclass(frozen=True, kw_only=True)
class Steadiness:
    """Chosen on the training clips. A toll is the seconds for which all merit would be lost."""

    looks_per_s: float = 3.5
    """How often the model sees a frame."""
    distance_toll_s: float = 0.7
    """For panning across the whole frame; so it holds still."""
    speed_toll: float = 0.3
    """A second at one frame a second costs this many more; so it pans slowly."""
    top_speed: float = 0.6
    gap_toll: float = 4.0
    """Between two subjects, merit falls by this many times the depth of the valley."""
    cut_toll_s: float = 0.25
    shortest_cut: float = 0.6
    """In windows. A smaller jump looks like a fault."""
    shortest_hold_s: float = 2.0
    """After any cut, it makes none of its own for this long."""
    outlook_s: float = 1.0
    """Beyond what it can see, the last moments are taken to go on for this long."""
    easing_s: float = 1.2
    """Each step is spread over this long."""
    anticipation_s: float = 0.3
    """It pans this much earlier than the prediction, which trails a moving subject."""


@dataclass(frozen=True, eq=False)
class CameraPath:
    """The top-left corner of the window in each frame."""

    time_s: Array
    x: Array
    y: Array
    shot: Array
    """Counts from 0, and rises at each cut, the clip's or the camera's own."""


class _Look(NamedTuple):
    frame: int
    time_s: float
    merits: Array


class _Move(NamedTuple):
    start_s: float
    by_px: Array


@dataclass
class _Take:
    """What the camera does from one cut to the next."""

    first_frame: int
    start_s: float
    corner_px: Array
    moves: deque[_Move]


class Camera:
    """Is shown looks, and asked for each frame's window in order, up to `delay_s` later.

    `starts` are the frames that begin a shot of the clip. The list may grow and be revised.
    """

    def __init__(
        self, finder: Viewfinder, starts: Sequence[int], delay_s: float, steadiness: Steadiness
    ) -> None:
        self._finder, self._starts, self._steadiness = finder, starts, steadiness
        self._across, self._down = (_Axis(t, steadiness) for t in (finder.across, finder.down))
        self._lead_s = min(
            steadiness.easing_s / 2 + steadiness.anticipation_s, _LEAD_SHARE * delay_s
        )
        self._looks: deque[_Look] = deque()
        self._takes: deque[_Take] = deque()
        self._stops, self._decided_frame, self._honoured_start = (0, 0), -1, -1
        self._lately: Array | float = 0.0
        self._outlook_s = steadiness.outlook_s
        self.shot = 0
        """That of the frame last asked for."""

    def see(self, frame: int, time_s: float, merits: Array) -> None:
        """Take the viewfinder's merits of a frame. The first frame must be among these."""
        self._looks.append(_Look(frame, time_s, merits))

    def end(self) -> None:
        """No more looks will come."""
        self._outlook_s = 0.0

    def window(self, frame: int, time_s: float) -> Window:
        """Where it points in the next frame."""
        easing_s = self._steadiness.easing_s
        while self._looks and self._looks[0].time_s <= time_s + self._lead_s:
            self._commit(frame, time_s)
        while len(self._takes) > 1 and self._takes[1].first_frame <= frame:
            self._takes.popleft()
            self.shot += 1
        take = self._takes[0]
        while take.moves and take.moves[0].start_s + easing_s <= time_s:
            take.corner_px = take.corner_px + take.moves.popleft().by_px
        begun = (by_px * _eased((time_s - start_s) / easing_s) for start_s, by_px in take.moves)
        x, y = sum(begun, take.corner_px).round().astype(int).tolist()
        return Window(x, y, *self._finder.size)

    def _commit(self, frame: int, now_s: float) -> None:
        """Decide the stops of the oldest look, while `frame` is the next to be shown."""
        look = self._looks[0]
        start = max((start for start in self._starts[-50:] if start <= look.frame), default=0)
        is_new = start > self._honoured_start
        column, row, cuts = self._first_step(is_new)
        corner_px = np.array(self._finder.window(row, column)[:2], float)
        if is_new or cuts:
            first = max(start if is_new else look.frame, frame, self._decided_frame + 1)
            self._takes.append(_Take(first, look.time_s, corner_px, deque()))
        elif (column, row) != self._stops:
            by_px = corner_px - self._finder.window(*self._stops[::-1])[:2]
            self._takes[-1].moves.append(_Move(max(look.time_s - self._lead_s, now_s), by_px))
        self._stops, self._decided_frame = (column, row), look.frame
        self._honoured_start = max(start, self._honoured_start)
        self._lately = look.merits if is_new else 0.8 * self._lately + 0.2 * look.merits
        self._looks.popleft()

    def _first_step(self, is_new: bool) -> tuple[int, int, bool]:
        """Plan across and then down, to the end of the shot or of what can be seen."""
        first = self._looks[0]
        end = min((start for start in self._starts[-50:] if start > first.frame), default=math.inf)
        looks = [look for look in self._looks if look.frame < end]
        merits = [look.merits for look in looks]
        held_s = 0.0 if is_new else first.time_s - self._takes[-1].start_s
        may_cut = [
            held_s + look.time_s - first.time_s >= self._steadiness.shortest_hold_s
            for look in looks
        ]
        outlook = first.merits if is_new else self._lately
        for later in merits:
            outlook = 0.8 * outlook + 0.2 * later
        outlook = outlook * self._outlook_s * (end == math.inf)
        merits = [m / self._steadiness.looks_per_s for m in merits]
        merits[-1] = merits[-1] + outlook
        column, row = (None, None) if is_new else self._stops
        columns, cuts = self._across.plan([m.max(axis=0) for m in merits], column, may_cut)
        along = [m[:, column] for m, column in zip(merits, columns, strict=True)]
        rows, cuts_down = self._down.plan(along, None if cuts else row, may_cut)
        return columns[0], rows[0], cuts or cuts_down


class _Axis:
    """The tolls between the stops of one track."""

    def __init__(self, track: Track, steadiness: Steadiness) -> None:
        distance_px = np.abs(track.stops_px[:, None] - track.stops_px).astype(np.float32)
        distance = distance_px / track.length_px
        speed = distance * steadiness.looks_per_s
        toll = distance * (steadiness.distance_toll_s + steadiness.speed_toll * speed)
        self._panning = np.where(speed <= steadiness.top_speed, toll, np.inf)
        is_far = distance_px >= steadiness.shortest_cut * track.window_px
        self._is_cut = is_far & (self._panning > steadiness.cut_toll_s)
        self._either = np.where(self._is_cut, steadiness.cut_toll_s, self._panning)
        self._gap_toll = steadiness.gap_toll

    def plan(
        self, merits: Sequence[Array], stop: int | None, may_cut: Sequence[bool]
    ) -> tuple[list[int], bool]:
        """The best stop for each look, coming from `stop`, and whether the first is a cut."""
        if len(self._panning) == 1:
            return [0] * len(merits), False
        worth = np.array(merits, np.float32)
        left, right = (np.maximum.accumulate(worth[:, ::way], axis=1)[:, ::way] for way in (1, -1))
        worth -= self._gap_toll * (np.minimum(left, right) - worth)
        tolls = [self._either if allowed else self._panning for allowed in may_cut]
        for look in range(len(worth) - 1, 0, -1):
            worth[look - 1] += (worth[look] - tolls[look]).max(axis=1)
        stops = [stop]
        for ahead, toll in zip(worth, tolls, strict=True):
            stops.append(int((ahead if stops[-1] is None else ahead - toll[stops[-1]]).argmax()))
        path = [stop for stop in stops[1:] if stop is not None]
        return path, stop is not None and may_cut[0] and bool(self._is_cut[stop, path[0]])


def _eased(share: float) -> float:
    """From 0 to 1, with no jump in speed or acceleration."""
    share = min(max(share, 0.0), 1.0)
    return share**3 * (10 - 15 * share + 6 * share**2)
