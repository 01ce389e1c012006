"""Spreading work over the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from gazecast.errors import GazecastError, option
from gazecast.library_threads import NO_LIBRARY_THREADS

type Progress = Callable[[float, float], None]
"""Told how much is done, and of how much."""


def no_progress(_done: float, _total: float) -> None:
    """The default `Progress`."""


def reporting[T](
    items: Iterable[T], count: int | None, progress: Progress, start: float = 0, end: float = 1
) -> Iterator[T]:
    """`items`, of which there are about `count`, while `progress` goes from `start` to `end`."""
    for index, item in enumerate(items):
        progress(start + (end - start) * min(index / (count or 1e9), 1), 1)
        yield item


def worker_count(workers: int | None = None) -> int:
    """`workers`, or by default the cores that this process may use."""
    if workers is None:
        return os.process_cpu_count() or 1
    if workers < 1:
        raise GazecastError(f"{option('workers')} must be at least 1, not {workers}")
    return workers


def in_parallel[T, R](
    work: Callable[[T], R],
    items: Iterable[T],
    workers: int | None = None,
    *,
    stop: threading.Event | None = None,
) -> Iterator[R]:
    """`map` on threads: in order, and with only a few items in flight, so memory stays flat.

    The heavy steps release the interpreter's lock, and threads share one loaded model. `stop` is
    set when no more results are wanted, as after Ctrl-C, so that long work can give up.
    """
    count = worker_count(workers)
    pending: deque[Future[R]] = deque()
    with NO_LIBRARY_THREADS:
        if count == 1:
            yield from map(work, items)
            return
        pool = ThreadPoolExecutor(count)
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * count:
                    yield _awaited(pending.popleft())
            while pending:
                yield _awaited(pending.popleft())
        finally:
            if stop:
                stop.set()
            pool.shutdown(cancel_futures=True)


def _awaited[R](future: Future[R]) -> R:
    # On Windows, Ctrl-C is not heard until a wait ends.
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()
