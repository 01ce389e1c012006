"""The `gazecast` command."""

import atexit
import gc
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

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


class _StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, where Typer would drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for given, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            is_single = isinstance(given, TyperOption) and not (given.multiple or given.is_flag)
            if is_single and count > 1:
                raise GazecastError(
                    f"{given.opts[0]} is given {count} times, but {self.name} takes one; "
                    "keep one, or run it once for each with its own --out"
                )
        return super().parse_args(ctx, args)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"gazecast {__version__}")
        raise typer.Exit


def _gazecast(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, help="Show the version."
    ),
) -> None:
    """Predict where people will look in an image or a video."""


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
    app = typer.Typer(
        callback=_gazecast,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in arguments[:1] if name in COMMAND_MODULES] or COMMAND_MODULES:
        module = import_module(f"gazecast.cli.{COMMAND_MODULES[name]}")
        app.command(name, cls=_StrictCommand)(module.command)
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
