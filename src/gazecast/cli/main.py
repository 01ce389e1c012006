"""The `gazecast` command."""

import atexit
import gc
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

import click

from gazecast import __version__
from gazecast.cli.printing import print_error
from gazecast.errors import GazecastError, naming_flags

# Each module has a function `command`, and imports nothing heavy until that runs.
COMMAND_MODULES = {
    "demo": "demo",
    "predict": "predict",
    "regions": "regions",
    "compare": "compare",
    "scanpath": "scanpath",
    "crop": "crop",
    "encode": "encode",
    "foveate": "foveate",
    "explain": "explain",
    "evaluate": "evaluate",
    "import": "importing",
    "measure": "measure",
    "fit": "fit",
    "models": "models",
}
# The flags that are not spelled like their keywords, for messages.
FLAGS = {
    "columns": "--column",
    "delay_s": "--delay",
    "first_fixations": "--first",
    "formats": "--format",
    "metrics": "--metric",
    "models": "--model",
    "regions_by_version": "--version-regions",
    "settings": "--set",
    "time_s": "--time",
}

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_INTERRUPTED = 130


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a second value for an option that takes one, where Click would drop the first."""
        for given, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            is_single = isinstance(given, click.Option) and not (given.multiple or given.is_flag)
            if is_single and count > 1:
                raise GazecastError(
                    f"{given.opts[0]} is given {count} times, but {self.name} takes one; "
                    "keep one, or run it once for each with its own --out"
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """Give an interrupt the status that shells expect, where Click would give 1."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In our order, not the alphabet's."""
        return list(self.commands)


@cache
def command_named(name: str) -> click.Command:
    """One command. It is cached, as Click takes the options off the function that it is given."""
    module = import_module(f"gazecast.cli.{COMMAND_MODULES[name]}")
    return click.command(name, cls=_Command)(module.command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if arguments is None:
        # The process is ours. Searching its modules for garbage, as they load and again as it
        # ends, would take a fifth of a short command's time.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Commands spread files over the cores themselves; BLAS threads would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the terminal.
    names = [name for name in arguments[:1] if name in COMMAND_MODULES] or COMMAND_MODULES
    app = _Commands(
        commands=[command_named(name) for name in names],
        help="Predict where people will look in an image or a video.",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    click.version_option(__version__, message="%(prog)s %(version)s", help="Show the version.")(app)
    try:
        with naming_flags(FLAGS):
            app(arguments, prog_name="gazecast")
    except SystemExit as stop:
        return int(stop.code or 0)
    except (GazecastError, OSError) as error:
        print_error(error)
        return 1
    except MemoryError:
        print_error("there is not enough memory for this input")
        return 1
    return 0
