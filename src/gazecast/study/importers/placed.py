"""Gaze in its stimulus's pixels and on its clock, and whether it fits there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.study.fit_check import Spread, misfit
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Gaze
from gazecast.study.importers.runs import RowNumbers
from gazecast.study.importers.stimuli import StimulusFile

_MAX_OUTSIDE_IF_ASSUMED = 0.1
_MAX_OUTSIDE_IF_STATED = 0.5
_GRID, _ENOUGH_CELLS = 16, 25
"""Gaze shows the edges of a display only if it is spread over this many cells of a grid."""


class PlacedTrial(NamedTuple):
    """A trial as the study will hold it."""

    observer: str
    number: int
    """Its place among the observer's trials, from 1."""
    label: str
    gaze: Gaze
    ordinals: RowNumbers
    variables: Mapping[str, str | pl.Series]
    """One value for the trial, or one for each row."""


@dataclass
class Placed:
    """All the gaze on one stimulus."""

    trials: list[PlacedTrial] = field(default_factory=list)
    spread: Spread = field(default_factory=Spread)
    is_assumed: bool = False
    """Whether some of the gaze was merely taken to be in the stimulus's pixels."""
    is_size_assumed: bool = False
    px_per_degree: float | None = None
    sigma_px: float | None = None


def check_fit(placed: Mapping[StimulusFile, Placed], options: ImportOptions) -> None:
    """Refuse gaze that misses its stimuli, or that covers only part of them."""
    if options.max_outside == 1 or not placed:
        return
    is_assumed = any(entry.is_assumed for entry in placed.values())
    limit = _MAX_OUTSIDE_IF_ASSUMED if is_assumed else _MAX_OUTSIDE_IF_STATED
    spreads = {file.name: entry.spread for file, entry in placed.items()}
    max_outside = limit if options.max_outside is None else options.max_outside
    if problem := misfit(spreads, max_outside=max_outside, expect_spread=is_assumed):
        raise GazecastError(
            f"{problem} Check {option('screen')}, {option('placement')}, {option('units')} and "
            f"{option('origin')}. If the gaze is right as it is, give {option('max_outside', 1)}."
        )
    _check_size({file: entry for file, entry in placed.items() if entry.is_size_assumed})


def _check_size(placed: Mapping[StimulusFile, Placed]) -> None:
    """Gaze leaves about the same margin on all sides, unless the files are larger than shown."""
    parts = [np.empty((0, 2))]
    for file, entry in placed.items():
        for trial in entry.trials[:: len(entry.trials) // 100 + 1]:
            gaze = trial.gaze[:: len(trial.gaze) // 100 + 1]
            parts.append(np.column_stack([gaze.x, gaze.y]) / file.size)
    shares = np.concatenate(parts)
    if len(np.unique((shares * _GRID).astype(int) @ (_GRID, 1))) < _ENOUGH_CELLS:
        return
    near, far = np.quantile(shares, [0.01, 0.99], axis=0)
    if (1 - far - near > (0.15 if len(placed) > 2 else 0.25)).all():
        raise GazecastError(
            f"The gaze reaches only {far[0]:.0%} across and {far[1]:.0%} down the stimuli, so they "
            f"were probably shown smaller than their files are. Give {option('screen')} and "
            f"{option('placement')}, or {option('placement', 'stimulus')} if it is right as it is."
        )
