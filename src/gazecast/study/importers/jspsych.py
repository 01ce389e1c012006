"""jsPsych's trials with the gaze of its WebGazer extension, saved as JSON or CSV."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from gazecast.errors import GazecastError, option
from gazecast.study.importers.formats import EVENT_COLUMNS
from gazecast.study.importers.headers import NotGazeError, find_roles
from gazecast.study.importers.options import ImportOptions, Rectangle
from gazecast.study.importers.recording import Gaze, Recording, Trial
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.tables import column_key, read_table
from gazecast.study.text_files import open_text

GAZE_FIELD, _TARGETS = "webgazer_data", "webgazer_targets"
_OF_JSPSYCH = (GAZE_FIELD, _TARGETS, "internal_node_id", "time_elapsed", "plugin_version")
_SOURCE = re.compile(r"""(?i)\bsrc\s*=\s*["']?([^"'>]+)""")
_LARGEST = 1e15
type Row = dict[str, Any]


def read_jspsych(path: Path, options: ImportOptions, *, is_json: bool) -> Recording:
    """Read the trials that have gaze."""
    try:
        rows = list(_json_rows(path) if is_json else _csv_rows(path))
        fields = list(dict.fromkeys(name for row in rows for name in row))
        names = _roles(fields, options)
        # An identifier is often stored once, in a trial of its own.
        people = {str(row[name]) for row in rows if row.get(name := names.get("observer", ""))}
        only = people.pop() if len(people) == 1 else None
        trials = [_trial(row, names, only, path, options) for row in rows if row.get(GAZE_FIELD)]
    except GazecastError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GazecastError(f"{path}: cannot read it as jsPsych's data: {error!r}.") from None
    if not trials:
        raise NotGazeError(f"{path}: no trial in it has jsPsych's {GAZE_FIELD}.")
    return Recording(path=path, format="jsPsych", trials=trials, frame="screen", columns=names)


def _json_rows(path: Path) -> Iterator[Row]:
    """Servers such as JATOS put several results one after another."""
    with open_text(path) as file:
        text = file.read().strip()
    while GAZE_FIELD in text:
        content, end = json.JSONDecoder().raw_decode(text)
        yield from content.get("trials", [content]) if isinstance(content, dict) else content
        text = text[end:].lstrip()


def _csv_rows(path: Path) -> Iterator[Row]:
    table = read_table(path, required=[GAZE_FIELD], optional=[_TARGETS], keep_case=True)
    for row in table.iter_rows(named=True):
        yield row | {name: json.loads(row.get(name) or "null") for name in (GAZE_FIELD, _TARGETS)}


def _roles(fields: list[str], options: ImportOptions) -> dict[str, str]:
    keys = [column_key(name) for name in fields]
    roles = {role: EVENT_COLUMNS[role] for role in ("stimulus", "observer", "trial")}
    roles |= {role: column_key(name) for role, name in options.columns.items() if role in roles}
    return {role: fields[at] for role, at in find_roles(roles, keys).items()}


def _trial(
    row: Row, names: dict[str, str], observer: str | None, path: Path, options: ImportOptions
) -> Trial:
    points = [(point["x"], point["y"], point["t"]) for point in row[GAZE_FIELD]]
    numbers = np.array(points, float).T
    x, y, time_ms = np.where(np.abs(numbers) < _LARGEST, numbers, np.nan)
    values = {role: row.get(name) for role, name in names.items()}
    return Trial(
        stimulus=_file_name(values["stimulus"]) if "stimulus" in names else None,
        observer=observer or (str(values["observer"] or "") if "observer" in names else None),
        label="" if values.get("trial") is None else str(values["trial"]),
        variables={
            name: str(value)
            for name, value in row.items()
            if isinstance(value, str | int | float) and name not in (*_OF_JSPSYCH, *names.values())
        },
        samples=Gaze(x, y, time_ms),
        opened_ms=0.0,
        first_row_ms=float(time_ms[0]),
        shown_at=None if options.placement else _target(row.get(_TARGETS) or {}, path, options),
    )


def _file_name(stimulus: Any) -> str:
    """Of a path, a list of a clip's formats, or HTML with one picture."""
    if isinstance(stimulus, str) and stimulus.startswith('["'):
        stimulus = json.loads(stimulus)
    text = str((stimulus[0] if stimulus and isinstance(stimulus, list) else stimulus) or "")
    sources = _SOURCE.findall(text) if "<" in text else [text]
    name = sources[0].partition("?")[0] if len(sources) == 1 else ""
    return unquote(name) if re.search(MEDIA_NAME, name) else name


def _target(targets: Row, path: Path, options: ImportOptions) -> Rectangle | None:
    """Where the element that showed the stimulus was."""
    if chosen := options.columns.get("target"):
        targets = {name: box for name, box in targets.items() if name == chosen}
    if len(targets) > 1:
        raise GazecastError(
            f"{path}: the stimulus could be any of the targets {', '.join(targets)}. Name it, as "
            f"in {option('columns', {'target': next(iter(targets))})}."
        )
    for box in targets.values():
        left, top, width, height = (float(box[side]) for side in ("x", "y", "width", "height"))
        if min(width, height) >= 1 and abs(left) + abs(top) + width + height < _LARGEST:
            return left, top, width, height
    return None
