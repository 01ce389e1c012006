"""Results, errors and progress bars on the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from gazecast.jobs.text import as_json, printable, write_text

if TYPE_CHECKING:
    from gazecast.jobs.result import Result


def print_result(result: "Result", json: bool) -> None:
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
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
