"""`gazecast evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from gazecast.cli.options import (
    JsonOption,
    OverwriteOption,
    SchedulerOption,
    SetOption,
    WhereOption,
    WorkersOption,
    load_model,
    out_option,
    parse_settings,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError


def command(
    studies: Annotated[list[Path], typer.Argument(metavar="STUDY...", help="Study folders.")],
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            metavar="MODEL",
            help="A name from 'gazecast models', a model file, a folder of maps made by another "
            "tool, or a study folder for its recorded gaze. Repeatable.  [default: neural]",
        ),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Score only this split, such as validation.  [default: all]")
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Score each method's map before calibration.")
    ] = False,
    out: Annotated[str | None, out_option(".csv, .json or .html")] = None,
    overwrite: OverwriteOption = False,
    metrics: Annotated[
        list[str] | None,
        typer.Option(
            "--metric",
            metavar="NAMES",
            help="auc, auc_judd, auc_borji, sauc, nss, cc, sim, kl, ig, chi2, emd, or all. "
            "Repeatable.  [default: all but emd]",
        ),
    ] = None,
    rank_by: Annotated[
        str | None, typer.Option(metavar="METRIC", help="The metric that ranks.  [default: nss]")
    ] = None,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Test only these two models, with no correction."),
    ] = None,
    best_maps: Annotated[
        bool, typer.Option("--best-maps", help="Score each metric on its own best map.")
    ] = False,
    video_width: Annotated[
        int | None,
        typer.Option(metavar="CELLS", help="Score video at this width, not on a 20 x 15 grid."),
    ] = None,
    include_seen: Annotated[
        bool, typer.Option("--include-seen", help="Also score stimuli that a model was trained on.")
    ] = False,
    tuebingen: Annotated[
        str | None,
        typer.Option(
            metavar="DIR",
            help="Score nothing: take folders of pictures, and write a model's log densities here "
            "for the MIT/Tuebingen benchmark.",
        ),
    ] = None,
    settings: SetOption = None,
    where: WhereOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Score models against recorded gaze, with intervals, tests and a report."""
    if tuebingen is not None:
        if raw or best_maps or split or where or out or len(models or []) > 1:
            raise GazecastError("--tuebingen writes one model's densities for whole folders")
        from gazecast.jobs.tuebingen import export_tuebingen

        with progress_bar("Predicting") as progress:
            batch = export_tuebingen(
                studies,
                load_model(models[0] if models else None, settings),
                out=tuebingen,
                overwrite=overwrite,
                workers=workers,
                scheduler=scheduler,
                progress=progress,
            )
        print_result(batch, json)
        return
    from gazecast.jobs.evaluate import evaluate

    with progress_bar("Scoring") as progress:
        scores = evaluate(
            studies,
            models or None,
            split=split,
            where=where,
            raw=raw,
            out=out,
            overwrite=overwrite,
            metrics=metrics,
            rank_by=rank_by,
            pair=pair,
            best_maps=best_maps,
            video_width=video_width,
            include_seen=include_seen,
            settings=parse_settings(settings),
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    print_result(scores, json)
