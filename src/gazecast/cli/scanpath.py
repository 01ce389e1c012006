"""`gazecast scanpath`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import flag, load_model, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@options.source
@single("--observers", type=int, help="How many scanpaths.  [default: 1, or all of a study's]")
@single("--fixations", type=int, help="In each.  [default: 10, or to the end of a video]")
@flag("--natural", help="Vary as much as real observers do, not typical paths.")
@single("--seed", default=0, help="Another seed gives other scanpaths.")
@options.model
@options.settings
@options.where
@options.viewport
@options.out(".png or .csv", default=DEFAULT_OUT)
@options.overwrite
@options.fps
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Draw sequences of fixations that an observer might make, or that a study recorded."""
    from gazecast.jobs.scanpath import scanpath

    with progress_bar("Looking") as progress:
        result = scanpath(model=load_model(model, settings), progress=progress, **given)
    print_result(result, json)
