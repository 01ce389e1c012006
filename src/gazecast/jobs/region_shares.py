"""The attention on a subject's regions, which `regions` reports and `compare` compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gazecast.analysis.counting import counted_shares, counted_timeline, membership, seen_in_first
from gazecast.analysis.findings import RegionShare, Timeline
from gazecast.analysis.intervals import Kind, Margins, shipped_margins
from gazecast.analysis.region_input import write_boxes
from gazecast.analysis.scanpath import Viewers
from gazecast.analysis.shapes import Region
from gazecast.analysis.shares import SIMULATED_OBSERVERS, Meter, chances_of_being_seen
from gazecast.analysis.wording import percent, percent_range
from gazecast.arrays import Image
from gazecast.errors import GazecastError, option
from gazecast.files import PathLike
from gazecast.jobs.result import Outputs, Result, table_of
from gazecast.jobs.subject import Subject
from gazecast.jobs.text import Block, TextTable, counted
from gazecast.models.registry import Where
from gazecast.report.regions import RegionPanel, regions_picture

if TYPE_CHECKING:
    import polars as pl

MAX_FIRST_FIXATIONS = 20
SHARE_COLUMNS = ("region", "share", "low", "high", "area", "lift", "seen_first")


@dataclass(frozen=True, eq=False)
class RegionsResult(Result):
    """The attention on each region. Index it by a region's name."""

    input: str
    model: str
    width: int
    height: int
    first_fixations: int
    regions: list[RegionShare]
    """Each with its `name`, `share`, `low`, `high`, `area`, `lift`, `seen_first` and `bounds`."""
    timeline: Timeline | None
    """For a video, the shares through time."""
    _panel: RegionPanel = field(repr=False)
    _credit: str = field(repr=False)

    def __getitem__(self, name: str) -> RegionShare:
        return {region.name: region for region in self.regions}[name]

    def tables(self) -> "dict[str, pl.DataFrame]":
        """`regions`, and for a video `timeline`."""
        tables = {"regions": table_of(map(share_row, self.regions), SHARE_COLUMNS)}
        if line := self.timeline:
            ends = [
                np.full(line.share.shape, None) if e is None else e for e in (line.low, line.high)
            ]
            values = np.stack([line.share, *ends], axis=-1).tolist()
            rows = (
                (time_s, shape.name, *own)
                for time_s, moment in zip(line.time_s.tolist(), values, strict=True)
                for shape, own in zip(self._panel.shapes, moment, strict=True)
            )
            columns = ("time_s", "region", "share", "low", "high")
            tables["timeline"] = table_of(rows, columns).fill_nan(None)
        return tables

    def _shown(self) -> RegionPanel:
        shapes = {shape.name: shape for shape in self._panel.shapes}
        own = [shapes[region.name] for region in self.regions]
        return self._panel._replace(title=self.input, shapes=own, found=self.regions)

    def _draw(self) -> Image:
        small_print = [self._credit, *self.notes]
        return regions_picture(self._shown(), self.timeline, self.first_fixations, small_print)

    def _body(self) -> Iterator[Block]:
        first = f"seen in first {self.first_fixations}"
        rows = [
            (
                one.name,
                percent(one.share),
                "-" if one.low is None or one.high is None else percent_range(one.low, one.high),
                percent(one.area),
                f"{one.lift:.1f}",
                "-" if one.seen_first is None else percent(one.seen_first),
                ",".join(f"{value:.0f}" for value in one.bounds),
            )
            for one in self.regions
        ]
        yield TextTable(["region", "share", "90% interval", "area", "lift", first, "x,y,w,h"], rows)

    def _write(self, kind: str, path: Path) -> None:
        if kind == "hot spots":
            write_boxes(self._shown().shapes, self.width, self.height, path)
        else:
            super()._write(kind, path)


def outputs_for(subject: Subject, inputs: Sequence[Path], *, hot_spots: bool = False) -> Outputs:
    """The files of a `RegionsResult`."""
    endings = {"picture": "regions.png", "regions": "regions.csv"}
    endings |= {"timeline": "timeline.csv"} if subject.is_video else {}
    endings |= {"hot spots": "hot_spots.json"} if hot_spots else {}
    return Outputs({kind: f"{subject.stem}_{ending}" for kind, ending in endings.items()}, inputs)


def measure_regions(
    subject: Subject,
    shapes: Sequence[Region],
    margins: dict[Kind, Margins],
    first_fixations: int,
    outputs: Outputs,
) -> RegionsResult:
    """The result for regions that are already in the subject's pixels."""
    if not 1 <= first_fixations <= MAX_FIRST_FIXATIONS:
        raise GazecastError(f"{option('first_fixations')} runs from 1 to {MAX_FIRST_FIXATIONS}")
    is_recorded = subject.model.is_recorded
    viewers = Viewers(SIMULATED_OBSERVERS, fixations=first_fixations, natural=True)
    meter, times_s, moments = None, [], []
    for look in subject.looks():
        meter = meter or Meter(shapes, look)
        times_s.append(look.time_s)
        moments.append(meter.shares(look))
        if not is_recorded:
            (viewers.watch if subject.is_video else viewers.inspect)(look.first_screen())
    assert meter is not None
    by_moment, areas = np.array(moments), meter.areas
    shares, seen, notes = by_moment.mean(axis=0), np.array([None] * len(shapes)), []
    if not is_recorded:
        seen = chances_of_being_seen(shapes, viewers.scanpaths())
    elif (showings := subject.model.showings(subject.medium)) is None:
        notes = ["No first looks: a study of maps has no order of looks. Shares are of its map."]
    else:
        inside = membership(shapes, showings.gaze)
        shares = counted_shares(inside, showings)
        if subject.is_video:
            by_moment = counted_timeline(shapes, showings, np.array(times_s))
        if showings.are_samples:
            notes = ["No first looks: the study's rows are raw samples, not fixations."]
        elif not (showings.ordinal <= first_fixations).any():
            notes = [f"No first looks: no fixation here is among the first {first_fixations}."]
        else:
            seen = seen_in_first(inside, showings, first_fixations)
        rows = counted(len(showings.gaze), "sample" if showings.are_samples else "fixation")
        notes += [f"{subject.name}: counted from {rows} in {counted(len(showings), 'trial')}."]
    notes += subject.assumptions()
    if subject.overall.screen_px < subject.height:
        notes += ["Each share and area is of the region's own screen."]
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
    return RegionsResult(
        subject.name,
        subject.model.name,
        subject.width,
        subject.height,
        first_fixations,
        found,
        timeline,
        RegionPanel(subject.name, subject.backdrop, subject.overall, shapes, found),
        _credit(subject),
        notes=([] if whole else [_why_no_intervals(subject)]) + notes + _notes_on(shapes, subject),
        _outputs=outputs,
    )


def margins_for(subject: Subject, study: PathLike | None, where: Where) -> dict[Kind, Margins]:
    """The model's shipped margins, or those measured on a study's stills or clips."""
    if study is None:
        return shipped_margins(subject.model)
    from gazecast.analysis.trials import measure_margins
    from gazecast.study.folder import load_study

    if subject.model.is_recorded:
        raise GazecastError("recorded gaze is a measurement, so it has no model error to measure")
    alike = [s for s in load_study(study).where(where) if s.is_video == subject.is_video]
    return measure_margins(subject.model, alike)


def share_row(one: RegionShare) -> tuple[object, ...]:
    """The values under `SHARE_COLUMNS`."""
    return one.name, one.share, one.low, one.high, one.area, one.lift, one.seen_first


def _credit(subject: Subject) -> str:
    model = subject.model
    origin = "Gaze recorded in the study" if model.is_recorded else "Predicted by gazecast, model"
    over_time = " Heat and shares are means over the video." if subject.is_video else ""
    return f"{origin} {model.name}.{over_time}"


def _why_no_intervals(subject: Subject) -> str:
    if subject.model.is_recorded:
        return "No intervals: this is recorded gaze, not a prediction."
    return (
        f"No intervals: the error of {subject.model.name}, with these weights and settings, is not "
        f"measured on {'video' if subject.is_video else 'stills'}. "
        f"{option('errors_from', 'STUDY')} measures it."
    )


def _notes_on(shapes: Sequence[Region], subject: Subject) -> list[str]:
    if not shapes:
        return ["No hot spots: attention is spread evenly."]
    clipped = ", ".join(
        f"'{shape.name}'"
        for shape in shapes
        for x, y, width, height in [shape.bounds()]
        if min(x, y, subject.width - x - width, subject.height - y - height) < -1
    )
    size = f"{subject.width} x {subject.height}"
    return [f"Clipped to the {size} pixels of {subject.name}: {clipped}."] if clipped else []
