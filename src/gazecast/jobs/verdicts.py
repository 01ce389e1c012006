"""The changes between measured versions, and the ranking that follows from them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gazecast.analysis.changes import change_errors
from gazecast.analysis.findings import Change, Standing, Verdict
from gazecast.analysis.intervals import Kind, Margins, measured_models
from gazecast.analysis.likeness import Unlikeness, Version, unlikeness
from gazecast.jobs.region_shares import RegionsResult
from gazecast.jobs.subject import Subject
from gazecast.models.base import Model

_BLIND = "center"


def margins_of_changes(
    subject: Subject, own: dict[Kind, Margins]
) -> tuple[Margins | None, list[str]]:
    """The margins that set how rough the model is, and a note if they are borrowed."""
    kind: Kind = "clip" if subject.is_video else "still"
    model, shipped = subject.model, measured_models()
    if kind in own or not model.reads_pixels or model.is_recorded:
        return own.get(kind), []
    method = model.method if isinstance(model, Model) else None
    if method in shipped and kind in shipped[method].margins:
        note = f"Verdicts take {model.name} to err as the shipped {method} does."
        return shipped[method].margins[kind], [note]
    note = f"Verdicts take {model.name} to err as much as a model that sees nothing."
    return shipped[_BLIND].margins[kind], [note]


def judge(
    versions: Sequence[RegionsResult], margins: Margins | None
) -> tuple[list[Change], dict[str, list[Standing]]]:
    """Each later version's changes from the first, and for each region the versions by share."""
    pairs = list(combinations(range(len(versions)), 2))
    changes = {(a, b): _changes(versions[a], versions[b], margins) for a, b in pairs}
    ranking = {}
    for index, region in enumerate(versions[0].regions):
        ranks = [1] * len(versions)
        for a, b in pairs:
            if (one := changes[a, b][index]).verdict != "within error" and one.change:
                ranks[a if one.change > 0 else b] += 1
        standings = (
            Standing(version.input, version.regions[index].share, rank)
            for version, rank in zip(versions, ranks, strict=True)
        )
        ranking[region.name] = sorted(standings, key=lambda one: (one.rank, -one.share))
    return [one for b in range(1, len(versions)) for one in changes[0, b]], ranking


def _changes(before: RegionsResult, after: RegionsResult, margins: Margins | None) -> list[Change]:
    old, new = (np.array([region.share for region in one.regions]) for one in (before, after))
    ends = [[None] * len(old)] * 2
    if margins and len(old):
        interval = change_errors().interval(old, new, _unlikeness(before, after), margins)
        ends = [end.tolist() for end in interval]
    return [
        Change(b.name, after.input, a.share, b.share, b.share - a.share, low, high, verdict)
        for a, b, low, high in zip(before.regions, after.regions, *ends, strict=True)
        for verdict in [_verdict(low, high)]
    ]


def _unlikeness(before: RegionsResult, after: RegionsResult) -> Unlikeness:
    if before.timeline:  # Clips that agree in some frames may differ in the others.
        return Unlikeness(*np.ones((2, len(before.regions))))
    panels = before._shown(), after._shown()
    return unlikeness(*(Version(p.backdrop, p.prediction, p.shapes) for p in panels))


def _verdict(low: float | None, high: float | None) -> Verdict:
    if low is None or high is None:
        return "error unknown"
    return "up" if low > 0 else "down" if high < 0 else "within error"
