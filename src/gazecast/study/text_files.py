"""Reading a text file in any usual encoding, plain or gzipped, in runs of whole lines."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import charset_normalizer

from gazecast.errors import GazecastError
from gazecast.files import file_state
from gazecast.limits import MAX_LINE_CHARS, MAX_TABLE_BYTES

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ENCODING_SAMPLE_BYTES = 1 << 25
_HIGH_BYTES = bytes(range(128, 256))
_BLOCK_CHARS = 1 << 24
_MAX_LINES_IN_A_CELL = 200
HEAD_LINES = 200
GZIP_MAGIC = b"\x1f\x8b"


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its kind."""
    try:
        with path.open("rb") as file:
            return file.read(512)
    except OSError as error:
        raise GazecastError(f"{path}: cannot read the file: {error.strerror}.") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a text file, plain or gzipped. Failures to read it become a GazecastError."""
    try:
        opener = gzip.open if first_bytes(path).startswith(GZIP_MAGIC) else open
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise GazecastError(f"{path}: past the limit of {MAX_TABLE_BYTES >> 30} GB a table.")
        encoding = _encoding(path.absolute(), opener, file_state(path))
        if encoding is None:
            raise GazecastError(f"{path}: this is not text. Save it as UTF-8.")
        with opener(path, "rt", encoding=encoding) as text:
            yield text
    except UnicodeError as error:
        raise GazecastError(f"{path}: cannot read the text ({error}). Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GazecastError(f"{path}: cannot read the file: {cause}.") from None


@lru_cache(maxsize=1)
def _encoding(path: Path, opener: Any, _version: object) -> str | None:
    """Remembered, since a file is opened for its kind, for its header and for its rows."""
    with opener(path, "rb") as file:
        # The sample must not end in the middle of a character.
        sample = file.read(_ENCODING_SAMPLE_BYTES).rstrip(_HIGH_BYTES)
    match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=2).best()
    return None if match is None else match.encoding.replace("utf_8", "utf_8_sig")


def text_blocks(path: Path, *, skip_lines: int = 0) -> Iterator[tuple[int, str]]:
    """Yield the file in runs of whole lines, each with the number of its first line."""
    with open_text(path) as text:
        line = 1 + sum(1 for _ in islice(text, skip_lines))
        while block := text.read(_BLOCK_CHARS):
            block += (rest := text.readline(MAX_LINE_CHARS))
            if len(rest) == MAX_LINE_CHARS:
                raise GazecastError(
                    f"{path}: a line is past the limit of {len(rest):,} characters."
                )
            if '"' in block and block.count('"') % 2:
                block += _rest_of_quoted_cell(text)
            yield line, block
            line += block.count("\n")


def _rest_of_quoted_cell(text: TextIO) -> str:
    lines = []
    for line in islice(text, _MAX_LINES_IN_A_CELL):
        lines.append(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


def head_lines(path: Path) -> tuple[str, ...]:
    """The first lines of a text file."""
    with open_text(path) as text:
        lines = [text.readline(1 << 20) for _ in range(HEAD_LINES)]
    return tuple(line.rstrip("\n") for line in lines if line)
