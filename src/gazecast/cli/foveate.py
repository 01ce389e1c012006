"""`gazecast foveate`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import flag, load_model, repeatable, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError
from gazecast.files import DEFAULT_OUT


@options.source
@options.out("picture or .mp4", default=DEFAULT_OUT)
@options.overwrite
@repeatable("--at", metavar="X,Y", help="A gaze point. Repeatable.  [default: the centre]")
@flag("--follow", help="Move the eye as the model predicts, or as a study recorded.")
@single("--field-deg", type=float, help="The angle that the width spans.  [default: 30]")
@single("--px-per-degree", type=float, help="Instead of --field-deg.")
@single("--width-cm", type=float, help="The width as shown.")
@single("--distance-cm", type=float, help="The viewing distance.")
@single("--half-resolution-deg", default=2.3, help="The eccentricity at which resolution halves.")
@single("--fixations", default=10, help="For --follow on a picture.")
@single("--seed", default=0, help="For --follow.")
@options.model
@options.settings
@options.where
@options.fps
@options.json
def command(
    at: list[str] | None,
    field_deg: float | None,
    px_per_degree: float | None,
    width_cm: float | None,
    distance_cm: float | None,
    half_resolution_deg: float,
    model: str | None,
    settings: list[str] | None,
    json: bool,
    **given: Any,
) -> None:
    """Show a picture or video as the eye resolves it: sharp only where it looks."""
    from gazecast.jobs.foveate import foveate_file
    from gazecast.vision.foveation import Viewing

    ways = [value is not None for value in (field_deg, px_per_degree, width_cm)]
    if sum(ways) > 1 or (width_cm is None) != (distance_cm is None):
        raise GazecastError(
            "give one of --field-deg, --px-per-degree, or --width-cm with --distance-cm"
        )
    if width_cm is not None and distance_cm is not None:
        field_deg = Viewing.from_screen(width_cm=width_cm, distance_cm=distance_cm).field_deg
    field_deg = Viewing.field_deg if field_deg is None else field_deg
    with progress_bar("Foveating") as progress:
        result = foveate_file(
            at=[_point(text) for text in at or []],
            viewing=Viewing(field_deg, px_per_degree, half_resolution_deg),
            model=load_model(model, settings) if given["follow"] else None,
            progress=progress,
            **given,
        )
    print_result(result, json)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.strip("() ").replace(",", " ").split())
    except ValueError:
        raise GazecastError(f"--at takes X,Y in pixels, such as 320,240, not '{text}'") from None
    return x, y
