"""`gazecast crop`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    FpsOption,
    InputArgument,
    JsonOption,
    ModelOption,
    OverwriteOption,
    SetOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar


def command(
    source: InputArgument,
    aspect: Annotated[
        str | None,
        typer.Option("--aspect", metavar="W:H", help="The largest window of this shape."),
    ] = None,
    size: Annotated[
        str | None, typer.Option("--size", metavar="WxH", help="A window of this many pixels.")
    ] = None,
    out: Annotated[str | None, out_option("picture or .mp4")] = None,
    overwrite: OverwriteOption = False,
    path_csv: Annotated[
        str | None,
        typer.Option(
            "--path-csv", metavar="PATH", help="Write the window in each frame, as --out does."
        ),
    ] = None,
    model: ModelOption = None,
    settings: SetOption = None,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Crop to the window that keeps the most attention; in a video, with a steady camera.

    Without --out, the window is only printed.
    """
    from gazecast.jobs.crop import crop

    with progress_bar("Cropping") as progress:
        result = crop(
            source,
            aspect=aspect,
            size=size,
            model=load_model(model, settings),
            out=out,
            overwrite=overwrite,
            path_csv=path_csv,
            fps=fps,
            progress=progress,
        )
    print_result(result, json)
