"""`gazecast import` as a Python call."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gazecast.errors import GazecastError
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.report.contact_sheet import contact_sheet
from gazecast.study.importers.convert import convert
from gazecast.study.importers.gaze_files import read_gaze_files
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.summary import ImportSummary, Tally
from gazecast.study.writing import (
    CONTACT_SHEET,
    check_destination,
    observer_codes,
    staged,
    write_study,
)

_PathLike = str | os.PathLike[str]


def import_study(
    sources: _PathLike | Iterable[_PathLike],
    out: _PathLike,
    *,
    stimuli: _PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = no_progress,
    **options: Any,
) -> ImportSummary:
    """Write a study folder from eye trackers' exports, tables or public data sets.

    `sources` are files or folders. `stimuli` is the folder of pictures and clips, if they are not
    beside the gaze. `options` are the fields of `ImportOptions`, such as `screen=(1920, 1080)`.
    """
    settings, out = ImportOptions(**options), Path(out)
    paths = [Path(sources)] if isinstance(sources, str | os.PathLike) else list(map(Path, sources))
    if not paths:
        raise GazecastError("Give at least one file or folder of gaze.")
    folder_of_stimuli = None if stimuli is None else Path(stimuli)
    check_destination(out, overwrite=overwrite, inputs=[*paths, folder_of_stimuli or paths[0]])

    tally = Tally()
    recordings, skipped = read_gaze_files(paths, settings, ignore=out, progress=progress)
    placed = convert(recordings, folder_of_stimuli, settings, tally)
    inputs = [item.path for item in (*recordings, *placed)]  # type: ignore[attr-defined]
    check_destination(out, overwrite=overwrite, inputs=inputs)
    formats = Counter(recording.format for recording in recordings)
    citation = "; ".join(sorted({recording.citation for recording in recordings} - {""}))
    del recordings  # The raw samples are no longer needed, and may be large.

    codes = observer_codes(placed, keep_names=settings.keep_names)
    with staged(out) as folder:
        write_study(folder, placed, codes, {"name": folder.name, "citation": citation})
        save_picture(contact_sheet(placed), folder / CONTACT_SHEET)
    return ImportSummary(
        study=out,
        contact_sheet=out / CONTACT_SHEET,
        formats=dict(formats),
        stimuli=len(placed),
        observers=len(codes),
        kept=dict(+tally.kept),
        dropped=dict(tally.dropped.most_common()),
        skipped=skipped,
        notes=list(tally.notes),
        observer_codes=codes,
    )
