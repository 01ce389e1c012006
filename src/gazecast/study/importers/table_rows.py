"""Loading a gaze table's columns as numbers, grouped by the names of their trials."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazecast.study.importers.formats import ANY_TABLE
from gazecast.study.importers.headers import GazeHeader, NotGazeError
from gazecast.study.importers.messages import MEANINGFUL
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Floats
from gazecast.study.importers.runs import RowNumbers, Runs
from gazecast.study.importers.variables import is_chosen, is_of_design, splits_trials
from gazecast.study.table_files import LINE
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import unguarded

FURTHER = " "
"""Begins the name of a block's column that has no role."""
SPARE = "#"
"""Begins the name of a column that is only searched for messages."""
TRIAL_NAMES = ("observer", "session", "trial")
_KEYS = ("stimulus", *TRIAL_NAMES, "eye")
_PLACES = ("screen_width", "screen_height", "left", "top", "width", "height")
_VALID = ("valid", "fix_valid", "left_valid", "right_valid")
_TEXT = (*_KEYS, *_VALID, "kind", "event", "message", "message_value", "screen_size")
_FALSE = r"(?i)^(0([.,]0*)?|f|false|falsch|faux|falso|onwaar|no?|invalid)$"
_EYES = {
    "left": r"(?i)(^|[^a-z])(l|le|left|lefteye|os)([^a-z]|$)",
    "right": r"(?i)(^|[^a-z])(r|re|right|righteye|od)([^a-z]|$)",
    "both": r"(?i)(^|[^a-z])(b|ou|lr|both|bino\w*|cyclop\w*|combined|average|mean)([^a-z]|$)",
}


@dataclass(frozen=True)
class TableRows:
    """A table's numeric columns, reordered so that rows with the same names are adjacent."""

    columns: dict[str, Floats]
    flags: dict[str, NDArray[np.bool_]]
    row_numbers: RowNumbers
    """Each row's place among the file's rows of gaze."""
    groups: pl.DataFrame
    """One row for each set of names, with its place on the screen and its `count` of rows."""
    messages: pl.DataFrame
    """Each one's `text`, the `row` of gaze that it precedes, and the names of its trial."""
    message_times: Floats
    cells: dict[str, Runs]


def worth_keeping(block: pl.DataFrame, options: ImportOptions) -> list[str]:
    """The further columns, less those that change from row to row."""
    further = [name for name in block.columns if name.startswith(FURTHER)]
    if not further or not block.height:
        return further
    names = [pl.col(key) for key in ("stimulus", *TRIAL_NAMES) if key in block.columns]
    goes_on = pl.all_horizontal(
        pl.int_range(pl.len()) > 0, *(name.eq_missing(name.shift()) for name in names)
    )
    changes = block.select(
        ((pl.col(name) != pl.col(name).shift()) & goes_on).sum() > 0.4 * goes_on.sum()
        for name in further
    ).row(0)
    return [
        name
        for name, is_changing in zip(further, changes, strict=True)
        if not is_changing or is_of_design(name) or is_chosen(name, options)
    ]


def load_rows(
    blocks: Iterable[pl.DataFrame], header: GazeHeader, source: Path, options: ImportOptions
) -> TableRows:
    """Parse blocks of cells, whose columns are named by role."""
    parsed, messages, count = [], [], 0
    runs: dict[str, list[Runs]] = defaultdict(list)
    for block in blocks:
        block, its_messages = _gaze_and_messages(_normalized(block), header, source, options)
        messages.append(its_messages.with_columns(pl.col("row") + count))
        for name in worth_keeping(block, options):
            runs[name].append(Runs.of(block[name], count))
        parsed.append(_parse(block, header, source))
        count += block.height
    if not count:
        raise NotGazeError(f"{source}: the table has a header and no rows of gaze.")
    cells = {name[1:]: Runs.joined(its) for name, its in runs.items() if len(its) == len(parsed)}
    table = pl.concat(parsed)
    del parsed
    factors = [name for name in table.columns if name.startswith(FURTHER)]
    table = table.with_columns(pl.col(factors).forward_fill().backward_fill())
    keys = [name for name in _KEYS if name in table.columns] + factors
    places = [name for name in _PLACES if name in table.columns]
    groups = (
        table.with_row_index("rows")
        .group_by(keys or [pl.lit(0)], maintain_order=True)
        .agg("rows", *(pl.col(name).drop_nulls().first() for name in places), count=pl.len())
    )
    order = groups["rows"].explode().to_numpy()
    columns, flags = {}, {}
    for name, dtype in table.drop(places).schema.items():
        if dtype == pl.Float64:
            columns["time" if name == "frame" else name] = table.drop_in_place(name).to_numpy()[
                order
            ]
        elif dtype == pl.Boolean:
            flags[name] = table.drop_in_place(name).to_numpy()[order]
    groups = groups.drop("rows").with_columns(unguarded(pl.col(pl.Categorical).cast(pl.String)))
    said = pl.concat(messages)
    return TableRows(columns, flags, order, groups, said, said["time"].to_numpy().copy(), cells)


def _factors(block: pl.DataFrame) -> list[str]:
    return [name for name in block.columns if name.startswith(FURTHER) and splits_trials(name)]


def _normalized(block: pl.DataFrame) -> pl.DataFrame:
    names = (*_KEYS, "event", *_factors(block))
    labels = [block[name] for name in names if block.schema.get(name) == pl.String]
    # Fixed-width exports pad names with NUL.
    return block.with_columns(
        text.str.normalize("NFKC").str.strip_chars("\0 ")
        for text in labels
        if text.str.contains(r"[^ -~]").any()
    )


def _parse(block: pl.DataFrame, header: GazeHeader, source: Path) -> pl.DataFrame:
    roles = [role for role in block.columns if role in header.positions]
    flags = [
        ~pl.col(role).cast(pl.String).str.contains(_FALSE).fill_null(True)
        for role in _VALID
        if role in roles
    ]
    if "event" in roles:
        event = pl.col("event").cast(pl.String).str.to_lowercase()
        is_fixation = event.str.starts_with("fix") | (event == "visual intake")
        flags.append(is_fixation.fill_null(False).alias("is_fixation"))
        flags.append(event.str.contains("blink").fill_null(False).alias("is_blink"))
    names = [
        (_eye(block[key]) if key == "eye" else block[key]).cast(pl.String).cast(pl.Categorical)
        for key in (*_KEYS, *_factors(block))
        if key in block.columns
    ]
    values = _numbers(block, [role for role in roles if role not in _TEXT], header, source)
    if "screen_size" in roles:
        sizes = block["screen_size"].cast(pl.String).str.extract_groups(r"(\d+)\D+(\d+)")
        values += sizes.struct.rename_fields(_PLACES[:2]).struct.unnest().cast(pl.Float64)
    return block.select(*values, *names, *flags)


def _numbers(
    block: pl.DataFrame, roles: Sequence[str], header: GazeHeader, source: Path
) -> list[pl.Series]:
    # Under the file's own names, so that an error names the column as the user knows it.
    cells = block.select(
        *([LINE] if LINE in block.columns else []),
        **{header.name(role): pl.col(role) for role in roles},
    )
    return [numbers(cells, header.name(role), source=source).alias(role) for role in roles]


def _eye(labels: pl.Series) -> pl.Series:
    """Numbers stay as they are, since 0 is the left eye to EyeLink and the right to Pupil."""
    labels = labels.cast(pl.String)
    found = labels.drop_nulls().unique()
    sides = {
        label: "both" if len(fitting) > 1 else fitting[0]
        for label in found
        if (fitting := [side for side, pattern in _EYES.items() if re.search(pattern, label)])
    }
    return labels.replace(sides) if sides else labels


def _gaze_and_messages(
    block: pl.DataFrame, header: GazeHeader, source: Path, options: ImportOptions
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of gaze, and the messages that matter."""
    is_gaze: pl.Expr = pl.lit(True)
    if "kind" in block.columns:
        is_gaze = pl.col("kind").str.contains(f"(?i)^{header.format.gaze_rows}").fill_null(False)
    clock = next((role for role in ("time", "onset") if role in block.columns), None)
    text = _message(block, header)
    if text is None or clock is None:
        schema = {"row": pl.UInt32, "text": pl.String, "time": pl.Float64}
        return block.filter(is_gaze), pl.DataFrame(schema=pl.Schema(schema))
    has_position = pl.any_horizontal(pl.col("^(fix_|left_|right_)?x$").is_not_null())
    block = block.with_columns(text=text).with_columns(
        is_gaze=is_gaze & (has_position | pl.col("text").is_null())
    )
    # A column may also hold a state, such as a phase, which counts when it changes.
    is_new = pl.col("text").ne_missing(pl.col("text").shift()) | ~pl.col("is_gaze")
    given = [pl.escape_regex(one) for one in (options.start_message, options.end_message) if one]
    matters = pl.col("text").str.contains("|".join([MEANINGFUL, *(f"(?i:{g})" for g in given)]))
    said = block.with_columns(row=pl.col("is_gaze").cum_sum() - pl.col("is_gaze"))
    said = said.filter(is_new & pl.col("text").is_not_null()).filter(matters)
    names = (pl.col(name).cast(pl.String) for name in TRIAL_NAMES if name in block.columns)
    (times,) = _numbers(said, [clock], header, source)
    return block.filter("is_gaze"), said.select("row", "text", *names, time=times)


def _message(block: pl.DataFrame, header: GazeHeader) -> pl.Expr | None:
    if prefix := header.format.message_prefix:
        cells = pl.exclude(LINE).cast(pl.String)
        found = pl.coalesce(pl.when(cells.str.starts_with(prefix)).then(cells))
        return found.str.strip_prefix(prefix).str.strip_chars()
    roles: list[str] = [role for role in ("message", "message_value") if role in block.columns]
    if not roles and header.format is ANY_TABLE and block.schema.get("event") == pl.String:
        roles = ["event"]
    if not roles:
        return None
    text = pl.concat_str(roles, separator=" ", ignore_nulls=True)
    return pl.when(~text.is_in(["", "."])).then(text)
