"""`gazecast explain`."""

from typing import Annotated

import typer

from gazecast.cli.options import (
    FpsOption,
    InputArgument,
    JsonOption,
    OverwriteOption,
    SetOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result
from gazecast.files import DEFAULT_OUT


def command(
    source: InputArgument,
    time_s: Annotated[
        float | None,
        typer.Option("--time", help="Which frame of a video, in seconds.  [default: the middle]"),
    ] = None,
    screen: Annotated[int, typer.Option("--screen", help="Which screen of a tall page.")] = 1,
    top: Annotated[int, typer.Option("--top", help="Draw exemplars for this many blobs.")] = 3,
    model: Annotated[
        str, typer.Option("--model", "-m", help="bank, bank-neural, or a bank that you fitted.")
    ] = "bank",
    settings: SetOption = None,
    out: Annotated[str, out_option(".png")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Show why the Fixation Bank gives a frame its map."""
    from gazecast.jobs.explain import explain

    result = explain(
        source,
        model=load_model(model, settings),
        time_s=time_s,
        screen=screen,
        top=top,
        out=out,
        overwrite=overwrite,
        fps=fps,
    )
    print_result(result, json)
