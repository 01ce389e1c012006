"""The picture of `scanpath`: numbered fixations on the picture, or on a few frames of a video."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.analysis.counting import RecordedPath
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
from gazecast.vision.resample import resize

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
    """The whole sheet. `backdrops` holds the picture, or frames with times on the paths' clock."""
    lines = [f"{caption} Larger discs are longer fixations."]
    if len(paths) > _MOST_OBSERVERS or (not is_video and max(map(len, paths)) > _MOST_FIXATIONS):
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
    labels = [path.label for path in paths if isinstance(path, RecordedPath)]
    if labels:
        sheet.heading(title, "Recorded, in order:")
        _legend(sheet, MARGIN + 185, 86, labels[:_MOST_OBSERVERS])
    else:
        sheet.heading(title, f"Fixations of {who}, in order")
    for index, (time_s, backdrop) in enumerate(backdrops):
        x, y = MARGIN + index % 3 * step_x, HEADING_HEIGHT + index // 3 * step_y
        at_s = time_s if is_video else None
        view = with_paths(resize(backdrop, (height, width)), stimulus_width, paths, at_s)
        sheet.paste(view, x, y + label_height)
        if is_video:
            sheet.text(x, y + 12, f"{time_s:.1f} s", 17, bold=True)
    sheet.small_print(lines)
    return sheet.pixels


def with_paths(
    image: Image,
    stimulus_width: int,
    paths: Sequence[Scanpath],
    time_s: float | None,
    label_radius: int = _LABEL_RADIUS,
) -> Image:
    """A paler `image` under the first few `paths`; for a frame, under their part at `time_s`."""
    view = Sheet(image.shape[1], image.shape[0], cv2.convertScaleAbs(image, alpha=0.8, beta=40))
    chosen = [(path, _around(path, time_s)) for path in paths[:_MOST_OBSERVERS]]
    _draw(view, chosen, view.width / stimulus_width, label_radius)
    return view.pixels


def _legend(sheet: Sheet, left: int, y: int, labels: Sequence[str]) -> None:
    step = min((sheet.width - MARGIN - left) / len(labels), 40 + 9 * max(map(len, labels)))
    for index, label in enumerate(labels):
        sheet.badge(left + index * step, y, "", series_colour(index), 6)
        sheet.text(left + index * step + 12, y, label, 15, room=step - 24)


def _around(path: Scanpath, time_s: float | None) -> Array:
    if time_s is None:
        return np.arange(len(path))[:_MOST_FIXATIONS]
    begun = path.onset_ms < 1000 * time_s + _AROUND_A_FRAME_MS
    ended = path.onset_ms + path.duration_ms < 1000 * time_s - _AROUND_A_FRAME_MS
    return np.flatnonzero(begun & ~ended)[:_MOST_FIXATIONS]


def _draw(
    sheet: Sheet, paths: Sequence[tuple[Scanpath, Array]], scale: float, label_radius: int
) -> None:
    """Draw the chosen fixations of each scanpath."""
    places = [np.column_stack([path.x, path.y])[shown] * scale for path, shown in paths]
    discs = Sheet(sheet.width, sheet.pixels.shape[0], sheet.pixels)
    usual_radius = 0.025 * math.sqrt(sheet.width * min(sheet.pixels.shape[:2]))
    for observer, ((path, shown), own) in enumerate(zip(paths, places, strict=True)):
        lengths = np.nan_to_num(path.duration_ms[shown]) / 600
        radii = label_radius + usual_radius * np.sqrt(lengths).clip(0, 1.5)
        for (x, y), radius in zip(own, radii, strict=True):
            discs.badge(x, y, "", series_colour(observer), radius)
    cv2.addWeighted(discs.pixels, 0.35, sheet.pixels, 0.65, 0, sheet.pixels)
    for observer, own in enumerate(places):
        sheet.line(own, WHITE, 3)
        sheet.line(own, series_colour(observer), 2)
    labels = np.zeros((0, 2))
    for observer, ((path, shown), own) in enumerate(zip(paths, places, strict=True)):
        for number, place in zip(path.numbers[shown], own, strict=True):
            x, y = _free_spot(place, labels, sheet, label_radius)
            labels = np.vstack([labels, (x, y)])
            sheet.badge(x, y, f"{number:.0f}", series_colour(observer), label_radius)


def _free_spot(place: Array, taken: Array, sheet: Sheet, radius: int) -> Array:
    """The spot nearest a fixation where its number hides no other, as eyes often return."""
    turns = np.arange(60)
    spiral = (
        6 * np.sqrt(turns)[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    )
    far_corner = np.array(sheet.pixels.shape[1::-1]) - radius
    spots = np.clip(place + spiral, radius, far_corner)
    nearest = np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1, initial=np.inf)
    spot: Array = spots[np.argmax(nearest > 2 * radius)]
    return spot
