"""The picture of `scanpath`: numbered fixations on the picture, or on a few frames of a video."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.analysis.scanpath import Scanpath
from gazecast.arrays import Array, Image
from gazecast.report.sheet import (
    HEADING_HEIGHT,
    MARGIN,
    WHITE,
    Sheet,
    fitted,
    series_colour,
    shown_size,
    small_print_height,
)

_MOST_OBSERVERS, _MOST_FIXATIONS = 8, 100
_AROUND_A_FRAME_MS = 750
_GAP, _LABEL_HEIGHT, _LABEL_RADIUS = 24, 30, 12


def scanpath_picture(
    title: str,
    backdrops: Sequence[tuple[float, Image]],
    stimulus_width: int,
    paths: Sequence[Scanpath],
    caption: str,
    *,
    is_video: bool,
) -> Image:
    """The whole sheet. `backdrops` holds the picture, or frames with their times."""
    lines = [f"{caption} Larger discs are longer fixations."]
    if len(paths) > _MOST_OBSERVERS or (not is_video and len(paths[0]) > _MOST_FIXATIONS):
        lines.append("The table file holds more than is drawn here.")
    height, width = backdrops[0][1].shape[:2]
    width, height = (
        fitted(width, height, 560, 700) if is_video else shown_size(width, height, 1200, 900)
    )
    columns, label_height = min(len(backdrops), 3), _LABEL_HEIGHT * is_video
    step_x, step_y = width + _GAP, height + label_height + _GAP
    sheet = Sheet(
        2 * MARGIN + max(columns * step_x - _GAP, 800),
        HEADING_HEIGHT + math.ceil(len(backdrops) / 3) * step_y - _GAP + small_print_height(lines),
    )
    who = "a simulated observer" if len(paths) == 1 else f"{len(paths)} simulated observers"
    sheet.heading(title, f"Fixations of {who}, in order")
    for index, (time_s, backdrop) in enumerate(backdrops):
        x, y = MARGIN + index % 3 * step_x, HEADING_HEIGHT + index // 3 * step_y
        view = Sheet(width, height, cv2.convertScaleAbs(backdrop, alpha=0.8, beta=40))
        chosen = [
            (path, _around(path, time_s) if is_video else np.arange(len(path))[:_MOST_FIXATIONS])
            for path in paths[:_MOST_OBSERVERS]
        ]
        _draw(view, chosen, width / stimulus_width)
        sheet.paste(view.pixels, x, y + label_height)
        if is_video:
            sheet.text(x, y + 12, f"{time_s:.1f} s", 17, bold=True)
    sheet.small_print(lines)
    return sheet.pixels


def _around(path: Scanpath, time_s: float) -> Array:
    begun = path.onset_ms < 1000 * time_s + _AROUND_A_FRAME_MS
    ended = path.onset_ms + path.duration_ms < 1000 * time_s - _AROUND_A_FRAME_MS
    return np.flatnonzero(begun & ~ended)


def _draw(sheet: Sheet, paths: Sequence[tuple[Scanpath, Array]], scale: float) -> None:
    """Draw the chosen fixations of each scanpath."""
    places = [np.column_stack([path.x, path.y])[shown] * scale for path, shown in paths]
    discs = Sheet(sheet.width, sheet.pixels.shape[0], sheet.pixels)
    usual_radius = 0.025 * math.sqrt(sheet.width * min(sheet.pixels.shape[:2]))
    for observer, ((path, shown), own) in enumerate(zip(paths, places, strict=True)):
        radii = _LABEL_RADIUS + usual_radius * np.sqrt(path.duration_ms[shown] / 600).clip(0, 1.5)
        for (x, y), radius in zip(own, radii, strict=True):
            discs.badge(x, y, "", series_colour(observer), radius)
    cv2.addWeighted(discs.pixels, 0.35, sheet.pixels, 0.65, 0, sheet.pixels)
    for observer, own in enumerate(places):
        sheet.line(own, WHITE, 3)
        sheet.line(own, series_colour(observer), 2)
    labels = np.zeros((0, 2))
    for observer, ((_, shown), own) in enumerate(zip(paths, places, strict=True)):
        for number, place in zip(shown + 1, own, strict=True):
            x, y = _free_spot(place, labels, sheet)
            labels = np.vstack([labels, (x, y)])
            sheet.badge(x, y, number, series_colour(observer), _LABEL_RADIUS)


def _free_spot(place: Array, taken: Array, sheet: Sheet) -> Array:
    """The spot nearest a fixation where its number hides no other, as eyes often return."""
    turns = np.arange(60)
    spiral = (
        6 * np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    )
    far_corner = np.array(sheet.pixels.shape[1::-1]) - _LABEL_RADIUS
    spots = np.clip(place + spiral, _LABEL_RADIUS, far_corner)
    nearest = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1, initial=np.inf)
    spot: Array = spots[np.argmax(nearest > 2 * _LABEL_RADIUS)]
    return spot
