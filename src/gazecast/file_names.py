"""File names as any system takes and compares them."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?=\.|$)")


def folded(name: str | PurePath) -> str:
    """Equal for names that macOS or Windows takes for one file: in any case, however composed."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", str(name)).casefold())


def portable(text: str) -> str:
    """`text` as a name that Windows allows too.

    >>> portable("when: now?"), portable("aux.png"), portable("auxiliary.png")
    ('when_ now_', 'aux_.png', 'auxiliary.png')
    """
    return _DEVICE.sub(r"\1_", _NOT_ON_WINDOWS.sub("_", text))


def below_common_folder(paths: Sequence[PurePath]) -> dict[PurePath, str]:
    """Each path from the folder that holds them all; whole if none does, as with two drives."""
    for folder in paths[0].parents if paths else ():
        if all(path.parent.is_relative_to(folder) for path in paths):
            return {path: path.relative_to(folder).as_posix() for path in paths}
    return {path: path.as_posix() for path in paths}
