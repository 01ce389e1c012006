"""`gazecast encode`."""

from pathlib import Path
from typing import Annotated

import typer

from gazecast.cli.options import (
    CodecOption,
    CrfOption,
    FpsOption,
    JsonOption,
    ModelOption,
    OverwriteOption,
    PresetOption,
    SchedulerOption,
    SetOption,
    WhereOption,
    WorkersOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    clips: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.")],
    codec: CodecOption = None,
    crf: CrfOption = None,
    preset: PresetOption = None,
    strength: Annotated[
        float, typer.Option("--strength", help="How far bits move; 0 for a plain encode.")
    ] = 1.0,
    out: Annotated[str | None, out_option(".mp4")] = None,
    overwrite: OverwriteOption = False,
    offsets: Annotated[
        str | None,
        typer.Option(
            "--offsets",
            metavar="PATH",
            help="Write the quantiser offsets, as --out does. Without --out, only those.",
        ),
    ] = None,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    fps: FpsOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Encode video with its bits spent where people look."""
    from gazecast.jobs.encode import encode

    with progress_bar("Encoding") as progress:
        result = encode(
            clips,
            codec=codec,
            crf=crf,
            preset=preset,
            strength=strength,
            model=load_model(model, settings),
            where=where,
            out=DEFAULT_OUT if out is None and offsets is None else out,
            offsets=offsets,
            overwrite=overwrite,
            fps=fps,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    print_result(result, json)
