"""The one loop from many inputs to their files: resumable, in parallel, and past bad inputs."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gazecast import __version__
from gazecast.errors import GazecastError
from gazecast.files import clear_leftovers
from gazecast.jobs.destination import Destination, check_folder
from gazecast.jobs.formats import Format, Sink
from gazecast.jobs.inputs import Failure, Input
from gazecast.jobs.ledger import origin_of
from gazecast.jobs.result import Result
from gazecast.jobs.text import Block, counted
from gazecast.jobs.workers import Progress, in_parallel, worker_count
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.medium import Frame, Still
from gazecast.media.sources import is_clip, open_clip, pictures_in
from gazecast.models.provider import Provider

if TYPE_CHECKING:
    from collections.abc import Generator

    from gazecast.report.explorer import PageItem

_Outcome: TypeAlias = "PageItem | Failure | None"
_MOST_DECODER_THREADS = 8


@dataclass(frozen=True, eq=False)
class Batch(Result):
    """What was done with many inputs."""

    skipped: list[Path]
    """Outputs that an earlier run had made from the same input and settings."""
    failed: list[Failure]
    """Each `input` that could not be done, with its `message`."""

    def _body(self) -> Iterator[Block]:
        if self.skipped:
            yield f"already up to date: {counted(len(self.skipped), 'file')}"


class _Task(NamedTuple):
    item: Input
    paths: dict[str, Path]
    origin: str

    def absolute(self) -> "_Task":
        paths = {name: path.absolute() for name, path in self.paths.items()}
        return _Task(Input(self.item.path.absolute(), self.item.stem), paths, self.origin)


@dataclass(frozen=True)
class BatchJob:
    """How every input of one batch is predicted and written."""

    model: Provider
    formats: Mapping[str, Format]
    destination: Destination
    page: Path | None = None
    raw: bool = False
    fps: float | None = None
    decoder_threads: int = 1

    def run(
        self,
        items: Sequence[Input],
        unread: Sequence[Failure],
        workers: int | None,
        scheduler: str | None,
        progress: Progress,
    ) -> Batch:
        """Write whatever `items` still lack. `unread` are the sources that gave no item."""
        check_folder(self.destination.folder)
        if self.destination.file and self.formats and len(items) > 1:
            raise GazecastError(
                f"{self.destination.file}: is one file, but there are {len(items)} inputs; "
                "give a folder"
            )
        batch = Batch(skipped=[], failed=list(unread))
        tasks = list(self._unfinished(items, batch))
        paths = chain(batch.skipped, *(task.paths.values() for task in tasks))
        folders = {self.destination.folder, *(path.parent for path in paths)}
        for folder in folders:
            clear_leftovers(folder)
        # The cores that are not busy with an input of their own decode video.
        spare = 1 if scheduler else worker_count(workers) // max(1, len(tasks))
        job = replace(self, decoder_threads=min(max(1, spare), _MOST_DECODER_THREADS))
        with closing(job._outcomes(tasks, workers, scheduler, progress)) as outcomes:
            page_items = _tallied(tasks, outcomes, batch)
            # With no page there are no items, and asking for the first one does all the work.
            if (first := next(page_items, None)) and self.page:
                from gazecast.report.explorer import write_page

                with self.destination.writing(self.page) as staged:
                    write_page(staged, chain([first], page_items), model_name=self.model.name)
                batch.written.append(self.page)
        for folder in folders if scheduler else ():
            clear_leftovers(folder)  # A worker may have died meanwhile.
        return replace(batch, failures=[failure.message for failure in batch.failed])

    def _unfinished(self, items: Sequence[Input], batch: Batch) -> Iterator[_Task]:
        settings = __version__, self.model.digest(), self.raw, self.fps
        for item in items:
            try:
                moves, origin = is_clip(item.path), origin_of(_states(item.path), settings)
                names = {n: f"{item.stem}{kind.endings[moves]}" for n, kind in self.formats.items()}
                paths = self.destination.place(names) if names else {}
                # Two formats may share a name, as a density and its logarithm do.
                stale = {
                    name: path
                    for name, path in paths.items()
                    if f"{origin} {name}" not in self.destination.origins(path)
                }
                for path in stale.values():
                    self.destination.check(path)
            except (GazecastError, OSError) as error:
                batch.failed.append(_failure(item, error))
                continue
            batch.skipped.extend(path for name, path in paths.items() if name not in stale)
            if stale or self.page:
                yield _Task(item, stale, origin)

    def _outcomes(
        self, tasks: list[_Task], workers: int | None, scheduler: str | None, progress: Progress
    ) -> "Generator[_Outcome]":
        finished = 0
        clip_shares: dict[Path, float] = {}
        stop = threading.Event()

        def advance(item: Input, share: float) -> None:
            if stop.is_set():
                raise GazecastError("stopped")
            clip_shares[item.path] = min(1.0, clip_shares.get(item.path, 0.0) + share)
            progress(finished + sum(clip_shares.copy().values()), len(tasks))

        if scheduler:
            from gazecast.jobs.cluster import on_cluster

            remote = replace(self, destination=self.destination.for_other_processes())
            work = partial(remote._attempt, None)
            outcomes = on_cluster(work, map(_Task.absolute, tasks), scheduler)
        else:
            outcomes = in_parallel(partial(self._attempt, advance), tasks, workers, stop=stop)
        for outcome in outcomes:
            clip_shares.pop(tasks[finished].item.path, None)
            finished += 1
            progress(finished, len(tasks))
            yield outcome

    def _attempt(self, advance: Callable[[Input, float], None] | None, task: _Task) -> _Outcome:
        try:
            return self._write(task, advance)
        except Exception as error:  # Whatever one file does, the rest of the batch goes on.
            return _failure(task.item, error)

    def _write(self, task: _Task, advance: Callable[[Input, float], None] | None) -> _Outcome:
        """Write an input's files, and give its part of the page if there is one."""
        item, recorder = task.item, None
        title = (item.stem.parent / f"{item.stem.name}{item.path.suffix}").as_posix()
        medium: Clip | Still
        frames: Iterable[Frame]
        if self.page:
            from gazecast.report.explorer import ClipRecorder, picture_item
        with ExitStack() as stack:
            if is_clip(item.path):
                medium = open_clip(item.path, fps=self.fps, decoder_threads=self.decoder_threads)
                shapes = [self.model.input_shape(medium.width, medium.height)]
                if any(self.formats[name].needs_full_frames for name in task.paths):
                    shapes.append((medium.height, medium.width))
                if self.page:
                    recorder = stack.enter_context(ClipRecorder(title, medium))
                    shapes.append(recorder.shape)
                frames = read_ahead(medium, shapes)
            else:
                frames = medium = Still(item.path)
            sinks: list[Sink] = [recorder.add] if recorder else []
            for name, path in task.paths.items():
                origin = f"{task.origin} {name}"
                staged = stack.enter_context(self.destination.writing(path, origin))
                sinks.append(stack.enter_context(self.formats[name].open(staged, medium, self.raw)))
            for frame, prediction in self.model.follow(frames):
                for sink in sinks:
                    sink(frame, prediction)
                if advance and isinstance(medium, Clip):
                    advance(item, 1 / medium.frame_count if medium.frame_count else 0)
            if isinstance(medium, Still) and self.page:
                return picture_item(title, medium.picture.rgb, prediction)
            return recorder.finish() if recorder else None


def _states(source: Path) -> list[tuple[object, ...]]:
    """Changes whenever the input does, but not when a folder above it is renamed."""
    files = pictures_in(source) if source.is_dir() else [source]
    statuses = ((file.name, file.stat()) for file in files)
    # The change time catches a replacement that keeps the old size and modification time.
    return [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for name, s in statuses]


def _failure(item: Input, error: Exception) -> Failure:
    cause = str(error) if isinstance(error, GazecastError | OSError) else repr(error)
    if isinstance(error, OSError) and error.filename:
        cause = f"{error.filename}: {error.strerror}"
    return Failure(item.path, cause if item.path.name in cause else f"{item.path}: {cause}")


def _tallied(
    tasks: list[_Task], outcomes: Iterator[_Outcome], batch: Batch
) -> "Iterator[PageItem]":
    for task, outcome in zip(tasks, outcomes, strict=True):
        if isinstance(outcome, Failure):
            batch.failed.append(outcome)
            continue
        batch.written.extend(task.paths.values())
        if outcome is not None:
            yield outcome
