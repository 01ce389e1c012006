"""`gazecast compare`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import arguments, load_model, repeatable
from gazecast.cli.printing import print_result, progress_bar
from gazecast.files import DEFAULT_OUT


@arguments("versions", help="Two or more pictures, pages or videos; the first is the baseline.")
@options.regions
@repeatable(
    "--version-regions",
    "regions_by_version",
    metavar="FILE|NAME=X,Y,W,H",
    help="Regions that move: give this once for each version, in order.",
)
@options.require
@repeatable(
    "--fail-on",
    metavar="[NAME=]down|up",
    help="Exit with status 3 if any region, or this one, gets this verdict. Repeatable.",
)
@options.first
@options.model
@options.settings
@options.where
@options.viewport
@options.on
@options.errors_from
@options.out(".png, .csv or .html", default=DEFAULT_OUT)
@options.overwrite
@options.fps
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Compare versions of a design: each region's change, its verdict, and a ranking."""
    from gazecast.jobs.compare import compare

    with progress_bar("Comparing") as progress:
        result = compare(model=load_model(model, settings), progress=progress, **given)
    print_result(result, json)
