"""`gazecast fit`."""

from pathlib import Path
from typing import Annotated

import typer

from gazecast.cli.options import (
    JsonOption,
    ModelOption,
    OverwriteOption,
    SetOption,
    WhereOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar


def command(
    studies: Annotated[list[Path], typer.Argument(help="Study folders.")],
    out: Annotated[str, out_option(".gazecast")],
    overwrite: OverwriteOption = False,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    split: Annotated[
        str | None, typer.Option("--split", help="Fit on this split.  [default: train, if any]")
    ] = None,
    holdout: Annotated[
        float | None,
        typer.Option("--holdout", help="The share of stimuli to judge the fit on.  [default: 0.2]"),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Judge on every stimulus, by K further fits.")
    ] = None,
    extend: Annotated[
        bool, typer.Option("--extend", help="Add to a bank's exemplars instead of replacing them.")
    ] = False,
    calibration_only: Annotated[
        bool, typer.Option("--calibration-only", help="Leave the method itself as it is.")
    ] = False,
    json: JsonOption = False,
) -> None:
    """Adapt a model to your own eye tracking, and judge it on held-out stimuli."""
    from gazecast.jobs.fit import fit

    with progress_bar("Fitting") as progress:
        result = fit(
            studies,
            model=load_model(model, settings),
            where=where,
            out=out,
            overwrite=overwrite,
            split=split,
            holdout=holdout,
            folds=folds,
            extend=extend,
            calibration_only=calibration_only,
            progress=progress,
        )
    print_result(result, json)
