"""Remembering which files gazecast wrote, and from what."""

import hashlib
import json
import threading
from contextlib import suppress
from pathlib import Path

from gazecast.file_names import folded
from gazecast.files import lock

LEDGER_NAME = ".gazecast-done"

_ONE_THREAD_AT_A_TIME = threading.Lock()


class Ledger:
    """A folder's record of outputs. A line has a relative name, an origin and a content digest.

    A result that is too small for a file of its own stands in place of the digest.

    Lines are only ever added, each before its file appears. So whichever of two runs comes last,
    and wherever one is killed, what is on disk has a true line.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER_NAME
        self._origins: dict[str, dict[str, set[str]]] = {}
        self._bytes_read = 0

    def history(self, name: str) -> dict[str, set[str]]:
        """Each content that `name` was written with, and the origins that gave it."""
        with _ONE_THREAD_AT_A_TIME:
            self._catch_up()
            return dict(self._origins.get(_key(name), {}))

    def content(self, name: str, origin: str) -> str | None:
        """What `name` was first written with from `origin`."""
        return next((text for text, known in self.history(name).items() if origin in known), None)

    def record(self, name: str, origin: str, digest: str) -> None:
        """Note an output, unless the same is known."""
        if origin in self.history(name).get(digest, ()) or self._path.is_symlink():
            return
        # In a shared folder the ledger may be another user's. The output then counts as foreign.
        with suppress(PermissionError), _ONE_THREAD_AT_A_TIME, self._path.open("ab") as file:
            lock(file)
            # The break comes first, in case a kill or a full disk cut the last line short.
            file.write(f"\n{json.dumps([name, origin, digest])}".encode())

    def _catch_up(self) -> None:
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._bytes_read)
            news = file.read()
            # The last line may still be growing, so it is read again next time.
            self._bytes_read += max(news.rfind(b"\n"), 0)
            for line in news.splitlines():
                with suppress(ValueError, TypeError, AttributeError):
                    name, origin, state = json.loads(line)
                    states = self._origins.setdefault(_key(name), {})
                    states.setdefault(state, set()).add(origin)


def _key(name: str) -> str:
    """A folder may be copied to another system. Names that this merges still differ in content."""
    return folded(name.replace("\\", "/"))


def digest_of(path: Path) -> str:
    """Stands for a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def origin_of(*facts: object) -> str:
    """Stands for whatever an output was made from, without revealing it."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]
