"""Filling a new study folder."""

from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

import msgspec
import numpy as np
import polars as pl

from gazecast.media.sources import natural_key
from gazecast.media.tags import copy_without_tags
from gazecast.study.importers.convert import Placed
from gazecast.study.importers.stimuli import Media
from gazecast.study.names import StimulusNames
from gazecast.study.tables import read_table, write_table

MEASURED_FACTS = ("sigma_px", "px_per_degree", "fps")
"""The columns of stimuli.csv that an import fills. The others are the user's."""


def observer_codes(placed: Mapping[Media, Placed], *, keep_names: bool) -> dict[str, str]:
    """Each observer's name in the study."""
    seen = {name for entry in placed.values() for name, gaze in entry.gaze if len(gaze)}
    digits = max(2, len(str(len(seen))))
    return {
        name: name if keep_names else f"p{number:0{digits}}"
        for number, name in enumerate(sorted(sorted(seen), key=natural_key), start=1)
    }


def write_study(
    folder: Path, placed: Mapping[Media, Placed], codes: Mapping[str, str], about: Mapping[str, str]
) -> dict[Media, str]:
    """Fill an empty folder. Returns the stimuli's names in it."""
    names = _study_names(placed)
    (folder / "stimuli").mkdir()
    for media, name in names.items():
        copy_without_tags(media.path, folder / "stimuli" / name)
    write_table(_gaze_table(placed, names, codes), folder / "fixations.csv")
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
    (folder / "study.toml").write_text("".join(lines), "utf-8")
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


def _fps(media: Media) -> float | None:
    return media.fps if media.path.is_dir() else None


def _study_names(stimuli: Iterable[Media]) -> dict[Media, str]:
    """Flat names that differ on any file system."""
    names: dict[Media, str] = {}
    taken = set()
    for media in sorted(stimuli, key=lambda media: natural_key(media.name)):
        plain = PurePosixPath(media.name.replace("/", "_").strip())
        name, copy = plain.name, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{plain.stem}_{copy}{plain.suffix}"
        taken.add(name.casefold())
        names[media] = name
    return names


def _gaze_table(
    placed: Mapping[Media, Placed], names: Mapping[Media, str], codes: Mapping[str, str]
) -> pl.DataFrame:
    rank = {name: at for at, name in enumerate(codes)}
    viewings = [
        (name, codes[observer], gaze)
        for media, name in names.items()
        for observer, gaze in sorted(placed[media].gaze, key=lambda pair: rank.get(pair[0], 0))
        if len(gaze)
    ]
    stimuli, observers, gazes = zip(*viewings, strict=True)
    rows = np.repeat(np.arange(len(gazes), dtype=np.uint32), [len(gaze) for gaze in gazes])

    def joined(field: str) -> pl.Series:
        return pl.Series(np.concatenate([getattr(gaze, field) for gaze in gazes]), nan_to_null=True)

    onset_ms = joined("time_ms")
    # Rounding both ends keeps samples edge to edge.
    end_ms = (onset_ms.fill_null(0) + joined("duration_ms")).round(3)
    onset_ms = onset_ms.round(3)
    return pl.DataFrame(
        {
            "stimulus": pl.Series(stimuli, dtype=pl.Categorical).gather(rows),
            "observer": pl.Series(observers, dtype=pl.Categorical).gather(rows),
            # Rounded down, so that no position moves to the next pixel.
            **{axis: ((joined(axis) * 100 + 1e-7).floor() / 100).round(2) for axis in "xy"},
            "onset_ms": onset_ms,
            "duration_ms": (end_ms - onset_ms.fill_null(0)).round(3),
        }
    )
