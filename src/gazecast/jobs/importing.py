"""`import_study`: a study folder from eye trackers' files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.files import PathLike
from gazecast.jobs.inputs import as_paths
from gazecast.jobs.key_file import KeyFile
from gazecast.jobs.ledger import origin_of
from gazecast.jobs.result import Result
from gazecast.jobs.study_destination import CONTACT_SHEET, StudyDestination
from gazecast.jobs.text import Block
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.report.contact_sheet import contact_sheet
from gazecast.study.importers.anonymity import column_name, disclosure
from gazecast.study.importers.convert import convert
from gazecast.study.importers.gaze_files import read_gaze_files
from gazecast.study.importers.options import (
    Eye,
    ImportOptions,
    Origin,
    Placement,
    Rectangle,
    Rows,
    TimeUnit,
    Units,
)
from gazecast.study.importers.summary import Tally
from gazecast.study.writing import write_study
from gazecast.words import counted

_MOST_SKIPPED_SHOWN = 10


@dataclass(frozen=True, eq=False)
class ImportSummary(Result):
    """What an import kept and dropped. Its notes say whatever was concluded rather than stated."""

    study: Path
    contact_sheet: Path
    formats: dict[str, int]
    """How many files of each format were read."""
    columns: dict[str, dict[str, str]]
    """For each kind of table, the column that played each role."""
    stimuli: int
    observers: int
    trials: int
    variables: list[str]
    """The further columns of the study's `fixations.csv`."""
    kept: dict[str, int]
    """Rows of the study, as "fixations" and "samples"."""
    dropped: dict[str, int]
    """By kind and reason, such as "fixations off the stimulus"."""
    skipped: list[str]
    """Files inside the source folders that were not used, each with the reason."""
    _sheet: Image = field(repr=False)

    def _draw(self) -> Image:
        return self._sheet

    def _blocks(self) -> Iterator[Block]:
        files = (f"{counted(count, 'file')} ({name})" for name, count in self.formats.items())
        kept = " and ".join(_rows(count, kind) for kind, count in self.kept.items())
        stimuli = counted(self.stimuli, "stimulus", "stimuli")
        skipped = self.skipped[:_MOST_SKIPPED_SHOWN]
        if more := len(self.skipped) - len(skipped):
            skipped.append(f"{more:,} more; the JSON lists them all.")
        columns = (
            (f"{kind}: " if len(self.columns) > 1 else "")
            + ", ".join(f"{role}={name!r}" for role, name in roles.items())
            for kind, roles in self.columns.items()
        )
        read = ", ".join(files)
        if unused := len(self.skipped) + len(self.failures):
            read += f"; {unused:,} not used"
        trials = counted(self.trials, "trial")
        lines = [
            ("Read", read),
            *(("Skipped", reason) for reason in skipped),
            *(("Columns", text) for text in columns),
            ("Kept", f"{kept} of {counted(self.observers, 'observer')} on {stimuli}"),
            ("Design", f"{trials}, with {', '.join(self.variables) or 'no variables'}"),
            *(("Dropped", _rows(count, reason)) for reason, count in self.dropped.items()),
            *(("Note", note) for note in self.notes),
        ]
        if self.written:
            lines.append(("Wrote", " and ".join(map(str, self.written))))
            lines.append(
                ("Check", f"that the gaze lies on the right things in {self.contact_sheet}")
            )
        return (f"{label:<9}{text}" for label, text in lines)


def import_study(
    sources: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    stimuli: PathLike | None = None,
    overwrite: bool = False,
    columns: Mapping[str, str] | None = None,
    array: str | None = None,
    keep: str | Iterable[str] = (),
    events: PathLike | Iterable[PathLike] = (),
    rows: Rows | None = None,
    stimulus: str | None = None,
    screen: tuple[float, float] | None = None,
    placement: Placement | Rectangle | None = None,
    units: Units | None = None,
    origin: Origin | None = None,
    time_unit: TimeUnit | None = None,
    start: str | None = None,
    end: str | None = None,
    delay_ms: float = 0.0,
    fps: float | None = None,
    px_per_degree: float | None = None,
    saccade_speed: float | None = None,
    min_fixation_ms: float | None = None,
    max_gap_ms: float | None = None,
    merge_degrees: float | None = None,
    eye: Eye = "both",
    drop_first: bool = False,
    max_outside: float | None = None,
    keep_names: bool = False,
    key: PathLike | None = None,
    progress: Progress = no_progress,
) -> ImportSummary:
    """Write a study folder from eye trackers' exports, tables or public data sets.

    `sources` are files or folders. `stimuli` is the folder of pictures and clips, if they are not
    beside the gaze. The keywords from `columns` on say what a file does not; the page on importing
    describes each. `key` names a CSV file for the observers' names and codes.

    >>> summary = gazecast.import_study("gaze.csv", "my-study", stimuli="pictures", units="px")
    >>> summary.stimuli, summary.observers
    (8, 6)
    """
    settings, paths = import_options(locals()), as_paths(sources)
    if not paths:
        raise GazecastError("Give at least one file or folder of gaze.")
    destination = StudyDestination(out, paths, _origin(paths, Path(out)), overwrite=overwrite)
    study, tally = destination.folder, Tally()
    key_file = KeyFile(key, study, [*paths, *settings.events], overwrite=overwrite)
    recordings, skipped, failures = read_gaze_files(
        paths, settings, ignore=study, progress=progress
    )
    placed = convert(recordings, None if stimuli is None else Path(stimuli), settings, tally)
    read = [*(recording.path for recording in recordings), *(media.path for media in placed)]
    formats = Counter({recording.path: recording.format for recording in recordings}.values())
    citation = "; ".join(sorted({recording.citation for recording in recordings} - {""}))
    del recordings  # The raw samples are no longer needed, and may be large.

    shown, sheet = disclosure(placed, settings, tally), contact_sheet(placed)
    with destination.staged([*read, *settings.events]) as folder:
        write_study(folder, placed, shown, {"name": study.resolve().name, "citation": citation})
        save_picture(sheet, folder / CONTACT_SHEET)
    return ImportSummary(
        study=study,
        contact_sheet=study / CONTACT_SHEET,
        formats=dict(formats),
        stimuli=len(placed),
        columns=tally.columns,
        observers=len(shown.codes),
        trials=sum(bool(trial.gaze) for entry in placed.values() for trial in entry.trials),
        variables=list(map(column_name, shown.variables)),
        kept=dict(+tally.kept),
        dropped=dict(tally.dropped.most_common()),
        skipped=skipped,
        failures=failures,
        notes=[*tally.notes, *destination.notes],
        written=[study, *key_file.write(shown.codes)],
        _sheet=sheet,
    )


def import_options(arguments: Mapping[str, Any]) -> ImportOptions:
    """The options among the `locals()` of a call that has a keyword for each."""
    given = {option.name: arguments[option.name] for option in fields(ImportOptions)}
    given["events"] = as_paths(given["events"] or ())
    given["keep"] = [given["keep"]] if isinstance(given["keep"], str) else list(given["keep"] or ())
    return ImportOptions(**{name: value for name, value in given.items() if value is not None})


def _origin(sources: list[Path], out: Path) -> str:
    """The same for the same files, wherever they are moved."""
    study, files = out.resolve(), []
    for source in map(Path.resolve, sources):
        inside = source.rglob("[!.]*")
        holds_study = study.is_relative_to(source)
        files += [source, *(p for p in inside if not (holds_study and p.is_relative_to(study)))]
    return origin_of(sorted((path.name, path.stat().st_size) for path in files if path.is_file()))


def _rows(count: int, kind_and_reason: str) -> str:
    return counted(count, re.sub(r"s\b", "", kind_and_reason, count=1), kind_and_reason)
