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
from gazecast.jobs.ledger import origin_of
from gazecast.jobs.result import Result
from gazecast.jobs.study_destination import CONTACT_SHEET, StudyDestination
from gazecast.jobs.text import Block, counted
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.report.contact_sheet import contact_sheet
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
from gazecast.study.writing import observer_codes, write_study

_MOST_SKIPPED_SHOWN = 10


@dataclass(frozen=True, eq=False)
class ImportSummary(Result):
    """What an import kept and dropped. Its notes say whatever was concluded rather than stated."""

    study: Path
    contact_sheet: Path
    formats: dict[str, int]
    """How many files of each format were read."""
    stimuli: int
    observers: int
    kept: dict[str, int]
    """Rows of the study, as "fixations" and "samples"."""
    dropped: dict[str, int]
    """By kind and reason, such as "fixations off the stimulus"."""
    skipped: list[str]
    """Files inside the source folders that were not used, each with the reason."""
    observer_codes: dict[str, str] = field(repr=False)
    """Each observer's name in the data, and in the study. The study does not hold this."""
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
        lines = [
            ("Read", ", ".join(files)),
            *(("Skipped", reason) for reason in skipped),
            ("Kept", f"{kept} of {counted(self.observers, 'observer')} on {stimuli}"),
            *(("Dropped", _rows(count, reason)) for reason, count in self.dropped.items()),
            *(("Note", note) for note in self.notes),
        ]
        if self.written:
            lines.append(("Wrote", str(self.study)))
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
    rows: Rows | None = None,
    stimulus: str | None = None,
    screen: tuple[float, float] | None = None,
    placement: Placement | Rectangle | None = None,
    units: Units | None = None,
    origin: Origin | None = None,
    time_unit: TimeUnit | None = None,
    start: str | None = None,
    delay_ms: float = 0.0,
    fps: float | None = None,
    px_per_degree: float | None = None,
    eye: Eye = "both",
    drop_first: bool = False,
    max_outside: float | None = None,
    keep_names: bool = False,
    progress: Progress = no_progress,
) -> ImportSummary:
    """Write a study folder from eye trackers' exports, tables or public data sets.

    `sources` are files or folders. `stimuli` is the folder of pictures and clips, if they are not
    beside the gaze. The keywords from `columns` on say what a file does not; the page on importing
    describes each.

    >>> summary = gazecast.import_study("gaze.csv", "my-study", stimuli="pictures", units="px")
    >>> summary.stimuli, summary.observers
    (8, 6)
    """
    settings, paths = import_options(locals()), as_paths(sources)
    if not paths:
        raise GazecastError("Give at least one file or folder of gaze.")
    destination = StudyDestination(out, paths, _origin(paths, Path(out)), overwrite=overwrite)
    study, tally = destination.folder, Tally()
    recordings, skipped = read_gaze_files(paths, settings, ignore=study, progress=progress)
    placed = convert(recordings, None if stimuli is None else Path(stimuli), settings, tally)
    read = [*(recording.path for recording in recordings), *(media.path for media in placed)]
    formats = Counter(recording.format for recording in recordings)
    citation = "; ".join(sorted({recording.citation for recording in recordings} - {""}))
    del recordings  # The raw samples are no longer needed, and may be large.

    codes, sheet = observer_codes(placed, keep_names=keep_names), contact_sheet(placed)
    with destination.staged(read) as folder:
        write_study(folder, placed, codes, {"name": study.resolve().name, "citation": citation})
        save_picture(sheet, folder / CONTACT_SHEET)
    return ImportSummary(
        study=study,
        contact_sheet=study / CONTACT_SHEET,
        formats=dict(formats),
        stimuli=len(placed),
        observers=len(codes),
        kept=dict(+tally.kept),
        dropped=dict(tally.dropped.most_common()),
        skipped=skipped,
        observer_codes=codes,
        notes=[*tally.notes, *destination.notes],
        written=[study],
        _sheet=sheet,
    )


def import_options(arguments: Mapping[str, Any]) -> ImportOptions:
    """The options among the `locals()` of a call that has a keyword for each."""
    given = {option.name: arguments[option.name] for option in fields(ImportOptions)}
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
