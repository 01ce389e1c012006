"""Giving every trial its start, end, stimulus and variables, from messages, columns and events."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gazecast.errors import GazecastError, option
from gazecast.study.importers import messages as protocol
from gazecast.study.importers.events import EventTables, during_events
from gazecast.study.importers.eyes import with_eyes_merged
from gazecast.study.importers.messages import Presentation
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.periods import OUTSIDE, cut
from gazecast.study.importers.recording import Message, Recording, Trial
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.variables import with_steady_columns
from gazecast.study.names import file_stem
from gazecast.study.tables import column_key

_AT_ONCE_MS = 50.0
"""Messages this close together describe one change of the screen."""


def settle_trials(
    recordings: Sequence[Recording], options: ImportOptions, tally: Tally
) -> list[Recording]:
    """The recordings, each of whose trials is one showing of one stimulus to both eyes."""
    recordings = with_eyes_merged(recordings, options.eye, tally)
    tables = EventTables(recordings, options, tally)
    settled = [_settled(recording, tables, options, tally) for recording in recordings]
    tables.check_used()
    return with_steady_columns(settled, options)


def _settled(
    recording: Recording, tables: EventTables, options: ImportOptions, tally: Tally
) -> Recording:
    recording = tables.with_messages(recording)
    roles = {*tables.time_roles, *recording.columns}
    start = None if "trial_start" in roles else options.start_message
    end = None if "trial_end" in roles else options.end_message
    _check_messages(recording, start=start, end=end)

    trials = list(_between_openings(recording.trials, tally))
    if tables.are_timed:
        trials = list(tables.cut(recording, trials, start))
    elif start and not recording.events:
        trials = [piece for trial in trials for piece in _between_starts(trial, start, tally)]
    elif recording.events:
        events = recording.events
        trials = [piece for trial in trials for piece in during_events(trial, events, tally)]
    trials = tables.joined(recording, [trial for trial in trials if trial.has_gaze])
    trials = _with_variables(trials, recording, options)
    shown = [piece for trial in trials for piece in _showings(trial, end, tally)]
    return replace(recording, trials=[trial for trial in shown if trial.has_gaze])


def _check_messages(recording: Recording, **wanted: str | None) -> None:
    for keyword, text in wanted.items():
        if text and not any(protocol.holding(text, t.messages)[0] for t in recording.trials):
            others = "first-row, zero" if keyword == "start" else "a length such as 3s"
            raise GazecastError(
                f"{recording.path}: no trial has a message that holds {text!r}, and no column has "
                f"that name. {option(keyword)} takes {others}, a column of times or a message. "
                f"Name a column of messages with {column_option('message')}."
            )


def _between_openings(stretches: Sequence[Trial], tally: Tally) -> Iterator[Trial]:
    """Cut at messages such as TRIALID."""
    kind = protocol.opening_pattern(text for trial in stretches for _, text in trial.messages)
    if kind is None:
        yield from stretches
        return
    for stretch in stretches:
        found = {at: hit for at, m in enumerate(stretch.messages) if (hit := kind.search(m.text))}
        if not found:
            if stretch.stimulus is None:
                tally.drop(stretch.gaze, OUTSIDE)
            else:
                yield stretch
            continue
        times_ms = [stretch.messages[at].time_ms for at in found]
        was_recording = [time_ms > stretch.first_row_ms for time_ms in times_ms]
        pieces = [stretch]
        if len(found) > 1 or was_recording[0]:
            pieces = cut(stretch, list(pairwise([*times_ms, np.inf])), tally)
        hands = _dealt(stretch.messages, list(found))
        for at, hit in enumerate(found.values()):
            yield replace(
                pieces[at],
                label=hit[1] or stretch.label,
                messages=hands[at],
                opened_ms=times_ms[at] if was_recording[at] else stretch.opened_ms,
            )


def _between_starts(trial: Trial, start: str, tally: Tally) -> Iterator[Trial]:
    """Begin at the user's message, and begin again wherever it is repeated."""
    marks, is_exact = protocol.holding(start, trial.messages)
    if not marks:  # Such as a drift check, which never showed a stimulus.
        tally.drop(trial.gaze, OUTSIDE)
        return
    if not is_exact and protocol.opening_pattern(text for _, text in trial.messages):
        marks = marks[:1]
    times_ms = [trial.messages[at].time_ms for at in marks]
    pieces = cut(trial, list(pairwise([-np.inf, *times_ms[1:], np.inf])), tally)
    shown = [at for at, (_, text) in enumerate(trial.messages) if protocol.topic(text) == ""]
    hands = _dealt(trial.messages, marks)
    for piece, time_ms, mark, hand in zip(pieces, times_ms, marks, hands, strict=True):
        # What was put on the screen before the message is still there.
        before = [trial.messages[at] for at in shown[: bisect_left(shown, mark)][-1:]]
        hand = [message for message in before if message not in hand] + hand
        yield replace(piece, start_ms=time_ms, start_is_given=True, messages=hand)


def _dealt(messages: Sequence[Message], marks: Sequence[int]) -> list[list[Message]]:
    """The messages of each trial, where those at `marks` begin the trials.

    Some experiments set a variable before each trial, and some during or after it.
    """
    if len(marks) == 1:
        return [list(messages)]
    topics = [protocol.topic(message.text) for message in messages]
    places = defaultdict(list)
    for at, topic in enumerate(topics):
        places[topic].append(at)
    hands: list[list[Message]] = [[] for _ in marks]
    for at, (message, topic) in enumerate(zip(messages, topics, strict=True)):
        first, last = places[topic][0], places[topic][-1]
        if topic is None or first >= marks[0] or last >= marks[-1]:
            hands[max(bisect_right(marks, at) - 1, 0)].append(message)
        elif last < marks[0]:
            for hand in hands:
                hand.append(message)
        else:
            hands[bisect_left(marks, at)].append(message)
    return hands


def _with_variables(
    trials: list[Trial], recording: Recording, options: ImportOptions
) -> list[Trial]:
    """Add the variables that messages set, and give those that the user names their roles."""
    trials = [
        replace(trial, variables=protocol.variables_in(trial.messages) | dict(trial.variables))
        if trial.messages
        else trial
        for trial in trials
    ]
    for role, field in (("stimulus", "stimulus"), ("observer", "observer"), ("trial", "label")):
        wanted = column_key(options.columns.get(role, ""))
        if not wanted:
            continue
        is_column = column_key(recording.columns.get(role, "")) == wanted
        names = {name for trial in trials for name in trial.variables}
        name = next((name for name in names if column_key(name) == wanted), None)
        if name is None and trials and not is_column:
            has = ", ".join(sorted({*names, *recording.cells}))[:400] or "none"
            raise GazecastError(
                f"{recording.path}: no column is named {options.columns[role]!r}, and no trial "
                f"variable. The variables are: {has}."
            )
        for at, trial in enumerate(trials):
            others = dict(trial.variables)
            value: dict[str, Any] = {field: others.pop(str(name), "")}
            trials[at] = replace(trial, variables=others, **({} if is_column else value))
    return trials


def _showings(trial: Trial, end: str | None, tally: Tally) -> Iterator[Trial]:
    """One trial for each picture, where a fixation cross, a scene and a mask follow each other."""
    if not trial.messages and not trial.variables:
        yield trial
        return
    displays = protocol.displays(trial.messages, trial.screen)
    if not displays and trial.stimulus is None:
        files = {value for value in trial.variables.values() if re.search(MEDIA_NAME, value)}
        if len(files) == 1:
            others = {name: text for name, text in trial.variables.items() if text not in files}
            trial = replace(trial, stimulus=files.pop(), variables=others)
        else:
            displays = protocol.mentioned_files(trial.messages)
    wanted: Sequence[Presentation | None] = [*_wanted(trial, displays)] or [None]
    shown = [_shown(trial, display, displays, end) for display in wanted]
    if len(shown) == 1:
        yield shown[0]
        return
    pieces = cut(trial, [(one.start_ms or 0.0, one.end_ms) for one in shown], tally)
    for one, piece in zip(shown, pieces, strict=True):
        yield replace(
            one, fixations=piece.fixations, samples=piece.samples, first_row_ms=piece.first_row_ms
        )


def _wanted(trial: Trial, displays: list[Presentation]) -> list[Presentation]:
    if trial.stimulus is not None:
        stem = file_stem(trial.stimulus)
        return [display for display in displays if file_stem(display.name) == stem][:1]
    if trial.start_is_given and trial.start_ms is not None:
        times_ms = [display.time_ms for display in displays]
        begun_ms = [time_ms for time_ms in times_ms if time_ms <= trial.start_ms + _AT_ONCE_MS]
        on_show_ms = max(begun_ms, default=min(times_ms, default=0.0))
        return [shown for shown in displays if 0 <= on_show_ms - shown.time_ms <= _AT_ONCE_MS]
    return displays


def _start_ms(trial: Trial, display: Presentation | None, *, is_alone: bool) -> float | None:
    if trial.start_ms is not None:
        return trial.start_ms
    if display is not None and not is_alone:
        return display.time_ms
    if (onset_ms := protocol.first_time_ms(protocol.ONSET, trial.messages, -np.inf)) < np.inf:
        return onset_ms
    # Experiments also name the picture before they record, or when the trial is over.
    length_ms = trial.last_row_ms - trial.first_row_ms
    if display is not None and 0 <= display.time_ms - trial.first_row_ms < length_ms / 2:
        return display.time_ms
    return None


def _shown(
    trial: Trial, display: Presentation | None, displays: list[Presentation], end: str | None
) -> Trial:
    """The trial on one display: until the next, and until the user's message or a usual one."""
    start_ms = _start_ms(trial, display, is_alone=len(displays) == 1)
    begun_ms = float(np.fmax(trial.first_row_ms, -np.inf)) if start_ms is None else start_ms
    ends_ms = [trial.end_ms]
    drawn_ms = max(begun_ms, display.time_ms if display else begun_ms) + _AT_ONCE_MS
    if display is not None:
        ends_ms += [other.time_ms for other in displays if other.time_ms > drawn_ms]
        trial = replace(trial, stimulus=trial.stimulus or display.name)
        if display.shown_at is not None:
            place, is_center = display.shown_at, display.shown_at_center
            trial = replace(trial, shown_at=place, shown_at_center=is_center)
    later = [message for message in trial.messages if message.time_ms > begun_ms]
    if end and (marks := protocol.holding(end, later)[0]):
        ends_ms.append(later[marks[0]].time_ms)
    else:
        ends_ms.append(protocol.first_time_ms(protocol.END_TRIAL, later, begun_ms))
        if display is not None or start_ms is not None:
            ends_ms.append(protocol.first_time_ms(protocol.CLEARED, later, drawn_ms))
    return replace(trial, start_ms=start_ms, end_ms=min(ends_ms))
