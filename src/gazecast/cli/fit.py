"""`gazecast fit`."""

from pathlib import Path
from typing import Any

from gazecast.cli import options
from gazecast.cli.options import arguments, flag, load_model, single
from gazecast.cli.printing import print_result, progress_bar


@arguments("studies", type=Path, help="Study folders.")
@options.out(".gazecast", required=True)
@options.overwrite
@options.model
@options.settings
@options.where
@single("--split", help="Fit on this split.  [default: train, if any]")
@single("--holdout", type=float, help="The share of stimuli to judge the fit on.  [default: 0.2]")
@single("--folds", type=int, metavar="K", help="Judge on every stimulus, by K further fits.")
@flag("--extend", help="Add to a bank's exemplars instead of replacing them.")
@flag("--calibration-only", help="Leave the method itself as it is.")
@options.json
def command(model: str | None, settings: list[str] | None, json: bool, **given: Any) -> None:
    """Adapt a model to your own eye tracking, and judge it on held-out stimuli."""
    from gazecast.jobs.fit import fit

    with progress_bar("Fitting") as progress:
        result = fit(model=load_model(model, settings), progress=progress, **given)
    print_result(result, json)
