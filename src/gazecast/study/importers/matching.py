"""Giving each viewing its stimulus and observer, and leaving one viewing for each showing."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazecast.errors import GazecastError, option
from gazecast.study.importers.eyes import merge_fixations, merge_samples
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.recording import Gaze, RecordedViewing, Recording
from gazecast.study.importers.stimuli import Media, StimulusFolder, child
from gazecast.study.importers.summary import Tally

_FOLDER_DEPTH = 3


@dataclass(frozen=True)
class Showing:
    """A viewing whose stimulus and observer are known."""

    recording: Recording
    viewing: RecordedViewing
    media: Media
    observer: str

    @property
    def gaze(self) -> Gaze:
        """Fixations for a still and samples for a clip, where the file has both."""
        fixations, samples = self.viewing.fixations, self.viewing.samples
        best, other = (fixations, samples) if self.media.span_ms is None else (samples, fixations)
        gaze = other if best is None else best
        assert gaze is not None
        return gaze


def match(
    recordings: Sequence[Recording], stimuli: Path | None, options: ImportOptions, tally: Tally
) -> list[Showing]:
    """Pair the viewings with their stimuli. Those whose stimulus is missing are counted."""
    opened: dict[Path, StimulusFolder] = {}
    root = os.path.commonpath([Path(_observer_path(r)).parent for r in recordings])
    showings: list[Showing] = []
    missing: dict[str, None] = {}
    for recording in recordings:
        beside = recording.path.absolute().parent
        folder = stimuli or recording.stimuli or child(beside, "stimuli") or beside
        if folder not in opened:
            depth = 0 if folder is beside else _FOLDER_DEPTH
            opened[folder] = StimulusFolder(folder, depth=depth, fps=options.fps)
        available = opened[folder]
        label = Path(os.path.relpath(_observer_path(recording), root)).as_posix()
        unnamed, label = _stimulus_of_file(recording, label, available, options, tally)
        for viewing in recording.viewings:
            name = options.stimulus or (unnamed if viewing.stimulus is None else viewing.stimulus)
            gaze = viewing.fixations or viewing.samples
            if not name:
                tally.drop(gaze, "without a stimulus")
            elif viewing.observer == "":
                tally.drop(gaze, "without an observer")
            elif (media := available.find(name)) is None:
                missing[name] = None
                tally.drop(gaze, "on a stimulus that was not found")
            else:
                if viewing.observer is None:
                    tally.note("The data name no observers, so each file stands for one.")
                showings.append(Showing(recording, viewing, media, viewing.observer or label))
    names = ", ".join(map(repr, list(missing)[:5])) + (", ..." if len(missing) > 5 else "")
    if missing and not showings:
        raise GazecastError(
            f"{available.root}: found none of the stimuli ({names}). Give their folder with "
            f"{option('stimuli')}, the column that names them with {column_option('stimulus')}, "
            f"or {option('stimulus', 'NAME')} if all the gaze is on one."
        )
    if missing:
        tally.note(f"{len(missing)} stimuli were not found: {names}.")
    return list(_one_eye_each(_one_file_each(showings, tally), options, tally))


def _observer_path(recording: Recording) -> str:
    return recording.observer_path or str(recording.path.absolute().with_suffix(""))


def _stimulus_of_file(
    recording: Recording,
    label: str,
    available: StimulusFolder,
    options: ImportOptions,
    tally: Tally,
) -> tuple[str | None, str]:
    """The stimulus of a file that names none inside, and the rest of its name for the observer."""
    if options.stimulus or any(viewing.stimulus is not None for viewing in recording.viewings):
        return None, label
    has_one_trial = len({viewing.trial for viewing in recording.viewings}) <= 1
    if has_one_trial and (found := available.named_in(label)):
        tally.note("The data name no stimuli, so they are taken from the files' names.")
        return found[0], re.sub(r"^[\W_]+|[\W_]+$", "", found[1]) or "observer"
    if len(available.top_level) == 1:
        tally.note(f"The data name no stimulus, so all gaze goes to {available.top_level[0]}.")
        return available.top_level[0], label
    if not available.top_level:
        raise GazecastError(
            f"{available.root}: found no stimuli. Give their folder with {option('stimuli')}."
        )
    raise GazecastError(
        f"{recording.path}: the file does not say which stimulus was shown. Name the column or "
        f"trial variable that does with {column_option('stimulus')}, "
        f"or give {option('stimulus', 'NAME')}."
    )


def _one_file_each(showings: list[Showing], tally: Tally) -> Iterator[Showing]:
    """Trackers export one recording both as fixations and as samples. Use the better file."""

    def merit(showing: Showing) -> tuple[bool, bool]:
        has = (showing.viewing.fixations is not None, showing.viewing.samples is not None)
        wanted, other = has if showing.media.span_ms is None else has[::-1]
        return wanted, not other

    best: dict[tuple[Media, str], tuple[tuple[bool, bool], Path]] = {}
    for showing in showings:
        key, entry = (showing.media, showing.observer), (merit(showing), showing.recording.path)
        best[key] = max(best.get(key, entry), entry)
    for showing in showings:
        best_merit, path = best[showing.media, showing.observer]
        if merit(showing) == best_merit or showing.recording.path == path:
            yield showing
        else:
            tally.drop(showing.gaze, "also in another file")


def _one_eye_each(
    showings: Iterator[Showing], options: ImportOptions, tally: Tally
) -> Iterator[Showing]:
    eyes: dict[object, list[Showing]] = defaultdict(list)
    for showing in showings:
        viewing, recording = showing.viewing, showing.recording
        if viewing.eye is None:
            yield showing
        elif options.eye in ("both", viewing.eye):
            session = recording.session or recording.path
            eyes[session, showing.media, showing.observer, viewing.trial].append(showing)
        else:
            tally.drop(showing.gaze, "of the other eye")
    for pair in eyes.values():
        if len(pair) != 2 or pair[0].viewing.eye == pair[1].viewing.eye:
            yield from pair
            continue
        left, right = sorted((showing.viewing for showing in pair), key=lambda v: str(v.eye))
        fixations, samples = left.fixations, left.samples
        if fixations is not None and right.fixations is not None:
            fixations = merge_fixations(fixations, right.fixations)
        if samples is not None and right.samples is not None:
            samples = merge_samples(samples, right.samples)
        first_row_ms = min(left.first_row_ms, right.first_row_ms)
        both = replace(left, fixations=fixations, samples=samples, first_row_ms=first_row_ms)
        tally.note("The two eyes are merged into one observer.")
        yield replace(pair[0], viewing=both)
