"""Eye tracking in BIDS: `_physio.tsv.gz` files without a header, described by JSON sidecars."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.study.importers import timing
from gazecast.study.importers.headers import NotGazeError
from gazecast.study.importers.options import Origin
from gazecast.study.importers.recording import Event, Floats, Gaze, Recording, Trial
from gazecast.study.table_files import TableLayout
from gazecast.study.table_numbers import numbers, read_numbers
from gazecast.study.tables import read_table
from gazecast.study.text_files import open_text

PHYSIO_NAME = re.compile(r"(?i)(.*)_physio\.tsv(\.gz)?")
_AXES = ("x_coordinate", "y_coordinate")
_ORIGINS: dict[str, Origin] = {
    "top left": "top-left",
    "bottom left": "bottom-left",
    "center center": "center-y-up",
}


def read_bids(path: Path) -> Recording:
    """Read one eye's samples, and the events of its run."""
    stem = PHYSIO_NAME.sub(r"\1", path.name)
    sidecar = _sidecar(path, stem, "physio")
    names = _column_names(sidecar)
    if not set(_AXES) <= set(names):
        raise NotGazeError(f"{path}: no JSON sidecar lists the Columns {' and '.join(_AXES)}.")
    wanted = {name: names.index(name) for name in ("timestamp", *_AXES) if name in names}
    values = read_numbers(TableLayout(path, tuple(names), 0), wanted)
    rate_hz = _number(sidecar, "SamplingFrequency", path)
    clock = values.get("timestamp", np.arange(len(values[_AXES[0]])) / rate_hz)
    ms_per_tick = _ms_per_tick(clock, rate_hz, path)
    first_ms = 1000 * _number(sidecar, "StartTime", path, positive=False)
    x, y = (values[axis] for axis in _AXES)
    samples = Gaze(x, y, (clock - clock[0]) * ms_per_tick + first_ms)

    run = re.sub(r"_recording-[^_]*", "", stem)
    about_events = _sidecar(path, run, "events")
    presentation = about_events.get("StimulusPresentation")
    presentation = presentation if isinstance(presentation, dict) else {}
    subject, eye = re.search(r"sub-[^_]+", stem), str(sidecar.get("RecordedEye")).lower()
    fixations = None
    if (times := _fixation_times(path, stem)) is not None:
        onset, duration_ms = times
        fixations = _mean_positions(
            samples, (onset - clock[0]) * ms_per_tick + first_ms, duration_ms
        )
    whole = Trial(
        observer=subject[0] if subject else run,
        eye={"left": "left", "right": "right", "cyclopean": "both"}.get(eye, stem),
        samples=samples,
        fixations=fixations,
        first_row_ms=first_ms,
        screen=_screen(presentation),
    )
    _check_coordinates(sidecar, path)
    return Recording(
        path=path,
        format="BIDS",
        trials=[whole],
        events=_events(path.with_name(f"{run}_events.tsv"), about_events),
        px_per_degree=_px_per_degree(presentation),
        frame="screen",
        origin=_origin(presentation, path),
        session=str(path.with_name(run)),
        stimuli=next(
            (root / "stimuli" for root in _folders(path) if (root / "stimuli").is_dir()), None
        ),
    )


def _folders(path: Path) -> list[Path]:
    """From the data set's root down to the file's folder."""
    parents = list(path.absolute().parents)[:4]
    roots = [at for at, root in enumerate(parents) if (root / "dataset_description.json").exists()]
    return parents[min(roots, default=0) :: -1]


def _sidecar(path: Path, stem: str, suffix: str) -> dict[str, Any]:
    """The metadata that applies to a file, by the inheritance principle."""
    entities, merged = {*stem.split("_"), suffix}, dict[str, Any]()
    for folder in _folders(path):
        for file in sorted(folder.glob(f"*{suffix}.json"), key=lambda file: len(file.name)):
            if set(file.stem.split("_")) <= entities:
                with open_text(file) as text:
                    content = text.read()
                try:
                    merged.update(json.loads(content))
                except (ValueError, TypeError) as error:
                    raise GazecastError(f"{file}: this is no JSON object: {error}.") from None
    return merged


def _column_names(sidecar: dict[str, Any]) -> list[str]:
    names = sidecar.get("Columns")
    return [str(name) for name in names] if isinstance(names, list) else []


def _number(sidecar: dict[str, Any], key: str, path: Path, *, positive: bool = True) -> float:
    value = sidecar.get(key)
    if not isinstance(value, int | float) or not (1e-3 if positive else -1e15) < value < 1e15:
        raise GazecastError(f"{path}: its sidecar needs a number for {key}, and has {value!r}.")
    return float(value)


def _ms_per_tick(clock: Floats, rate_hz: float, path: Path) -> float:
    """The clock's unit. A column that does not tick at the stated rate is not the clock."""
    steps = np.diff(clock)
    unit = timing.only_plausible_unit(timing.typical(steps), (500 / rate_hz, 2000 / rate_hz))
    if unit is None or not np.mean(steps >= 0) > 0.99 or np.isnan(clock[0]):
        raise GazecastError(
            f"{path}: the column that the sidecar calls timestamp does not rise at {rate_hz:g} Hz, "
            "so its Columns are probably in the wrong order. Correct them, or give the positions, "
            f"such as {option('columns', dict(time='1', x='2', y='3'))}."
        )
    return timing.MS_PER_UNIT[unit]


def _check_coordinates(sidecar: dict[str, Any], path: Path) -> None:
    system = sidecar.get("SampleCoordinateSystem", "gaze-on-screen")
    axis = sidecar.get(_AXES[0])
    units = str(axis.get("Units", "pixel")) if isinstance(axis, dict) else "pixel"
    if system != "gaze-on-screen" or not units.lower().startswith(("pix", "px", "a.u")):
        raise GazecastError(
            f"{path}: positions are {system} in {units}; only gaze-on-screen in pixels is read."
        )


def _screen(presentation: dict[str, Any]) -> tuple[float, float] | None:
    match presentation.get("ScreenResolution"):
        case [int() | float() as width, int() | float() as height] if width > 0 < height:
            return float(width), float(height)
    return None


def _px_per_degree(presentation: dict[str, Any]) -> float | None:
    match _screen(presentation), presentation.get("ScreenSize"), presentation.get("ScreenDistance"):
        case (width_px, _), [int() | float() as width, _], int() | float() as distance:
            if width > 0 and 0.2 < distance / width < 20:  # Else their units differ.
                return width_px / width * distance * math.radians(1)
    return None


def _ms_per_unit(sidecar: dict[str, Any], column: str) -> float:
    """A time is in seconds, unless its sidecar says otherwise."""
    about = sidecar.get(column)
    unit = timing.unit_in_name(str(about.get("Units"))) if isinstance(about, dict) else None
    return timing.MS_PER_UNIT[unit or "s"]


def _origin(presentation: dict[str, Any], path: Path) -> Origin:
    stated = " ".join(re.findall(r"\w+", str(presentation.get("ScreenOrigin", "top left"))))
    if stated not in _ORIGINS:
        raise GazecastError(f"{path}: cannot read gaze whose ScreenOrigin is {stated!r}.")
    return _ORIGINS[stated]


def _fixation_times(path: Path, stem: str) -> tuple[Floats, Floats] | None:
    """The tracker's fixations: onsets on the samples' clock, and durations in milliseconds."""
    file = path.with_name(f"{stem}_physioevents.tsv.gz")
    sidecar = _sidecar(path, stem, "physioevents")
    names, wanted = _column_names(sidecar), ("onset", "duration", "trial_type")
    if not file.exists() or sidecar.get("OnsetSource") != "timestamp" or set(wanted) - set(names):
        return None
    blocks = list(
        TableLayout(file, tuple(names), 0).blocks({name: names.index(name) for name in wanted})
    )
    if not blocks or not (table := pl.concat(blocks).filter(trial_type="fixation")).height:
        return None
    onset, duration = (numbers(table, name, source=file).to_numpy() for name in wanted[:2])
    return onset, duration * _ms_per_unit(sidecar, "duration")


def _mean_positions(samples: Gaze, onset_ms: Floats, duration_ms: Floats) -> Gaze:
    seen = samples[~np.isnan(samples.x + samples.y)]
    # The margin keeps rounding from moving a sample across a fixation's edge.
    first, stop = np.searchsorted(seen.time_ms, np.array([onset_ms, onset_ms + duration_ms]) - 1e-3)
    count = np.where(stop > first, stop - first, np.nan)
    x, y = (np.append(0, np.cumsum(axis)) for axis in (seen.x, seen.y))
    return Gaze((x[stop] - x[first]) / count, (y[stop] - y[first]) / count, onset_ms, duration_ms)


def _events(file: Path, sidecar: dict[str, Any]) -> list[Event]:
    """The rows that show a `stim_file`."""
    times = ("onset", "duration")
    table = read_table(file, required=times) if file.exists() else pl.DataFrame()
    if "stim_file" not in table.columns:
        return []
    table = table.filter(pl.col("stim_file") != "n/a")
    onsets_ms, durations_ms = (
        numbers(table, name, source=file).to_numpy() * _ms_per_unit(sidecar, name) for name in times
    )
    events = []
    rows = table.drop(times).iter_rows(named=True)
    for row, onset_ms, duration_ms in zip(rows, onsets_ms, durations_ms, strict=True):
        name = row.pop("stim_file")
        if not onset_ms + duration_ms > onset_ms:
            raise GazecastError(f"{file}: the event that shows {name} needs an onset and duration.")
        variables = {key: text for key, text in row.items() if text not in (None, "n/a")}
        events.append(Event(onset_ms, onset_ms + duration_ms, name, variables))
    return events
