"""`gazecast foveate`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    FpsOption,
    InputArgument,
    JsonOption,
    ModelOption,
    OverwriteOption,
    SetOption,
    WhereOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError
from gazecast.files import DEFAULT_OUT


def command(
    source: InputArgument,
    out: Annotated[str, out_option("picture or .mp4")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    at: Annotated[
        list[str] | None,
        typer.Option(
            "--at", metavar="X,Y", help="A gaze point. Repeatable.  [default: the centre]"
        ),
    ] = None,
    follow: Annotated[
        bool,
        typer.Option(
            "--follow", help="Move the eye as the model predicts, or as a study recorded."
        ),
    ] = False,
    field_deg: Annotated[
        float | None, typer.Option(help="The angle that the width spans.  [default: 30]")
    ] = None,
    px_per_degree: Annotated[float | None, typer.Option(help="Instead of --field-deg.")] = None,
    width_cm: Annotated[float | None, typer.Option(help="The width as shown.")] = None,
    distance_cm: Annotated[float | None, typer.Option(help="The viewing distance.")] = None,
    half_resolution_deg: Annotated[
        float, typer.Option(help="The eccentricity at which resolution halves.")
    ] = 2.3,
    fixations: Annotated[int, typer.Option(help="For --follow on a picture.")] = 10,
    seed: Annotated[int, typer.Option(help="For --follow.")] = 0,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Show a picture or video as the eye resolves it: sharp only where it looks."""
    from gazecast.jobs.foveate import foveate_file
    from gazecast.vision.foveation import Viewing

    ways = [value is not None for value in (field_deg, px_per_degree, width_cm)]
    if sum(ways) > 1 or (width_cm is None) != (distance_cm is None):
        raise GazecastError(
            "give one of --field-deg, --px-per-degree, or --width-cm with --distance-cm"
        )
    if width_cm is not None and distance_cm is not None:
        field_deg = Viewing.from_screen(width_cm=width_cm, distance_cm=distance_cm).field_deg
    field_deg = Viewing.field_deg if field_deg is None else field_deg
    with progress_bar("Foveating") as progress:
        result = foveate_file(
            source,
            out=out,
            overwrite=overwrite,
            at=[_point(text) for text in at or []],
            follow=follow,
            viewing=Viewing(field_deg, px_per_degree, half_resolution_deg),
            model=load_model(model, settings) if follow else None,
            where=where,
            fixations=fixations,
            seed=seed,
            fps=fps,
            progress=progress,
        )
    print_result(result, json)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.strip("() ").replace(",", " ").split())
    except ValueError:
        raise GazecastError(f"--at takes X,Y in pixels, such as 320,240, not '{text}'") from None
    return x, y
