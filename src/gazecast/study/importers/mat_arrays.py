"""Gaze in a MATLAB file of a lab's own making: a matrix, or a struct of columns."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.study.importers.headers import NotGazeError, numbered
from gazecast.study.importers.image_sets import read_matlab_set
from gazecast.study.importers.mat_files import read_variables
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Recording
from gazecast.study.importers.table import read_gaze_frame
from gazecast.study.tables import column_key

MATLAB_MAGIC = b"MATLAB "
_MOST_COLUMNS = 50
"""A wider matrix that is not as tall has a row for each channel."""
_SCREEN = re.compile(r"(screen|display)(res|resolution|px|sizepx|pixels)")
_WHOLE_FILE = "(the file)"


def read_matlab(path: Path, options: ImportOptions) -> Recording:
    """Read a public set, or the array that the user names."""
    content = read_variables(path)
    if options.array is None and (recording := read_matlab_set(path, content)):
        return recording
    found, screens = defaultdict(list), set()
    for name, value in _inside(content, ""):
        if (table := _as_table(value)) is not None:
            found[name or _WHOLE_FILE].append(table)
        elif _SCREEN.fullmatch(column_key(name.rpartition(".")[2])) and np.size(value) == 2:
            screens.add(tuple(map(float, np.ravel(value))))
    wanted = options.array or (next(iter(found)) if len(found) == 1 else "")
    if wanted not in found:
        listed = ", ".join(f"{name} {tables[0].shape}" for name, tables in found.items())
        raise NotGazeError(
            f"{path}: name the array of gaze with {option('array', 'NAME')}, and its columns by "
            f"number, such as {option('columns', dict(time='1', x='2', y='3'))}. "
            f"The file has: {listed[:400] or 'none'}."
        )
    recording = read_gaze_frame(_with_trials(found[wanted], path), options, path)
    screen: Any = screens.pop() if len(screens) == 1 else None
    if screen and min(screen) > 0:
        recording = replace(recording, trials=[replace(t, screen=screen) for t in recording.trials])
    return replace(recording, format="MATLAB array", columns={"array": wanted, **recording.columns})


def _inside(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Every value with its name. The elements of a cell or struct array share theirs."""
    if isinstance(value, list):
        for item in value:
            yield from _inside(item, name)
        return
    yield name, value
    for field, item in value.items() if isinstance(value, dict) else ():
        yield from _inside(item, f"{name}.{field}".lstrip("."))


def _as_table(value: Any) -> pl.DataFrame | None:
    if isinstance(value, np.ndarray) and value.ndim == 2 and min(value.shape) > 1:
        is_sideways = value.shape[1] > max(value.shape[0], _MOST_COLUMNS)
        matrix = (value.T if is_sideways else value).astype(float)
        return pl.DataFrame(matrix, schema=numbered(matrix.shape[1]), orient="row")
    if not isinstance(value, dict):
        return None
    vectors = {
        name: item.ravel().astype(float)
        for name, item in value.items()
        if isinstance(item, np.ndarray) and item.size == max(item.shape) > 2
    }
    length = max(map(len, vectors.values()), default=0)
    columns = {name: pl.Series(item) for name, item in vectors.items() if len(item) == length}
    if len(columns) < 2:
        return None
    texts = {name: pl.lit(item) for name, item in value.items() if isinstance(item, str)}
    single = {
        name: pl.lit(f"{item.item():g}")
        for name, item in value.items()
        if isinstance(item, np.ndarray) and item.size == 1
    }
    return pl.DataFrame(columns).with_columns(**texts, **single)


def _with_trials(tables: list[pl.DataFrame], path: Path) -> pl.DataFrame:
    """The elements of a cell or struct array are trials."""
    if len(tables) > 1 and "trial" not in tables[0].columns:
        tables = [table.with_columns(trial=at) for at, table in enumerate(tables, start=1)]
    if any(table.schema != tables[0].schema for table in tables):
        raise GazecastError(f"{path}: the trials of this array have different columns.")
    return pl.concat(tables)
