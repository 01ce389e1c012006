"""Spreading work over a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from gazecast.errors import GazecastError
from gazecast.library_threads import NO_LIBRARY_THREADS

_CONNECT_TIMEOUT_S = 10
_IN_FLIGHT_A_THREAD = 4


class WorkerKilledError(GazecastError):
    """Stands where the result of an item would, had it not killed whichever worker took it."""


def on_cluster[T, R](
    work: Callable[[T], R], items: Iterable[T], scheduler: str
) -> Iterator[R | WorkerKilledError]:
    """As `workers.in_parallel`, on a cluster whose workers have gazecast and see the same files."""
    with _connected(scheduler) as client:
        # Sent once, as a task and not as data, so that Dask can make it again if a worker dies.
        shared_work = client.submit(_Parcel(work).open, pure=False)

        def start(item: T) -> tuple[T, Any]:
            return item, client.submit(_run, shared_work, _Parcel(item), pure=False)

        waiting, pending = iter(items), deque[tuple[T, Any]]()
        while True:
            room = _IN_FLIGHT_A_THREAD * max(1, sum(client.nthreads().values())) - len(pending)
            pending.extend(map(start, islice(waiting, max(0, room))))
            if not pending:
                return
            item, future = pending.popleft()
            if not isinstance(result := _result(future), WorkerKilledError):
                yield result
                continue
            # Dask blames every task that a dying worker held, so each is tried again alone. The
            # other results are fetched first, or Dask would make them again beside the suspect.
            settled = [(item, result), *((other, _result(future)) for other, future in pending)]
            pending.clear()
            if shared_work.status == "error":
                raise GazecastError("the Dask workers die before they have loaded the model")
            for item, result in settled:
                yield _result(start(item)[1]) if isinstance(result, WorkerKilledError) else result


def _connected(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise GazecastError(
            "a scheduler needs the dask extra: in the project's folder, run pip install '.[dask]'"
        ) from None
    try:
        return Client(scheduler, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GazecastError(f"cannot reach the Dask scheduler at {scheduler} ({error})") from None


def _result(future: Any) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return WorkerKilledError("kills each Dask worker that takes it; it may need more memory")
    finally:
        future.release()


class _Parcel:
    """Keeps Dask from taking a value apart in search of tasks."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def open(self) -> Any:
        return self._content


def _run[R](work: Callable[[Any], R], item: _Parcel) -> R:
    with NO_LIBRARY_THREADS:  # As on threads, so that sums are the same to the last bit.
        return work(item.open())
