"""`gazecast demo`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEMO_OUT


@options.model
@options.out(".html", default=DEMO_OUT)
@options.overwrite
@options.json
def command(json: bool, **given: Any) -> None:
    """Predict a sample photo and a clip made from it."""
    from gazecast.jobs.demo import demo

    with progress_bar("Predicting") as progress:
        result = demo(progress=progress, **given)
    print_result(result, json)
    if not json:
        print("Open the page in a browser to explore them.")
