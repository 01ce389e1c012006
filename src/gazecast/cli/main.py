"""The `gazecast` command."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import typer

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
    "foveate": "foveate",
    "explain": "explain",
    "evaluate": "evaluate",
    "import": "importing",
    "fit": "fit",
    "models": "models",
}
# The flags that are not spelled like their keywords, for messages.
FLAGS = {
    "columns": "--column",
    "first_fixations": "--first",
    "formats": "--format",
    "metrics": "--metric",
    "models": "--model",
    "regions_by_version": "--version-regions",
    "settings": "--set",
    "time_s": "--time",
}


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
        app.command(name)(import_module(f"gazecast.cli.{COMMAND_MODULES[name]}").command)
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
