"""The page of `regions` and `compare`: findings in plain words, for someone who has only it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gazecast import __version__
from gazecast.analysis import wording
from gazecast.analysis.findings import Change, Standing
from gazecast.analysis.shapes import Region
from gazecast.arrays import Image
from gazecast.report.comparison import GAIN, LOSS
from gazecast.report.overlay import fog_overlay, heat_overlay
from gazecast.report.pages import picture_url, render_html
from gazecast.report.regions import MOST_ROWS, RegionPanel
from gazecast.report.sheet import fitted, series_colour
from gazecast.vision.resample import resize

_STILL_LIMITS, _FRAME_LIMITS = (1400, 16_000), (560, 560)
_MOST_LOOKS = 6


def client_page(
    panels: Sequence[RegionPanel],
    changes: Sequence[Change] = (),
    ranking: Mapping[str, Sequence[Standing]] | None = None,
    **words: object,
) -> str:
    """One panel, or versions with their changes from the first. It needs no script or network.

    `words` are the result's `checks`, `notes`, `credit` and `first_fixations`.
    """
    peak_lift = max(float(p.prediction.grid.max()) * p.prediction.grid.size for p in panels)
    pieces = render_html(
        "client.html",
        versions=[_version(panel, peak_lift) for panel in panels],
        changes=changes,
        change_of={(change.version, change.region): change for change in changes},
        rank_of={
            (one.version, region): one.rank
            for region, own in (ranking or {}).items()
            for one in own
            if any(other.rank > 1 for other in own)
        },
        wording=wording,
        colour=series_colour,
        gain=GAIN,
        loss=LOSS,
        most_labels=MOST_ROWS,
        release=__version__,
        **words,
    )
    return "".join(pieces)


def _version(panel: RegionPanel, peak_lift: float) -> dict[str, Any]:
    seen = panel.prediction
    placed = sorted((one.order, index) for index, one in enumerate(panel.found) if one.order)
    order = [index for _, index in placed[:_MOST_LOOKS]]
    corners = np.reshape([panel.found[index].bounds for index in order], (-1, 2, 2)).cumsum(axis=1)
    stops = corners.clip(0, (seen.width, seen.screen_px)).mean(axis=1).round(1).tolist()
    if panel.snapshots:
        frames = [
            (one.time_s, _reduced(one.image, _FRAME_LIMITS), one.grid) for one in panel.snapshots
        ]
        heat = [(time_s, heat_overlay(image, grid)) for time_s, image, grid in frames]
        fog = [(time_s, fog_overlay(image, grid)) for time_s, image, grid in frames]
        opening = frames[0][1]
    else:
        image = _reduced(panel.backdrop, _STILL_LIMITS)
        heat = [(math.nan, heat_overlay(image, seen.grid, peak_lift / seen.grid.size))]
        fog = [(math.nan, fog_overlay(image, seen.grid))]
        opening = image[: math.ceil(len(image) * seen.screen_px / seen.height)]
    return {
        "title": panel.title,
        "found": panel.found,
        "is_clip": bool(panel.snapshots),
        "width": seen.width,
        "height": seen.height,
        "screen_px": seen.screen_px,
        "folds": np.arange(seen.screen_px, seen.height - 1, seen.screen_px).tolist(),
        "outlines": [_path(shape) for shape in panel.shapes],
        "heat": [(time_s, picture_url(image)) for time_s, image in heat],
        "fog": [(time_s, picture_url(image)) for time_s, image in fog],
        "opening": picture_url(opening),
        "order": order,
        "stops": stops,
    }


def _reduced(image: Image, limits: tuple[int, int]) -> Image:
    height, width = image.shape[:2]
    return resize(image, fitted(width, height, min(width, limits[0]), limits[1])[::-1])


def _path(shape: Region) -> str:
    loops = (" ".join(f"{x:.1f},{y:.1f}" for x, y in line) for line in shape.outlines())
    return "".join(f"M{loop}Z" for loop in loops)
