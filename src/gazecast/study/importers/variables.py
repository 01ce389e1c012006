"""Which of a table's further columns describe whole trials."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Recording
from gazecast.study.tables import column_key

_LABEL = "(name|label|id|nr|no|num|number|index)?"
_DESIGN = re.compile(
    r"(exp|experimental|trial|stim|stimulus|image|participant|subject|age)?"
    r"(cond|condition|group|grp|task|block|phase|category|type|version|list|run|session|repetition)"
    f"{_LABEL}"
)
_TECHNICAL = re.compile(
    r"calibration|validation|validity|filter|resolution|aoihit|pupil|gyro|acceler|mouse|"
    r"(gaze|fixation)(point|direction|position)|eyeposition|media(width|height|pos)|"
    r"^(current|previous|next)(fix|sac)|dispersion|confidence|eyemovement|gazeevent|^export"
)


def is_of_design(name: str) -> bool:
    """Whether a name is one that experiments give to their factors."""
    return bool(_DESIGN.fullmatch(column_key(name)))


def splits_trials(name: str) -> bool:
    """Whether rows that differ in this column cannot be of one trial."""
    return bool(re.fullmatch(f"(cond|condition|block|task|run|session){_LABEL}", column_key(name)))


def is_technical(name: str) -> bool:
    """Whether a column is one of the many that describe the tracker or a single row."""
    return bool(_TECHNICAL.search(column_key(name)))


def is_chosen(name: str, options: ImportOptions) -> bool:
    """Whether the user asked to keep it."""
    return column_key(name) in map(column_key, options.keep)


@lru_cache
def study_name(name: str) -> str:
    """A variable's name as R and pandas like it."""
    return "_".join(re.findall(r"[^\W_]+", name.lower()))


def with_steady_columns(recordings: Sequence[Recording], options: ImportOptions) -> list[Recording]:
    """Make a variable of each column that never changes within a trial.

    The recordings keep the `cells` that do change, and that were chosen or belong to the design.
    """
    found = [_steady_values(recording) for recording in recordings]
    changing = {name for columns in found for name, values in columns.items() if values is None}
    settled = []
    for recording, columns in zip(recordings, found, strict=True):
        steady = {name: one for name, one in columns.items() if one and name not in changing}
        trials = [
            replace(
                trial,
                variables={name: text for name, one in steady.items() if (text := one[at])}
                | dict(trial.variables),
            )
            if steady
            else trial
            for at, trial in enumerate(recording.trials)
        ]
        cells = {
            name: runs
            for name, runs in recording.cells.items()
            if name in changing and (is_chosen(name, options) or is_of_design(name))
        }
        settled.append(replace(recording, trials=trials, cells=cells))
    return settled


def _steady_values(recording: Recording) -> dict[str, list[str | None] | None]:
    if not recording.cells or not recording.trials:
        return {}
    groups = []
    for trial in recording.trials:
        gaze = trial.samples or trial.gaze
        assert gaze.rows is not None
        first_ms = -np.inf if trial.start_ms is None else trial.start_ms
        during = gaze.rows[~((gaze.time_ms < first_ms) | (gaze.time_ms >= trial.end_ms))]
        groups.append(during if len(during) else gaze.rows)
    ends = np.array([(rows.min(), rows.max()) for rows in groups])
    return {name: runs.one_each(groups, ends) for name, runs in recording.cells.items()}
