"""The one loop from many inputs to their files: resumable, in parallel, and past bad inputs."""

import secrets
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from gazecast import __version__
from gazecast.errors import GazecastError
from gazecast.files import PathLike, clear_leftovers
from gazecast.jobs.cluster import WorkerKilledError, on_cluster
from gazecast.jobs.destination import Destination, check_folder, inputs_in
from gazecast.jobs.inputs import (
    Failure,
    Input,
    as_sources,
    find_inputs,
    notes_on,
    states_of,
    with_distinct_stems,
)
from gazecast.jobs.ledger import origin_of
from gazecast.jobs.result import Result
from gazecast.jobs.text import Block
from gazecast.jobs.workers import Progress, in_parallel, worker_count
from gazecast.media.clips import checked_fps
from gazecast.media.documents import file_of, is_web_page
from gazecast.models.provider import Provider
from gazecast.words import counted

_MOST_THREADS_A_TASK = 8


@dataclass(frozen=True, eq=False)
class Batch(Result):
    """What was done with many inputs."""

    skipped: list[Path]
    """Outputs that an earlier run had made from the same input and settings."""
    failed: list[Failure]
    """Each `input` that could not be done, with its `message`."""
    passed_over: list[Path]
    """Files inside folders that are not of a kind to be opened."""

    def _body(self) -> Iterator[Block]:
        if self.skipped:
            yield f"already up to date: {counted(len(self.skipped), 'file')}"


class Task(NamedTuple):
    """One input, as its `Work` gets it."""

    item: Input
    paths: Mapping[str, Path]
    """Where to write each kind of file that is not up to date. They appear once all are whole."""
    threads: int
    """How many cores no other input needs, for decoding video."""
    progress: Progress
    """To be called often in long work, since it raises when the batch is stopped."""


class Done(NamedTuple):
    """What became of one input, besides its files."""

    notes: Sequence[str] = ()
    value: Any = None
    """For the `gather` of `BatchJob.run`, unless None."""


class Work(ABC):
    """What a command does with one input. Threads share it, and a cluster gets it pickled."""

    model: Provider
    fps: float | None
    """Given one, each folder of pictures is a clip."""

    def __post_init__(self) -> None:
        if self.fps is not None:  # Each kind of work is a frozen dataclass.
            object.__setattr__(self, "fps", checked_fps(self.fps))

    @abstractmethod
    def endings(self, source: Path) -> Mapping[str, str]:
        """For each kind of file, what follows the input's stem. May refuse the input."""

    @abstractmethod
    def settings(self) -> object:
        """What else, besides model and rate, the files depend on. Its `repr` is compared."""

    @abstractmethod
    def __call__(self, task: Task) -> Done: ...

    def gives_values(self) -> bool:
        """Whether an input must be done even when its files are up to date."""
        return False


class _Due(NamedTuple):
    item: Input
    paths: dict[str, Path]
    origin: str

    def absolute(self) -> _Due:
        paths = {kind: path.absolute() for kind, path in self.paths.items()}
        return _Due(replace(self.item, path=self.item.path.absolute()), paths, self.origin)


@dataclass(frozen=True)
class BatchJob:
    """One `Work` for each of `items`. `unread` are the sources that gave no item."""

    work: Work
    items: Sequence[Input]
    unread: Sequence[Failure]
    destination: Destination
    elsewhere: Mapping[str, Destination] = field(default_factory=dict)
    """For the kinds of file that have an option of their own."""
    passed_over: Sequence[Path] = ()

    @classmethod
    def over(
        cls,
        inputs: PathLike | Iterable[PathLike],
        work: Work,
        out: PathLike | None,
        *,
        overwrite: bool,
        elsewhere: Mapping[str, PathLike | None] | None = None,
        also_read: Iterable[Path] = (),
        skip: Callable[[Path], bool] = lambda _entry: False,
    ) -> BatchJob:
        """For files, and all that folders hold but earlier outputs and what `skip` leaves out."""
        where = Destination(out)
        items, unread, passed_over = find_inputs(
            as_sources(inputs),
            frame_folders=work.fps is not None,
            skip=lambda entry: skip(entry) or (out is not None and _is_output(entry, where)),
        )
        read = [*(item.path for item in items), *inputs_in(*work.model.files), *also_read]
        destination = Destination(out, read, overwrite=overwrite)

        def is_free(item: Input) -> bool:
            try:
                names = _names(item, work).values()
            except GazecastError, OSError:
                return True  # It fails in its turn.
            return not any(destination.is_input(destination.folder / name) for name in names)

        others = {
            kind: Destination(place, read, overwrite=overwrite)
            for kind, place in (elsewhere or {}).items()
        }
        return cls(
            work, with_distinct_stems(items, is_free), unread, destination, others, passed_over
        )

    def run(
        self,
        workers: int | None,
        scheduler: str | None,
        progress: Progress,
        gather: Callable[[Iterator[Any]], object] | None = None,
    ) -> Batch:
        """Write whatever the inputs still lack. `gather` takes their values, in order."""
        batch = Batch(skipped=[], failed=list(self.unread), passed_over=list(self.passed_over))
        due = list(self._unfinished(batch))
        paths = chain(batch.skipped, *(one.paths.values() for one in due))
        folders = {self.destination.folder, *(path.parent for path in paths)}
        for folder in folders:
            clear_leftovers(folder)
        inputs_by_note: dict[str, list[Input]] = {}
        with closing(self._outcomes(due, workers, scheduler, progress)) as outcomes:
            values = _tallied(due, outcomes, batch, inputs_by_note)
            if gather:
                gather(values)
            deque(values, maxlen=0)
        for folder in folders if scheduler else ():
            clear_leftovers(folder)  # A worker may have died meanwhile.
        notes = [self._attributed(note, items) for note, items in inputs_by_note.items()]
        notes += notes_on(self.passed_over)
        return replace(batch, notes=notes, failures=[failure.message for failure in batch.failed])

    def _attributed(self, note: str, items: Sequence[Input]) -> str:
        if len(self.items) == 1:
            return note
        more = f" and {counted(len(items) - 1, 'other')}" * (len(items) > 1)
        return f"{items[0].label}{more}: {note}"

    def _destination_of(self, kind: str) -> Destination:
        return self.elsewhere.get(kind, self.destination)

    def _unfinished(self, batch: Batch) -> Iterator[_Due]:
        model = self.work.model
        settings = __version__, model.digest(), model.viewport, self.work.fps, self.work.settings()
        for place in filter(lambda d: d.is_wanted, (self.destination, *self.elsewhere.values())):
            check_folder(place.folder)
            # A file that is claimed already gathers all the inputs, as a page does.
            if place.file and not place.paths and len(self.items) > 1:
                raise GazecastError(
                    f"{place.file}: is one file, but there are {len(self.items)} inputs; "
                    "give a folder"
                )
        for item in self.items:
            try:
                origin, paths = origin_of(_states(item), settings), self._placed(item)
                # Two kinds may share a name, as a density and its logarithm do.
                stale = {
                    kind: path
                    for kind, path in paths.items()
                    if f"{origin} {kind}" not in self._destination_of(kind).origins(path)
                }
                for kind, path in stale.items():
                    self._destination_of(kind).check(path)
            except (GazecastError, OSError) as error:
                batch.failed.append(_failure(item, error))
                continue
            batch.skipped.extend(path for kind, path in paths.items() if kind not in stale)
            if stale or self.work.gives_values():
                yield _Due(item, stale, origin)

    def _placed(self, item: Input) -> dict[str, Path]:
        names = _names(item, self.work)
        paths: dict[str, Path] = {}
        for kind in self.elsewhere.keys() & names.keys():
            paths |= self.elsewhere[kind].place({kind: names.pop(kind)})
        return (self.destination.place(names) if names else {}) | paths

    def _outcomes(
        self, due: list[_Due], workers: int | None, scheduler: str | None, progress: Progress
    ) -> Generator[Done | Failure]:
        finished = 0
        shares: dict[Path, float] = {}
        stop = threading.Event()

        def advance(item: Input, done: float, total: float) -> None:
            if stop.is_set():
                raise GazecastError("stopped")
            shares[item.path] = min(1.0, done / total) if total else 0.0
            progress(finished + sum(shares.copy().values()), len(due))

        if scheduler:
            others = {kind: d.for_other_processes() for kind, d in self.elsewhere.items()}
            remote = BatchJob(self.work, (), (), self.destination.for_other_processes(), others)
            attempt = partial(remote._attempt, 1, _unheard)
            outcomes = on_cluster(attempt, map(_Due.absolute, due), scheduler)
        else:
            spare = min(max(1, worker_count(workers) // max(1, len(due))), _MOST_THREADS_A_TASK)
            outcomes = in_parallel(partial(self._attempt, spare, advance), due, workers, stop=stop)
        for (item, *_), outcome in zip(due, outcomes, strict=True):
            shares.pop(item.path, None)
            finished += 1
            progress(finished, len(due))
            yield _failure(item, outcome) if isinstance(outcome, WorkerKilledError) else outcome

    def _attempt(
        self, threads: int, advance: Callable[[Input, float, float], None], due: _Due
    ) -> Done | Failure:
        try:
            with ExitStack() as stack:
                staged = {
                    kind: stack.enter_context(
                        self._destination_of(kind).writing(path, f"{due.origin} {kind}")
                    )
                    for kind, path in due.paths.items()
                }
                return self.work(Task(due.item, staged, threads, partial(advance, due.item)))
        except Exception as error:  # Whatever one file does, the rest of the batch goes on.
            return _failure(due.item, error)


def _names(item: Input, work: Work) -> dict[str, str]:
    return {kind: f"{item.stem}{ending}" for kind, ending in work.endings(item.path).items()}


def _unheard(_item: Input, _done: float, _total: float) -> None:
    """Progress on another machine."""


def _is_output(entry: Path, where: Destination) -> bool:
    """Whether something found in a folder of inputs is the output folder, or a batch's output."""
    place, folder = entry.resolve(), where.folder.resolve()
    if place == folder:
        return where.file is None
    return place.is_relative_to(folder) and any(where.origins(entry))


def _states(item: Input) -> object:
    # What a web page draws on may have changed.
    return secrets.token_hex(16) if is_web_page(item.source) else states_of(item.path)


def _failure(item: Input, error: Exception) -> Failure:
    cause = str(error) if isinstance(error, GazecastError | OSError) else repr(error)
    if isinstance(error, OSError) and error.filename:
        cause = f"{error.filename}: {error.strerror}"
    is_named = str(item.label if item.address else file_of(item.path).name) in cause
    return Failure(item.label, cause if is_named else f"{item.label}: {cause}")


def _tallied(
    due: list[_Due],
    outcomes: Iterator[Done | Failure],
    batch: Batch,
    inputs_by_note: dict[str, list[Input]],
) -> Iterator[Any]:
    for one, outcome in zip(due, outcomes, strict=True):
        if isinstance(outcome, Failure):
            batch.failed.append(outcome)
            continue
        batch.written.extend(one.paths.values())
        for note in dict.fromkeys(outcome.notes):
            inputs_by_note.setdefault(note, []).append(one.item)
        if outcome.value is not None:
            yield outcome.value
