"""Holding libraries to one thread while gazecast computes.

BLAS's threads wait for one another by spinning. Where another process does the same, the many small
products of a model take up to sixty times as long.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import lru_cache

import cv2
from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """A limit is process-wide: the first to enter sets it, and the last to leave lifts it."""

    def __init__(self, limit: Callable[[], AbstractContextManager[object]]) -> None:
        # Re-entrant, as the garbage collector may close an abandoned batch at any time.
        self._lock, self._inside, self._undo = threading.RLock(), 0, ExitStack()
        self._limit = limit

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._undo.enter_context(self._limit())

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._undo.close()


@lru_cache(maxsize=1)
def _loaded_blas(_modules_imported: int) -> ThreadpoolController:
    """The search is too slow to repeat for each frame, and only an import brings another BLAS."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _one_thread_each() -> Iterator[None]:
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with ONE_BLAS_THREAD:
            yield
    finally:
        cv2.setNumThreads(before)


ONE_BLAS_THREAD = _SharedLimit(lambda: _loaded_blas(len(sys.modules)).limit(limits=1))
NO_LIBRARY_THREADS = _SharedLimit(_one_thread_each)
"""OpenCV too, for batches, whose workers need every core."""
