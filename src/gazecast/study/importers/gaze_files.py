"""Finding the gaze files under a path, and the reader for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.media.sources import pictures_in, visible_entries
from gazecast.study.importers.bids import PHYSIO_NAME, read_bids
from gazecast.study.importers.eyelink_asc import read_asc
from gazecast.study.importers.headers import NotGazeError
from gazecast.study.importers.image_sets import read_matlab, read_mit1003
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

_MIT1003_NAME = r"_fixpts\.(jpe?g|png)$"
_GAZE_NAME = re.compile(
    rf"(?i)\.(csv|tsv|txt|tab|dat|asc|xls[xmb]?|ods|mat|e-ceyes)(\.gz)?$|{_MIT1003_NAME}"
)
_COMPANION_NAME = re.compile(r"(?i)^~\$|_physioevents\.tsv|^sub-.*_events\.tsv$")
_CLOSED_FORMATS = {".edf": "with edf2asc", ".idf": "with SMI's IDF Converter"}


def read_gaze_files(
    sources: Sequence[Path],
    options: ImportOptions,
    *,
    ignore: Path,
    progress: Callable[[float, float], None],
) -> tuple[list[Recording], list[str]]:
    """Read files and folders. Also returns why files inside the folders were skipped."""
    files = {path.resolve(): path for source in sources for path in _find(source, ignore.resolve())}
    recordings, unread = [], {}
    for done, path in enumerate(files.values()):
        progress(done, len(files))
        try:
            recordings.append(read_recording(path, options))
        except NotGazeError as error:
            if path in sources:
                raise
            unread[path] = error
    if not recordings:
        # The largest file is the likeliest to be the gaze.
        largest = max(unread, key=lambda path: path.stat().st_size, default=None)
        raise unread[largest] if largest else GazecastError(f"{sources[0]}: found no gaze files.")
    skipped = [f"{path}: no gaze was recognised in it." for path in unread]
    best = max(map(_standing, recordings))
    lesser = {r.path for r in recordings if _standing(r) < best and r.path not in sources}
    skipped += [
        f"{path}: other files hold the tracker's gaze on the stimuli." for path in sorted(lesser)
    ]
    return [recording for recording in recordings if recording.path not in lesser], skipped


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
        elif _GAZE_NAME.search(entry.name) and not _COMPANION_NAME.search(entry.name):
            yield entry


def read_recording(path: Path, options: ImportOptions) -> Recording:
    """Read one file, or one clip's folder of fixation pictures."""
    name = path.name.lower()
    if path.is_dir():
        return read_fixation_frames(path)
    if how := _CLOSED_FORMATS.get(path.suffix.lower()):
        raise GazecastError(f"{path}: this is the tracker's own format. Make it text {how}.")
    if name.endswith((".asc", ".asc.gz")):
        return read_asc(path, options)
    if name.endswith(".mat"):
        return read_matlab(path)
    if re.search(_MIT1003_NAME, name):
        return read_mit1003(path)
    if "x" not in options.columns:
        if PHYSIO_NAME.fullmatch(name):
            return read_bids(path)
        if DIEM_NAME.fullmatch(name):
            return read_diem(path, options)
        if name.endswith(CRCNS_SUFFIX):
            return read_crcns(path)
    return read_gaze_table(path, options)
