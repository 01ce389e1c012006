"""One picture of imported gaze on its stimuli, in which a misalignment shows at once."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from gazecast.arrays import Array, Image
from gazecast.media.images import load_picture
from gazecast.media.schedule import frames_shown_at
from gazecast.media.sources import natural_key, open_clip
from gazecast.study.importers.convert import Placed
from gazecast.study.importers.stimuli import Media
from gazecast.vision.resample import resize

MAX_STILLS, MAX_CLIPS = 24, 6
_COLUMNS = 4
_TILE_WIDTH_PX, _TILE_HEIGHT_PX, _GAP_PX, _CAPTION_PX = 400, 300, 12, 22
_MAX_DOTS = 400
_CLIP_SHOWN_MS = 30_000.0  # Later frames would take long to reach.
_MOMENT_MS = 100.0
_PAPER, _INK = (32, 32, 36), (235, 235, 235)
_OBSERVER_COLOURS = ("#ffe119", "#ff3b6b", "#3cf0ff", "#7dff4f", "#ff9a1f", "#d98bff", "#ffffff")


class _Tile(NamedTuple):
    pixels: Image
    dots: Array
    """Rows of x and y as shares of the sides, and the observer's number."""
    title: str
    detail: str


def contact_sheet(placed: Mapping[Media, Placed]) -> Image:
    """Stills with their fixations, and clips at four moments, coloured by observer.

    Of a large study it shows the stimuli that most gaze missed, and an even sample of the rest.
    """
    observers = sorted({name for entry in placed.values() for name, _ in entry.gaze})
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


def _chosen(placed: Mapping[Media, Placed], count: int) -> list[Media]:
    ordered = sorted(placed, key=lambda media: natural_key(media.name))
    if len(ordered) <= count:
        return ordered
    worst = sorted(ordered, key=lambda media: -_missed(placed[media]))[: count // 6]
    rest = [media for media in ordered if media not in worst]
    return worst + [rest[int(at)] for at in np.linspace(0, len(rest) - 1, count - len(worst))]


def _tile_shape(media: Media) -> tuple[int, int]:
    tallest_px = _TILE_HEIGHT_PX * (3 if media.height > 2 * media.width else 1)
    scale = min(_TILE_WIDTH_PX / media.width, tallest_px / media.height)
    return max(1, round(media.height * scale)), max(1, round(media.width * scale))


def _dots(
    media: Media, entry: Placed, numbers: Mapping[str, int], time_ms: float | None = None
) -> Array:
    parts = [np.empty((0, 3))]
    for observer, gaze in entry.gaze:
        if time_ms is not None and gaze.duration_ms is not None:
            begun = gaze.time_ms < time_ms + _MOMENT_MS / 2
            gaze = gaze[begun & (gaze.time_ms + gaze.duration_ms > time_ms - _MOMENT_MS / 2)]
        number = np.full(len(gaze), numbers[observer])
        parts.append(np.column_stack([gaze.x / media.width, gaze.y / media.height, number]))
    dots = np.concatenate(parts)
    return dots[:: len(dots) // _MAX_DOTS + 1]


def _clip_tiles(media: Media, entry: Placed, numbers: Mapping[str, int]) -> Iterator[_Tile]:
    assert media.span_ms is not None
    onsets_ms = [at for _, gaze in entry.gaze if len(gaze) for at in gaze.time_ms[[0, -1]]]
    first_ms, last_ms = min(onsets_ms or media.span_ms), max(onsets_ms or media.span_ms)
    length_ms = min(last_ms - first_ms, _CLIP_SHOWN_MS)
    times_s = (first_ms + length_ms * (np.arange(_COLUMNS) + 0.5) / _COLUMNS) / 1000
    moments, shape = iter(times_s), _tile_shape(media)
    for frame, count in frames_shown_at(open_clip(media.path, fps=media.fps), times_s):
        for _ in range(count):
            time_s = next(moments)
            dots = _dots(media, entry, numbers, 1000 * time_s)
            detail = f"{time_s:.2f} s, {_share_missed(entry)}"
            yield _Tile(resize(frame.rgb(shape), shape), dots, media.name, detail)


def _lay_out(tiles: list[_Tile]) -> Image:
    rows = [tiles[at : at + _COLUMNS] for at in range(0, len(tiles), _COLUMNS)]
    heights = [max(len(tile.pixels) for tile in row) + _CAPTION_PX + _GAP_PX for row in rows]
    pitch_px = _TILE_WIDTH_PX + _GAP_PX
    sheet = PIL.Image.new(
        "RGB", (len(rows[0]) * pitch_px + _GAP_PX, sum(heights) + _GAP_PX), _PAPER
    )
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    top = _GAP_PX
    for row, row_height in zip(rows, heights, strict=True):
        for column, tile in enumerate(row):
            left, (height, width) = _GAP_PX + column * pitch_px, tile.pixels.shape[:2]
            sheet.paste(PIL.Image.fromarray(tile.pixels), (left, top))
            for x, y, observer in tile.dots:
                colour = _OBSERVER_COLOURS[int(observer) % len(_OBSERVER_COLOURS)]
                pen.circle((left + x * width, top + y * height), 3, colour, "black")
            title = tile.title if len(tile.title) <= 34 else f"...{tile.title[-31:]}"
            pen.text((left, top + height + 4), f"{title}   {tile.detail}", _INK, font)
        top += row_height
    return np.asarray(sheet)
