"""PsychoPy's ioHub data store: an HDF5 file with a table for each kind of event."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gazecast.errors import GazecastError, option
from gazecast.limits import MAX_UNPACKED_BYTES
from gazecast.study.importers.headers import NotGazeError
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Floats, Gaze, Message, Recording, Trial

HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
_TRACKER = "data_collection/events/eyetracker"
_FIELDS = {
    *("session_id", "time", "status", "eye", "duration", "text", "msg_offset", "user_variables"),
    *(f"{eye}gaze_{axis}" for eye in ("", "left_", "right_", "average_") for axis in "xy"),
}
_EYES = {21: "left", 22: "right"}
_LOST_STATUS = {"left": (20, 22), "right": (2, 22)}
_SMALLEST_EXTENT_PX = 40
type Table = dict[str, Any]


def read_iohub(path: Path, options: ImportOptions) -> Recording:
    """Read the samples, fixations and messages of each session."""
    import h5py

    try:
        with h5py.File(path, "r", locking=False) as file:
            one_eye = _table(file, f"{_TRACKER}/MonocularEyeSampleEvent")
            two_eyes = _table(file, f"{_TRACKER}/BinocularEyeSampleEvent")
            two_eyes = two_eyes or _table(file, f"{_TRACKER}/GazepointSampleEvent")
            fixations = _table(file, f"{_TRACKER}/FixationEndEvent")
            messages = _table(file, "data_collection/events/experiment/MessageEvent")
            about = _table(file, "data_collection/session_meta_data")
        tables = (one_eye, two_eyes, fixations, messages, about)
        numbers = {int(n) for table in tables[:3] if table for n in np.unique(table["session_id"])}
        trials = [
            replace(trial, place_in_file=str(number) if len(numbers) > 1 else "")
            for number in sorted(numbers)
            for trial in _session(*(_where(table, "session_id", number) for table in tables))
        ]
    except (OSError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise GazecastError(f"{path}: cannot read the ioHub file: {error}.") from None
    if not trials:
        raise NotGazeError(f"{path}: this HDF5 file holds no eye tracker's events from ioHub.")
    sizes = np.abs(np.concatenate([trial.gaze.x for trial in trials]))
    if options.units is None and np.sum(sizes > _SMALLEST_EXTENT_PX) < 0.05 * np.sum(sizes > 0):
        raise GazecastError(
            f"{path}: ioHub writes gaze in the units of PsychoPy's window, and these do not look "
            f"like pixels. Give {option('units')}: height, norm, deg or px."
        )
    return Recording(
        path=path,
        format="PsychoPy ioHub",
        trials=trials,
        frame="screen",
        origin="center-y-up",
        clock="running",
    )


def _table(file: Any, name: str) -> Table:
    dataset = file.get(name)
    if dataset is None or not len(dataset):
        return {}
    names = sorted(_FIELDS.intersection(dataset.dtype.names))
    if len(dataset) * sum(dataset.dtype[field].itemsize for field in names) > MAX_UNPACKED_BYTES:
        raise ValueError(f"a table is past the limit of {MAX_UNPACKED_BYTES >> 30} GB")
    rows = dataset.fields(names)[:]
    unstated = {field: np.zeros(len(rows), np.uint8) for field in ("session_id", "status", "eye")}
    return unstated | {field: rows[field] for field in names}


def _where(table: Table, field: str, value: int) -> Table:
    rows = table[field] == value if table else np.False_
    return {name: values[rows] for name, values in table.items()} if rows.any() else {}


def _session(
    one_eye: Table, two_eyes: Table, fixations: Table, messages: Table, about: Table
) -> Iterator[Trial]:
    samples, found = {}, {}
    for side, lost in _LOST_STATUS.items() if two_eyes else ():
        x, y = _position(two_eyes, f"{side}_", np.isin(two_eyes["status"], lost))
        samples[side] = Gaze(x, y, 1000 * two_eyes["time"])
    for eye, rows in _each_eye(one_eye):
        samples[eye] = Gaze(*_position(rows, "", rows["status"] != 0), 1000 * rows["time"])
    for eye, rows in _each_eye(fixations):
        duration_ms = 1000 * rows["duration"].astype(float)
        onset_ms = 1000 * rows["time"] - duration_ms
        found[eye] = Gaze(*_position(rows, "average_", np.False_), onset_ms, duration_ms)
    times_s = messages.get("time", np.zeros(0)) + messages.get("msg_offset", 0.0)
    texts = (text.decode(errors="replace").strip() for text in messages.get("text", ()))
    said = [Message(1000 * float(at_s), text) for at_s, text in zip(times_s, texts, strict=True)]
    variables = _session_variables(about)
    for eye in {**samples, **found}:
        yield Trial(
            observer=variables.get("participant") or None,
            variables=variables,
            eye=eye,
            samples=samples.get(eye),
            fixations=found.get(eye),
            messages=said,
            first_row_ms=float((samples.get(eye) or found[eye]).time_ms.min()),
        )


def _each_eye(table: Table) -> Iterator[tuple[str, Table]]:
    for code in np.unique(table.get("eye", ())):
        yield _EYES.get(code, f"eye {code}"), _where(table, "eye", code)


def _position(table: Table, prefix: str, is_lost: Any) -> tuple[Floats, Floats]:
    x, y = (table[f"{prefix}gaze_{axis}"].astype(float) for axis in "xy")
    return np.where(is_lost, np.nan, x), y


def _session_variables(about: Table) -> dict[str, str]:
    """What the experiment's opening dialogue asked for, if the experiment passed it on."""
    with suppress(LookupError, ValueError, AttributeError):
        given = json.loads(about["user_variables"][0])
        return {name: str(value) for name, value in given.items() if isinstance(value, str | int)}
    return {}
