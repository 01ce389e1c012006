"""`gazecast regions`: the share of attention on each part of a picture or video."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from gazecast.analysis.findings import RegionShare, Timeline
from gazecast.analysis.hot_spots import hot_spots
from gazecast.analysis.intervals import Kind, Margins, shipped_margins
from gazecast.analysis.region_input import RegionSource, read_regions, region_files, write_boxes
from gazecast.analysis.scanpath import Viewers
from gazecast.analysis.shapes import Region
from gazecast.analysis.shares import SIMULATED_OBSERVERS, Meter, chances_of_being_seen
from gazecast.errors import GazecastError
from gazecast.jobs.subject import Destination, Pictured, Source, Subject, destinations
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.images import save_picture
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, load
from gazecast.report.regions import RegionPanel, regions_picture

MAX_FIRST_FIXATIONS = 20

ErrorStudy: TypeAlias = "str | os.PathLike[str] | None"


@dataclass(eq=False)
class RegionsResult(Pictured):
    """The attention on each region. Index it by a region's name."""

    input: str
    model: str
    width: int
    height: int
    first_fixations: int
    regions: list[RegionShare]
    timeline: Timeline | None
    """For a video."""
    notes: list[str]
    """Why intervals are withheld, and which regions were clipped."""
    written: list[Path] = field(default_factory=list)

    def __getitem__(self, name: str) -> RegionShare:
        return {region.name: region for region in self.regions}[name]


def regions(
    source: Source,
    regions: "RegionSource | None" = None,
    *,
    model: ModelSource = None,
    first_fixations: int = 3,
    errors_from: ErrorStudy = None,
    out: Destination = None,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> RegionsResult:
    """Measure the attention on `regions`, or else on the main hot spots.

    Intervals come from the model's shipped errors, or from those on the study `errors_from`.
    With `out`, a picture and tables are written to that folder.
    """
    subject = Subject(source, load(model), fps=fps, progress=progress)
    wanted = {
        "regions.png": True,
        "regions.csv": True,
        "timeline.csv": subject.is_video,
        "hot_spots.json": regions is None,
    }
    names = [f"{subject.stem}_{ending}" if needed else None for ending, needed in wanted.items()]
    inputs = [subject.path, *region_files(regions)]
    picture, table, timeline, spots = destinations(out, names, inputs)
    if regions is None:
        shapes: Sequence[Region] = hot_spots(subject.overall.grid, subject.width, subject.height)
    else:
        shapes = read_regions(regions, subject.width, subject.height)
    margins = margins_for(subject.model, errors_from, is_video=subject.is_video)
    result = measure(subject, shapes, margins, first_fixations)
    if picture:
        save_picture(result.picture(), picture)
        result.written.append(picture)
    if table:
        write_rows([share_row(region) for region in result.regions], SHARE_COLUMNS, table)
        result.written.append(table)
    if timeline and result.timeline:
        _write_timeline(result.timeline, [shape.name for shape in shapes], timeline)
        result.written.append(timeline)
    if spots:
        write_boxes(shapes, subject.width, subject.height, spots)
        result.written.append(spots)
    return result


def measure(
    subject: Subject, shapes: Sequence[Region], margins: dict[Kind, Margins], first_fixations: int
) -> RegionsResult:
    """The result for regions that are already in the subject's pixels."""
    if not 1 <= first_fixations <= MAX_FIRST_FIXATIONS:
        raise GazecastError(f"the first fixations must number from 1 to {MAX_FIRST_FIXATIONS}")
    viewers = Viewers(SIMULATED_OBSERVERS, fixations=first_fixations, natural=True)
    meter, times_s, moments = None, [], []
    for look in subject.looks():
        meter = meter or Meter(shapes, look)
        times_s.append(look.time_s)
        moments.append(meter.shares(look))
        (viewers.watch if subject.is_video else viewers.inspect)(look)
    assert meter is not None
    by_moment, areas = np.array(moments), meter.areas
    shares, seen = by_moment.mean(axis=0), chances_of_being_seen(shapes, viewers.scanpaths())
    lifts = shares / np.maximum(areas, 1e-12)

    whole = margins.get("clip" if subject.is_video else "still")
    ends = np.array(whole.interval(shares, areas) if whole else [[None] * len(shapes)] * 2)
    columns = (values.tolist() for values in (areas, shares, *ends, lifts, seen))
    found = [
        RegionShare(shape.name, shape.bounds(), *values)
        for shape, *values in zip(shapes, *columns, strict=True)
    ]
    timeline = None
    if subject.is_video:
        band = margins["moment"].interval(by_moment, areas) if whole else (None, None)
        timeline = Timeline(np.array(times_s), by_moment, *band)
    notes = ([] if whole else [_why_no_intervals(subject)]) + _notes_on(shapes, subject)
    size = subject.width, subject.height
    result = RegionsResult(
        subject.name, subject.model.name, *size, first_fixations, found, timeline, notes
    )
    panel = panel_of(subject, subject.name, shapes, found)
    result._draw = partial(
        regions_picture, panel, timeline, first_fixations, caption(subject, notes)
    )
    return result


def margins_for(model: Provider, study: ErrorStudy, *, is_video: bool) -> dict[Kind, Margins]:
    """The model's shipped margins, or those measured on a study's stills or clips."""
    if study is None:
        return shipped_margins(model)
    from gazecast.analysis.trials import measure_margins
    from gazecast.study.folder import load_study

    if _is_recorded(model):
        raise GazecastError("recorded gaze is a measurement, so it has no model error to measure")
    return measure_margins(model, [s for s in load_study(study).stimuli if s.is_video == is_video])


def panel_of(
    subject: Subject, title: str, shapes: Sequence[Region], found: Sequence[RegionShare]
) -> RegionPanel:
    """What a picture shows of one subject."""
    return RegionPanel(title, subject.backdrop, subject.overall, shapes, found)


def caption(subject: Subject, notes: Sequence[str]) -> list[str]:
    """The small print under a picture."""
    model = subject.model
    origin = "Gaze recorded in the study" if _is_recorded(model) else "Predicted by gazecast, model"
    over_time = " Heat and shares are means over the video." if subject.is_video else ""
    return [f"{origin} {model.name}.{over_time}", *notes]


SHARE_COLUMNS = ("region", "share", "low", "high", "area", "lift", "seen_first")


def share_row(one: RegionShare) -> tuple[object, ...]:
    """The values under `SHARE_COLUMNS`."""
    return one.name, one.share, one.low, one.high, one.area, one.lift, one.seen_first


def write_rows(rows: Sequence[Sequence[object]], columns: Sequence[str], path: Path) -> None:
    """Write a CSV file, with numbers to five decimals."""
    import polars as pl

    from gazecast.study.tables import write_table

    table = pl.DataFrame(rows, schema=list(columns), orient="row", infer_schema_length=None)
    write_table(table.with_columns(pl.col(pl.Float64).round(5)), path)


def _write_timeline(timeline: Timeline, names: Sequence[str], path: Path) -> None:
    unknown = np.full(timeline.share.shape, None)
    ends = [unknown if end is None else end for end in (timeline.low, timeline.high)]
    values = np.stack([timeline.share, *ends], axis=-1).tolist()
    rows = [
        (time_s, name, *own)
        for time_s, moment in zip(timeline.time_s.tolist(), values, strict=True)
        for name, own in zip(names, moment, strict=True)
    ]
    write_rows(rows, ("time_s", "region", "share", "low", "high"), path)


def _is_recorded(model: Provider) -> bool:
    return model.is_recorded


def _why_no_intervals(subject: Subject) -> str:
    if _is_recorded(subject.model):
        return "No intervals: this is recorded gaze, not a prediction."
    return (
        f"No intervals: the error of {subject.model.name}, with these weights and settings, is not "
        f"measured on {'video' if subject.is_video else 'stills'}. --errors-from STUDY measures it."
    )


def _notes_on(shapes: Sequence[Region], subject: Subject) -> list[str]:
    if not shapes:
        return ["No hot spots: attention is spread evenly."]
    clipped = [
        f"'{shape.name}'"
        for shape in shapes
        for x, y, width, height in [shape.bounds()]
        if min(x, y, subject.width - x - width, subject.height - y - height) < -1
    ]
    size = f"{subject.width} x {subject.height}"
    return [f"Clipped to the {size} pixels of {subject.name}: {', '.join(clipped)}."] * bool(
        clipped
    )
