"""Filling a new study folder."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

import msgspec
import numpy as np
import polars as pl

from gazecast.file_names import folded
from gazecast.media.clips import FrameFolder
from gazecast.media.documents import stored_name
from gazecast.media.sources import natural_key
from gazecast.media.tags import copy_without_tags
from gazecast.study.importers.anonymity import Disclosure, column_name
from gazecast.study.importers.placed import Placed, PlacedTrial
from gazecast.study.importers.stimuli import StimulusFile
from gazecast.study.names import StimulusNames
from gazecast.study.tables import read_table, write_table

MEASURED_FACTS = ("sigma_px", "px_per_degree", "fps")
"""The columns of stimuli.csv that an import fills. The others are the user's."""


def write_study(
    folder: Path,
    placed: Mapping[StimulusFile, Placed],
    disclosure: Disclosure,
    about: Mapping[str, str],
) -> dict[StimulusFile, str]:
    """Fill an empty folder. Returns the stimuli's names in it."""
    names = _study_names(placed)
    (folder / "stimuli").mkdir()
    for media, name in names.items():
        copy_without_tags(media.path, folder / "stimuli" / os.fsdecode(name.encode()))
    write_table(_gaze_table(placed, names, disclosure), folder / "fixations.csv")
    facts = pl.DataFrame(
        [
            (name, None, None, placed[media].sigma_px, placed[media].px_per_degree, _fps(media))
            for media, name in names.items()
        ],
        schema=dict.fromkeys(("stimulus", "split", "group"), pl.String)
        | dict.fromkeys(MEASURED_FACTS, pl.Float64),
        orient="row",
    )
    write_table(facts.with_columns(pl.col("px_per_degree").round(3)), folder / "stimuli.csv")
    # A JSON string is also a TOML string.
    lines = [f"{key} = {msgspec.json.encode(text).decode()}\n" for key, text in about.items()]
    (folder / "study.toml").write_text("".join(lines), "utf-8", newline="")
    return names


def add_facts(folder: Path, facts: pl.DataFrame, *, replacing: bool) -> None:
    """Merge `facts` into the folder's stimuli.csv: over its values, or only into its empty cells.

    A row that names none of its stimuli is added as it is.
    """
    known = read_table(folder / "stimuli.csv", required=["stimulus"])
    facts = facts.cast(pl.String).drop_nulls("stimulus")
    names, given = StimulusNames(known["stimulus"]), set(facts["stimulus"])
    meant = {name: found for name in given if (found := names.find(name)) and found not in given}
    facts = facts.with_columns(pl.col("stimulus").replace(meant))
    joined = known.join(
        facts,
        on="stimulus",
        how="full",
        coalesce=True,
        suffix=" given",
        maintain_order="left_right",
    )
    shared = {name: (name, f"{name} given") for name in facts.columns if name in known.columns[1:]}
    merged = joined.with_columns(
        pl.coalesce(pair[::-1] if replacing else pair).alias(name) for name, pair in shared.items()
    )
    write_table(merged.drop(pair[1] for pair in shared.values()), folder / "stimuli.csv")


def _fps(media: StimulusFile) -> float | None:
    return media.medium.fps if isinstance(media.medium, FrameFolder) else None


def _study_names(stimuli: Iterable[StimulusFile]) -> dict[StimulusFile, str]:
    """Flat names that differ on any file system."""
    names: dict[StimulusFile, str] = {}
    taken = set()
    for media in sorted(stimuli, key=lambda media: natural_key(media.name)):
        plain = PurePosixPath(stored_name(media.name.replace("/", "_").strip()))
        name, copy = plain.name, 1
        while folded(name) in taken:
            copy += 1
            name = f"{plain.stem}_{copy}{plain.suffix}"
        taken.add(folded(name))
        names[media] = name
    return names


def _gaze_table(
    placed: Mapping[StimulusFile, Placed], names: Mapping[StimulusFile, str], disclosure: Disclosure
) -> pl.DataFrame:
    rank = {name: at for at, name in enumerate(disclosure.codes)}
    shown = [
        (name, trial)
        for media, name in names.items()
        for trial in sorted(placed[media].trials, key=lambda trial: rank.get(trial.observer, 0))
        if len(trial.gaze)
    ]
    stimuli, trials = zip(*shown, strict=True)
    gazes = [trial.gaze for trial in trials]
    rows = np.repeat(np.arange(len(gazes), dtype=np.uint32), [len(gaze) for gaze in gazes])

    def repeated(cells: Iterable[str | None]) -> pl.Series:
        return pl.Series(list(cells), dtype=pl.Categorical).gather(rows)

    def variable(name: str) -> pl.Series:
        cells = [trial.variables.get(name) for trial in trials]
        if not any(isinstance(cell, pl.Series) for cell in cells):
            return repeated(cells)
        return pl.concat(
            cell if isinstance(cell, pl.Series) else pl.Series([cell] * len(gaze), dtype=pl.String)
            for cell, gaze in zip(cells, gazes, strict=True)
        )

    def joined(field: str) -> pl.Series:
        return pl.Series(np.concatenate([getattr(gaze, field) for gaze in gazes]), nan_to_null=True)

    onset_ms = joined("time_ms")
    # Rounding both ends keeps samples edge to edge.
    end_ms = (onset_ms.fill_null(0) + joined("duration_ms")).round(3)
    onset_ms = onset_ms.round(3)
    return pl.DataFrame(
        {
            "stimulus": repeated(stimuli),
            "observer": repeated(disclosure.codes[trial.observer] for trial in trials),
            # Rounded down, so that no position moves to the next pixel.
            **{axis: ((joined(axis) * 100 + 1e-7).floor() / 100).round(2) for axis in "xy"},
            "onset_ms": onset_ms,
            "duration_ms": (end_ms - onset_ms.fill_null(0)).round(3),
            "trial": repeated(_labels(shown, keeps_labels=disclosure.keeps_labels)),
            "ordinal": np.concatenate([trial.ordinals for trial in trials]),
            **{
                column_name(name): disclosure.masked(variable(name))
                for name in disclosure.variables
            },
        }
    )


def _labels(shown: Sequence[tuple[str, PlacedTrial]], *, keeps_labels: bool) -> Iterator[str]:
    """A label for each trial, which differs from the observer's others on its stimulus."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for stimulus, trial in shown:
        label = (keeps_labels and trial.label) or str(trial.number)
        counts[key := (stimulus, trial.observer, label)] += 1
        yield label if counts[key] == 1 else f"{label} ({counts[key]})"
