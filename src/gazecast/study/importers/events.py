"""Tables beside the gaze: of trials, of observers, or of messages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.file_names import below_common_folder
from gazecast.media.sources import visible_entries
from gazecast.study.importers import timing
from gazecast.study.importers.formats import EVENT_COLUMNS
from gazecast.study.importers.headers import find_roles
from gazecast.study.importers.messages import holding
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.periods import OUTSIDE, cut
from gazecast.study.importers.recording import Event, Floats, Message, Recording, Trial
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.importers.summary import Tally
from gazecast.study.names import as_text, file_stem, holds_words, words_of
from gazecast.study.table_files import LINE, TABLE_NAME, layouts, only_sheet
from gazecast.study.table_numbers import MISSING, numbers
from gazecast.study.tables import column_key, unguarded

_NAMES = ("stimulus", "observer", "trial")
_TIMES = ("onset", "end", "duration")


@dataclass(frozen=True)
class _EventTable:
    path: Path
    names: dict[str, str]
    """The column that plays each role."""
    rows: pl.DataFrame
    """Roles under their names, and variables under theirs after a space."""

    @property
    def kind(self) -> str:
        if "onset" not in self.names:
            return "facts"
        is_period = {"stimulus", "end", "duration"} & set(self.names)
        return "messages" if "message" in self.names and not is_period else "trials"


def event_files(sources: Sequence[Path]) -> list[Path]:
    """The tables that `events` names, itself or through their folders."""
    files = []
    for source in sources:
        if not source.exists():
            raise GazecastError(f"{source}: no such file or folder.")
        inside = visible_entries(source) if source.is_dir() else []
        found = [path for path in inside if TABLE_NAME.search(path.name)]
        if source.is_dir() and not found:
            raise GazecastError(f"{source}: found no tables of events in this folder.")
        files += found or [source]
    return list(dict.fromkeys(files))


def during_events(trial: Trial, events: Sequence[Event], tally: Tally) -> list[Trial]:
    """A trial for each event that the gaze reaches into."""
    last_ms = float(np.fmax.reduce(trial.gaze.end_ms, initial=trial.last_row_ms))
    events = [one for one in events if one.start_ms <= last_ms and one.end_ms > trial.first_row_ms]
    pieces = cut(trial, [(event.start_ms, event.end_ms) for event in events], tally)
    return [
        replace(_described(piece, event), start_ms=event.start_ms)
        for piece, event in zip(pieces, events, strict=True)
    ]


def _described(trial: Trial, event: Event) -> Trial:
    return replace(
        trial,
        stimulus=trial.stimulus if event.stimulus is None else event.stimulus,
        label=event.label or trial.label,
        variables={**trial.variables, **event.variables},
    )


class EventTables:
    """The tables that the user gave, and what they say about each recording."""

    def __init__(
        self, recordings: Sequence[Recording], options: ImportOptions, tally: Tally
    ) -> None:
        self._options, self._tally = options, tally
        self._tables = _pooled([_read(path, options) for path in event_files(options.events)])
        self._files = below_common_folder([Path(one.whose) for one in recordings])
        self._is_one_file = len(recordings) == 1
        self._used: set[Path] = set()
        self._lacking: dict[Path, int] = defaultdict(int)
        if len(timed := self._of_kind("trials")) > 1:
            raise GazecastError(
                f"{timed[0].path} and {timed[1].path} both say when trials began. Give one to "
                f"{option('events')}, or one for each observer with the same columns."
            )
        self.are_timed = bool(timed)
        names = {column_key(name) for table in timed for name in table.names.values()}
        given = {"trial_start": options.start, "trial_end": options.end}
        self.time_roles = [role for role, text in given.items() if column_key(text or "") in names]
        """Which of the options `start` and `end` name a column."""
        for table in self._tables:
            tally.columns[f"events, {table.kind}"] = table.names

    def with_messages(self, recording: Recording) -> Recording:
        """Add the rows of lists of messages, each to the stretch of gaze that is nearest."""
        trials = list(recording.trials)
        for table in self._of_kind("messages"):
            for rows, places in self._by_observer(table, recording, trials):
                spans = np.array(
                    [(trials[at].first_row_ms, trials[at].last_row_ms) for at in places]
                )
                times_ms = self._times_ms(table, rows, spans, 0.0)["onset"]
                found = defaultdict(list)
                for time_ms, text in zip(times_ms, rows["message"].fill_null(""), strict=True):
                    gaps_ms = np.fmax(spans[:, 0] - time_ms, time_ms - spans[:, 1])
                    found[places[gaps_ms.argmin()]].append(Message(float(time_ms), text))
                for at, messages in found.items():
                    trials[at] = replace(
                        trials[at], messages=sorted([*trials[at].messages, *messages])
                    )
                self._used.add(table.path)
        return replace(recording, trials=trials)

    def cut(self, recording: Recording, trials: list[Trial], start: str | None) -> Iterator[Trial]:
        """Cut the gaze by the table of timed trials, whose time counts from `start`."""
        (table,) = self._of_kind("trials")
        left = set(range(len(trials)))
        for rows, places in self._by_observer(table, recording, trials):
            own = [trials[at] for at in places]
            left -= set(places)
            spans = np.array([(trial.first_row_ms, trial.last_row_ms) for trial in own])
            zero_ms = np.fmin.reduce(spans[:, 0]) if self._options.start == "first-row" else 0.0
            if start:
                messages = [m for stretch in recording.trials for m in stretch.messages]
                zero_ms = messages[holding(start, messages)[0][0]].time_ms
            events = self._timed_events(table, rows, spans, float(zero_ms))
            is_clock_shared = not (spans[1:, 0] < spans[:-1, 1]).any()
            for trial in own:
                wanted = events if is_clock_shared else _of_trial(events, trial, table)
                for piece in during_events(trial, wanted, self._tally):
                    self._used.add(table.path)
                    # The delay has moved the periods, and is added again to every start.
                    start_ms = (piece.start_ms or 0.0) - self._options.delay_ms
                    yield replace(piece, start_ms=start_ms, start_is_given=True)
        for at in left:
            self._tally.drop(trials[at].gaze, OUTSIDE)
            self._lacking[table.path] += 1

    def joined(self, recording: Recording, trials: list[Trial]) -> list[Trial]:
        """Add what tables without times say about each trial or observer."""
        for table in self._of_kind("facts"):
            lacking = set(range(len(trials)))
            for rows, places in self._by_observer(table, recording, trials):
                own = [trials[at] for at in places]
                for at, event in _paired(own, _events(rows), table):
                    trials[places[at]] = _described(own[at], event)
                    lacking.discard(places[at])
                    self._used.add(table.path)
            self._lacking[table.path] += len(lacking)
        return trials

    def check_used(self) -> None:
        """Refuse a table that fits none of the gaze, and count the trials that one leaves out."""
        for table in self._tables:
            if table.path not in self._used:
                raise GazecastError(
                    f"{table.path}: no row fits the gaze. Check that both name observers and "
                    f"trials alike. If its times count from the start of the recording, give "
                    f"{option('start', 'first-row')}."
                )
            if count := self._lacking[table.path]:
                self._tally.note(f"Trials for which {table.path.name} has no row: {count:,}.")

    def _of_kind(self, kind: str) -> list[_EventTable]:
        return [table for table in self._tables if table.kind == kind]

    def _by_observer(
        self, table: _EventTable, recording: Recording, trials: Sequence[Trial]
    ) -> Iterator[tuple[pl.DataFrame, list[int]]]:
        """The table's rows for each observer of a recording, with the places of their trials."""
        places = defaultdict(list)
        for at, trial in enumerate(trials):
            places[trial.observer].append(at)
        file = self._files[Path(recording.whose)]
        for observer, own in places.items():
            if "observer" not in table.rows.columns:
                yield table.rows, own
                continue
            names = table.rows["observer"].drop_nulls().unique().to_list()
            # A table for each observer is named after the gaze's file, if not after the observer.
            texts = [observer] if observer and "observer" in table.names else [observer, file]
            found = (_meant(text, names, table.path) for text in texts if text)
            is_only_one = self._is_one_file and observer is None and len(names) == 1
            if same := next(filter(None, found), names if is_only_one else None):
                yield table.rows.filter(pl.col("observer").is_in(same)), own

    def _timed_events(
        self, table: _EventTable, rows: pl.DataFrame, spans_ms: Floats, zero_ms: float
    ) -> list[Event]:
        if (
            "stimulus" in rows.columns
            and rows.filter(pl.col("onset").is_null())["stimulus"].count()
        ):
            self._tally.note(f"Rows of {table.path.name} that have no onset are left out.")
        rows = rows.drop_nulls("onset").sort("onset", maintain_order=True)
        if not rows.height:
            return []
        times_ms = self._times_ms(table, rows, spans_ms, zero_ms)
        onset_ms = times_ms["onset"]
        next_ms = np.append(onset_ms, np.inf)[np.searchsorted(onset_ms, onset_ms, side="right")]
        end_ms = times_ms.get("end", onset_ms + times_ms.get("duration", np.nan))
        if (end_ms < onset_ms).any():
            line = rows[LINE][int((end_ms < onset_ms).argmax())]
            raise GazecastError(f"{table.path}, line {line}: the event ends before it begins.")
        end_ms, shift_ms = np.where(end_ms > onset_ms, end_ms, next_ms), self._options.delay_ms
        return [
            event._replace(start_ms=first + zero_ms + shift_ms, end_ms=last + zero_ms + shift_ms)
            for event, first, last in zip(_events(rows), onset_ms, end_ms, strict=True)
            if event.stimulus != ""
        ]

    def _times_ms(
        self, table: _EventTable, rows: pl.DataFrame, spans_ms: Floats, zero_ms: float
    ) -> dict[str, Floats]:
        """In the unit of their names, or else the only one that makes them as long as the gaze."""
        times = {role: rows[role].to_numpy() for role in _TIMES if role in table.names}
        units = {role: timing.unit_in_name(table.names[role]) for role in times}
        usual = units["onset"] or units.get("end")
        if usual is None:
            onset = times["onset"]
            lengths = np.nan if units.get("duration") else times.get("duration", np.nan)
            last = np.fmax.reduce(np.fmax(onset, times.get("end", onset + lengths)))
            first_ms, last_ms = np.fmin.reduce(spans_ms[:, 0]), np.fmax.reduce(spans_ms[:, 1])
            offset_ms, length_ms = first_ms - zero_ms, last_ms - first_ms
            usual = timing.only_plausible_unit(
                last, (offset_ms + length_ms / 100, offset_ms + 10 * length_ms)
            )
            if usual is None and last == 0:
                usual = "s"
            if usual is None:
                raise GazecastError(
                    f"{table.path}: in no unit does {table.names['onset']!r} fit the gaze's clock. "
                    f"If it counts from the start of the recording, give "
                    f"{option('start', 'first-row')}, or {option('start', 'MESSAGE')} if from a "
                    "message. To state its unit, end its name in _s or _ms."
                )
            self._tally.note(f"The events' times are read as {usual}, the only unit that fits.")
        return {role: times[role] * timing.MS_PER_UNIT[units[role] or usual] for role in times}


def _read(path: Path, options: ImportOptions) -> _EventTable:
    chosen = {role: options.columns.get(role) for role in (*_NAMES, "message")}
    chosen |= {"onset": options.start_message, "end": options.end_message}
    candidates = layouts(path)
    found = [(layout, _roles(layout.header, chosen)) for layout in candidates]
    found = [(layout, roles) for layout, roles in found if {*_NAMES, "onset"} & set(roles)]
    if not found:
        raise GazecastError(
            f"{path}: found no column of onsets, trials, observers or stimuli. Name one with "
            f"{option('start', 'NAME')} or {column_option('trial')}."
        )
    layout, roles = max(
        found, key=lambda pair: (pair[0].separator != " ", len(pair[1]), len(pair[0].header))
    )
    names = {role: layout.header[at] for role, at in roles.items()}
    cells = {f" {cell}": at for at, cell in enumerate(layout.header) if cell}
    blocks = list(only_sheet(layout, candidates).blocks(cells))
    if not sum(block.height for block in blocks):
        raise GazecastError(f"{path}: the table has a header and no rows.")
    text = pl.col(pl.String)
    is_missing = text.str.to_lowercase().is_in(MISSING) & ~text.is_in(["none", "-"])
    rows = pl.concat(blocks).with_columns(
        pl.when(~is_missing).then(unguarded(text).str.normalize("NFC").str.replace_all("\xa0", " "))
    )
    if "stimulus" not in names:
        files = [one.name for one in rows.select(text) if _holds_file_names(one)]
        names |= {"stimulus": files[0][1:]} if len(files) == 1 else {}
    plain = rows.rename(lambda name: name.removeprefix(" "))
    # The stimulus's, observer's and trial's columns also stay variables if the user named them.
    kept = {f" {name}" for role, name in names.items() if role in _NAMES and chosen[role]}
    rows = rows.with_columns(
        (numbers(plain, name, source=path) if role in _TIMES else plain[name]).alias(role)
        for role, name in names.items()
    )
    used = {f" {name}" for role, name in names.items() if role != "message"}
    return _EventTable(path, names, rows.drop(used - kept))


def _holds_file_names(column: pl.Series) -> bool:
    return bool(column.count() and column.str.contains(MEDIA_NAME).all())


def _roles(cells: Sequence[str], chosen: dict[str, str | None]) -> dict[str, int]:
    keys = [column_key(cell) for cell in cells]
    wanted = {role: column_key(name) for role, name in chosen.items() if name}
    given = {role: keys.index(key) for role, key in wanted.items() if key and key in keys}
    free = ["" if at in given.values() else key for at, key in enumerate(keys)]
    roles = find_roles(EVENT_COLUMNS, free) | given
    if "onset" not in roles:
        return {role: at for role, at in roles.items() if role in _NAMES}
    return roles


def _pooled(tables: list[_EventTable]) -> list[_EventTable]:
    """Make one of tables with the same roles. Those that name no observer stand for one each."""
    alike = defaultdict(list)
    for table in tables:
        alike[frozenset(table.names.items()), frozenset(table.rows.columns)].append(table)
    pooled = []
    for group in alike.values():
        parts = [table.rows for table in group]
        if len(group) > 1 and "observer" not in group[0].names:
            paths = [re.split(r"[\W_]+", as_text(str(table.path.absolute()))) for table in group]
            shared = set(paths[0]).intersection(*paths)
            parts = [
                part.with_columns(observer=pl.lit(" ".join(w for w in words if w not in shared)))
                for part, words in zip(parts, paths, strict=True)
            ]
        pooled.append(replace(group[0], rows=pl.concat(parts, how="diagonal")))
    return pooled


def _meant(text: str, names: list[str], path: Path) -> list[str]:
    """The spellings of the one observer whom `text` names, alone or among other words."""
    words = words_of(text)
    found = [name for name in names if holds_words(words, words_of(name))]
    longest = max((len(words_of(name)) for name in found), default=0)
    found = [name for name in found if len(words_of(name)) == longest]
    if len(set(map(words_of, found))) > 1:
        raise GazecastError(
            f"{path}: the gaze of {text!r} could belong to {' or '.join(sorted(found)[:2])}. "
            "Name the observers alike in both."
        )
    return found


def _events(rows: pl.DataFrame) -> list[Event]:
    return [
        Event(
            np.nan,
            np.nan,
            (row["stimulus"] or "") if "stimulus" in row else None,
            {name[1:]: text for name, text in row.items() if name.startswith(" ") and text},
            row.get("trial") or "",
        )
        for row in rows.iter_rows(named=True)
    ]


def _label_key(label: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(label.removesuffix(".0")) if word != "trial")


def _of_trial(events: list[Event], trial: Trial, table: _EventTable) -> list[Event]:
    if "trial" not in table.names or not trial.label:
        raise GazecastError(
            f"{table.path}: the gaze's clock starts again, so a time does not tell which trial is "
            f"meant. Name the trials in both files with {column_option('trial')}."
        )
    return [event for event in events if _label_key(event.label) == _label_key(trial.label)]


def _paired(
    trials: list[Trial], events: list[Event], table: _EventTable
) -> Iterator[tuple[int, Event]]:
    """Pair one observer's trials with rows: by label, else by stimulus, else in their order."""
    events = [event for event in events if event.stimulus != ""]
    by_label = "trial" in table.names and all(trial.label for trial in trials)
    stems = {file_stem(event.stimulus) for event in events if event.stimulus}
    by_stimulus = any(trial.stimulus and file_stem(trial.stimulus) in stems for trial in trials)

    def key(one: Trial | Event) -> object:
        return _label_key(one.label) if by_label else by_stimulus and file_stem(one.stimulus or "")

    places, rows = defaultdict(list), defaultdict(list)
    for at, trial in enumerate(trials):
        places[key(trial)].append(at)
    for event in events:
        rows[key(event)].append(event)
    if by_label and places.keys() - rows.keys() and rows.keys() - places.keys() - {()}:
        raise GazecastError(
            f"{table.path}: its trials are not those of the gaze, which begin with "
            f"{trials[0].label!r}. If one counts from 0 and the other from 1, number them alike, "
            f"or name another column with {column_option('trial')}."
        )
    for one, own in places.items():
        found = rows[one]
        if found and all(event[2:] == found[0][2:] for event in found):
            found = found[:1] * len(own)
        if found and len(found) != len(own):
            raise GazecastError(
                f"{table.path}: {len(found)} rows could describe {len(own)} of the gaze's trials. "
                f"Tell them apart with {column_option('observer', 'trial')}, or name the rows' "
                f"times with {option('start', 'NAME')}."
            )
        yield from zip(own, found, strict=False)
