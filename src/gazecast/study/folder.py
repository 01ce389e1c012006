"""Reading a study folder."""

import os
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.media.animation import is_animated
from gazecast.media.clips import Clip
from gazecast.media.images import picture_size
from gazecast.media.sources import is_clip, is_media_file, open_clip, pictures_in, visible_entries
from gazecast.study.fit_check import Spread, misfit
from gazecast.study.frame_clock import on_frame_clocks
from gazecast.study.names import StimulusNames, as_text
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.study.study import GAZE_COLUMNS, ROW, Study
from gazecast.study.table_files import LINE
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import read_blocks, read_table

DEFAULT_SIGMA_OF_LONGER_SIDE = 0.03
"""About one degree of visual angle in a usual set-up."""

_MAX_OUTSIDE = 0.3
_NO_GAZE = Fixations(
    np.zeros(0),
    np.zeros(0),
    np.zeros(0, np.int32),
    np.zeros(0),
    np.zeros(0),
    np.zeros(0, np.uint32),
)
_NO_ROWS = pl.DataFrame(
    schema={ROW: pl.UInt32}
    | dict(zip(GAZE_COLUMNS, [pl.Categorical] * 2 + [pl.Float64] * 4, strict=True))
)
_TIMES = ("onset_ms", "duration_ms")
_STIMULUS_NUMBERS = ("sigma_px", "px_per_degree", "fps")


type StudySource = str | os.PathLike[str] | Study


def is_study(path: Path) -> bool:
    """Whether a folder is meant as a study: it holds fixations, or stimuli and their maps."""
    has_maps = (path / "maps").is_dir() and (path / "stimuli").is_dir()
    return has_maps or (path / "fixations.csv").is_file()


def load_study(source: StudySource) -> Study:
    """Read a study folder. Repeated rows and those off their stimulus are dropped and counted.

    >>> stimulus = gazecast.load_study("lab").stimuli[0]
    >>> stimulus.name, len(stimulus.fixations)
    ('0.png', 48)
    """
    if isinstance(source, Study):
        return source
    path = Path(source)
    if not is_study(path) or not (path / "stimuli").is_dir():
        raise GazecastError(
            f"{path}: not a study folder, which holds stimuli/ and fixations.csv, or maps/"
        )
    name = path.resolve().name
    files = {
        as_text(entry.name): entry
        for entry in visible_entries(path / "stimuli")
        if entry.is_dir() or is_media_file(entry)
    }
    names = StimulusNames(files)
    has_fixations = (path / "fixations.csv").is_file()
    rows = _read_rows(path / "fixations.csv", names) if has_fixations else _NO_ROWS
    facts = _read_facts(path / "stimuli.csv", names)
    clips = {
        n: open_clip(file, fps=facts.get(n, {}).get("fps"))
        for n, file in files.items()
        if is_clip(file) and not (is_animated(file) and _is_untimed(n, rows))
    }
    rows = on_frame_clocks(rows, clips)
    gaze = _gaze_by_stimulus(rows)
    spreads = {n: Spread() for n in files}
    stimuli = tuple(
        _stimulus(name, file, clips.get(n), gaze.get(n), facts.get(n, {}), spreads[n])
        for n, file in files.items()
    )
    if not has_fixations:
        stimuli = _with_maps(stimuli, path / "maps", names)
    if problem := misfit(spreads, max_outside=_MAX_OUTSIDE):
        raise GazecastError(f"{path}: {problem} 'gazecast import' moves gaze onto its stimuli.")
    _check_groups(stimuli, path / "stimuli.csv")
    about = _read_about(path / "study.toml")
    title, citation = str(about.get("name", name)), str(about.get("citation", ""))
    return Study(name, path, stimuli, title, citation, rows, _facts_table(stimuli, facts, rows))


def _read_rows(path: Path, names: StimulusNames) -> pl.DataFrame:
    parts = []
    for block in read_blocks(
        path, required=GAZE_COLUMNS[:4], optional=[*_TIMES, "trial", "ordinal"]
    ):
        absent = pl.lit(None, pl.Float64)
        values = [
            numbers(block, name, source=path) if name in block else absent.alias(name)
            for name in ("x", "y", *_TIMES)
        ]
        labels = [_labels(block[n]) for n in block.columns if n not in (LINE, *GAZE_COLUMNS[2:])]
        parts.append(block.select(LINE, *labels, *values))
    table = pl.concat(parts).filter(pl.any_horizontal(pl.col("x", "y", "observer").is_not_null()))
    del parts
    if not table["observer"].count():
        table = table.with_columns(observer=pl.lit("pooled", pl.Categorical))
    _check_rows(table, path)
    files = {name: names.find(name) for name in table["stimulus"].unique().cast(pl.String).sort()}
    for name, file in files.items():
        if file is None:
            line = table.filter(stimulus=name)[LINE][0]
            raise GazecastError(f"{path}, line {line}: {name!r} is not in stimuli/")
    table = table.with_columns(
        pl.col("stimulus").replace_strict(files, return_dtype=pl.Categorical)
    )
    # A row pasted twice loses its position. Without an onset, it could be a second look.
    look = pl.struct(name for name in (*GAZE_COLUMNS[1:], "trial") if name in table.columns)
    is_new = look.is_first_distinct().over("stimulus") | pl.col("onset_ms").is_null()
    return table.with_columns(pl.when(is_new).then("x")).drop(LINE).with_row_index(ROW)


def _labels(text: pl.Series) -> pl.Series:
    """With accents joined to their letters, which is slow enough to ask first whether to."""
    labels = text.cast(pl.Categorical)
    words = labels.unique().cast(pl.String)
    if words.str.normalize("NFC").equals(words):
        return labels
    return text.str.normalize("NFC").cast(pl.Categorical)


def _is_untimed(name: str, rows: pl.DataFrame) -> bool:
    """Gaze without times takes an animated picture for its first frame."""
    return not rows.filter(stimulus=name)["onset_ms"].count()


def _gaze_by_stimulus(rows: pl.DataFrame) -> dict[str, Fixations]:
    observers = pl.Enum(rows["observer"].unique().cast(pl.String).sort())
    codes = pl.col("observer").cast(observers).to_physical().cast(pl.Int32)
    gaze = rows.select("stimulus", "x", "y", codes, *_TIMES, ROW)
    return {
        str(name): Fixations(*(column.to_numpy() for column in own))
        for (name,), own in gaze.partition_by("stimulus", as_dict=True, include_key=False).items()
    }


def _facts_table(
    stimuli: tuple[Stimulus, ...], facts: dict[str, dict[str, Any]], rows: pl.DataFrame
) -> pl.DataFrame:
    """The labels of stimuli.csv. One that fixations.csv has too is named `stimulus_...`."""
    columns = {"stimulus": [stimulus.name for stimulus in stimuli]}
    for name in dict.fromkeys(name for own in facts.values() for name in own):
        values = [facts.get(stimulus.name, {}).get(name) for stimulus in stimuli]
        if name not in _STIMULUS_NUMBERS and any(values):
            is_taken = name in (*rows.columns, "trial", "ordinal")
            columns[f"stimulus_{name}" if is_taken else name] = values  # type: ignore[assignment]
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.Categorical))


def _with_maps(
    stimuli: tuple[Stimulus, ...], folder: Path, names: StimulusNames
) -> tuple[Stimulus, ...]:
    maps: dict[str, Path] = {}
    for file in pictures_in(folder):
        if (name := names.find(file.stem)) is None:
            raise GazecastError(f"{file}: nothing in stimuli/ has the same stem")
        if maps.setdefault(name, file) != file:
            raise GazecastError(f"{folder}: both {maps[name].name} and {file.name} are of {name}")
    if not maps:
        raise GazecastError(f"{folder}: holds no grey pictures, and there is no fixations.csv")
    for stimulus in stimuli:
        if stimulus.is_video and stimulus.name in maps:
            raise GazecastError(f"{maps[stimulus.name]}: gaze on a clip needs fixations.csv")
    return tuple(replace(stimulus, map_path=maps.get(stimulus.name)) for stimulus in stimuli)


def _check_rows(table: pl.DataFrame, path: Path) -> None:
    faults = {
        "the row names no stimulus": pl.col("stimulus").is_null(),
        "the row names no observer": pl.col("observer").is_null(),
        "duration_ms is negative": pl.col("duration_ms") < 0,
    }
    for fault, rows in faults.items():
        if len(lines := table[LINE].filter(table.select(rows).to_series())):
            raise GazecastError(f"{path}, line {lines[0]}: {fault}")


def _read_facts(path: Path, names: StimulusNames) -> dict[str, dict[str, Any]]:
    if not path.is_file():
        return {}
    optional = ["split", "group", *_STIMULUS_NUMBERS]
    table = read_table(path, required=["stimulus"], optional=optional, line_numbers=True)
    table = table.with_columns(
        numbers(table, n, source=path) for n in _STIMULUS_NUMBERS if n in table
    )
    facts: dict[str, dict[str, Any]] = {}
    labels: dict[str, dict[str, Any]] = {}
    strays: list[str] = []
    for row in table.iter_rows(named=True):
        place, stated = f"{path}, line {row[LINE]}", {n: row.get(n) for n in optional}
        is_blank = all(value is None for value in stated.values())
        if (file := names.find(row["stimulus"] or "")) is None:
            strays += [f"{place}: {row['stimulus'] or ''!r} is not in stimuli/"] * (not is_blank)
            continue
        labels.setdefault(
            file, {n: v for n, v in row.items() if n not in ("stimulus", LINE, *optional)}
        )
        if not is_blank and facts.setdefault(file, stated) != stated:
            raise GazecastError(f"{place}: an earlier row gives other values for {file}")
        for column in _STIMULUS_NUMBERS:
            if (value := row.get(column)) is not None and value <= 0:
                raise GazecastError(f"{place}: {column} must be above zero")
    # A row for a removed stimulus is harmless, but a mistyped name would lose its split.
    if strays and len(facts) < len(names):
        raise GazecastError(strays[0])
    return {file: facts.get(file, {}) | own for file, own in labels.items()}


def _check_groups(stimuli: tuple[Stimulus, ...], path: Path) -> None:
    splits: dict[str, str] = {}
    for stimulus in stimuli:
        if stimulus.split and splits.setdefault(stimulus.group, stimulus.split) != stimulus.split:
            raise GazecastError(
                f"{path}: the group '{stimulus.group}' is in both {splits[stimulus.group]} and "
                f"{stimulus.split}. Put all of its stimuli in one split."
            )


def _read_about(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise GazecastError(f"{path}: {error}") from None


def _stimulus(
    study: str,
    file: Path,
    clip: Clip | None,
    gaze: Fixations | None,
    facts: dict[str, Any],
    spread: Spread,
) -> Stimulus:
    width, height = (clip.width, clip.height) if clip else picture_size(file)
    gaze = gaze or _NO_GAZE
    inside = spread.add(gaze.x, gaze.y, width, height)
    if clip and len(gaze) and np.isnan(gaze.onset_ms + gaze.duration_ms).all():
        raise GazecastError(
            f"{file}: gaze on a clip needs onset_ms and duration_ms in fixations.csv"
        )
    usual_sigma_px = facts.get("px_per_degree") or DEFAULT_SIGMA_OF_LONGER_SIDE * max(width, height)
    return Stimulus(
        name=as_text(file.name),
        study=study,
        path=file,
        width=width,
        height=height,
        is_video=clip is not None,
        fixations=gaze[inside],
        dropped=int((~inside).sum()),
        sigma_px=facts.get("sigma_px") or usual_sigma_px,
        group=facts.get("group") or as_text(file.name),
        split=(facts.get("split") or "").casefold() or None,
        px_per_degree=facts.get("px_per_degree"),
        fps=facts.get("fps"),
    )
