"""`gazecast predict`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import flag, load_model, repeatable
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@options.inputs
@options.model
@options.out("picture, .mp4, .npy, .npz or .html", default=DEFAULT_OUT)
@options.overwrite
@repeatable(
    "--format",
    "-f",
    "formats",
    help="overlay, fog, map, array or html. Repeatable.  [default: overlay]",
)
@flag("--raw", help="The method's map, before calibration.")
@options.settings
@options.where
@options.viewport
@options.fps
@options.workers
@options.scheduler
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Predict where people will look, as overlays, maps, arrays or a page."""
    from gazecast.jobs.predict import predict

    with progress_bar("Predicting") as progress:
        result = predict(model=load_model(model, settings), progress=progress, **given)
    print_result(result, json)
