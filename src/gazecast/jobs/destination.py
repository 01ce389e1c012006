"""The one rule for `out`: what it names, and which files may be replaced."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from gazecast.errors import GazecastError, option
from gazecast.file_names import folded
from gazecast.files import DEFAULT_OUT, PathLike, clear_leftovers, move_over, workspace
from gazecast.jobs.ledger import Ledger, digest_of
from gazecast.media.documents import file_of
from gazecast.media.images import PICTURE_SUFFIXES
from gazecast.media.sources import VIDEO_SUFFIXES

# What is written under the first suffix of a family can be written under any of them.
_FAMILIES = (
    (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"),
    (".mp4", ".m4v", ".mov"),
    (".html", ".htm"),
)
_READ_FROM_FOLDERS = PICTURE_SUFFIXES | VIDEO_SUFFIXES | {".npy", ".npz"}
_KNOWN_SUFFIXES = _READ_FROM_FOLDERS | frozenset(
    ".gazecast .html .htm .csv .tsv .json .txt .md .toml .yaml .xml .xls .xlsx .parquet .mat .h5"
    " .pkl .pt .onnx .pdf .svg .eps .psd .docx .pptx .zip .gz .py .asc .edf".split()
)
_STUDY_PARTS = ("fixations.csv", "stimuli.csv", "study.toml")


class Destination:
    """Where one call writes. With no `out`, nowhere.

    `inputs` are files, and folders whose pictures, clips and arrays are read.
    """

    def __init__(
        self, out: PathLike | None, inputs: Iterable[Path] = (), *, overwrite: bool = False
    ) -> None:
        self.is_wanted, self.overwrite = out is not None, overwrite
        self._inputs = list(map(file_of, inputs))
        self._ledgers: dict[Path, Ledger] = {}
        self.file = Path(out) if out is not None and _names_a_file(os.fspath(out)) else None
        """The one file that `out` names, if it does not name a folder."""
        self.folder = self.file.parent if self.file else Path(out or ".")
        self.paths: dict[str, Path] = {}
        """What has been claimed, by kind."""

    def place(self, names: Mapping[str, str]) -> dict[str, Path]:
        """A path for each kind of output, given its usual name; or for the one that `out` names."""
        if self.file is None:
            return {kind: self.folder / name for kind, name in names.items() if self.is_wanted}
        for kind, name in names.items():
            if self.file.suffix.lower() in suffixes_like(name):
                return {kind: self.file}
        self._refuse_input(self.file)
        usual = ", ".join(dict.fromkeys(Path(name).suffix for name in names.values()))
        raise GazecastError(
            f"{self.file}: this cannot be written as {self.file.suffix}; give "
            f"{usual and f'a name that ends in {usual}, or '}a folder"
        )

    def claim(self, names: Mapping[str, str]) -> Destination:
        """Before the work: place and check these outputs, and clear up after killed runs."""
        self.paths = self.place(names)
        for path in self.paths.values():
            self.check(path)
        for folder in {path.parent for path in self.paths.values()}:
            clear_leftovers(folder)
        return self

    def check(self, path: Path) -> None:
        """Raise unless `path` may be written now."""
        self._refuse_input(path)
        if path.suffix.lower() in _READ_FROM_FOLDERS and _identity(path.parent) in self._given:
            raise GazecastError(f"{path}: is inside a folder that is an input; write it elsewhere")
        check_folder(path.parent)
        if not os.path.lexists(path):
            return
        mode = path.lstat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)) or path.is_dir():
            raise GazecastError(f"{path}: exists and is not a plain file; choose another name")
        if self.overwrite:
            return
        if stat.S_ISLNK(mode):
            fault = "is a link"
        elif not self.origins(path):
            was_ours = any(self._histories(path))
            fault = "was changed since gazecast wrote it" if was_ours else "exists already"
        elif not mode & stat.S_IWUSR:
            fault = "is read-only"
        else:
            return
        raise self.refusal(path, fault)

    @staticmethod
    def refusal(path: Path, fault: str) -> GazecastError:
        """The error for what only `overwrite` may replace."""
        return GazecastError(
            f"{path}: {fault}; choose another name, or give {option('overwrite', True)} to "
            "replace it"
        )

    def is_input(self, path: Path) -> bool:
        """Whether `path` is an input under any name, or is where one would be looked for."""
        if (identity := _identity(path)) is None:
            return _spelling(path) in self._absent
        return identity in self._given or identity in self._inside_given

    def origins(self, path: Path) -> set[str]:
        """What `path` was made from. Empty unless gazecast wrote it just as it is now."""
        with suppress(OSError):
            if stat.S_ISREG((status := path.lstat()).st_mode) and any(self._histories(path)):
                # Version 0.1.0 noted the size and the time in place of a digest.
                states = digest_of(path), f"{status.st_size}:{status.st_mtime_ns}"
                # Read after the file, which another run may have replaced just now.
                histories = self._histories(path)
                return {origin for h in histories for s in states for origin in h.get(s, ())}
        return set()

    @contextmanager
    def writing(self, path: Path, origin: str = "") -> Iterator[Path]:
        """Yield a hidden path to write to. It becomes `path` if the rule then still allows it."""
        with workspace(path.parent) as hidden:
            yield (staged := hidden / path.name)
            digest = digest_of(staged)
            self.check(path)
            self.record(path, origin, digest)
            move_over(staged, path)

    def record(self, path: Path, origin: str, digest: str) -> None:
        """Note what is about to become `path`."""
        name = path.relative_to(self.folder).as_posix()
        self._ledger(self.folder.resolve()).record(name, origin, digest)

    def for_other_processes(self) -> Destination:
        """The same, for workers with other working folders and other numbers for their disks."""
        inputs = (path.absolute() for path in self._inputs)
        return Destination(f"{self.folder.absolute()}{os.sep}", inputs, overwrite=self.overwrite)

    def _refuse_input(self, path: Path) -> None:
        if self.is_input(path):
            raise GazecastError(
                f"{path}: is an input, and gazecast never replaces its input; choose another name"
            )

    def _histories(self, path: Path) -> Iterator[dict[str, set[str]]]:
        """From the ledger of every folder above it, any of which an earlier `out` may have been."""
        real = path.parent.resolve() / path.name
        for folder in real.parents:
            yield self._ledger(folder).history(real.relative_to(folder).as_posix())
        if path.is_relative_to(self.folder) and not real.is_relative_to(self.folder.resolve()):
            name = path.relative_to(self.folder).as_posix()  # A subfolder is a link.
            yield self._ledger(self.folder.resolve()).history(name)

    def _ledger(self, folder: Path) -> Ledger:
        return self._ledgers.get(folder) or self._ledgers.setdefault(folder, Ledger(folder))

    @cached_property
    def _given(self) -> set[object]:
        return set(filter(None, map(_identity, self._inputs)))

    @cached_property
    def _inside_given(self) -> set[object]:
        entries = (entry for path in self._inputs if path.is_dir() for entry in path.iterdir())
        read = (entry for entry in entries if entry.suffix.lower() in _READ_FROM_FOLDERS)
        return set(filter(None, map(_identity, read)))

    @cached_property
    def _absent(self) -> set[str]:
        return {_spelling(path) for path in self._inputs if _identity(path) is None}


def inputs_in(*sources: PathLike | None) -> list[Path]:
    """What is read from files, studies and folders of maps, as inputs for a `Destination`."""
    inputs = []
    for path in (Path(source).absolute() for source in sources if source is not None):
        if not path.is_dir():
            inputs.append(path)
            continue
        folders = [path]
        if (path / "stimuli").is_dir():
            inputs += [path / name for name in _STUDY_PARTS]
            folders = [path / "stimuli", path / "maps"]
        for folder in folders:
            below = (*folder.glob("[!.]*/"), *folder.glob("[!.]*/[!.]*/"))
            inputs += [folder, *(inner for inner in below if inner.name != DEFAULT_OUT)]
    return inputs


def suffixes_like(name: str) -> tuple[str, ...]:
    """The suffixes under which the output that is usually called `name` can be written."""
    suffix = Path(name).suffix.lower()
    return next((family for family in _FAMILIES if suffix in family), (suffix,))


def check_folder(folder: Path) -> None:
    """Raise unless files can be made in `folder`, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise GazecastError(f"{nearest}: is a file; give a folder to write to")
    if not os.access(nearest, os.W_OK):
        raise GazecastError(f"{nearest}: this folder may not be written to")


def _names_a_file(out: str) -> bool:
    if not out:
        raise GazecastError(f"{option('out')} is empty; give a file or a folder")
    is_folder = os.path.basename(out) in ("", ".") or Path(out).is_dir()  # noqa: PTH119
    return not is_folder and Path(out).suffix.lower() in _KNOWN_SUFFIXES


def _identity(path: Path) -> object:
    """The same for every link to a file, and every spelling of its name."""
    try:
        status = path.stat()
    except OSError:
        return None
    # Some network and cloud drives on Windows give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else _spelling(path)


def _spelling(path: Path) -> str:
    return folded(os.path.realpath(path))
