"""`gazecast evaluate`."""

from pathlib import Path
from typing import Any

from gazecast.cli import options
from gazecast.cli.options import arguments, flag, load_model, parse_settings, repeatable, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError


@arguments("studies", type=Path, metavar="STUDY...", help="Study folders.")
@repeatable(
    "--model",
    "-m",
    "models",
    metavar="MODEL",
    help="A name from 'gazecast models', a model file, a folder of maps made by another "
    "tool, or a study folder for its recorded gaze. Repeatable.  [default: neural]",
)
@single("--split", help="Score only this split, such as validation.  [default: all]")
@flag("--raw", help="Score each method's map before calibration.")
@options.out(".csv, .json or .html")
@options.overwrite
@repeatable(
    "--metric",
    "metrics",
    metavar="NAMES",
    help="auc, auc_judd, auc_borji, sauc, nss, cc, sim, kl, ig, chi2, emd, or all. "
    "Repeatable.  [default: all but emd]",
)
@single("--rank-by", metavar="METRIC", help="The metric that ranks.  [default: nss]")
@single("--pair", nargs=2, metavar="A B", help="Test only these two models, with no correction.")
@flag("--best-maps", help="Score each metric on its own best map.")
@single(
    "--video-width",
    type=int,
    metavar="CELLS",
    help="Score video at this width, not on a 20 x 15 grid.",
)
@flag("--include-seen", help="Also score stimuli that a model was trained on.")
@single(
    "--tuebingen",
    metavar="DIR",
    help="Score nothing: take folders of pictures, and write a model's log densities here "
    "for the MIT/Tuebingen benchmark.",
)
@options.settings
@options.where
@options.workers
@options.scheduler
@options.json
def command(
    studies: list[Path],
    models: list[str] | None,
    tuebingen: str | None,
    settings: list[str] | None,
    json: bool,
    **given: Any,
) -> None:
    """Score models against recorded gaze, with intervals, tests and a report."""
    if tuebingen is not None:
        for_scoring = ("raw", "best_maps", "split", "where", "out")
        if any(given[name] for name in for_scoring) or len(models or []) > 1:
            raise GazecastError("--tuebingen writes one model's densities for whole folders")
        from gazecast.jobs.tuebingen import export_tuebingen

        with progress_bar("Predicting") as progress:
            batch = export_tuebingen(
                studies,
                load_model(models[0] if models else None, settings),
                out=tuebingen,
                progress=progress,
                **{name: given[name] for name in ("overwrite", "workers", "scheduler")},
            )
        print_result(batch, json)
        return
    from gazecast.jobs.evaluate import evaluate

    with progress_bar("Scoring") as progress:
        scores = evaluate(
            studies, models, settings=parse_settings(settings), progress=progress, **given
        )
    print_result(scores, json)
