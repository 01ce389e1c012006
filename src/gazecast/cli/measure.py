"""`gazecast measure`."""

from pathlib import Path
from typing import Annotated

import typer

from gazecast.cli.options import JsonOption, OverwriteOption, WhereOption, WorkersOption, out_option
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    study: Annotated[Path, typer.Argument(metavar="STUDY", help="A study folder.")],
    regions: Annotated[
        list[str] | None,
        typer.Option(
            "--regions",
            "--region",
            "-r",
            metavar="FILE|NAME=X,Y,W,H",
            help="A JSON, CSV or mask file, or a typed box or polygon. In a file, regions may "
            "have a stimulus and a time_s. Repeatable.  [default: the whole stimulus]",
        ),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="Add this model's value at each fixation, and its scanpaths. Repeatable.",
        ),
    ] = None,
    where: WhereOption = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Map and test this column's levels.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For control points, pairs and permutations.")] = 0,
    out: Annotated[str, out_option(".csv or .png")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Turn a study's gaze into tables by fixation and by trial, and test its conditions."""
    from gazecast.jobs.measure import measure

    with progress_bar("Measuring") as progress:
        result = measure(
            study,
            regions or None,
            models=models or None,
            where=where,
            by=by,
            seed=seed,
            out=out,
            overwrite=overwrite,
            workers=workers,
            progress=progress,
        )
    print_result(result, json)
