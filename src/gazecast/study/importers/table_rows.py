"""Loading a gaze table's columns as numbers, grouped by viewing."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazecast.errors import GazecastError
from gazecast.study.importers.headers import GazeHeader
from gazecast.study.importers.recording import Floats
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.table_files import LINE
from gazecast.study.table_numbers import numbers
from gazecast.study.tables import unguarded

MESSAGE = "message"
_KEYS = ("stimulus", "observer", "trial", "eye")
_PLACES = ("screen_width", "screen_height", "left", "top", "width", "height")
_FALSE = r"(?i)^(0([.,]0*)?|f|false|falsch|faux|falso|onwaar|no?|invalid)$"


@dataclass(frozen=True)
class TableRows:
    """A table's numeric columns, reordered so that each viewing's rows are adjacent."""

    columns: dict[str, Floats]
    flags: dict[str, NDArray[np.bool_]]
    row_numbers: NDArray[np.uint32]
    """Each row's place in the file."""
    viewings: pl.DataFrame
    """One row for each viewing: its names, its place on the screen and its `count` of rows."""


def load_rows(blocks: Iterable[pl.DataFrame], header: GazeHeader, source: Path) -> TableRows:
    """Parse blocks of cells, whose columns are named by role."""
    parsed = [_parse(block, header, source) for block in blocks]
    if not sum(block.height for block in parsed):
        raise GazecastError(f"{source}: the table has a header and no rows.")
    table = pl.concat(parsed)
    del parsed
    if MESSAGE in table.columns:
        table = table.with_columns(pl.col(MESSAGE).forward_fill())
        if "stimulus" not in table.columns and table[MESSAGE].count():
            table = table.rename({MESSAGE: "stimulus"})
    keys = [name for name in _KEYS if name in table.columns]
    places = [name for name in _PLACES if name in table.columns]
    viewings = (
        table.with_row_index("rows")
        .group_by(keys or [pl.lit(0)], maintain_order=True)
        .agg("rows", *(pl.col(name).drop_nulls().first() for name in places), count=pl.len())
    )
    order = viewings["rows"].explode().to_numpy()
    columns, flags = {}, {}
    for name, dtype in table.drop(places).schema.items():
        if dtype == pl.Float64:
            columns[name] = table.drop_in_place(name).to_numpy()[order]
        elif dtype == pl.Boolean:
            flags[name] = table.drop_in_place(name).to_numpy()[order]
    names = unguarded(pl.col(pl.Categorical).cast(pl.String))
    return TableRows(columns, flags, order, viewings.drop("rows").with_columns(names))


def _parse(block: pl.DataFrame, header: GazeHeader, source: Path) -> pl.DataFrame:
    roles = [role for role in block.columns if role != LINE]
    labels = [block[role] for role in (*_KEYS, "event") if block.schema.get(role) == pl.String]
    # Fixed-width exports pad names with NUL.
    block = block.with_columns(
        text.str.normalize("NFKC").str.strip_chars("\0 ")
        for text in labels
        if text.str.contains(r"[^ -~]").any()
    )
    flags = []
    if "kind" in roles or MESSAGE in roles:
        block = _gaze_and_messages(block, header)
        flags.append(pl.col("is_gaze"))
    if "event" in roles:
        event = pl.col("event").cast(pl.String).str.to_lowercase()
        flags.append(event.str.starts_with("fix").fill_null(False).alias("is_fixation"))
        flags.append(event.str.contains("blink").fill_null(False).alias("is_blink"))
    flags += [
        ~pl.col(role).cast(pl.String).str.contains(_FALSE).fill_null(True)
        for role in ("valid", "fix_valid")
        if role in roles
    ]
    names = [
        (_eye(pl.col(role)) if role == "eye" else pl.col(role))
        .cast(pl.String)
        .cast(pl.Categorical)
        .alias(role)
        for role in (*_KEYS, MESSAGE)
        if role in roles
    ]
    numeric = [
        role
        for role in roles
        if role not in (*_KEYS, MESSAGE, "kind", "event", "valid", "fix_valid")
    ]
    # Under the file's own names, so that an error names the column as the user knows it.
    cells = block.select(
        *([LINE] if LINE in block.columns else []),
        **{header.name(role): pl.col(role) for role in numeric},
    )
    values = [numbers(cells, header.name(role), source=source).alias(role) for role in numeric]
    return block.select(*values, *names, *flags)


def _eye(label: pl.Expr) -> pl.Expr:
    label = label.cast(pl.String)
    is_left = label.str.contains(r"(?i)\b(l|left)\b")
    is_right = label.str.contains(r"(?i)\b(r|right)\b")
    return pl.when(is_left).then(pl.lit("left")).when(is_right).then(pl.lit("right"))


def _gaze_and_messages(block: pl.DataFrame, header: GazeHeader) -> pl.DataFrame:
    """Keep the gaze rows, and the times of rows that announce a stimulus."""
    is_gaze = pl.lit(True)
    if "kind" in block.columns:
        is_gaze = pl.col("kind").str.contains(f"(?i)^{header.format.gaze_rows}").fill_null(False)
    block = block.with_columns(is_gaze=is_gaze)
    if MESSAGE not in block.columns:
        return block.filter("is_gaze")
    text = pl.when(~pl.col("is_gaze")).then(MESSAGE).str.extract(r"(?i)^# Message: *(.*)")
    block = block.with_columns(pl.when(text.str.contains(MEDIA_NAME)).then(text).alias(MESSAGE))
    kept = (LINE, MESSAGE, "is_gaze", "time", "onset", "trial")
    return block.filter(pl.col("is_gaze") | pl.col(MESSAGE).is_not_null()).with_columns(
        pl.when("is_gaze").then(pl.col(name)) for name in block.columns if name not in kept
    )
