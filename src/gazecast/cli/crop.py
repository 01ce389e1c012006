"""`gazecast crop`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from gazecast.cli import options
from gazecast.cli.options import arguments, flag, load_model, repeatable, single
from gazecast.cli.printing import print_result, progress_bar

if TYPE_CHECKING:
    from gazecast.jobs.result import Result


@arguments("inputs", help="Pictures, videos, PDFs, folders or web pages; - reads a video pipe.")
@single("--aspect", metavar="W:H", help="The largest window of this shape.")
@single("--size", metavar="WxH", help="A window of this many pixels.")
@single("--resize", metavar="WxH", help="Deliver this size. Alone, it makes a thumbnail.")
@single(
    "--layout",
    metavar="NAME",
    default="window",
    help="window; split, for two people; or pad, on a blurred ground.",
)
@repeatable("--keep", metavar="FILE|X,Y,W,H", help="Regions that must stay inside. Repeatable.")
@flag("--poster", help="Of a clip, give one frame as a picture.")
@single(
    "--delay",
    "delay_s",
    type=float,
    metavar="SECONDS",
    help="How far the camera sees ahead.  [default: 2; in a pipe, 1]",
)
@single("--out", "-o", metavar="PATH", help="A folder, one picture or .mp4, or - for a pipe.")
@options.overwrite
@single("--path-csv", metavar="PATH", help="Write the window in each frame, as --out does.")
@options.codec
@options.crf
@options.preset
@single("--quality", metavar="1-100", default=95, help="Of a JPEG or WebP.")
@options.model
@options.settings
@options.where
@options.fps
@options.workers
@options.scheduler
@options.json
def command(
    inputs: list[str],
    model: str | None,
    settings: list[str] | None,
    workers: int | None,
    scheduler: str | None,
    json: bool,
    **given: Any,
) -> None:
    """Crop to what people look at; in a video, with a steady camera.

    Without --out, the window is only printed.
    """
    from gazecast.jobs.crop import crop, crop_many
    from gazecast.jobs.inputs import is_one_input
    from gazecast.media.sources import PIPE

    with progress_bar("Cropping") as progress:
        given |= {"model": load_model(model, settings), "progress": progress}
        if is_one_input(inputs, given["fps"]) and not scheduler:
            result: Result = crop(inputs[0], **given)
        else:
            result = crop_many(inputs, workers=workers, scheduler=scheduler, **given)
    with redirect_stdout(sys.stderr if given["out"] == PIPE else sys.stdout):
        print_result(result, json)
