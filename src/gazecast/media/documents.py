"""The names of what has to be drawn before it is a picture: PDF pages, SVG files and web pages.

A part of a file is named as in an address, by `deck.pdf#3` or `page.html#offer`.
"""

import os
import re
from pathlib import Path, PurePath
from urllib.parse import unquote

from gazecast.file_names import portable

DRAWING_SUFFIXES = frozenset({".pdf", ".svg"})
HTML_SUFFIXES = frozenset({".html", ".htm"})
_PART = re.compile(r"(?i)(.+\.(?:pdf(?=#[^.]*$)|html?))#(.*)")
_LONGEST_STEM = 100


def split_part(path: Path) -> tuple[Path, str | None]:
    """The file, and the part of it that is named. A file's own name may hold a # too."""
    found = _PART.fullmatch(path.name)
    if found is None or os.path.lexists(path):
        return path, None
    return path.with_name(found[1]), found[2]


def file_of(path: Path) -> Path:
    """The file that holds `path`."""
    return split_part(path)[0]


def is_drawing(path: Path) -> bool:
    """Whether the name is that of an SVG file, a PDF, or a page of one."""
    return file_of(path).suffix.lower() in DRAWING_SUFFIXES


def is_address(source: object) -> bool:
    """Only text is one. No `Path` is, so nothing found in a folder can lead to the network."""
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def is_web_page(source: object) -> bool:
    """Whether `source` is an address or names an HTML file."""
    if not isinstance(source, str | os.PathLike):
        return False
    return is_address(source) or file_of(Path(source)).suffix.lower() in HTML_SUFFIXES


def without_login(address: str) -> str:
    """An address as results show it."""
    return re.sub(r"(?<=://)[^/?#]*@", "", address, count=1)


def stem_of(source: str | PurePath) -> str:
    """The start of its outputs' names, such as `deck_page3` or `example.com_pricing`."""
    if is_address(source):
        return portable(_plain(unquote(without_login(str(source)).partition("://")[2])))
    file, part = split_part(Path(source))
    if not part:
        return file.stem
    return f"{file.stem}_{'page' * (file.suffix.lower() == '.pdf')}{_plain(part)}"


def stored_name(name: str) -> str:
    """A study holds a drawing as pixels, since the fonts of another computer would change it."""
    return f"{stem_of(name)}.png" if is_drawing(Path(name)) else name


def pages_of(path: Path) -> list[Path]:
    """Each page of a PDF that has several; any other path as it is."""
    if path.suffix.lower() != ".pdf":
        return [path]
    from gazecast.media.pdf import page_count

    if (count := page_count(path)) == 1:
        return [path]
    return [path.with_name(f"{path.name}#{number}") for number in range(1, count + 1)]


def _plain(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text)[:_LONGEST_STEM].strip("_.") or "page"
