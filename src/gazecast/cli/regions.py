"""`gazecast regions`."""

from typing import Annotated

from gazecast.cli.options import (
    ErrorsFromOption,
    FirstOption,
    FpsOption,
    InputArgument,
    JsonOption,
    ModelOption,
    OnOption,
    OverwriteOption,
    RegionsOption,
    SetOption,
    ViewportOption,
    WhereOption,
    load_model,
    out_option,
)
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


def command(
    source: InputArgument,
    regions: RegionsOption = None,
    first: FirstOption = 3,
    model: ModelOption = None,
    settings: SetOption = None,
    where: WhereOption = None,
    viewport: ViewportOption = None,
    on: OnOption = None,
    errors_from: ErrorsFromOption = None,
    out: Annotated[str, out_option(".png, .csv or .json")] = DEFAULT_OUT,
    overwrite: OverwriteOption = False,
    fps: FpsOption = None,
    json: JsonOption = False,
) -> None:
    """Measure the share of attention on named regions, or on the hot spots."""
    from gazecast.jobs.regions import regions as measure

    with progress_bar("Measuring") as progress:
        result = measure(
            source,
            regions or None,
            model=load_model(model, settings),
            where=where,
            viewport=viewport,
            on=on,
            first_fixations=first,
            errors_from=errors_from,
            out=out,
            overwrite=overwrite,
            fps=fps,
            progress=progress,
        )
    print_result(result, json)
