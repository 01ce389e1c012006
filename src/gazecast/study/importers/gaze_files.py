"""Finding the gaze files under a path, and the reader for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gazecast.errors import GazecastError
from gazecast.media.sources import is_media_file, pictures_in, visible_entries
from gazecast.study.importers.bids import PHYSIO_NAME, read_bids
from gazecast.study.importers.events import event_files
from gazecast.study.importers.eyelink_asc import ASC_LINE, read_asc
from gazecast.study.importers.headers import NotGazeError
from gazecast.study.importers.image_sets import read_mit1003
from gazecast.study.importers.iohub import HDF5_MAGIC, read_iohub
from gazecast.study.importers.jspsych import GAZE_FIELD, read_jspsych
from gazecast.study.importers.mat_arrays import MATLAB_MAGIC, read_matlab
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Recording
from gazecast.study.importers.stimuli import child
from gazecast.study.importers.table import read_gaze_table
from gazecast.study.importers.video_sets import (
    CRCNS_SUFFIX,
    DIEM_NAME,
    read_crcns,
    read_diem,
    read_fixation_frames,
)
from gazecast.study.table_files import TABLE_NAME
from gazecast.study.text_files import GZIP_MAGIC, first_bytes, head_lines
from gazecast.study.workbooks import is_workbook

_MIT1003_NAME = re.compile(r"(?i)_fixpts\.(jpe?g|png)$")
_COMPANION_NAME = re.compile(
    r"(?i)^~\$|_physioevents\.|^sub-.*_events\.tsv$|(_physio|_events|dataset_description)\.json$"
)
_CLOSED_FORMATS = {".edf": "with edf2asc", ".idf": "with SMI's IDF Converter"}


class GazeFiles(NamedTuple):
    """What a search of files and folders gave."""

    recordings: list[Recording]
    skipped: list[str]
    """Files inside the folders that hold no gaze for the study, each with the reason."""
    failures: list[str]
    """Files of gaze inside the folders that could not be read, each with the reason."""


def read_gaze_files(
    sources: Sequence[Path],
    options: ImportOptions,
    *,
    ignore: Path,
    progress: Callable[[float, float], None],
) -> GazeFiles:
    """Read files and folders. A file that is named itself must be readable."""
    files = {path.resolve(): path for source in sources for path in _find(source, ignore.resolve())}
    for table in event_files(options.events):
        files.pop(table.resolve(), None)
    recordings, errors = [], {}
    for done, path in enumerate(files.values()):
        progress(done, len(files))
        try:
            recordings += read_recordings(path, options)
        except GazecastError as error:
            if path in sources:
                raise
            errors[path] = error
    failed = [error for error in errors.values() if not isinstance(error, NotGazeError)]
    if not recordings:
        # The largest table is the likeliest to be the gaze.
        likeliest = max(errors, key=lambda p: (_is_table(p), p.lstat().st_size), default=None)
        if likeliest is None:
            raise GazecastError(f"{sources[0]}: found no gaze files.")
        raise failed[0] if failed else errors[likeliest]
    skipped = [
        str(error).partition(". ")[0].removesuffix(".") + "."
        for error in errors.values()
        if isinstance(error, NotGazeError)
    ]
    best = max(map(_standing, recordings))
    lesser = {r.path for r in recordings if _standing(r) < best and r.path not in sources}
    skipped += [
        f"{path}: other files hold the tracker's gaze on the stimuli." for path in sorted(lesser)
    ]
    used = [recording for recording in recordings if recording.path not in lesser]
    return GazeFiles(used, skipped, list(map(str, failed)))


def _is_table(path: Path) -> bool:
    return bool(TABLE_NAME.search(path.name))


def _standing(recording: Recording) -> int:
    """Beside a tracker's export, a plain table is a log, and scene-camera gaze a first stage."""
    return {"unknown": 0, "camera": 1}.get(recording.frame, 2)


def _find(source: Path, ignore: Path) -> Iterator[Path]:
    if not source.exists():
        raise GazecastError(f"{source}: no such file or folder.")
    if not source.is_dir() or ((marks := child(source, "fixation")) and pictures_in(marks)):
        yield source
        return
    for entry in visible_entries(source):
        if entry.is_dir():
            is_output = entry.resolve() == ignore or (entry / "study.toml").exists()
            if not is_output and not source.resolve().is_relative_to(entry.resolve()):
                yield from _find(entry, ignore)
        elif _MIT1003_NAME.search(entry.name) or not (
            is_media_file(entry) or _COMPANION_NAME.search(entry.name)
        ):
            yield entry


def read_recordings(path: Path, options: ImportOptions) -> list[Recording]:
    """Read one file by its content, or one clip's folder of fixation pictures."""
    name = path.name.lower()
    if path.is_dir():
        return [read_fixation_frames(path)]
    if path.exists() and not path.is_file():
        raise NotGazeError(f"{path}: this is not a plain file.")
    if how := _CLOSED_FORMATS.get(path.suffix.lower()):
        raise NotGazeError(f"{path}: this is the tracker's own format; make it text {how}.")
    if _MIT1003_NAME.search(name):
        return [read_mit1003(path)]
    if not (start := first_bytes(path)):
        raise NotGazeError(f"{path}: the file is empty.")
    if start.startswith(HDF5_MAGIC):
        return [read_iohub(path, options)]
    if start.startswith(MATLAB_MAGIC) or name.endswith(".mat"):
        return [read_matlab(path, options)]
    is_expected = _is_table(path) or name.endswith((".asc", ".asc.gz", CRCNS_SUFFIX))
    if is_workbook(path) and is_expected:
        return read_gaze_table(path, options)
    if not is_expected and re.search(b"[\x01-\x08]", start) and not start.startswith(GZIP_MAGIC):
        raise NotGazeError(f"{path}: this is no format of gaze that is known.")
    try:
        head = head_lines(path)
    except GazecastError as error:
        raise (error if is_expected else NotGazeError(str(error))) from None
    return _read_text(path, head, options)


def _read_text(path: Path, head: Sequence[str], options: ImportOptions) -> list[Recording]:
    name = path.name.lower()
    if any(map(ASC_LINE.match, head)):
        return [read_asc(path)]
    is_json = bool(re.match(r'\s*(\[\s*)?\{\s*"', "".join(line[:200] for line in head[:5])))
    if is_json or any(GAZE_FIELD in line for line in head[:1]):
        return [read_jspsych(path, options, is_json=is_json)]
    if "x" not in options.columns:
        if PHYSIO_NAME.fullmatch(name):
            return [read_bids(path)]
        if DIEM_NAME.fullmatch(name):
            return [read_diem(path, options)]
        if name.endswith(CRCNS_SUFFIX):
            return [read_crcns(path)]
        # Samples alone, as edf2asc can write them, have no header.
        if name.endswith((".asc", ".asc.gz")) and any(line[:1].isdigit() for line in head[:1]):
            return [read_asc(path)]
    return read_gaze_table(path, options)
