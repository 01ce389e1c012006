"""`make_study`: a study from a DataFrame or arrays."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.file_names import portable
from gazecast.files import PathLike, workspace
from gazecast.jobs.importing import import_options
from gazecast.jobs.key_file import KeyFile
from gazecast.jobs.ledger import origin_of
from gazecast.jobs.study_destination import StudyDestination
from gazecast.media.documents import file_of, is_drawing
from gazecast.media.images import PictureSource, load_picture, save_picture
from gazecast.media.sources import is_media_file
from gazecast.media.tags import copy_without_tags
from gazecast.study.folder import load_study
from gazecast.study.importers.anonymity import disclosure
from gazecast.study.importers.convert import convert
from gazecast.study.importers.options import (
    Eye,
    Origin,
    Placement,
    Rectangle,
    Rows,
    TimeUnit,
    Units,
)
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.table import read_gaze_frame
from gazecast.study.study import Study
from gazecast.study.writing import add_facts, write_study


def make_study(
    gaze: Any,
    stimuli: PathLike | Mapping[Any, PictureSource],
    out: PathLike | None = None,
    *,
    facts: Any = None,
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
) -> Study:
    """Make a study from gaze that is in memory.

    `gaze` is a Polars or pandas DataFrame, or a mapping of column names to arrays, in which a
    single value stands for a whole column. It is read as `import_study` reads a table, with the
    same keywords. `stimuli` is a folder, or maps names to paths, arrays or PIL images. `facts` is
    a second table, with columns of `stimuli.csv` such as `split`. Without `out`, the study's files
    last until Python exits.

    >>> gaze = {"stimulus": "a", "observer": [1, 2], "x": [0.4, 0.6], "y": [0.3, 0.7]}
    >>> study = gazecast.make_study(gaze, {"a": "photo.jpg"}, units="normalized")
    >>> study.stimuli[0].fixations.x.tolist()
    [128.0, 192.0]
    """
    settings, table = import_options(locals()), _as_table(gaze)
    if facts is not None and "stimulus" not in (facts := _as_table(facts)).columns:
        raise GazecastError("`facts` needs a column named stimulus.")
    if out is None:
        out = Path(tempfile.mkdtemp(prefix="gazecast-"), "study")
        atexit.register(shutil.rmtree, out.parent, ignore_errors=True)
    named = stimuli.values() if isinstance(stimuli, Mapping) else ()
    files = [Path(source) for source in named if isinstance(source, str | os.PathLike)]
    made_from = origin_of(table.hash_rows().sum())
    destination = StudyDestination(out, files, made_from, overwrite=overwrite)
    key_file = KeyFile(key, destination.folder, [*files, *settings.events], overwrite=overwrite)
    recording = read_gaze_frame(table, settings)
    with workspace(destination.nearest_folder) as scratch:
        pictures = _gather(stimuli, scratch) if isinstance(stimuli, Mapping) else Path(stimuli)
        if isinstance(stimuli, Mapping) and len(stimuli) == 1:  # So every trial showed it.
            pictures = next((path for path in pictures.iterdir() if path.is_file()), pictures)
        placed = convert([recording], pictures, settings, tally := Tally())
        shown = disclosure(placed, settings, tally)
        with destination.staged(media.path for media in placed) as folder:
            write_study(folder, placed, shown, {})
            if facts is not None:
                add_facts(folder, facts, replacing=True)
            load_study(folder)
    key_file.write(shown.codes)
    return load_study(out)


def _as_table(data: Any) -> pl.DataFrame:
    if isinstance(data, pl.DataFrame):
        return data
    if not hasattr(data, "keys"):
        raise GazecastError("Give a DataFrame, or a mapping of column names to arrays.")
    columns = {str(name): np.asarray(data[name]) for name in data.keys()}  # noqa: SIM118
    try:
        shaped = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
        if any(values.ndim > 1 for values in shaped):
            raise ValueError
    except ValueError:
        shapes = ", ".join(f"{name} {values.shape}" for name, values in columns.items())
        raise GazecastError(f"The columns must be flat and equally long: {shapes}.") from None
    return pl.DataFrame(
        {name: _as_series(values) for name, values in zip(columns, shaped, strict=True)}
    )


def _as_series(values: Any) -> pl.Series:
    if values.dtype != object:
        return pl.Series(values, nan_to_null=True)
    # pandas marks a missing value with None, NaN or NA.
    text = pl.Series([str(value) for value in values], dtype=pl.String)
    return text.set(text.is_in(["None", "nan", "<NA>"]), None)


def _gather(stimuli: Mapping[Any, PictureSource], folder: Path) -> Path:
    for key, source in stimuli.items():
        name = str(key)
        is_barred = os.name == "nt" and name != portable(name)
        if not name or name.startswith(".") or "/" in name or "\\" in name or is_barred:
            raise GazecastError(f"{name!r} cannot be the name of a file; choose a plain name.")
        is_path = isinstance(source, str | os.PathLike)
        path = Path(source) if isinstance(source, str | os.PathLike) else Path("array.png")
        stem = Path(name).stem if is_media_file(Path(name)) else name
        suffix = ".png" if is_drawing(path) else path.suffix
        target = folder / (name if path.is_dir() else stem + suffix)
        if target.exists():
            raise GazecastError(f"Two stimuli would both be stored as {target.name}. Rename one.")
        if not is_path:
            save_picture(load_picture(source).rgb, target)
        elif file_of(path).exists():
            copy_without_tags(path, target)
        else:
            raise GazecastError(f"{path}: no such file or folder.")
    return folder
