"""`gazecast compare`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    ErrorsFromOption,
    FirstOption,
    FpsOption,
    JsonOption,
    ModelOption,
    OnOption,
    OverwriteOption,
    RegionsOption,
    RequireOption,
    SetOption,
    ViewportOption,
    WhereOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    versions: Annotated[
        list[str],
        typer.Argument(help="Two or more pictures, pages or videos; the first is the baseline."),
    ],
    regions: RegionsOption = None,
    version_regions: Annotated[
        list[str] | None,
        typer.Option(
            "--version-regions",
            metavar="FILE|NAME=X,Y,W,H",
            help="Regions that move: give this once for each version, in order.",
        ),
    ] = None,
    require: RequireOption = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on",
            metavar="[NAME=]down|up",
            help="Exit with status 3 if any region, or this one, gets this verdict. Repeatable.",
        ),
    ] = None,
    first: FirstOption = 3,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    viewport: ViewportOption = None,
    on: OnOption = None,
    errors_from: ErrorsFromOption = None,
    out: Annotated[str, out_option(".png, .csv or .html")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Compare versions of a design: each region's change, its verdict, and a ranking."""
    from gazecast.jobs.compare import compare

    with progress_bar("Comparing") as progress:
        result = compare(
            versions,
            regions or None,
            regions_by_version=version_regions or None,
            require=require,
            fail_on=fail_on,
            model=load_model(model, settings),
            where=where,
            viewport=viewport,
            on=on,
            first_fixations=first,
            errors_from=errors_from,
            out=out,
            overwrite=overwrite,
            fps=fps,
            progress=progress,
        )
    print_result(result, json)
