"""Sequences of fixations, drawn from a density with the habits of real eyes.

The chance that the next fixation lands at a place is the density there times exp(weights . terms).
The terms describe the saccade (length, direction, turn) and how near the place is to earlier
fixations. A draw takes candidates from the density and picks one by that factor.

There are two sets of weights. Natural observers scatter as people do. Typical ones keep closer to
the peaks of the density, which makes each of their scanpaths more like a given person's.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.screens import MAX_SCREENS
from gazecast.prediction import Prediction

HABITS_PATH = Path(__file__).with_name("fitted") / "scanpaths.json"
CANDIDATES = 128
"""For each screen of the stimulus."""
REMEMBERED = 8
"""How many of the latest fixations affect the next."""
MAX_FIXATIONS = 1_000_000

# Lengths are in units of the square root of a screen's area, about 29 degrees in the studies.
_LENGTH_KNOTS = (0.02, 0.04, 0.08, 0.16, 0.32, 0.64)
_SAME_PLACE = 0.04
_NEARBY = 0.15
_CANDIDATES_AT_ONCE = 2**15
_SLICES = 2**14


@dataclass(frozen=True)
class Habits:
    """How eyes move over a still, or over a video. `recipes/scanpath_habits.py` fits them."""

    weights: dict[str, float]
    """Of each of `saccade_terms`."""
    median_duration_ms: float
    log_duration_sd: float
    saccade_ms: float


@dataclass(frozen=True, eq=False)
class Scanpath:
    """One observer's fixations in order, in stimulus pixels."""

    x: Array
    y: Array
    onset_ms: Array
    duration_ms: Array

    def __len__(self) -> int:
        return len(self.x)

    @property
    def numbers(self) -> Array:
        """Each fixation's place in its trial, from 1."""
        return np.arange(1, len(self) + 1)


class Viewers:
    """Simulated observers. They start at the centre of the first screen, as in the studies."""

    def __init__(
        self,
        count: int = 1,
        *,
        seed: int = 0,
        fixations: int | None = None,
        natural: bool = False,
        habits: Mapping[str, Habits] | None = None,
    ) -> None:
        """Each stops after `fixations`, if that is given. `habits` replaces the shipped ones."""
        if count < 1 or (fixations is not None and fixations < 1) or seed < 0:
            raise GazecastError(
                "observers and fixations must be at least 1, and the seed at least 0"
            )
        if count * (fixations or 1) > MAX_FIXATIONS:
            raise GazecastError(f"past the limit of {MAX_FIXATIONS:,} fixations in all")
        self._habits = habits or fitted_habits()["natural" if natural else "typical"]
        self._random = np.random.default_rng(seed)
        self._most = np.inf if fixations is None else fixations
        self._made = np.zeros(count, np.intp)
        self._recent = np.zeros((count, REMEMBERED), np.complex64)
        self._gaze_px = np.zeros((count, 2))
        self._due_ms = np.full(count, np.nan)
        self._log: list[Array] = []

    def watch(self, prediction: Prediction) -> Array:
        """Show the next frame of a video. Gives each observer's x and y, as count x 2."""
        now_ms = 1000 * (prediction.time_s or 0.0)
        self._due_ms[np.isnan(self._due_ms)] = now_ms
        self._look_until(now_ms, prediction, self._habits["video"])
        return self._gaze_px.copy()

    def scanpaths(self) -> list[Scanpath]:
        """What each observer has fixated so far."""
        rows = np.concatenate([np.zeros((0, 5)), *self._log])
        rows = rows[np.argsort(rows[:, 0], kind="stable"), 1:]
        return [Scanpath(*own.T) for own in np.split(rows, np.cumsum(self._made)[:-1])]

    def inspect(self, prediction: Prediction) -> None:
        """Show a still until everyone has made their `fixations`."""
        if self._most == np.inf:
            raise GazecastError("a still needs a number of fixations")
        self._due_ms[:] = 0
        self._look_until(np.inf, prediction, self._habits["still"])

    def _look_until(self, time_ms: float, prediction: Prediction, habits: Habits) -> None:
        field = None
        while len(due := np.flatnonzero((self._due_ms <= time_ms) & (self._made < self._most))):
            field = field or Field(prediction)
            at_once = max(1, _CANDIDATES_AT_ONCE // field.candidates)
            for first in range(0, len(due), at_once):
                self._fixate(due[first : first + at_once], field, habits)

    def _fixate(self, who: Array, field: Field, habits: Habits) -> None:
        x, y = field.sample(self._random, (len(who), field.candidates))
        places = field.place(x, y)
        terms = saccade_terms(places, field.log_lift(x, y), self._recent[who], self._made[who])
        # The largest of log weight plus Gumbel noise is a draw in proportion to the weights.
        merit = -np.log(-np.log(1 - self._random.random(x.shape)))
        merit += sum(habits.weights[name] * values for name, values in terms.items())
        merit -= 1e3 * field.is_out_of_view(places, self._recent[who, :1], self._made[who])
        chosen = np.arange(len(who)), merit.argmax(axis=1)
        duration_ms = np.ceil(
            habits.median_duration_ms * self._random.lognormal(0, habits.log_duration_sd, len(who))
        )
        self._gaze_px[who] = np.column_stack([x[chosen], y[chosen]])
        self._log.append(np.column_stack([who, self._gaze_px[who], self._due_ms[who], duration_ms]))
        self._recent[who] = np.column_stack([places[chosen], self._recent[who, :-1]])
        self._made[who] += 1
        self._due_ms[who] += duration_ms + habits.saccade_ms


def draw_scanpaths(
    prediction: Prediction,
    *,
    observers: int = 1,
    fixations: int = 10,
    natural: bool = False,
    seed: int = 0,
) -> list[Scanpath]:
    """Scanpaths over a still. The same arguments always give the same ones."""
    viewers = Viewers(observers, seed=seed, fixations=fixations, natural=natural)
    viewers.inspect(prediction)
    return viewers.scanpaths()


def draw_scanpath(prediction: Prediction, *, fixations: int = 10, seed: int = 0) -> Scanpath:
    """One scanpath over a still."""
    return draw_scanpaths(prediction, fixations=fixations, seed=seed)[0]


class Field:
    """A prediction, ready to draw candidates from."""

    def __init__(self, prediction: Prediction) -> None:
        grid, width, height = prediction.grid, prediction.width, prediction.height
        screen_height = prediction.screen_px
        self.candidates = CANDIDATES * min(round(height / screen_height), MAX_SCREENS)
        self._cumulative = np.cumsum(grid, dtype=np.float64)
        self._slice_cells = self._cells_at(np.arange(_SLICES + 2) / _SLICES)
        self._log_lift = np.log(np.maximum(grid * grid.size, 1e-12))
        self._cell_px = width / grid.shape[1], height / grid.shape[0]
        self._start_px = complex(width / 2, screen_height / 2)
        self._unit_px = (width * screen_height) ** 0.5
        self._screen_height = screen_height / self._unit_px

    def sample(self, random: np.random.Generator, shape: tuple[int, int]) -> tuple[Array, Array]:
        """The x and y of draws from the density. Each row is spread evenly over its mass."""
        quantiles = (np.arange(shape[1]) + random.random(shape)) / shape[1]
        # Most slices of the mass lie within one cell, which saves the search.
        slices = (quantiles * _SLICES).astype(np.intp)
        cells = self._slice_cells[slices]
        unsure = np.nonzero(cells != self._slice_cells[slices + 1])
        cells[unsure] = self._cells_at(quantiles[unsure])
        rows, columns = np.divmod(cells, self._log_lift.shape[1])
        return (
            (columns + random.random(shape)) * self._cell_px[0],
            (rows + random.random(shape)) * self._cell_px[1],
        )

    def place(self, x: Array, y: Array) -> Array:
        """Pixels as complex numbers, with 0 at the start and 1 the root of a screen's area."""
        places = np.empty(np.shape(x), np.complex64)
        places.real = (x - self._start_px.real) / self._unit_px
        places.imag = (y - self._start_px.imag) / self._unit_px
        return places

    def is_out_of_view(self, places: Array, current: Array, made: Array) -> Array:
        """On a tall page, gaze starts on the first screen and moves at most a screen at a time."""
        reach = np.where(made == 0, 0.5, 1.0)[:, None] * self._screen_height
        too_far: Array = np.abs(places.imag - current.imag) > reach
        return too_far

    def log_lift(self, x: Array, y: Array) -> Array:
        """The log of the density at each point, over that of a uniform one."""
        rows, columns = self._log_lift.shape
        row = np.minimum((y / self._cell_px[1]).astype(np.intp), rows - 1)
        column = np.minimum((x / self._cell_px[0]).astype(np.intp), columns - 1)
        values: Array = self._log_lift[row, column]
        return values

    def _cells_at(self, quantiles: Array) -> Array:
        cells: Array = np.searchsorted(self._cumulative[:-1], quantiles * self._cumulative[-1])
        return cells


def saccade_terms(places: Array, log_lift: Array, recent: Array, made: Array) -> dict[str, Array]:
    """What sets one candidate apart from another; each is observers x candidates.

    `recent` holds each observer's latest fixations, newest first and padded with the start, and
    `made` how many they have made.
    """
    made = made[:, None]
    first, early = made == 0, np.exp(-made / 2, dtype=np.float32)
    step = places - recent[:, :1]
    length = np.abs(step) + np.float32(1e-6)
    log_length, heading = np.log(length), step / length
    before = recent[:, :1] - recent[:, 1:2]
    turn = heading * np.conj(before) / (np.abs(before) + np.float32(1e-6))
    doubled = heading * heading
    terms = {
        "salience": log_lift,
        "salience early": log_lift * early,
        "off centre early": np.abs(places) * early,
        "length": length,
        "length of first": np.log(length + np.float32(_SAME_PLACE)) * first,
        "horizontal": doubled.real,
        "cardinal": (doubled * doubled).real,
        "rightward": heading.real,
        "rightward first": heading.real * first,
        "downward": heading.imag,
        "downward first": heading.imag * first,
        "onward": turn.real,
        "in line": (turn * turn).real,
    }
    for knot in _LENGTH_KNOTS:
        terms[f"shorter than {knot}"] = np.clip(np.float32(np.log(knot)) - log_length, 0, 0.7)
    return terms | _return_terms(places, recent, made)


def _return_terms(places: Array, recent: Array, made: Array) -> dict[str, Array]:
    previous, older, around = np.zeros((3, *places.shape), np.float32)
    for age in range(1, min(REMEMBERED, int(made.max()))):
        offset = places - recent[:, age, None]
        squared = offset.real**2 + offset.imag**2
        # Beyond 30 the Gaussian is nothing, and slow to compute.
        same = np.exp(-np.minimum(squared / (2 * _SAME_PLACE**2), 30)) * (age < made)
        if age == 1:
            previous = same
        else:
            older = np.maximum(older, same)
        around += np.exp(-np.minimum(squared / (2 * _NEARBY**2), 30)) * (age < made)
    return {"back to previous": previous, "back to older": older, "around earlier": around}


@cache
def fitted_habits() -> dict[str, dict[str, Habits]]:
    """The `natural` and the `typical` habits, each for a `still` and for a `video`."""
    return msgspec.json.decode(HABITS_PATH.read_bytes(), type=dict[str, dict[str, Habits]])
