"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gazecast.errors import GazecastError

if TYPE_CHECKING:
    from gazecast.models.provider import Provider

# Text, since a Path would drop the slashes of an address.
InputArgument = Annotated[
    str, typer.Argument(metavar="INPUT", help="A picture, a video, deck.pdf#3 or a web page.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A name from 'gazecast models', a model file, a folder of maps, or a study "
        "folder for its recorded gaze.  [default: neural]",
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the model. Repeatable."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where",
        metavar="TEST",
        help='Use a part of the study, such as "group=A" or "ordinal<=3". Repeatable.',
    ),
]
OverwriteOption = Annotated[
    bool,
    typer.Option("--overwrite", help="Also replace files that are your own, or that you edited."),
]
RegionsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--regions",
        "--region",
        "-r",
        metavar="FILE|NAME=X,Y,W,H",
        help="A JSON, CSV or mask file, a typed box or polygon, or on a web page "
        "NAME=css:SELECTOR. Repeatable.  "
        "[default: the hot spots]",
    ),
]
RequireOption = Annotated[
    list[str] | None,
    typer.Option(
        "--require",
        metavar="RULE",
        help='Exit with status 3 unless a share meets this, such as "button>=5%". Repeatable.',
    ),
]
FirstOption = Annotated[
    int, typer.Option("--first", help="How many fixations count as the first few.")
]
ErrorsFromOption = Annotated[
    Path | None,
    typer.Option(
        "--errors-from", metavar="STUDY", help="Measure the model's error on this study first."
    ),
]
FpsOption = Annotated[
    float | None, typer.Option("--fps", help="Read a folder of pictures as one clip at this rate.")
]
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
ViewportOption = Annotated[
    str | None,
    typer.Option(
        "--viewport",
        metavar="WxH|phone|desktop|whole",
        help="How much of a page shows at once.  [default: the likeliest]",
    ),
]
OnOption = Annotated[
    str | None,
    typer.Option("--on", metavar="PAGE@X,Y[,W,H]", help="Judge a banner in this place on a page."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", help="How many cores to use.  [default: all]")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."),
]


def out_option(files: str) -> Any:
    """`--out`, for a command that can write `files`. It is text, as a Path drops a last slash."""
    return typer.Option("--out", "-o", metavar="PATH", help=f"A folder, or one {files} file.")


def parse_settings(assignments: list[str] | None) -> dict[str, str]:
    """The names and values given with `--set`."""
    settings: dict[str, str] = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise GazecastError(f"--set takes NAME=VALUE, such as alpha=2, not '{assignment}'")
        name = name.strip().lower().replace("-", "_")
        if settings.setdefault(name, value.strip()) != value.strip():
            raise GazecastError(f"--set gives {name} two values; keep one")
    return settings


def load_model(model: str | None, assignments: list[str] | None) -> "Provider":
    """The model that `--model` and `--set` describe."""
    from gazecast.models.registry import load

    return load(model, **parse_settings(assignments))
