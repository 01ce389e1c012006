"""The picture of `regions`: heat and outlines, a bar for each region, and a video's timeline."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.analysis.findings import RegionShare, Timeline
from gazecast.analysis.shapes import Region
from gazecast.analysis.wording import ordinal, percent, percent_range
from gazecast.arrays import Array, Image
from gazecast.prediction import Prediction
from gazecast.report.overlay import heat_overlay
from gazecast.report.sheet import (
    GREY,
    HEADING_HEIGHT,
    INK,
    MARGIN,
    RULE,
    WHITE,
    Sheet,
    paler,
    series_colour,
    shown_size,
    small_print_height,
)
from gazecast.report.snapshots import Snapshot, storyboard
from gazecast.vision.resample import resize

MOST_ROWS = 40
_PICTURE_LIMITS = 960, 760
_LIST_WIDTH, _ROW_HEIGHT = 520, 92
_MOST_LANES, _LANE_HEIGHT = 12, 84


class RegionPanel(NamedTuple):
    """A stimulus with its regions and what was found for each."""

    title: str
    backdrop: Image
    prediction: Prediction
    shapes: Sequence[Region]
    found: Sequence[RegionShare]
    snapshots: Sequence[Snapshot] = ()
    """Of a clip; `backdrop` is the middle one."""


def regions_picture(
    panel: RegionPanel, timeline: Timeline | None, first_fixations: int, caption: list[str]
) -> Image:
    """The whole sheet."""
    width, height = shown_size(panel.prediction.width, panel.prediction.height, *_PICTURE_LIMITS)
    if panel.snapshots:
        width = _PICTURE_LIMITS[0]
        shown = storyboard(panel.snapshots, width, lambda frame: with_outlines(frame, panel))
    else:
        shown = with_outlines(heated(panel, width, height), panel)
    listed = panel.found[:MOST_ROWS]
    lanes = panel.found[:_MOST_LANES] if timeline else []
    if any(region.low is not None for region in listed):
        caption = [
            *caption,
            "Whiskers and bands: where nine in ten eye-tracking results would fall.",
        ]
    if len(listed) < len(panel.found):
        caption = [*caption, f"The table file lists all {len(panel.found)} regions."]
    body_height = max(len(shown), _ROW_HEIGHT * len(listed))
    lanes_height = 90 + _LANE_HEIGHT * len(lanes) if lanes else 0
    sheet = Sheet(
        max(width, 400) + _LIST_WIDTH + 3 * MARGIN,
        HEADING_HEIGHT + body_height + lanes_height + small_print_height(caption),
    )
    sheet.heading(panel.title, "Share of attention by region")
    sheet.paste(shown, MARGIN, HEADING_HEIGHT)
    full_scale = min(1.0, 1.1 * max((region.high or region.share for region in listed), default=1))
    for index, region in enumerate(listed):
        corner = sheet.width - MARGIN - _LIST_WIDTH, HEADING_HEIGHT + _ROW_HEIGHT * index
        _row(sheet, corner, index, region, max(full_scale, 0.01), first_fixations)
    if timeline and lanes:
        _lanes(sheet, HEADING_HEIGHT + body_height + 40, timeline, lanes)
    sheet.small_print(caption)
    return sheet.pixels


def heated(panel: RegionPanel, width: int, height: int) -> Image:
    """The stimulus under heat that is light enough to read the design through."""
    plain = resize(panel.backdrop, (height, width))
    seen = panel.snapshots[len(panel.snapshots) // 2] if panel.snapshots else panel.prediction
    return cv2.addWeighted(heat_overlay(plain, seen.grid), 0.8, plain, 0.2, 0)


def with_outlines(image: Image, panel: RegionPanel) -> Image:
    """`image`, a picture of the panel's stimulus, with each region outlined and numbered."""
    height, width = image.shape[:2]
    sheet = Sheet(width, height, image)
    scale = width / panel.prediction.width, height / panel.prediction.height
    outlines = [shape.scaled(*scale).outlines() for shape in panel.shapes]
    for index, lines in enumerate(outlines):
        for colour, thickness in ((WHITE, 4), (series_colour(index), 2)):
            for line in lines:
                sheet.line(line, colour, thickness, closed=True)
    placed: list[Array] = []
    radius = 14 if max(width, height) > 700 else 10
    for index, lines in enumerate(outlines[:MOST_ROWS]):
        corners = np.clip(max(lines, key=len), 17, (width - 18, height - 18))
        corners = corners[np.argsort(corners.sum(axis=1), kind="stable")]
        clear = (c for c in corners if all(math.dist(c, other) > 30 for other in placed))
        placed.append(next(clear, corners[0]))
        sheet.badge(placed[-1][0], placed[-1][1], index + 1, series_colour(index), radius)
    return sheet.pixels


def _row(
    sheet: Sheet,
    corner: tuple[int, int],
    index: int,
    region: RegionShare,
    full_scale: float,
    first_fixations: int,
) -> None:
    (x, y), colour = corner, series_colour(index)
    left, right = x + 44, x + _LIST_WIDTH
    sheet.badge(x + 15, y + 15, index + 1, colour, 14)
    sheet.text(left, y + 15, region.name, 19, bold=True, room=_LIST_WIDTH - 240)
    sheet.text(right, y + 15, percent(region.share), 24, bold=True, align="r")
    px_a_share = (right - left) / full_scale
    sheet.bar(left, y + 36, right - left, 12, paler(RULE, 0.4))
    sheet.bar(left, y + 36, region.share * px_a_share, 12, colour)
    if region.low is not None and region.high is not None:
        sheet.text(right - 88, y + 17, percent_range(region.low, region.high), 15, GREY, align="r")
        low, high = left + region.low * px_a_share, left + region.high * px_a_share
        sheet.bar(low, y + 41, high - low, 2, INK)
        for end in (low, high - 2):
            sheet.bar(end, y + 33, 2, 18, INK)
    looks = "the first look" if first_fixations == 1 else f"the first {first_fixations} looks"
    facts = f"{region.lift:.1f}\u00d7 its area"
    if region.seen_first is not None:
        facts += f"  \u00b7  {region.seen_first:.0%} in {looks}"
    if region.order is not None:
        sheet.text(right, y + 66, f"seen {ordinal(region.order)}", 15, bold=True, align="r")
    sheet.text(left, y + 66, facts, 15, GREY)


def _lanes(sheet: Sheet, top: int, timeline: Timeline, regions: Sequence[RegionShare]) -> None:
    left, right = MARGIN + 220, sheet.width - MARGIN - 56
    start_s, span_s = timeline.time_s[0], max(float(np.ptp(timeline.time_s)), 1e-3)
    # A long clip has more moments than pixels; each point is then the mean of a run of them.
    runs = np.unique(np.linspace(0, len(timeline.time_s), (right - left) // 3, False).astype(int))

    def averaged(values: Array) -> Array:
        known = np.add.reduceat(~np.isnan(values), runs, dtype=float)
        means: Array = np.add.reduceat(np.nan_to_num(values), runs) / np.where(known, known, np.nan)
        return means

    x = left + (averaged(timeline.time_s) - start_s) / span_s * (right - left)
    tallest = timeline.share if timeline.high is None else timeline.high
    full_scale = max(math.ceil(10 * np.nanmax(tallest[:, : len(regions)], initial=0)), 1) / 10
    sheet.text(MARGIN, top, "Share over time", 19, bold=True)
    for index, region in enumerate(regions):
        colour, floor = series_colour(index), top + 10 + _LANE_HEIGHT * (index + 1)
        reach = _LANE_HEIGHT - 20
        sheet.badge(MARGIN + 15, floor - reach / 2, index + 1, colour, 14)
        sheet.text(MARGIN + 44, floor - reach / 2, region.name, 16, room=165)
        for y, label in ((floor, "0"), (floor - reach, percent(full_scale))):
            sheet.bar(left, y, right - left, 1, RULE)
            sheet.text(right + 10, y, label, 12, GREY)
        px_a_share = reach / full_scale
        if timeline.low is not None and timeline.high is not None:
            low, high = (
                floor - averaged(end[:, index]) * px_a_share
                for end in (timeline.low, timeline.high)
            )
            sheet.fill(np.column_stack([[*x, *x[::-1]], [*low, *high[::-1]]]), paler(colour, 0.82))
        share = np.column_stack([x, floor - averaged(timeline.share[:, index]) * px_a_share])
        for part in np.split(share, np.flatnonzero(np.isnan(share[:, 1]))):
            if len(known := part[~np.isnan(part[:, 1])]):
                sheet.line(np.vstack([known, known[-1:]]), colour, 2)
    steps_s = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800)
    step_s = next((step for step in steps_s if span_s / step <= 12), span_s / 12)
    for tick_s in np.arange(math.ceil(start_s / step_s) * step_s, start_s + span_s + 1e-6, step_s):
        at = left + (tick_s - start_s) / span_s * (right - left)
        sheet.bar(at, floor, 1, 6, GREY)
        sheet.text(at, floor + 20, f"{tick_s:g} s", 14, GREY, align="m")
