"""`gazecast scanpath`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    FpsOption,
    InputArgument,
    JsonOption,
    ModelOption,
    OverwriteOption,
    SetOption,
    ViewportOption,
    WhereOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    source: InputArgument,
    observers: Annotated[
        int | None,
        typer.Option("--observers", help="How many scanpaths.  [default: 1, or all of a study's]"),
    ] = None,
    fixations: Annotated[
        int | None,
        typer.Option("--fixations", help="In each.  [default: 10, or to the end of a video]"),
    ] = None,
    natural: Annotated[
        bool,
        typer.Option("--natural", help="Vary as much as real observers do, not typical paths."),
    ] = False,
    seed: Annotated[int, typer.Option("--seed", help="Another seed gives other scanpaths.")] = 0,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    viewport: ViewportOption = None,
    out: Annotated[str, out_option(".png or .csv")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Draw sequences of fixations that an observer might make, or that a study recorded."""
    from gazecast.jobs.scanpath import scanpath

    with progress_bar("Looking") as progress:
        result = scanpath(
            source,
            model=load_model(model, settings),
            where=where,
            viewport=viewport,
            observers=observers,
            fixations=fixations,
            natural=natural,
            seed=seed,
            out=out,
            overwrite=overwrite,
            fps=fps,
            progress=progress,
        )
    print_result(result, json)
