"""Finding the pictures and clips of a batch, and giving each its own name for outputs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from gazecast.errors import GazecastError
from gazecast.file_names import folded
from gazecast.files import PathLike, file_state
from gazecast.media.documents import (
    file_of,
    is_address,
    is_drawing,
    is_web_page,
    pages_of,
    stem_of,
    without_login,
)
from gazecast.media.images import PICTURE_SUFFIXES
from gazecast.media.sources import is_media_file, pictures_in, visible_entries
from gazecast.words import counted

_MOST_NAMED = 10


@dataclass(frozen=True)
class Input:
    """A picture, a page, a video or a frame folder."""

    path: Path
    stem: PurePath
    """The start of its outputs' names, with the folders it was found in."""
    address: str | None = None
    """Of a web page that is no file. `path` then only stands for it."""

    @property
    def source(self) -> Path | str:
        """What to open."""
        return self.address or self.path

    @property
    def label(self) -> Path | str:
        """What messages call it."""
        return without_login(self.address) if self.address else self.path

    @property
    def title(self) -> str:
        """What a page of results calls it."""
        if self.address:
            return str(self.label)
        is_part = file_of(self.path) != self.path
        name = self.path.name if is_part else f"{self.stem.name}{self.path.suffix}"
        return (self.stem.parent / name).as_posix()


@dataclass(frozen=True)
class Failure:
    """An input that could not be done."""

    input: Path | str
    message: str


class Found(NamedTuple):
    """What some sources hold."""

    items: list[Input]
    failures: list[Failure]
    passed_over: list[Path]
    """Files inside folders that are not of a kind to be opened."""


def notes_on(passed_over: Sequence[Path]) -> list[str]:
    """Counts and names them."""
    pages = [path for path in passed_over if is_web_page(path)]
    others = [path for path in passed_over if not is_web_page(path)]
    reasons = {
        "as a web page is opened only if you name it": pages,
        "of no kind that gazecast reads": others,
    }
    return [
        f"Passed over {counted(len(paths), 'file')}, {reason}: "
        + ", ".join(map(str, paths[:_MOST_NAMED]))
        + f" and {len(paths) - _MOST_NAMED} more" * (len(paths) > _MOST_NAMED)
        for reason, paths in reasons.items()
        if paths
    ]


def as_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """One path or several, as a list."""
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def as_sources(given: PathLike | Iterable[PathLike]) -> list[Path | str]:
    """As `as_paths`, but an address stays text: a `Path` would drop its slashes."""
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [str(one) if is_address(one) else Path(one) for one in several]


def find_inputs(
    sources: Iterable[Path | str], *, frame_folders: bool, skip: Callable[[Path], bool]
) -> Found:
    """Every input under `sources`, once each. `skip` leaves out entries found inside folders."""
    inputs: dict[str, Input] = {}
    failures: list[Failure] = []
    passed_over: list[Path] = []
    for source in sources:
        if isinstance(source, str):
            stem = PurePath(stem_of(source))
            inputs.setdefault(source, Input(Path(f"{stem}.url"), stem, source))
            continue
        try:
            found = list(_below(source, frame_folders, skip, passed_over))
        except OSError as error:
            failures.append(Failure(source, f"{error.filename}: {error.strerror}"))
            continue
        if not found:
            failures.append(Failure(source, f"{source}: the folder holds no pictures or videos"))
        for item in found:
            try:
                pages = [item.path] if item.path.is_dir() else pages_of(item.path)
            except GazecastError as error:
                failures.append(Failure(item.path, str(error)))
                continue
            for page in pages:
                one = item if page == item.path else Input(page, item.stem.with_name(stem_of(page)))
                inputs.setdefault(os.path.abspath(page), one)  # noqa: PTH100 - links stay apart
    return Found(list(inputs.values()), failures, list(dict.fromkeys(passed_over)))


def is_one_input(sources: Sequence[str], fps: float | None) -> bool:
    """Whether a command's arguments name one picture, page or clip, and so make no batch."""
    first = Path(sources[0])
    if len(sources) > 1 or is_address(sources[0]):
        return len(sources) == 1
    if first.is_dir():
        return fps is not None and bool(pictures_in(first))
    return len(pages_of(first)) == 1


def states_of(path: Path) -> list[tuple[object, ...]]:
    """Changes whenever an input does, but not when a folder above it is renamed."""
    files = pictures_in(path) if path.is_dir() else [path]
    return [(file.name, *file_state(file_of(file))) for file in files]


def with_distinct_stems(inputs: list[Input], is_free: Callable[[Input], bool]) -> list[Input]:
    """`inputs`, renamed where two share a stem in any letter case, or `is_free` objects.

    `a/1.jpg` and `b/1.jpg` become `a_1` and `b_1`; `1.jpg` and `1.png`, `1_jpg` and `1_png`.
    """
    spellings = [_spellings(item) for item in inputs]
    uses = Counter(folded(stem) for stems in spellings for stem in set(stems))
    taken: set[str] = set()
    renamed = []
    for item, stems in zip(inputs, spellings, strict=True):
        unshared = [stem for stem in stems if uses[folded(stem)] == 1]
        stem = first = unshared[0] if unshared else stems[0]
        number = 1
        while folded(stem) in taken or not is_free(replace(item, stem=stem)):
            number += 1
            stem = first.with_name(f"{first.name}_{number}")
        taken.add(folded(stem))
        renamed.append(replace(item, stem=stem))
    return renamed


def _spellings(item: Input) -> list[PurePath]:
    name, folder = item.stem.name, item.path.absolute().parent.name
    kind = file_of(item.path).suffix.lstrip(".").lower() or "frames"
    names = (name, f"{name}_{kind}", f"{folder}_{name}", f"{folder}_{name}_{kind}")
    return [item.stem.with_name(spelling) for spelling in names]


def _below(
    source: Path, frame_folders: bool, skip: Callable[[Path], bool], passed_over: list[Path]
) -> Iterator[Input]:
    if not source.is_dir():
        yield Input(source, PurePath(stem_of(source)))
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
        files: list[Path] = []
        for entry in (entry for entry in entries if entry not in subfolders):
            (files if is_media_file(entry) or is_drawing(entry) else passed_over).append(entry)
        inner = folder.relative_to(source)
        if frame_folders and any(file.suffix.lower() in PICTURE_SUFFIXES for file in files):
            yield Input(folder, PurePath(inner if inner.name else resolved.name))
            files = [file for file in files if file.suffix.lower() not in PICTURE_SUFFIXES]
        yield from (Input(file, PurePath(inner, file.stem)) for file in files)
        folders += reversed(subfolders)
