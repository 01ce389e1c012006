"""Results, errors and progress bars on the terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from gazecast.jobs.text import as_json, printable, write_text

if TYPE_CHECKING:
    from gazecast.jobs.result import Result

_BAR_DELAY_S = 0.5
"""A shorter job needs no bar, and loading one would add a fifth to its time."""
_BAR_INTERVAL_S = 0.1


def print_result(result: Result, json: bool) -> None:
    """Print any result, and exit with its status if it has failed."""
    if json:
        print_json(result.to_dict())
    else:
        write_text(result._blocks(), sys.stdout)
    for failure in result.failures:
        print_error(failure)
    if len(result.failures) > 1:
        print_error(f"{len(result.failures)} inputs failed")
    if status := result._exit_status():
        raise click.exceptions.Exit(status)


def print_json(value: object) -> None:
    """Print in UTF-8, whatever the console's encoding."""
    click.echo(as_json(value).encode() if hasattr(sys.stdout, "buffer") else as_json(value))


def print_error(message: object) -> None:
    """Print to standard error."""
    print(f"gazecast: {printable(str(message))}", file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float], None]]:
    """Yield a `jobs.workers.Progress` that draws on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    ended, latest = threading.Event(), dict[str, Any](total=None)
    drawing = threading.Thread(target=_draw_bar, args=(label, latest, ended), daemon=True)
    drawing.start()
    try:
        yield lambda done, total: latest.update(completed=done, total=total)
    finally:
        ended.set()
        drawing.join()


def _draw_bar(label: str, latest: dict[str, Any], ended: threading.Event) -> None:
    if ended.wait(_BAR_DELAY_S):
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, auto_refresh=False
    ) as bar:
        task = bar.add_task(label, **latest)
        while not ended.wait(_BAR_INTERVAL_S):
            bar.update(task, refresh=True, **latest)
