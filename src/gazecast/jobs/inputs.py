"""Finding the pictures and clips of a batch, and giving each its own name for outputs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from gazecast.files import PathLike
from gazecast.media.images import PICTURE_SUFFIXES
from gazecast.media.sources import is_media_file, visible_entries


@dataclass(frozen=True)
class Input:
    """A picture, a video or a frame folder."""

    path: Path
    stem: PurePath
    """The start of its outputs' names, with the folders it was found in."""


@dataclass(frozen=True)
class Failure:
    """An input that could not be done."""

    input: Path
    message: str


def as_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """One path or several, as a list."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def find_inputs(
    sources: Iterable[Path], *, frame_folders: bool, skip: Callable[[Path], bool]
) -> tuple[list[Input], list[Failure]]:
    """Every input under `sources`, once each. `skip` leaves out entries found inside folders."""
    inputs: dict[str, Input] = {}
    failures = []
    for source in sources:
        try:
            found = list(_below(source, frame_folders, skip))
        except OSError as error:
            failures.append(Failure(source, f"{error.filename}: {error.strerror}"))
            continue
        if not found:
            failures.append(Failure(source, f"{source}: the folder holds no pictures or videos"))
        for item in found:
            inputs.setdefault(os.path.abspath(item.path), item)  # noqa: PTH100 - links stay apart
    return list(inputs.values()), failures


def with_distinct_stems(inputs: list[Input], is_free: Callable[[Input], bool]) -> list[Input]:
    """`inputs`, renamed where two share a stem in any letter case, or `is_free` objects.

    `a/1.jpg` and `b/1.jpg` become `a_1` and `b_1`; `1.jpg` and `1.png`, `1_jpg` and `1_png`.
    """
    spellings = [_spellings(item) for item in inputs]
    uses = Counter(str(stem).casefold() for stems in spellings for stem in set(stems))
    taken: set[str] = set()
    renamed = []
    for item, stems in zip(inputs, spellings, strict=True):
        unshared = [stem for stem in stems if uses[str(stem).casefold()] == 1]
        stem = first = unshared[0] if unshared else stems[0]
        number = 1
        while str(stem).casefold() in taken or not is_free(Input(item.path, stem)):
            number += 1
            stem = first.with_name(f"{first.name}_{number}")
        taken.add(str(stem).casefold())
        renamed.append(Input(item.path, stem))
    return renamed


def _spellings(item: Input) -> list[PurePath]:
    name, folder = item.stem.name, item.path.absolute().parent.name
    kind = item.path.suffix.lstrip(".").lower() or "frames"
    names = (name, f"{name}_{kind}", f"{folder}_{name}", f"{folder}_{name}_{kind}")
    return [item.stem.with_name(spelling) for spelling in names]


def _below(source: Path, frame_folders: bool, skip: Callable[[Path], bool]) -> Iterator[Input]:
    if not source.is_dir():
        yield Input(source, PurePath(source.stem))
        return
    visited = set()
    folders = [source]
    while folders:
        folder = folders.pop()
        if (resolved := folder.resolve()) in visited:
            continue
        visited.add(resolved)
        entries = [entry for entry in visible_entries(folder) if not skip(entry)]
        subfolders = {entry: None for entry in entries if entry.is_dir()}
        files = [entry for entry in entries if entry not in subfolders and is_media_file(entry)]
        inner = folder.relative_to(source)
        if frame_folders and any(file.suffix.lower() in PICTURE_SUFFIXES for file in files):
            yield Input(folder, PurePath(inner if inner.name else resolved.name))
            files = [file for file in files if file.suffix.lower() not in PICTURE_SUFFIXES]
        yield from (Input(file, PurePath(inner, file.stem)) for file in files)
        folders += reversed(subfolders)
