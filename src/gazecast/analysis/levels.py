"""Gaze at the levels of one column: which stimuli can be compared, their maps, and the tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from gazecast.analysis.permutation import ALPHA, Design, SceneGaze, design_of, permutation_test
from gazecast.arrays import Array, Map, Shape
from gazecast.errors import GazecastError, option
from gazecast.study.showings import Showings
from gazecast.vision.resample import blur, shrunk_shape, zero_padded_blur_matrix

MOST_LEVELS = 6
POOLED = "all stimuli"
_UNEVEN = 0.8
_MOST_CELLS_TESTED, _CELLS_DRAWN = 64 * 48, 160 * 120

type Tested = Literal["all maps", "map", "region"]


@dataclass(frozen=True)
class LevelTest:
    """Whether gaze differs between two levels."""

    first: str
    second: str
    of: Tested
    name: str | None
    """Of the stimulus or group whose map is tested, or of the region."""
    design: Design
    first_observers: int
    second_observers: int
    difference: float
    """The second level's share of a region less the first's; for maps, the share that moved."""
    by_chance: float | None
    """For maps, the share that moves when the labels are permuted."""
    p: float
    p_corrected: float
    """For all pairs of levels, and for all the maps or all the regions."""


class Hits(NamedTuple):
    """A stimulus's regions, and whether each fixation is in each."""

    names: Sequence[str]
    inside: Array


class _Gaze(NamedTuple):
    """A scene's fixations as fractions of their stimuli, each in a unit: an observer at a level."""

    places: Array
    unit: Array
    counts: Array
    """For each unit, as are the rest."""
    observer: Array
    level: Array


class Levels:
    """A study's gaze, divided by a column into levels and by what can be compared into scenes."""

    def __init__(self, column: pl.Series, showings: Sequence[Showings]) -> None:
        """`column` has a cell for each row of the table that `showings` are from."""
        self.column = column.name
        viewed = [own for own in showings if len(own.gaze)]
        cells = column.gather(np.concatenate([own.gaze.row for own in viewed]))
        self.names: list[str] = cells.drop_nulls().unique().sort().cast(pl.String).to_list()
        if not 2 <= len(self.names) <= MOST_LEVELS:
            raise GazecastError(
                f"{option('by')} compares from 2 to {MOST_LEVELS} levels, and {column.name} has "
                f"{len(self.names):,}"
                + f"; choose some with {option('where')}"
                * (len(self.names) > 1)
            )
        codes = column.cast(pl.String).cast(pl.Enum(self.names), strict=False).to_physical()
        self._level = codes.cast(pl.Int8).fill_null(-1).to_numpy()
        self.notes = []
        if blank := cells.null_count():
            self.notes.append(f"{blank:,} fixations have no {column.name}, and are not compared.")
        self.scenes = self._scenes(viewed)
        """Each stimulus, or else each group, that was seen at two levels or more."""

    def maps(self, scene: str) -> dict[str, Map]:
        """A scene's density at each of its levels. Every observer weighs the same."""
        gaze, first = self._gaze(scene), self.scenes[scene][0].stimulus
        shape = shrunk_shape((first.height, first.width), _CELLS_DRAWN)
        cells, maps = _cells(gaze.places, shape), {}
        for level in np.unique(gaze.level[gaze.level >= 0]):
            weights = ((gaze.level == level) / gaze.counts)[gaze.unit]
            counts = np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)
            blurred = blur(counts.astype(np.float32), first.sigma_px * shape[1] / first.width)
            maps[self.names[level]] = blurred / blurred.sum()
        return maps

    def shown_at(self, scene: str, level: str) -> Showings:
        """The first of a scene's stimuli that was seen at `level`."""
        code = self.names.index(level)
        return next(own for own in self.scenes[scene] if code in self._level[own.gaze.row])

    def tests(self, hits: Mapping[str, Hits], random: np.random.Generator) -> list[LevelTest]:
        """For each pair of levels: all maps together, each scene's, and each region in `hits`."""
        gaze = {scene: self._gaze(scene) for scene in self.scenes}
        shares = {scene: self._shares(scene, own, hits) for scene, own in gaze.items()}
        pairs = {
            pair: scenes
            for pair in combinations(range(len(self.names)), 2)
            if (scenes := {name: own for name, own in gaze.items() if {*pair} <= {*own.level}})
        }
        return [
            test
            for pair, scenes in pairs.items()
            for test in self._tests(pair, scenes, shares, len(pairs), random)
        ]

    def _scenes(self, viewed: Sequence[Showings]) -> dict[str, list[Showings]]:
        levels = {own: set(np.unique(self._level[own.gaze.row])) - {-1} for own in viewed}
        for unit in ("name", "group"):
            members = defaultdict(list)
            for own in viewed:
                members[getattr(own.stimulus, unit)].append(own)
            scenes = {
                name: group
                for name, group in members.items()
                if len(set().union(*(levels[own] for own in group))) > 1
            }
            if scenes:
                if lone := [name for name in members if name not in scenes]:
                    self.notes.append(
                        f"Not compared, as seen at one {self.column} only: {', '.join(lone[:3])}"
                        + (f" and {len(lone) - 3:,} more." if len(lone) > 3 else ".")
                    )
                return scenes
        self.notes.append(
            f"No stimulus was seen at two levels of {self.column}, so all are laid over each "
            "other, and a difference may be due to their content. If they are versions of the "
            "same scenes, give each scene a group in stimuli.csv."
        )
        return {POOLED: list(viewed)}

    def _gaze(self, scene: str) -> _Gaze:
        parts = self.scenes[scene]
        places = [
            np.column_stack([own.gaze.x / own.stimulus.width, own.gaze.y / own.stimulus.height])
            for own in parts
        ]
        keys = [
            (MOST_LEVELS + 1) * own.gaze.observer.astype(np.int64) + self._level[own.gaze.row] + 1
            for own in parts
        ]
        units, unit, counts = np.unique(
            np.concatenate(keys), return_inverse=True, return_counts=True
        )
        observer, level = np.divmod(units, MOST_LEVELS + 1)
        return _Gaze(np.concatenate(places), unit, counts, observer, level - 1)

    def _shares(self, scene: str, gaze: _Gaze, hits: Mapping[str, Hits]) -> dict[str, Array]:
        """Each unit's share of each region that all of the scene's stimuli have."""
        parts = [dict(zip(*hits[own.stimulus.name], strict=True)) for own in self.scenes[scene]]
        return {
            name: np.bincount(gaze.unit, np.concatenate([own[name] for own in parts])) / gaze.counts
            for name in parts[0]
            if all(name in own for own in parts)
        }

    def _unit_maps(self, scene: str, gaze: _Gaze) -> Array:
        """Each unit's blurred fixations, on cells as wide as the blur."""
        first = self.scenes[scene][0].stimulus
        wanted = (max(round(side / first.sigma_px), 2) for side in (first.height, first.width))
        rows, columns = shape = shrunk_shape(tuple(wanted), _MOST_CELLS_TESTED)
        cells = gaze.unit * (rows * columns) + _cells(gaze.places, shape)
        counts = np.bincount(cells, minlength=len(gaze.counts) * rows * columns).astype(np.float32)
        down, across = (zero_padded_blur_matrix(side, 1.0) for side in shape)
        maps = (down @ counts.reshape(-1, *shape) @ across).reshape(len(gaze.counts), -1)
        return np.asarray(maps / maps.sum(axis=1, keepdims=True))

    def _tests(
        self,
        pair: tuple[int, int],
        scenes: Mapping[str, _Gaze],
        shares: Mapping[str, Mapping[str, Array]],
        pairs: int,
        random: np.random.Generator,
    ) -> Iterator[LevelTest]:
        people = np.unique(np.concatenate([own.observer for own in scenes.values()]))
        met = np.zeros((len(people), 2), bool)
        for own in scenes.values():
            for side, level in enumerate(pair):
                met[np.searchsorted(people, own.observer[own.level == level]), side] = True
        regions = {name: None for scene in scenes for name in shares[scene]}
        codes = {name: code for code, name in enumerate(regions)}
        sizes = []
        changes: dict[str, list[float]] = defaultdict(list)

        def sample(scene: str) -> SceneGaze:
            own = scenes[scene]
            chosen = np.isin(own.level, pair)
            second, maps = own.level[chosen] == pair[1], self._unit_maps(scene, own)[chosen]
            values = np.reshape([*shares[scene].values()], (-1, len(chosen))).T[chosen]
            weights = second / second.sum() - ~second / (~second).sum()
            sizes.append(np.bincount(second))
            for name, change in zip(shares[scene], weights @ values, strict=True):
                changes[name].append(change)
            observer = np.searchsorted(people, own.observer[chosen])
            return SceneGaze(
                observer, second, maps, values, np.array([*map(codes.get, shares[scene])], int)
            )

        found = permutation_test(map(sample, scenes), met, len(regions), random)
        names, design, everyone = [self.names[level] for level in pair], design_of(met), met.sum(0)
        if 2 * pairs > ALPHA * _labellings(met):
            self.notes.append(
                f"Too few observers for {names[0]} and {names[1]} to reach p < {ALPHA}, "
                "whatever they did."
            )
        few, many = (_mean_count(scenes, pair[side]) for side in np.argsort(everyone))
        if (
            design != "within"
            and everyone.min() < _UNEVEN * everyone.max()
            and few < _UNEVEN * many
        ):
            self.notes.append(
                f"Of {names[0]} and {names[1]}, the smaller group also has fewer fixations each, "
                f'so p may be too low. {option("where")} with "ordinal<={few:.0f}" evens them.'
            )

        def test(of: Tested, name: str | None, size: Array, change: Array, p: Array) -> LevelTest:
            sized = (
                int(size[0]),
                int(size[1]),
                float(change[0]),
                float(change[1]) if of != "region" else None,
            )
            corrected = min(1.0, float(pairs * p[1]))
            return LevelTest(names[0], names[1], of, name, design, *sized, float(p[0]), corrected)

        yield test(
            "all maps", None, everyone, found.moved.mean(axis=1), np.repeat(found.overall, 2)
        )
        for name, p in zip(regions, found.regions.T, strict=True):
            yield test("region", name, everyone, np.mean(changes[name], keepdims=True), p)
        for row in zip(scenes, sizes, found.moved.T, found.scenes.T, strict=True):
            yield test("map", *row)


def _mean_count(scenes: Mapping[str, _Gaze], level: int) -> float:
    """The fixations that an observer at `level` has on a scene."""
    return float(np.concatenate([own.counts[own.level == level] for own in scenes.values()]).mean())


def _labellings(met: Array) -> int:
    """How many ways there are to label the observers; twice that if none mirrors another."""
    first, second = (int((met[:, side] & ~met[:, 1 - side]).sum()) for side in (0, 1))
    swaps = 1 << int(met.all(axis=1).sum())
    return swaps * comb(first + second, first) * (1 + (first != second))


def _cells(places: Array, shape: Shape) -> Array:
    column, row = np.minimum(places * shape[::-1], np.subtract(shape[::-1], 1)).astype(np.intp).T
    cells: Array = row * shape[1] + column
    return cells
