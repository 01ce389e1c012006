"""Writing files whole or not at all, and clearing what a killed process left."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from gazecast.errors import GazecastError

type PathLike = str | os.PathLike[str]

DEFAULT_OUT, DEMO_OUT = "gazecast-out", "gazecast-demo"

_WORKSPACE = re.compile(r"\.partial-[0-9a-f]{16}")
_HALF_WRITTEN_BY_0_1 = re.compile(r"\.partial-[0-9a-f]{8}-[0-9a-f]{8}(\.\w+)?")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a hidden path of the same name, which becomes `path` only if the block succeeds."""
    with workspace(path.parent) as hidden:
        yield hidden / path.name
        move_over(hidden / path.name, path)


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Yield an empty hidden folder inside `folder`, which `clear_leftovers` leaves alone.

    An error in the block names `folder` in its place.
    """
    home, guard = _guarded_folder(folder)
    hidden = home / "new"
    try:
        with guard:
            hidden.mkdir()
            yield hidden
    except GazecastError as error:
        error.args = (str(error).replace(str(hidden), str(folder)),)
        raise
    except OSError as error:
        if isinstance(error.filename, str):
            error.filename = error.filename.replace(str(hidden), str(folder))
        raise
    finally:
        shutil.rmtree(home, ignore_errors=True)


def file_state(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    status = path.stat()
    # The change time catches a replacement that keeps the old size and modification time.
    return status.st_size, status.st_mtime_ns, _change_time(path, status), status.st_ino


def clear_leftovers(folder: Path) -> None:
    """Delete the workspaces in `folder` whose process has died."""
    for entry in folder.glob(".partial-*"):
        with suppress(OSError):
            if _HALF_WRITTEN_BY_0_1.fullmatch(entry.name):
                entry.unlink()
            elif _WORKSPACE.fullmatch(entry.name) and not entry.is_symlink():
                _remove_unless_locked(entry)


if sys.platform == "win32":
    import ctypes
    import msvcrt
    import stat
    import time

    # Nobody else can read a locked byte, so it lies past the end of the file.
    _LOCKED_BYTE = 2**31 - 2
    _LOCK_TRIES = 200

    def lock(file: IO[bytes]) -> None:
        """Wait for the lock on a file opened for appending, which is not atomic here."""
        file.seek(_LOCKED_BYTE)
        for _ in range(_LOCK_TRIES):
            with suppress(OSError):
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                return
            time.sleep(0.01)

    def move_over(new: Path, old: Path) -> None:
        """As `Path.replace`, also where `old` is read-only."""
        if old.is_file() and not old.is_symlink():
            old.chmod(stat.S_IWRITE)
        try:
            new.replace(old)
        except PermissionError:
            raise GazecastError(
                f"{old}: cannot be replaced; close any program that has it open"
            ) from None

    def _change_time(path: Path, status: os.stat_result) -> int:
        """Here `st_ctime` is the time of creation. The fourth field of FILE_BASIC_INFO is right."""
        fields = (ctypes.c_int64 * 5)()
        with suppress(OSError), path.open("rb", buffering=0) as file:
            handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
            ask = ctypes.windll.kernel32.GetFileInformationByHandleEx
            ask(handle, 0, fields, ctypes.sizeof(fields))
        return int(fields[3]) or status.st_ctime_ns

    def _remove_unless_locked(home: Path) -> None:
        # An open file cannot be deleted. The lock is made first, so a live run never lacks it.
        (home / "lock").unlink(missing_ok=(home / "new").exists())
        shutil.rmtree(home)

else:
    import fcntl

    def lock(file: IO[bytes]) -> None:
        """Wait for the lock on `file`, which lasts until it is closed or the process dies."""
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(file, fcntl.LOCK_EX)

    def move_over(new: Path, old: Path) -> None:
        """As `Path.replace`."""
        new.replace(old)

    def _change_time(path: Path, status: os.stat_result) -> int:
        return status.st_ctime_ns

    def _remove_unless_locked(home: Path) -> None:
        with (home / "lock").open("ab") as guard:
            fcntl.flock(guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(home)


def _guarded_folder(parent: Path) -> tuple[Path, IO[bytes]]:
    # Until it is locked, another run may take the folder for a leftover.
    while True:
        home = parent / f".partial-{os.urandom(8).hex()}"
        home.mkdir(parents=True)
        with suppress(FileNotFoundError):
            guard = (home / "lock").open("ab")
            lock(guard)
            if (home / "lock").exists():
                return home, guard
            guard.close()
