"""`gazecast predict`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    FpsOption,
    JsonOption,
    ModelOption,
    OverwriteOption,
    SchedulerOption,
    SetOption,
    ViewportOption,
    WhereOption,
    WorkersOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    inputs: Annotated[
        list[str], typer.Argument(help="Pictures, videos, PDFs, folders of these, or web pages.")
    ],
    model: ModelOption = None,
    out: Annotated[str, out_option("picture, .mp4, .npy, .npz or .html")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format",
            "-f",
            help="overlay, fog, map, array or html. Repeatable.  [default: overlay]",
        ),
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="The method's map, before calibration.")
    ] = False,
    settings: SetOption = None,
    where: WhereOption = None,
    viewport: ViewportOption = None,
    fps: FpsOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Predict where people will look, as overlays, maps, arrays or a page."""
    from gazecast.jobs.predict import predict

    with progress_bar("Predicting") as progress:
        result = predict(
            inputs,
            model=load_model(model, settings),
            where=where,
            viewport=viewport,
            out=out,
            overwrite=overwrite,
            formats=formats or None,
            raw=raw,
            fps=fps,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    print_result(result, json)
