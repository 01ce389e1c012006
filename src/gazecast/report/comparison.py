"""The picture of `compare`: the versions side by side, difference maps, and a table of changes."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from gazecast.analysis.findings import Change, Standing
from gazecast.analysis.wording import change_figures, ordinal
from gazecast.arrays import Image, Map
from gazecast.report.regions import MOST_ROWS, RegionPanel, heated, with_outlines
from gazecast.report.sheet import (
    GREY,
    HEADING_HEIGHT,
    INK,
    MARGIN,
    RULE,
    Sheet,
    fitted,
    series_colour,
    small_print_height,
)
from gazecast.vision.resample import resize

GAIN, LOSS = (0, 100, 190), (200, 90, 0)
"""Blue and orange, which every kind of colour vision tells apart."""
_GAP, _LABEL_HEIGHT, _ROW_HEIGHT = 24, 36, 44
_NAME_WIDTH = 300
LEAST_FULL_SCALE = 0.5
"""Of the highest density, so that a slight difference is not stretched to look like a large one."""


def comparison_picture(
    panels: Sequence[RegionPanel],
    differences: Sequence[Map],
    changes: Sequence[Change],
    ranking: Mapping[str, Sequence[Standing]],
    caption: list[str],
) -> Image:
    """The whole sheet. Two versions and their difference share a row; more take two rows."""
    columns = max(len(panels), 3)
    cell = 560 if columns == 3 else 440
    sizes = [fitted(p.prediction.width, p.prediction.height, cell, 3000) for p in panels]
    row_height = _LABEL_HEIGHT + max(height for _, height in sizes) + _GAP
    table_top = HEADING_HEIGHT + row_height * (1 if len(panels) == 2 else 2)
    listed = panels[0].found[:MOST_ROWS]
    caption = [
        *caption,
        "Changes are in percentage points. One within the model's error may not hold for real "
        "viewers, even in its direction.",
        *["Versions of equal rank are within error of each other."] * (len(panels) > 2),
    ]
    orders_top = table_top + _ROW_HEIGHT * (len(listed) + 1)
    has_order = len(listed) > 1 and any(one.order for p in panels for one in p.found)
    sheet = Sheet(
        2 * MARGIN + columns * (cell + _GAP) - _GAP,
        orders_top + _ROW_HEIGHT * has_order + small_print_height(caption),
    )
    sheet.heading("Comparison of attention", f"Each version against {panels[0].title}")
    lifts = [difference * difference.size for difference in differences]
    peak = max(float(p.prediction.grid.max()) * p.prediction.grid.size for p in panels)
    full_scale = max(LEAST_FULL_SCALE * peak, *(float(np.abs(lift).max()) for lift in lifts))
    for index, (panel, size) in enumerate(zip(panels, sizes, strict=True)):
        x, y = MARGIN + index * (cell + _GAP), HEADING_HEIGHT
        sheet.text(x, y + 14, panel.title, 19, bold=True, room=cell)
        sheet.paste(with_outlines(heated(panel, *size), panel), x, y + _LABEL_HEIGHT)
        if index:
            x, y = (x + cell + _GAP, y) if len(panels) == 2 else (x, y + row_height)
            # A clip's difference is a mean over every shot, which no one frame explains.
            backdrop = np.full((1, 1, 3), 235, np.uint8) if panel.snapshots else panel.backdrop
            changed = tinted(resize(backdrop, size[::-1]), lifts[index - 1] / full_scale)
            sheet.paste(with_outlines(changed, panel), x, y + _LABEL_HEIGHT)
            sheet.text(x, y + 14, "Difference", 19, bold=True)
            for offset, colour, label in ((140, GAIN, "gains"), (230, LOSS, "loses")):
                sheet.bar(x + offset, y + 8, 14, 14, colour)
                sheet.text(x + offset + 21, y + 15, label, 15, GREY)
    _table(sheet, table_top, panels, changes, ranking if len(panels) > 2 else {})
    if has_order:
        _orders(sheet, orders_top, panels)
    sheet.small_print(caption)
    return sheet.pixels


def tinted(image: Image, strength: Map) -> Image:
    """A pale grey copy, blue where `strength` is above zero and orange where below."""
    pale = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) * np.float32(0.5) + 122
    signed = resize(strength.astype(np.float32), pale.shape)
    opacity = 0.85 * np.tanh(1.6 * np.abs(signed))
    tints = (
        np.where(signed > 0, *np.array(pair, np.float32)) for pair in zip(GAIN, LOSS, strict=True)
    )
    return cv2.convertScaleAbs(cv2.merge([pale + opacity * (tint - pale) for tint in tints]))


def _lefts(sheet: Sheet, count: int) -> range:
    """Of each version's column in the table."""
    width = min((sheet.width - 2 * MARGIN - _NAME_WIDTH) // count, 460)
    return range(MARGIN + _NAME_WIDTH, MARGIN + _NAME_WIDTH + count * width, width)


def _table(
    sheet: Sheet,
    top: int,
    panels: Sequence[RegionPanel],
    changes: Sequence[Change],
    ranking: Mapping[str, Sequence[Standing]],
) -> None:
    lefts = _lefts(sheet, len(panels))
    by_place = {(change.version, change.region): change for change in changes}
    sheet.text(MARGIN, top + 22, "Share of attention", 16, GREY)
    for left, panel in zip(lefts, panels, strict=True):
        sheet.text(left, top + 22, panel.title, 16, GREY, room=lefts.step - 20)
    for row, region in enumerate(panels[0].found[:MOST_ROWS]):
        y = top + _ROW_HEIGHT * (row + 1) + 22
        sheet.bar(MARGIN, y - 22, sheet.width - 2 * MARGIN, 1, RULE)
        sheet.badge(MARGIN + 15, y, row + 1, series_colour(row), 14)
        sheet.text(MARGIN + 44, y, region.name, 18, bold=True, room=_NAME_WIDTH - 60)
        ranks = {one.version: one.rank for one in ranking.get(region.name, ())}
        for left, panel in zip(lefts, panels, strict=True):
            _, share, difference = change_figures(region.share, panel.found[row].share)
            if rank := ranks.get(panel.title):
                sheet.text(left, y, ordinal(rank), 16, INK if rank == 1 else GREY, bold=rank == 1)
            x = left + 44 * bool(rank)
            sheet.text(x, y, share, 20, bold=True)
            if change := by_place.get((panel.title, region.name)):
                marks = {"up": ("\u25b2 up", GAIN), "down": ("\u25bc down", LOSS)}
                mark, colour = marks.get(change.verdict, (change.verdict, GREY))
                text = f"{difference} {mark}"
                sheet.text(x + 88, y, text, 18, colour, bold=change.verdict in marks)


def _orders(sheet: Sheet, top: int, panels: Sequence[RegionPanel]) -> None:
    lefts, y = _lefts(sheet, len(panels)), top + 22
    sheet.bar(MARGIN, top, sheet.width - 2 * MARGIN, 1, RULE)
    sheet.text(MARGIN, y, "Likeliest order of looks", 16, GREY)
    for left, panel in zip(lefts, panels, strict=True):
        placed = sorted((one.order, index) for index, one in enumerate(panel.found) if one.order)
        for step, (_, index) in enumerate(placed[: lefts.step // 54]):
            x = left + 14 + 54 * step
            sheet.badge(x, y, index + 1, series_colour(index), 12)
            if step:
                sheet.text(x - 27, y, "\u2192", 16, GREY, align="m")
