"""Scores as terminal tables."""

import math
import shutil
import sys
import textwrap
from typing import TYPE_CHECKING

from gazecast.cli.printing import print_table

if TYPE_CHECKING:
    from gazecast.evaluation.panel import Panel
    from gazecast.evaluation.scores import Scores

_COLUMN_WIDTH = 27
_MOST_TESTS_LISTED = 10
_PIPED_WIDTH = 120


def print_scores(scores: "Scores", *, tests: bool = True, variants: bool = True) -> None:
    """For each study the ranking, every score with its interval and the tests; then the notes."""
    from gazecast.evaluation.metric_table import METRICS

    for panel in scores.panels:
        print(f"{panel.title}\n")
        _print_ranking(panel, scores.ranking_metric(panel))
        if len(scores.metrics) > 1:
            _print_all_metrics(panel, scores.ranking_metric(panel))
        if tests:
            _print_tests(scores, panel)
    legend = [f"{METRICS[name].title}: {METRICS[name].variant}." for name in scores.metrics]
    for line in [*legend, *scores.method] if variants else []:
        _say(line)
    for note in scores.notes:
        _say(f"Note: {note}")


def _print_ranking(panel: "Panel", metric: str) -> None:
    from gazecast.evaluation.metric_table import METRICS
    from gazecast.evaluation.panel import HUMAN

    rows = [
        (
            model,
            panel.estimate(model, metric),
            "-" if model == HUMAN else panel.gap_to_humans(model, metric),
            "-" if math.isnan(time_ms := panel.time_ms(model)) else f"{time_ms:,.1f}",
        )
        for model in panel.ranking(metric)
    ]
    print_table(["model", METRICS[metric].heading, "gap to humans", "ms a map"], rows)
    print()


def _print_all_metrics(panel: "Panel", rank_by: str) -> None:
    from gazecast.evaluation.metric_table import METRICS

    ranked = panel.ranking(rank_by)
    across = max(1, (_width() - 11) // _COLUMN_WIDTH)
    for start in range(0, len(ranked), across):
        models = ranked[start : start + across]
        rows = [
            (METRICS[metric].heading, *(panel.estimate(model, metric) for model in models))
            for metric in panel.metrics
        ]
        print_table(["", *models], rows)
        print()


def _print_tests(scores: "Scores", panel: "Panel") -> None:
    from gazecast.evaluation.metric_table import METRICS

    tests = scores.tests(panel, scores.ranking_metric(panel))
    if not tests:
        return
    title = METRICS[scores.ranking_metric(panel)].title
    _say(f"Tests of {title}: {scores.test_method(len(tests))}.")
    if too_few := panel.too_few_for(len(tests)):
        _say(too_few)
    if len(tests) > _MOST_TESTS_LISTED:
        _say("Neighbours in the ranking are listed; --json and --out give all pairs.")
        tests = panel.neighbours(tests)
    rows = [
        (t.first, t.second, t.difference, f"{t.wins}/{len(panel.stimuli)}", t.p_text) for t in tests
    ]
    print()
    print_table(["first", "second", "first - second", "first wins", "p"], rows)
    print()


def _say(text: str) -> None:
    on_screen = sys.stdout.isatty()
    print(textwrap.fill(text, _width(), subsequent_indent="  ") if on_screen else text)


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
