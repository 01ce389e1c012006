"""`gazecast explain`."""

from typing import Any

from gazecast.cli import options
from gazecast.cli.options import load_model, single
from gazecast.cli.printing import print_result
from gazecast.files import DEFAULT_OUT


@options.source
@single(
    "--time",
    "time_s",
    type=float,
    help="Which frame of a video, in seconds.  [default: the middle]",
)
@single("--screen", default=1, help="Which screen of a tall page.")
@single("--top", default=3, help="Draw exemplars for this many blobs.")
@single("--model", "-m", default="bank", help="bank, bank-neural, or a bank that you fitted.")
@options.settings
@options.out(".png", default=DEFAULT_OUT)
@options.overwrite
@options.fps
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Show why the Fixation Bank gives a frame its map."""
    from gazecast.jobs.explain import explain

    print_result(explain(model=load_model(model, settings), **given), json)
