"""The result of an evaluation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.panel import PairedTest, Panel, Row


@dataclass(frozen=True, eq=False)
class Scores:
    """Every model's scores on every stimulus. `str()` of it is a plain table."""

    rows: Sequence[Row] = field(repr=False)
    metrics: tuple[str, ...]
    rank_by: str = "nss"
    pair: tuple[str, str] | None = None
    """The one pair of models to test, if it was named in advance."""
    method: Sequence[str] = field(default=(), repr=False)
    """Which maps were scored, and how."""
    notes: Sequence[str] = ()
    """What was left out or is undefined, and why."""
    failures: Sequence[str] = ()
    """The files that could not be read, each with its cause."""

    @cached_property
    def panels(self) -> list[Panel]:
        """One for each study; two for a study with both pictures and clips."""
        groups = defaultdict(list)
        for row in self.rows:
            groups[row.study, row.is_video].append(row)
        return [Panel(rows, self.metrics) for rows in groups.values()]

    def panel(self, study: str | None = None) -> Panel:
        """The one panel, or that of `study`."""
        found = [panel for panel in self.panels if study in (None, panel.study)]
        if len(found) != 1:
            titles = "; ".join(panel.title for panel in self.panels)
            raise GazecastError(f"name one study, or choose from `panels`, which are: {titles}")
        return found[0]

    def mean(self, model: str, metric: str, study: str | None = None) -> float:
        """A model's mean score."""
        return self.panel(study).estimate(model, metric).mean

    def ranking_metric(self, panel: Panel) -> str:
        """`rank_by`, or on a study that it does not apply to, the first metric that does."""
        return self.rank_by if self.rank_by in panel.metrics else panel.metrics[0]

    def tests(self, panel: Panel, metric: str) -> list[PairedTest]:
        """The test of the pair that was named, or else the corrected tests of all pairs."""
        if self.pair and not {*self.pair} <= {*panel.models}:
            return []
        return panel.compare(metric, [self.pair] if self.pair else [])

    def test_method(self, tests: int) -> str:
        """How a family of `tests` was tested."""
        correction = f"with Holm's correction for {tests} pairs" if tests > 1 else "uncorrected"
        named = " as the pair was named in advance" if self.pair else ""
        return f"two-sided Wilcoxon signed-rank, {correction}{named}"

    def table(self) -> pl.DataFrame:
        """A row for each study, model and stimulus, as in scores.csv."""
        keys = ("study", "model", "stimulus")
        names = {key: [getattr(row, key) for row in self.rows] for key in keys}
        values = {m: [row.values.get(m, np.nan) for row in self.rows] for m in self.metrics}
        return pl.DataFrame({**names, **values}).fill_nan(None)

    def summary(self) -> dict[str, Any]:
        """Means, intervals, gaps and tests as plain data, with NaN for what is undefined."""
        return {
            "method": self.method,
            "metrics": {name: METRICS[name].variant for name in self.metrics},
            "ranked_by": self.rank_by,
            "studies": [self._summary_of(panel) for panel in self.panels],
            "notes": self.notes,
            "failures": self.failures,
        }

    def __str__(self) -> str:
        lines = []
        for panel in self.panels:
            lines.append(panel.title)
            for model in panel.models:
                cells = (f"{metric} {panel.estimate(model, metric)}" for metric in panel.metrics)
                lines.append(f"  {model:16} {'  '.join(cells)}")
        return "\n".join([*lines, *self.notes, *self.failures])

    def _summary_of(self, panel: Panel) -> dict[str, Any]:
        tests = {metric: self.tests(panel, metric) for metric in panel.metrics}
        family = max(map(len, tests.values()))
        return {
            "study": panel.study,
            "kind": panel.unit,
            "ranked_by": self.ranking_metric(panel),
            "stimuli": len(panel.stimuli),
            "groups": panel.group_count,
            "models": [
                {
                    "model": model,
                    "time_ms": panel.time_ms(model),
                    "scores": {m: panel.estimate(model, m)._asdict() for m in panel.metrics},
                    "gap_to_humans": {
                        m: panel.gap_to_humans(model, m)._asdict() for m in panel.metrics
                    },
                }
                for model in panel.ranking(self.ranking_metric(panel))
            ],
            "test_method": self.test_method(family),
            "too_few_stimuli": panel.too_few_for(family),
            "tests": [
                {**test._asdict(), "difference": test.difference._asdict()}
                for own in tests.values()
                for test in own
            ],
        }
