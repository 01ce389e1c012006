"""Options of the commands that deliver video."""

from typing import Annotated

import typer

CodecOption = Annotated[
    str | None,
    typer.Option(
        "--codec", metavar="NAME", help="h264, hevc or av1.  [default: h264; for HDR, hevc]"
    ),
]
CrfOption = Annotated[
    float | None,
    typer.Option("--crf", help="The video's quality; lower is better and larger."),
]
PresetOption = Annotated[
    str | None,
    typer.Option(
        "--preset", metavar="NAME", help="The encoder's effort, such as medium; for av1, 0 to 13."
    ),
]
