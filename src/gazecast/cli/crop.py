"""`gazecast crop`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any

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
)
from gazecast.cli.printing import print_result, progress_bar

if TYPE_CHECKING:
    from gazecast.jobs.result import Result


def _text(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


def command(
    inputs: Annotated[
        list[str],
        typer.Argument(help="Pictures, videos, PDFs, folders or web pages; - reads a video pipe."),
    ],
    aspect: Annotated[
        str | None, _text("--aspect", "W:H", "The largest window of this shape.")
    ] = None,
    size: Annotated[str | None, _text("--size", "WxH", "A window of this many pixels.")] = None,
    resize: Annotated[
        str | None, _text("--resize", "WxH", "Deliver this size. Alone, it makes a thumbnail.")
    ] = None,
    layout: Annotated[
        str,
        _text("--layout", "NAME", "window; split, for two people; or pad, on a blurred ground."),
    ] = "window",
    keep: Annotated[
        list[str] | None,
        _text("--keep", "FILE|X,Y,W,H", "Regions that must stay inside. Repeatable."),
    ] = None,
    poster: Annotated[
        bool, typer.Option("--poster", help="Of a clip, give one frame as a picture.")
    ] = False,
    delay_s: Annotated[
        float | None,
        _text("--delay", "SECONDS", "How far the camera sees ahead.  [default: 2; in a pipe, 1]"),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            "--out",
            "-o",
            metavar="PATH",
            help="A folder, one picture or .mp4, or - for a pipe.",
        ),
    ] = None,
    overwrite: OverwriteOption = False,
    path_csv: Annotated[
        str | None, _text("--path-csv", "PATH", "Write the window in each frame, as --out does.")
    ] = None,
    codec: CodecOption = None,
    crf: CrfOption = None,
    preset: PresetOption = None,
    quality: Annotated[int, _text("--quality", "1-100", "Of a JPEG or WebP.")] = 95,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    fps: FpsOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Crop to what people look at; in a video, with a steady camera.

    Without --out, the window is only printed.
    """
    from gazecast.jobs.crop import crop, crop_many
    from gazecast.jobs.inputs import is_one_input
    from gazecast.media.sources import PIPE

    with progress_bar("Cropping") as progress:
        options: dict[str, Any] = {
            "aspect": aspect,
            "size": size,
            "resize": resize,
            "layout": layout,
            "keep": keep or None,
            "poster": poster,
            "delay_s": delay_s,
            "model": load_model(model, settings),
            "where": where,
            "out": out,
            "overwrite": overwrite,
            "path_csv": path_csv,
            "codec": codec,
            "crf": crf,
            "preset": preset,
            "quality": quality,
            "fps": fps,
            "progress": progress,
        }
        if is_one_input(inputs, fps) and not scheduler:
            result: Result = crop(inputs[0], **options)
        else:
            result = crop_many(inputs, workers=workers, scheduler=scheduler, **options)
    with redirect_stdout(sys.stderr if out == PIPE else sys.stdout):
        print_result(result, json)
