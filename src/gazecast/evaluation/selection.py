"""Choosing the stimuli on which all models can be compared fairly."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from gazecast.errors import GazecastError, option
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Stimulus
from gazecast.words import counted

type Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
"""`map`, or one that works in parallel. It may give a `GazecastError` in place of a result."""


@dataclass
class Selection:
    """Of one study's pictures or clips: who is scored on what, and what is to be said about it."""

    providers: dict[str, Provider]
    stimuli: list[Stimulus]
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def select(
    providers: Mapping[str, Provider],
    stimuli: Sequence[Stimulus],
    lacking_paths: Mapping[str, set[Path]],
    mapper: Mapper,
    *,
    include_seen: bool,
) -> Selection:
    """Leave out, for every model, the stimuli that any of them has seen or has no map for.

    A model that this would leave with nothing is itself left out instead.
    """
    chosen = Selection(dict(providers), [])
    seen: dict[str, set[Stimulus]] = {name: set() for name in providers}
    for stimulus, names in zip(stimuli, mapper(partial(_seen_by, providers), stimuli), strict=True):
        if isinstance(names, GazecastError):
            chosen.failures.append(str(names))
            continue
        chosen.stimuli.append(stimulus)
        for name in names:
            seen[name].add(stimulus)
    readable, barred = chosen.stimuli, set[Stimulus]()
    for name in providers:
        lacking = {stimulus for stimulus in readable if stimulus.path in lacking_paths[name]}
        own = lacking if include_seen else lacking | seen[name]
        if len(own) == len(readable):
            del chosen.providers[name]
            outcome = "so it is not scored there"
        else:
            barred |= own
            outcome = "which are left out" + (" for every model" if len(providers) > 1 else "")
        if lacking:
            missing = named([stimulus for stimulus in readable if stimulus in lacking])
            chosen.notes.append(f"{name} has no map for {missing}, {outcome}")
        if seen[name]:
            share = f"{len(seen[name]):,} of {counted(len(readable), unit_of(stimuli))}"
            outcome = "which are included, so its scores are too high" if include_seen else outcome
            hint = f"; {option('include_seen', True)} overrides this" * (
                name not in chosen.providers
            )
            origin = "holds the very gaze of" if providers[name].is_recorded else "was trained on"
            chosen.notes.append(f"{name} {origin} {share}, {outcome}{hint}")
    nobody_left = bool(providers) and not chosen.providers
    chosen.stimuli = [] if nobody_left else [s for s in readable if s not in barred]
    return chosen


def _seen_by(providers: Mapping[str, Provider], stimulus: Stimulus) -> list[str] | GazecastError:
    try:
        return [name for name, provider in providers.items() if provider.has_seen(stimulus)]
    except GazecastError as error:
        return error


def independent_groups(stimuli: Sequence[Stimulus]) -> dict[str, str]:
    """Each stimulus's group by its name. Groups that hold copies of one file are one group."""
    by_size = defaultdict(list)
    for stimulus in stimuli:
        if stimulus.path.is_file():
            by_size[stimulus.path.stat().st_size].append(stimulus)
    merged_into: dict[str, str] = {}

    def root(group: str) -> str:
        while merged_into.get(group, group) != group:
            group = merged_into[group]
        return group

    first_with: dict[bytes, str] = {}
    for stimulus in (s for alike in by_size.values() if len(alike) > 1 for s in alike):
        with stimulus.path.open("rb") as file:
            content = hashlib.file_digest(file, "sha1").digest()
        merged_into[root(stimulus.group)] = root(first_with.setdefault(content, stimulus.group))
    return {stimulus.name: root(stimulus.group) for stimulus in stimuli}


def gaze_notes(stimuli: Sequence[Stimulus]) -> Iterator[str]:
    """What of the recorded gaze cannot be used."""
    if dropped := sum(stimulus.dropped for stimulus in stimuli):
        yield f"dropped {counted(dropped, 'fixation')} off the stimulus or without a position"
    if unviewed := [stimulus for stimulus in stimuli if not stimulus.is_viewed]:
        yield f"skipped {named(unviewed)} that nobody viewed"


def named(stimuli: Sequence[Stimulus]) -> str:
    """Such as `4 pictures (1.jpg, 2.jpg, 3.jpg, ...)`."""
    names = [stimulus.name for stimulus in stimuli[:3]] + ["..."] * (len(stimuli) > 3)
    return f"{counted(len(stimuli), unit_of(stimuli))} ({', '.join(names)})"


def unit_of(stimuli: Sequence[Stimulus]) -> str:
    return "clip" if stimuli[0].is_video else "picture"
