"""`gazecast regions`."""

from typing import Annotated, Any

import typer

from gazecast.cli.options import (
    ErrorsFromOption,
    FirstOption,
    FpsOption,
    JsonOption,
    ModelOption,
    OnOption,
    OverwriteOption,
    RegionsOption,
    RequireOption,
    SetOption,
    ViewportOption,
    WhereOption,
    WorkersOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    inputs: Annotated[
        list[str], typer.Argument(help="Pictures, videos, PDFs, folders of these, or web pages.")
    ],
    regions: RegionsOption = None,
    require: RequireOption = None,
    first: FirstOption = 3,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    viewport: ViewportOption = None,
    on: OnOption = None,
    errors_from: ErrorsFromOption = None,
    out: Annotated[str, out_option(".png, .csv, .json or .html")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    fps: FpsOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Measure the share of attention on named regions, or on the hot spots."""
    from gazecast.jobs.inputs import is_one_input
    from gazecast.jobs.regions import regions as measure
    from gazecast.jobs.regions_many import regions_many
    from gazecast.jobs.result import Result

    with progress_bar("Measuring") as progress:
        options: dict[str, Any] = {
            "regions": regions or None,
            "require": require,
            "model": load_model(model, settings),
            "where": where,
            "viewport": viewport,
            "on": on,
            "first_fixations": first,
            "errors_from": errors_from,
            "out": out,
            "overwrite": overwrite,
            "fps": fps,
            "progress": progress,
        }
        if is_one_input(inputs, fps):
            result: Result = measure(inputs[0], **options)
        else:
            result = regions_many(inputs, workers=workers, **options)
    print_result(result, json)
