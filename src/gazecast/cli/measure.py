"""`gazecast measure`."""

from pathlib import Path
from typing import Any

import click

from gazecast.cli import options
from gazecast.cli.options import repeatable, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@click.argument("study", type=Path, help="A study folder.")
@repeatable(
    "--regions",
    "--region",
    "-r",
    metavar="FILE|NAME=X,Y,W,H",
    help="A JSON, CSV or mask file, or a typed box or polygon. In a file, regions may "
    "have a stimulus and a time_s. Repeatable.  [default: the whole stimulus]",
)
@repeatable(
    "--model",
    "-m",
    "models",
    metavar="MODEL",
    help="Add this model's value at each fixation, and its scanpaths. Repeatable.",
)
@options.where
@single("--by", metavar="COLUMN", help="Map and test this column's levels.")
@single("--seed", default=0, help="For control points, pairs and permutations.")
@options.out(".csv or .png", default=DEFAULT_OUT)
@options.overwrite
@options.workers
@options.json
def command(json: bool, **given: Any) -> None:
    """Turn a study's gaze into tables by fixation and by trial, and test its conditions."""
    from gazecast.jobs.measure import measure

    with progress_bar("Measuring") as progress:
        result = measure(progress=progress, **given)
    print_result(result, json)
