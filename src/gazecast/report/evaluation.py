"""report.html: the ranking, the tests, charts and cases of an evaluation, in one file."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gazecast import __version__
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.panel import CENTRE, HUMAN, Panel
from gazecast.evaluation.scores import Scores
from gazecast.report import charts
from gazecast.report.cases import Ends, ModelKey
from gazecast.report.metric_words import METRIC_WORDS
from gazecast.report.pages import render_html
from gazecast.study.study import Study

_METRICS_A_TABLE = 6
"""As many as fit across A4 paper."""
MAX_DOTS = 1000
"""In one model's chart of stimuli."""


def report_page(scores: Scores, cases: Mapping[ModelKey, Ends], studies: Sequence[Study]) -> str:
    """The page. It needs no script and no network."""
    pieces = render_html(
        "evaluation.html",
        scores=scores,
        metrics=[METRICS[name] for name in scores.metrics],
        sections=(_section(scores, panel, cases) for panel in scores.panels),
        words=METRIC_WORDS,
        studies=studies,
        metrics_a_table=_METRICS_A_TABLE,
        centre=CENTRE,
        human=HUMAN,
        version=__version__,
        isnan=math.isnan,
    )
    return "".join(pieces)


def time_chart(
    panel: Panel, metric: str, times_ms: Mapping[str, float], **layout: Any
) -> charts.Chart | None:
    """Accuracy against time for the models that have both, if any do."""
    models = {name: (time_ms, panel.estimate(name, metric)) for name, time_ms in times_ms.items()}
    known = {name: pair for name, pair in models.items() if not math.isnan(pair[0] + pair[1].mean)}
    if not known:
        return None
    baselines = {
        name: panel.estimate(name, metric).mean for name in (CENTRE, HUMAN) if name in panel.models
    }
    title = METRICS[metric].heading
    return charts.accuracy_against_time(f"{title} against time", title, known, baselines, **layout)


def _section(scores: Scores, panel: Panel, cases: Mapping[ModelKey, Ends]) -> dict[str, Any]:
    metric = scores.ranking_metric(panel)
    ranked = panel.ranking(metric)
    models = [model for model in ranked if model not in (CENTRE, HUMAN)]
    ends = [value for model in ranked for value in panel.estimate(model, metric)]
    step = math.ceil(len(panel.stimuli) / MAX_DOTS)
    return {
        "panel": panel,
        "ranked": ranked,
        "ranked_by": METRICS[metric],
        "metrics": [METRICS[name] for name in panel.metrics],
        "scale": charts.Axis("", *charts.padded_range(ends), 0, 100),
        "leaders": {
            name: next(model for model in panel.ranking(name) if model != HUMAN)
            for name in panel.metrics
        },
        "tests": {name: scores.tests(panel, name) for name in panel.metrics},
        "time_chart": time_chart(panel, metric, {model: panel.time_ms(model) for model in models}),
        "stimulus_charts": _stimulus_charts(panel, models, metric, step),
        "step": step,
        "cases": {
            model: cases[key]
            for model in models
            if (key := (panel.study, panel.is_video, model)) in cases
        },
    }


def _stimulus_charts(
    panel: Panel, models: Sequence[str], metric: str, step: int
) -> list[charts.Chart]:
    values = {model: panel.values(model, metric)[::step] for model in panel.models}
    limits = charts.padded_range(np.concatenate(list(values.values())).tolist())
    centre, names = values.pop(CENTRE), panel.stimuli[::step]
    drawn = (
        charts.paired(
            model,
            (CENTRE, METRICS[metric].heading),
            dict(zip(names, zip(centre, own, strict=True), strict=True)),
            limits,
        )
        for model, own in values.items()
    )
    return [chart for chart in drawn if chart.dots]
