"""Scores as lines and tables for people to read."""

import math
import shutil
from collections.abc import Iterator

from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.panel import HUMAN, Panel
from gazecast.evaluation.scores import Scores
from gazecast.jobs.text import Block, TextTable

_COLUMN_WIDTH = 27
_MOST_TESTS_LISTED = 10
_PIPED_SIZE = 120, 24


def score_tables(scores: Scores, *, in_full: bool = True) -> Iterator[Block]:
    """For each study the ranking and every score; in full, also the tests and the method."""
    for panel in scores.panels:
        metric = scores.ranking_metric(panel)
        yield panel.title
        yield _ranking(panel, metric)
        if len(panel.metrics) > 1:
            yield from _all_metrics(panel, metric)
        if in_full:
            yield from _tests(scores, panel, metric)
    if in_full:
        yield from (f"{METRICS[name].title}: {METRICS[name].variant}." for name in scores.metrics)
        yield from scores.method


def _ranking(panel: Panel, metric: str) -> TextTable:
    rows = [
        (
            model,
            panel.estimate(model, metric),
            "-" if model == HUMAN else panel.gap_to_humans(model, metric),
            "-" if math.isnan(time_ms := panel.time_ms(model)) else f"{time_ms:,.1f}",
        )
        for model in panel.ranking(metric)
    ]
    return TextTable(["model", METRICS[metric].heading, "gap to humans", "ms a map"], rows)


def _all_metrics(panel: Panel, rank_by: str) -> Iterator[TextTable]:
    ranked = panel.ranking(rank_by)
    across = max(1, (shutil.get_terminal_size(_PIPED_SIZE).columns - 11) // _COLUMN_WIDTH)
    for start in range(0, len(ranked), across):
        models = ranked[start : start + across]
        rows = [
            (METRICS[metric].heading, *(panel.estimate(model, metric) for model in models))
            for metric in panel.metrics
        ]
        yield TextTable(["", *models], rows)


def _tests(scores: Scores, panel: Panel, metric: str) -> Iterator[Block]:
    if not (tests := scores.tests(panel, metric)):
        return
    yield f"Tests of {METRICS[metric].title}: {scores.test_method(len(tests))}."
    if too_few := panel.too_few_for(len(tests)):
        yield too_few
    if len(tests) > _MOST_TESTS_LISTED:
        yield "Neighbours in the ranking are listed; the JSON and the report have all pairs."
        tests = panel.neighbours(tests)
    rows = [
        (t.first, t.second, t.difference, f"{t.wins}/{len(panel.stimuli)}", t.p_text) for t in tests
    ]
    yield TextTable(["first", "second", "first - second", "first wins", "p"], rows)
