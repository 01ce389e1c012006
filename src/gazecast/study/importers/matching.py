"""Finding each trial's stimulus and observer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gazecast.errors import GazecastError, option
from gazecast.file_names import below_common_folder
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.recording import Gaze, Recording, Trial
from gazecast.study.importers.stimuli import StimulusFile, StimulusFolder, child
from gazecast.study.importers.summary import Tally

_FOLDER_DEPTH = 3
_MOST_SHOWINGS_ASSUMED = 5
"""Of the one stimulus in a folder that the user named."""


@dataclass(frozen=True)
class Showing:
    """A trial whose stimulus and observer are known."""

    recording: Recording
    trial: Trial
    file: StimulusFile
    observer: str
    wants_samples: bool
    """As a clip does. A still wants the tracker's fixations."""

    @property
    def gaze(self) -> Gaze:
        """The kind that is wanted, where the file has both."""
        samples = self.trial.samples
        return samples if self.wants_samples and samples is not None else self.trial.gaze


def match(
    recordings: Sequence[Recording], stimuli: Path | None, options: ImportOptions, tally: Tally
) -> list[Showing]:
    """Pair the trials with their stimuli. Those whose stimulus is missing are counted."""
    opened: dict[Path, StimulusFolder] = {}
    labels = below_common_folder([Path(recording.whose) for recording in recordings])
    showings: list[Showing] = []
    missing: dict[str, None] = {}
    for recording in filter(lambda recording: recording.trials, recordings):
        beside = recording.path.absolute().parent
        folder = stimuli or recording.stimuli or child(beside, "stimuli") or beside
        if folder not in opened:
            depth = 0 if folder is beside else _FOLDER_DEPTH
            opened[folder] = StimulusFolder(folder, depth=depth, fps=options.fps)
        available = opened[folder]
        label = labels[Path(recording.whose)]
        unnamed = None
        if not options.stimulus and all(trial.stimulus is None for trial in recording.trials):
            unnamed, label = _stimulus_of_file(recording, label, available, bool(stimuli), tally)
        for trial in recording.trials:
            name = options.stimulus or (unnamed if trial.stimulus is None else trial.stimulus)
            gaze = trial.fixations or trial.samples
            if not name:
                tally.drop(gaze, "without a stimulus")
            elif trial.observer == "":
                tally.drop(gaze, "without an observer")
            elif (file := available.find(name)) is None:
                missing[name] = None
                tally.drop(gaze, "on a stimulus that was not found")
            else:
                if trial.observer is None:
                    tally.note("The data name no observers, so each file stands for one.")
                observer = trial.observer or " ".join(filter(None, (label, trial.place_in_file)))
                wants_samples = options.wants_samples or file.span_ms is not None
                showings.append(Showing(recording, trial, file, observer, wants_samples))
    names = ", ".join(map(repr, list(missing)[:5])) + (", ..." if len(missing) > 5 else "")
    if missing and not showings:
        raise GazecastError(
            f"{available.root}: found none of the stimuli ({names}). Give their folder with "
            f"{option('stimuli')}, the column that names them with {column_option('stimulus')}, "
            f"or {option('stimulus', 'NAME')} if all the gaze is on one."
        )
    if missing:
        tally.note(f"{len(missing)} stimuli were not found: {names}.")
    return showings


def _stimulus_of_file(
    recording: Recording, label: str, available: StimulusFolder, is_given: bool, tally: Tally
) -> tuple[str, str]:
    """The stimulus of a file that names none inside, and the rest of its name for the observer."""
    count = max(Counter((t.observer, t.place_in_file) for t in recording.trials).values())
    folder = Path(recording.whose).parent.name
    if count == 1 and (
        found := available.named_in(label) or available.named_in(f"{folder}/{label}")
    ):
        tally.note("The data name no stimuli, so they are taken from the files' names.")
        return found[0], re.sub(r"^[\W_]+|[\W_]+$", "", found[1]) or "observer"
    if len(available.top_level) == 1:
        (only,) = available.top_level
        if count > (_MOST_SHOWINGS_ASSUMED if is_given else 1) and available.root.is_dir():
            raise GazecastError(
                f"{recording.path}: the file does not say what its {count} trials showed, and "
                f"{only} is the only stimulus. If all showed it, give {option('stimulus', only)}. "
                f"Else name the stimuli with {column_option('stimulus')} or {option('events')}."
            )
        tally.note(f"The data name no stimulus, so all gaze goes to {only}.")
        return only, label
    if not available.top_level:
        raise GazecastError(
            f"{available.root}: found no stimuli. Give their folder with {option('stimuli')}."
        )
    raise GazecastError(
        f"{recording.path}: the file does not say which stimulus was shown. Name the column or "
        f"trial variable that does with {column_option('stimulus')}, "
        f"give a table that does to {option('events')}, or give {option('stimulus', 'NAME')}."
    )
