"""The one exception that stands for bad input, and how a message names an option."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

# Not a context variable, which worker threads would not inherit.
_flags: Mapping[str, str] | None = None


class GazecastError(ValueError):
    """Something the user can put right. The message names the cause.

    >>> try:
    ...     gazecast.load().predict("absent.jpg")
    ... except gazecast.GazecastError as error:
    ...     print(error)
    absent.jpg: No such file or directory
    """


def option(keyword: str, value: object = None) -> str:
    """An option as this user would type it: a keyword in Python, and a flag in a command.

    Call it while making the error or note, not at import.

    >>> option("time_unit"), option("screen", (1920, 1080))
    ('`time_unit`', '`screen=(1920, 1080)`')
    >>> with naming_flags({"columns": "--column"}):
    ...     option("screen", (1920, 1080)), option("columns", {"x": "NAME"}), option("raw", True)
    ('--screen 1920x1080', '--column x=NAME', '--raw')
    """
    if _flags is None:
        return f"`{keyword}`" if value is None else f"`{keyword}={value!r}`"
    flag = _flags.get(keyword, f"--{keyword.replace('_', '-')}")
    if value is None or value is True:
        return flag
    if isinstance(value, Mapping):
        return " ".join(f"{flag} {name}={text}" for name, text in value.items())
    if isinstance(value, tuple):
        value = ("x" if len(value) == 2 else ",").join(map(str, value))
    return f"{flag} {value}"


@contextmanager
def naming_flags(flags: Mapping[str, str]) -> Iterator[None]:
    """Make `option` give flags. `flags` has those that are not spelled like their keywords."""
    global _flags
    before, _flags = _flags, flags
    try:
        yield
    finally:
        _flags = before
