"""`gazecast demo`."""

from typing import Annotated

from gazecast.cli.options import JsonOption, ModelOption, OverwriteOption, out_option
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEMO_OUT


def command(
    model: ModelOption = None,
    out: Annotated[str, out_option(".html")] = DEMO_OUT,
    overwrite: OverwriteOption = False,
    json: JsonOption = False,
) -> None:
    """Predict a sample photo and a clip made from it."""
    from gazecast.jobs.demo import demo

    with progress_bar("Predicting") as progress:
        result = demo(model=model, out=out, overwrite=overwrite, progress=progress)
    print_result(result, json)
    if not json:
        print("Open the page in a browser to explore them.")
