"""A study from a DataFrame or arrays."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.media.images import PictureSource, load_picture, save_picture
from gazecast.media.sources import is_media_file
from gazecast.media.tags import copy_without_tags
from gazecast.study.folder import Study, load_study
from gazecast.study.importers.convert import convert
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.table import read_gaze_frame
from gazecast.study.names import StimulusNames
from gazecast.study.tables import read_table, write_table
from gazecast.study.writing import (
    check_destination,
    observer_codes,
    staged,
    write_study,
)


def make_study(
    gaze: Any,
    stimuli: str | os.PathLike[str] | Mapping[str, PictureSource],
    out: str | os.PathLike[str] | None = None,
    *,
    facts: Any = None,
    overwrite: bool = False,
    **options: Any,
) -> Study:
    """Make a study from gaze that is in memory.

    `gaze` is a Polars or pandas DataFrame, or a mapping of column names to arrays, in which a
    single value stands for a whole column. It is read as `import_study` reads a table, with the
    same `options`. `stimuli` is a folder, or maps names to paths, arrays or PIL images. `facts` is
    a second table, with columns of `stimuli.csv` such as `split`. Without `out`, the study's files
    last until Python exits.
    """
    settings = ImportOptions(**options)
    recording = read_gaze_frame(_as_table(gaze), settings)
    if out is None:
        out = Path(tempfile.mkdtemp(prefix="gazecast-"), "study")
        atexit.register(shutil.rmtree, out.parent, ignore_errors=True)
    out = Path(out)
    check_destination(out, overwrite=overwrite)
    with staged(out) as folder, tempfile.TemporaryDirectory(dir=folder.parent) as gathered:
        if isinstance(stimuli, Mapping):
            stimuli = _gather(stimuli, Path(gathered))
        placed = convert([recording], Path(stimuli), settings, Tally())
        check_destination(out, overwrite=overwrite, inputs=[media.path for media in placed])
        write_study(folder, placed, observer_codes(placed, keep_names=settings.keep_names), {})
        if facts is not None:
            _add_facts(_as_table(facts), folder)
        load_study(folder)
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


def _gather(stimuli: Mapping[str, PictureSource], folder: Path) -> Path:
    for key, source in stimuli.items():
        name = str(key)
        if not name or name.startswith(".") or "/" in name or "\\" in name:
            raise GazecastError(f"{name!r} cannot be the name of a file; choose a plain name.")
        is_path = isinstance(source, str | os.PathLike)
        path = Path(source) if isinstance(source, str | os.PathLike) else Path("array.png")
        stem = Path(name).stem if is_media_file(Path(name)) else name
        target = folder / (name if path.is_dir() else stem + path.suffix)
        if target.exists():
            raise GazecastError(f"Two stimuli would both be stored as {target.name}. Rename one.")
        if not is_path:
            save_picture(load_picture(source).rgb, target)
        elif path.exists():
            copy_without_tags(path, target)
        else:
            raise GazecastError(f"{path}: no such file or folder.")
    return folder


def _add_facts(facts: pl.DataFrame, folder: Path) -> None:
    path = folder / "stimuli.csv"
    if "stimulus" not in facts.columns:
        raise GazecastError("`facts` needs a column named stimulus.")
    known = read_table(path, required=["stimulus"])
    names = StimulusNames(known["stimulus"])
    found = [names.find(name or "") for name in facts["stimulus"].cast(pl.String)]
    facts = facts.with_columns(stimulus=pl.Series(found, dtype=pl.String))
    known = known.drop(set(facts.columns) - {"stimulus"}, strict=False)
    write_table(known.join(facts, on="stimulus", how="left", maintain_order="left"), path)
