"""Leaving each showing once, where files repeat each other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazecast.study.importers.matching import Showing
from gazecast.study.importers.recording import Floats
from gazecast.study.importers.stimuli import StimulusFile
from gazecast.study.importers.summary import Tally
from gazecast.study.names import holds_words, words_of

_OPENING_ROWS = 2
_BEYOND_CHANCE = 20
"""Nobody repeats this many different positions of somebody else's."""


def each_once(showings: list[Showing], tally: Tally) -> list[Showing]:
    """Count once an observer whose name is spelled in two cases, and gaze that is there twice."""
    return _without_copies(list(_one_file_each(_one_spelling_each(showings, tally), tally)), tally)


def _one_spelling_each(showings: list[Showing], tally: Tally) -> list[Showing]:
    names = dict.fromkeys(showing.observer for showing in showings)
    usual: dict[str, str] = {}
    for name in names:
        usual.setdefault(name.casefold(), name)
    if len(usual) == len(names):
        return showings
    tally.note("Names that differ only in letter case count as one observer.")
    return [replace(one, observer=usual[one.observer.casefold()]) for one in showings]


def _without_copies(showings: list[Showing], tally: Tally) -> list[Showing]:
    """A copy has all the rows of another trial, or the first of them."""
    alike = defaultdict(list)
    for at, showing in enumerate(showings):
        gaze = showing.gaze
        if len(opening := gaze.x[~np.isnan(gaze.x)][:_OPENING_ROWS]):
            alike[showing.file, gaze.kind, opening.tobytes()].append(at)
    copies, originals = set(), {}
    for group in alike.values():
        group.sort(key=lambda at: (-len(showings[at].gaze), len(showings[at].observer)))
        kept: list[Showing] = []
        for at in group:
            showing = showings[at]
            if original := next((one for one in kept if _is_copy(showing, one)), None):
                copies.add(at)
                tally.drop(showing.gaze, "that were there twice")
                tally.note(_copy_note(showing, original))
                if showing.observer != original.observer and _is_renamed(showing, original):
                    names = sorted((showing.observer, original.observer), key=lambda n: (len(n), n))
                    originals[names[1]] = names[0]
            else:
                kept.append(showing)
    return [
        replace(one, observer=originals[one.observer]) if one.observer in originals else one
        for at, one in enumerate(showings)
        if at not in copies
    ]


def _rows(showing: Showing, count: int | None = None) -> Floats:
    gaze = showing.gaze
    seen = np.flatnonzero(~np.isnan(gaze.x))[:count]
    return np.column_stack([gaze.x[seen], gaze.y[seen], np.nan_to_num(gaze.time_ms[seen])])


def _is_copy(showing: Showing, other: Showing) -> bool:
    labels = showing.trial.label, other.trial.label
    is_same_file = showing.recording is other.recording
    if showing.observer == other.observer:
        is_same_session = showing.trial.session == other.trial.session
        is_twin = labels[0] == labels[1] and (
            is_same_session or showing.recording.clock == "running"
        )
    else:
        is_twin = not is_same_file and _is_renamed(showing, other)
    if not is_twin and len(showing.gaze) < _BEYOND_CHANCE:
        return False
    rows = _rows(showing)
    return np.array_equal(rows, _rows(other, len(rows))) and (
        is_twin or len(np.unique(rows[:, :2], axis=0)) >= _BEYOND_CHANCE
    )


def _is_renamed(showing: Showing, other: Showing) -> bool:
    """Whether two files are named as a copy is: `P1`, `backup/P1`, `P1 (2)`."""
    if showing.trial.observer is not None:
        return False
    one, two = (words_of(Path(each.observer).name) for each in (showing, other))
    return holds_words(one, two) or holds_words(two, one)


def _copy_note(copy: Showing, original: Showing) -> str:
    if copy.observer != original.observer and copy.trial.observer is not None:
        return "Some gaze is there under two observers' names, and counts once."
    return "Gaze that is there twice, as in a copy of a file, counts once."


def _one_file_each(showings: list[Showing], tally: Tally) -> Iterator[Showing]:
    """Trackers export one recording both as fixations and as samples. Use the better file."""

    def merit(showing: Showing) -> tuple[bool, bool]:
        has = (showing.trial.fixations is not None, showing.trial.samples is not None)
        wanted, other = has[::-1] if showing.wants_samples else has
        return wanted, not other

    best: dict[tuple[StimulusFile, str], tuple[tuple[bool, bool], Path]] = {}
    for showing in showings:
        key, entry = (showing.file, showing.observer), (merit(showing), showing.recording.path)
        best[key] = max(best.get(key, entry), entry)
    for showing in showings:
        best_merit, path = best[showing.file, showing.observer]
        if merit(showing) == best_merit or showing.recording.path == path:
            yield showing
        else:
            tally.drop(showing.gaze, "also in another file")
