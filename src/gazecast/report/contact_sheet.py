"""One picture of imported gaze on its stimuli, in which a misalignment shows at once."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.media.images import load_picture
from gazecast.media.schedule import frames_shown_at, thinned
from gazecast.media.sources import natural_key
from gazecast.report.sheet import INK, Sheet, fitted
from gazecast.study.importers.placed import Placed
from gazecast.study.importers.stimuli import StimulusFile
from gazecast.vision.resample import resize

MAX_STILLS, MAX_CLIPS = 24, 6
_COLUMNS = 4
_TILE_WIDTH_PX, _TILE_HEIGHT_PX, _GAP_PX, _CAPTION_PX = 400, 300, 12, 22
_MAX_DOTS = 400
_CLIP_SHOWN_MS = 30_000.0  # Later frames would take long to reach.
_MOMENT_MS = 100.0
_OBSERVER_COLOURS = (
    *((255, 225, 25), (255, 59, 107), (60, 240, 255), (125, 255, 79)),
    *((255, 154, 31), (217, 139, 255), (255, 255, 255)),
)


class _Tile(NamedTuple):
    pixels: Image
    dots: Array
    """Rows of x and y as shares of the sides, and the observer's number."""
    title: str
    detail: str


def contact_sheet(placed: Mapping[StimulusFile, Placed]) -> Image:
    """Stills with their fixations, and clips at four moments, coloured by observer.

    Of a large study it shows the stimuli that most gaze missed, and an even sample of the rest.
    """
    observers = sorted({trial.observer for entry in placed.values() for trial in entry.trials})
    numbers = {name: at for at, name in enumerate(observers)}
    tiles: list[_Tile] = []
    for media in _chosen({m: p for m, p in placed.items() if m.span_ms}, MAX_CLIPS):
        tiles += _clip_tiles(media, placed[media], numbers)
    for media in _chosen({m: p for m, p in placed.items() if not m.span_ms}, MAX_STILLS):
        shape = _tile_shape(media)
        pixels = resize(load_picture(media.path, min_width_px=shape[1]).rgb, shape)
        dots = _dots(media, placed[media], numbers)
        tiles.append(_Tile(pixels, dots, media.name, _share_missed(placed[media])))
    return _lay_out(tiles)


def _missed(entry: Placed) -> float:
    return entry.spread.outside / max(entry.spread.total, 1)


def _share_missed(entry: Placed) -> str:
    return f"{_missed(entry):.0%} off"


def _chosen(placed: Mapping[StimulusFile, Placed], count: int) -> list[StimulusFile]:
    ordered = sorted(placed, key=lambda media: natural_key(media.name))
    if len(ordered) <= count:
        return ordered
    worst = sorted(ordered, key=lambda media: -_missed(placed[media]))[: count // 6]
    rest = [media for media in ordered if media not in worst]
    return worst + thinned(rest, count - len(worst))


def _tile_shape(media: StimulusFile) -> tuple[int, int]:
    tallest_px = _TILE_HEIGHT_PX * (3 if media.medium.height > 2 * media.medium.width else 1)
    return fitted(*media.size, _TILE_WIDTH_PX, tallest_px)[::-1]


def _dots(
    media: StimulusFile, entry: Placed, numbers: Mapping[str, int], time_ms: float | None = None
) -> Array:
    parts = [np.empty((0, 3))]
    width, height = media.size
    for trial in entry.trials:
        gaze = trial.gaze
        if time_ms is not None:
            begun = gaze.time_ms < time_ms + _MOMENT_MS / 2
            gaze = gaze[begun & (gaze.end_ms > time_ms - _MOMENT_MS / 2)]
        number = np.full(len(gaze), numbers[trial.observer])
        parts.append(np.column_stack([gaze.x / width, gaze.y / height, number]))
    dots = np.concatenate(parts)
    return dots[:: len(dots) // _MAX_DOTS + 1]


def _clip_tiles(media: StimulusFile, entry: Placed, numbers: Mapping[str, int]) -> Iterator[_Tile]:
    assert media.span_ms is not None
    onsets_ms = [at for one in entry.trials if one.gaze for at in one.gaze.time_ms[[0, -1]]]
    first_ms, last_ms = min(onsets_ms or media.span_ms), max(onsets_ms or media.span_ms)
    length_ms = min(last_ms - first_ms, _CLIP_SHOWN_MS)
    times_s = (first_ms + length_ms * (np.arange(_COLUMNS) + 0.5) / _COLUMNS) / 1000
    moments, shape = iter(times_s), _tile_shape(media)
    for frame, count in frames_shown_at(media.medium, times_s):
        for _ in range(count):
            time_s = next(moments)
            dots = _dots(media, entry, numbers, 1000 * time_s)
            detail = f"{time_s:.2f} s, {_share_missed(entry)}"
            yield _Tile(resize(frame.rgb(shape), shape), dots, media.name, detail)


def _lay_out(tiles: list[_Tile]) -> Image:
    rows = [tiles[at : at + _COLUMNS] for at in range(0, len(tiles), _COLUMNS)]
    heights = [max(len(tile.pixels) for tile in row) + _CAPTION_PX + _GAP_PX for row in rows]
    pitch_px = _TILE_WIDTH_PX + _GAP_PX
    sheet = Sheet(len(rows[0]) * pitch_px + _GAP_PX, sum(heights) + _GAP_PX)
    top = _GAP_PX
    for row, row_height in zip(rows, heights, strict=True):
        for column, tile in enumerate(row):
            left, (height, width) = _GAP_PX + column * pitch_px, tile.pixels.shape[:2]
            sheet.paste(tile.pixels, left, top)
            for x, y, observer in tile.dots:
                colour = _OBSERVER_COLOURS[int(observer) % len(_OBSERVER_COLOURS)]
                centre = int(left + x * width), int(top + y * height)
                for paint, radius in ((INK, 3), (colour, 2)):
                    cv2.circle(sheet.pixels, centre, radius, paint, cv2.FILLED)
            title = tile.title if len(tile.title) <= 30 else f"…{tile.title[-29:]}"
            sheet.text(
                left, top + height + 13, f"{title} \u00b7 {tile.detail}", 13, room=_TILE_WIDTH_PX
            )
        top += row_height
    return sheet.pixels
