"""`gazecast regions`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import load_model
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@options.inputs
@options.regions
@options.require
@options.first
@options.model
@options.settings
@options.where
@options.viewport
@options.on
@options.errors_from
@options.out(".png, .csv, .json or .html", default=DEFAULT_OUT)
@options.overwrite
@options.fps
@options.workers
@options.json
def command(
    inputs: list[str],
    model: str | None,
    settings: list[str] | None,
    workers: int | None,
    json: bool,
    **given: Any,
) -> None:
    """Measure the share of attention on named regions, or on the hot spots."""
    from gazecast.jobs.inputs import is_one_input
    from gazecast.jobs.regions import regions
    from gazecast.jobs.result import Result

    with progress_bar("Measuring") as progress:
        given |= {"model": load_model(model, settings), "progress": progress}
        if is_one_input(inputs, given["fps"]):
            result: Result = regions(inputs[0], **given)
        else:
            from gazecast.jobs.regions_many import regions_many

            result = regions_many(inputs, workers=workers, **given)
    print_result(result, json)
