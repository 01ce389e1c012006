"""Keeping a library from taking real-time priority, which starves every other program."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def priority_kept() -> Iterator[None]:
    """Afterwards, this thread and those started meanwhile are scheduled as it was before.

    SVT-AV1 needs this: when root opens it, it raises its caller and its workers for good.
    """
    if sys.platform != "linux" or os.geteuid():
        yield
    else:
        policy, priority = os.sched_getscheduler(0), os.sched_getparam(0)
        others = _threads() - {threading.get_native_id()}
        try:
            yield
        finally:
            for thread in _threads() - others if os.sched_getscheduler(0) != policy else ():
                with suppress(ProcessLookupError):
                    os.sched_setscheduler(thread, policy, priority)


def _threads() -> set[int]:
    return {int(entry.name) for entry in Path("/proc/self/task").glob("*")}
