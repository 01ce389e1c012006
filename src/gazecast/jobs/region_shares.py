"""The attention on a subject's regions, which `regions` reports and `compare` compares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gazecast.analysis.counting import counted_shares, counted_timeline, membership
from gazecast.analysis.findings import RegionShare, Timeline
from gazecast.analysis.intervals import Kind, Margins, shipped_margins
from gazecast.analysis.order import ORDER_FIXATIONS, first_looks, first_looks_along, likeliest_order
from gazecast.analysis.region_input import write_boxes
from gazecast.analysis.scanpath import Viewers
from gazecast.analysis.shapes import Region
from gazecast.analysis.shares import SIMULATED_OBSERVERS, Meter
from gazecast.analysis.wording import ordinal, percent, percent_range
from gazecast.arrays import Array, Image
from gazecast.errors import GazecastError, option
from gazecast.files import PathLike
from gazecast.jobs.checked import CheckedResult
from gazecast.jobs.result import Outputs, Rows, Tables
from gazecast.jobs.subject import Subject
from gazecast.jobs.text import Block, TextTable, plain
from gazecast.models.provider import Provider
from gazecast.models.registry import Where
from gazecast.report.regions import RegionPanel, regions_picture
from gazecast.words import counted

if TYPE_CHECKING:
    import polars as pl

MAX_FIRST_FIXATIONS = 20
SHARE_COLUMNS = ("region", "share", "low", "high", "area", "lift", "seen_first")

_MOMENTS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class RegionsResult(CheckedResult):
    """The attention on each region. Index it by a region's name."""

    input: str
    model: str
    width: int
    height: int
    first_fixations: int
    regions: list[RegionShare]
    """Each has `name`, `share`, `low`, `high`, `area`, `lift`, `seen_first`, `order`, `bounds`."""
    timeline: Timeline | None
    """For a video, the shares through time."""
    _panel: RegionPanel = field(repr=False)
    _credit: str = field(repr=False)

    def __getitem__(self, name: str) -> RegionShare:
        return {region.name: region for region in self.regions}[name]

    @property
    def order(self) -> list[str]:
        """The names of the regions in the likeliest order of looks, less those that few reach."""
        placed = {region.order: region.name for region in self.regions if region.order}
        return [placed[place] for place in sorted(placed)]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"order": plain(self.order)}

    def tables(self) -> Tables:
        """`regions`, and for a video `timeline`."""
        tables = super().tables()
        if self.timeline:
            names = [shape.name for shape in self._panel.shapes]
            tables["timeline"] = _timeline_table(self.timeline, names)
        return tables

    def _rows(self) -> dict[str, Rows]:
        rows = ((*share_row(one), one.order) for one in self.regions)
        return {"regions": (rows, (*SHARE_COLUMNS, "order"))}

    def page(self) -> str:
        """The findings in plain words and pictures, as a page of HTML that needs no other file."""
        from gazecast.report.client import client_page

        return client_page(
            [self._shown()],
            checks=self.checks,
            notes=self.notes,
            credit=self._credit,
            first_fixations=self.first_fixations,
        )

    def _shown(self) -> RegionPanel:
        shapes = {shape.name: shape for shape in self._panel.shapes}
        own = [shapes[region.name] for region in self.regions]
        return self._panel._replace(title=self.input, shapes=own, found=self.regions)

    def _draw(self) -> Image:
        small_print = [self._credit, *self.notes]
        return regions_picture(self._shown(), self.timeline, self.first_fixations, small_print)

    def _body(self) -> Iterator[Block]:
        yield share_table(self.regions, self.first_fixations)
        yield from self._check_table()

    def _write(self, kind: str, path: Path) -> None:
        if kind == "hot spots":
            write_boxes(self._shown().shapes, self.width, self.height, path)
        else:
            super()._write(kind, path)


def outputs_for(subject: Subject, inputs: Sequence[Path], *, hot_spots: bool = False) -> Outputs:
    """The files of a `RegionsResult`."""
    endings = endings_for(is_video=subject.is_video, hot_spots=hot_spots)
    return Outputs(
        {kind: subject.stem + ending for kind, ending in endings.items()}, inputs, has_page=True
    )


def endings_for(*, is_video: bool, hot_spots: bool) -> dict[str, str]:
    """What follows the input's stem in each of those."""
    endings = {"picture": "_regions.png", "regions": "_regions.csv"}
    endings |= {"timeline": "_timeline.csv"} if is_video else {}
    return endings | ({"hot spots": "_hot_spots.json"} if hot_spots else {})


def check_first_fixations(first_fixations: int) -> None:
    """Raise unless that many can be simulated."""
    if not 1 <= first_fixations <= MAX_FIRST_FIXATIONS:
        raise GazecastError(f"{option('first_fixations')} runs from 1 to {MAX_FIRST_FIXATIONS}")


def measure_regions(
    subject: Subject,
    shapes: Sequence[Region],
    margins: dict[Kind, Margins],
    first_fixations: int,
    outputs: Outputs,
) -> RegionsResult:
    """The result for regions that are already in the subject's pixels."""
    check_first_fixations(first_fixations)
    is_recorded = subject.model.is_recorded
    fixations = max(first_fixations, ORDER_FIXATIONS)
    viewers = Viewers(SIMULATED_OBSERVERS, fixations=fixations, natural=True)
    meter, times_s, moments = None, [], []
    for look in subject.looks():
        meter = meter or Meter(shapes, look)
        times_s.append(look.time_s)
        moments.append(meter.shares(look))
        if not is_recorded:
            (viewers.watch if subject.is_video else viewers.inspect)(look.first_screen())
    assert meter is not None
    by_moment, areas = np.array(moments), meter.areas
    shares, firsts, notes = by_moment.mean(axis=0), None, []
    if not is_recorded:
        firsts = first_looks_along(shapes, viewers.scanpaths())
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
            firsts = first_looks(inside, showings.trial, showings.ordinal, len(showings))
        rows = counted(len(showings.gaze), "sample" if showings.are_samples else "fixation")
        notes += [f"{subject.name}: counted from {rows} in {counted(len(showings), 'trial')}."]
    notes += subject.assumptions()
    if subject.overall.screen_px < subject.height:
        notes += ["Each share and area is of the region's own screen."]
    lifts = shares / np.maximum(areas, 1e-12)
    seen = order = np.array([None] * len(shapes))
    if firsts is not None:
        seen, order = (firsts <= first_fixations).mean(axis=1), np.array(likeliest_order(firsts))

    whole = margins.get("clip" if subject.is_video else "still")
    ends = np.array(whole.interval(shares, areas) if whole else [[None] * len(shapes)] * 2)
    columns = (values.tolist() for values in (areas, shares, *ends, lifts, seen, order))
    found = [
        RegionShare(shape.name, shape.bounds(), *values)
        for shape, *values in zip(shapes, *columns, strict=True)
    ]
    timeline = None
    if subject.is_video:
        band = _band(margins["moment"], by_moment, areas) if whole else (None, None)
        timeline = Timeline(np.array(times_s), by_moment, *band)
    return RegionsResult(
        subject.name,
        subject.model.name,
        subject.width,
        subject.height,
        first_fixations,
        found,
        timeline,
        RegionPanel(
            subject.name, subject.backdrop, subject.overall, shapes, found, subject.snapshots
        ),
        _credit(subject),
        notes=([] if whole else [_why_no_intervals(subject)]) + notes + _notes_on(shapes, subject),
        _outputs=outputs,
    )


def margins_for(
    model: Provider, study: PathLike | None, where: Where, *, is_video: bool | None = None
) -> dict[Kind, Margins]:
    """The model's shipped margins, or those measured on a study's stills, clips or both."""
    if study is None:
        return shipped_margins(model)
    from gazecast.analysis.trials import measure_margins
    from gazecast.study.folder import load_study

    if model.is_recorded:
        raise GazecastError("recorded gaze is a measurement, so it has no model error to measure")
    alike = [s for s in load_study(study).where(where) if is_video in (None, s.is_video)]
    return measure_margins(model, alike)


def share_table(regions: Sequence[RegionShare], first_fixations: int) -> TextTable:
    """The regions, for people to read."""
    rows = [
        (
            one.name,
            percent(one.share),
            "-" if one.low is None or one.high is None else percent_range(one.low, one.high),
            percent(one.area),
            f"{one.lift:.1f}",
            "-" if one.seen_first is None else f"{one.seen_first:.0%}",
            "-" if one.order is None else ordinal(one.order),
            ",".join(f"{value:.0f}" for value in one.bounds),
        )
        for one in regions
    ]
    seen = f"seen in first {first_fixations}"
    header = ["region", "share", "90% interval", "area", "lift", seen, "order", "x,y,w,h"]
    return TextTable(header, rows)


def share_row(one: RegionShare) -> tuple[object, ...]:
    """The values under `SHARE_COLUMNS`."""
    return one.name, one.share, one.low, one.high, one.area, one.lift, one.seen_first


def _band(margins: Margins, by_moment: Array, areas: Array) -> tuple[Array, Array]:
    """A few moments at a time, since the terms of a margin take many times the room of a share."""
    band = np.empty((2, *by_moment.shape))
    for start in range(0, len(by_moment), _MOMENTS_AT_ONCE):
        part = slice(start, start + _MOMENTS_AT_ONCE)
        band[:, part] = margins.interval(by_moment[part], areas)
    return band[0], band[1]


def _timeline_table(line: Timeline, names: Sequence[str]) -> pl.DataFrame:
    """By whole columns, since there may be millions of rows."""
    import polars as pl

    values = {"share": line.share, "low": line.low, "high": line.high}
    return pl.DataFrame(
        {
            "time_s": np.repeat(line.time_s.round(5), len(names)),
            "region": pl.Series(names, dtype=pl.String).gather(
                np.tile(np.arange(len(names), dtype=np.uint32), len(line.time_s))
            ),
            **{
                name: None if own is None else pl.Series(own.round(5).ravel(), nan_to_null=True)
                for name, own in values.items()
            },
        }
    )


def _credit(subject: Subject) -> str:
    model = subject.model
    origin = "Gaze recorded in the study" if model.is_recorded else "Predicted by gazecast, model"
    over_time = (
        " Shares are means over the video; heat is each frame's own." if subject.is_video else ""
    )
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
