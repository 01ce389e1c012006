"""Finding the stimulus that a table means by a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.media.sources import is_media_file


class StimulusNames:
    """Paths of stimuli within their folder, looked up as people write them.

    A name may differ in letter case, lack or change its suffix, lose leading zeros to a
    spreadsheet, or carry the folders of the computer that showed it. The closest match wins.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._similar = defaultdict(list)
        for name in sorted(self._exact):
            self._similar[file_stem(name)].append(name)

    def __len__(self) -> int:
        return len(self._exact)

    def find(self, name: str) -> str | None:
        """The stimulus that `name` means, if any."""
        if name in self._exact:
            return name
        *folders, file = _parts(name)
        spellings = _spellings(file)
        distances = {}
        for candidate in self._similar.get(spellings[-1], ()):
            *its_folders, its_file = _parts(candidate)
            if all(a == b for a, b in zip(folders[::-1], its_folders[::-1], strict=False)):
                differences = sum(
                    a != b for a, b in zip(spellings, _spellings(its_file), strict=True)
                )
                shared = min(len(folders), len(its_folders))
                distances[candidate] = (-shared, len(its_folders), differences)
        best = [
            found for found, distance in distances.items() if distance == min(distances.values())
        ]
        if len(best) > 1:
            raise GazecastError(
                f"The stimulus {name!r} could be {best[0]} or {best[1]}. Give its whole name."
            )
        return best[0] if best else None


def without_suffix(name: str) -> str:
    """A name less the suffix of a picture or video; other points are part of the name."""
    return name.removesuffix(Path(name).suffix) if is_media_file(Path(name)) else name


def file_stem(name: str) -> str:
    """What all spellings of a stimulus's name have in common."""
    return _spellings(_parts(name)[-1])[-1]


def as_text(name: str) -> str:
    """A file's name as its UTF-8 reads, where the locale has left bytes of it undecoded."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def words_of(name: str) -> tuple[str, ...]:
    """The runs of letters and of digits in a name, without case or leading zeros."""
    words = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", name).casefold())
    return tuple(word.lstrip("0") or "0" for word in words)


def holds_words(text: tuple[str, ...], part: tuple[str, ...]) -> bool:
    """Whether `part` occurs in `text`, unbroken."""
    return bool(part) and any(text[at : at + len(part)] == part for at in range(len(text)))


def _parts(name: str) -> list[str]:
    return re.split(r"[\\/]+", unicodedata.normalize("NFKC", as_text(name)).casefold())


def _spellings(file: str) -> tuple[str, str, str]:
    stem = without_suffix(file)
    return file, stem, re.sub(r"^0*(\d+)(\.0)?$", r"\1", stem)
