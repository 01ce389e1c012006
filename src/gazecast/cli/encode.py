"""`gazecast encode`."""

from pathlib import Path
from typing import Any

from gazecast.cli import options
from gazecast.cli.options import arguments, load_model, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@arguments("clips", type=Path, help="Videos, or folders of them.")
@options.codec
@options.crf
@options.preset
@single("--strength", default=1.0, help="How far bits move; 0 for a plain encode.")
@options.out(".mp4")
@options.overwrite
@single(
    "--offsets",
    metavar="PATH",
    help="Write the quantiser offsets, as --out does. Without --out, only those.",
)
@options.model
@options.settings
@options.where
@options.fps
@options.workers
@options.scheduler
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Encode video with its bits spent where people look."""
    from gazecast.jobs.encode import encode

    if given["out"] is None and given["offsets"] is None:
        given["out"] = DEFAULT_OUT
    with progress_bar("Encoding") as progress:
        result = encode(model=load_model(model, settings), progress=progress, **given)
    print_result(result, json)
