"""The blocks of a layout: headlines, paragraphs, buttons and pictures.

A screen is cut again and again along its widest gutter (the X-Y cut of Nagy and Seth, 1984). A
gutter is where nothing changes from one row to the next, so it may cross frames and fills.
"""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from gazecast.arrays import Array, Image
from gazecast.vision.lettering import LINE_GAP, WORD_GAP, find_lettering
from gazecast.vision.resample import resize_image, shrunk_shape

_PIXELS = 1000 * 625
"""The lengths below are at this size."""
_VISIBLE_STEP, _FAINT_STEP = 16, 3
_RULE_PX = 3
"""A change that is no thicker is a rule or the edge of a fill. It parts blocks, and is not one."""
_SMALLEST_PX, _BIG_LETTER_PX, _TALLEST_LINE_PX = 6, 45, 130
_STEM_PX, _BUTTON_PX = 91, 281
_LARGEST_SHARE, _BACKDROP_SHARE = 0.3, 0.1
_DOT_SHARE = 0.35
"""The most that dots have of their line's height and of its ink's width."""
_LEAST_EVEN_SHARE = 0.1
"""Of a layout, so much is exactly like what lies 8 pixels away, as even a clear sky is not."""
_LEAST_GROUND_SHARE = 0.3
"""Of a text's pixels, so many have about one brightness."""

type _Box = tuple[int, int, int, int]
type _Runs = list[tuple[int, int]]


def find_blocks(screen: Image) -> Array:
    """Boxes that do not overlap, as rows of left, top, right and bottom in shares of the sides.

    A photograph, or a part too large to be a block, has none but its lettering.
    """
    small = resize_image(screen, shrunk_shape(screen.shape[:2], _PIXELS))
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    blocks: list[_Box] = []
    for box in _parts(small, grey):
        x, y, right, bottom = box
        part, lettering = grey[y:bottom, x:right], []
        share = part.size / grey.size
        if share > _LARGEST_SHARE or (share > _BACKDROP_SHARE and _is_photograph(part)):
            lettering = (find_lettering(part) + (x, y) * 2).tolist()
        blocks += lettering or [box] * (share <= _LARGEST_SHARE)
    shares: Array = np.reshape(blocks, (-1, 4)) / np.tile(grey.shape[::-1], 2)
    return shares


def _parts(image: Image, grey: Array) -> Iterator[_Box]:
    whole = 0, 0, grey.shape[1], grey.shape[0]
    if not _is_layout(image):
        yield whole
        return
    padded = cv2.copyMakeBorder(image, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    down, across = (
        np.maximum.reduce(cv2.split(cv2.absdiff(image, before)))
        for before in (padded[:-1, 1:], padded[1:, :-1])
    )
    faint = down > _FAINT_STEP, across > _FAINT_STEP
    down, across = down > _VISIBLE_STEP, across > _VISIBLE_STEP
    # The stem of a letter and the side of a button are no gutters, though they do not change.
    solid = down | _short(across, (_STEM_PX, 1)), across | _short(down, (1, _BUTTON_PX))
    waiting = [whole]
    while waiting:
        box = x, y, right, bottom = waiting.pop()
        part = grey[y:bottom, x:right]
        if min(part.shape) < _SMALLEST_PX:
            continue
        if part.size <= _LARGEST_SHARE * grey.size and _is_photograph(part):
            pieces = _pieces(box, *faint)  # A sky is no gutter.
        elif (pieces := _pieces(box, *solid)) == [box] and _is_crowded(box, solid[0]):
            pieces = _pieces(box, down, across)
        if pieces == [box]:
            yield box
        else:
            waiting += pieces


def _pieces(box: _Box, down: Array, across: Array) -> list[_Box]:
    """A box trimmed, or else cut. `down` and `across` mark changes in that direction."""
    x, y, right, bottom = box
    lines, words = _runs(down[y:bottom, x:right], y), _runs(across[y:bottom, x:right].T, x)
    if not (lines and words):
        return []
    if (trimmed := (words[0][0], lines[0][0], words[-1][1], lines[-1][1])) != box:
        return [trimmed]
    lines = _with_their_dots(lines, down[:, x:right])
    line_px = float(np.median([end - start for start, end in _thick(lines) or lines]))
    row_gap, rows = _cut(lines, _line_gaps(lines))
    column_gap, columns = _cut(words, _word_gaps(words, line_px, across[y:bottom]))
    if row_gap and row_gap >= column_gap:
        return [(x, start, right, end) for start, end in rows]
    return [(start, y, end, bottom) for start, end in columns] if column_gap else [box]


def _is_crowded(box: _Box, down: Array) -> bool:
    """Whether it holds more than lines of text, so that narrower gutters are worth a try."""
    x, y, right, bottom = box
    is_large = (right - x) * (bottom - y) > _BACKDROP_SHARE * down.size
    lines = _runs(down[y:bottom, x:right], y)
    return is_large and max(end - start for start, end in lines) > _TALLEST_LINE_PX


def _is_layout(image: Image) -> bool:
    sample = image[::8, ::8]
    is_even = ((sample[1:, 1:] == sample[:-1, 1:]) & (sample[1:, 1:] == sample[1:, :-1])).all(
        axis=2
    )
    return bool(is_even.sum() > _LEAST_EVEN_SHARE * is_even.size)


def _is_photograph(grey: Array) -> bool:
    counts = np.bincount(grey[::2, ::2].ravel() // 8, minlength=32)
    return bool((counts[1:] + counts[:-1]).max() < _LEAST_GROUND_SHARE * counts.sum())


def _short(edges: Array, longest: tuple[int, int]) -> Array:
    long = cv2.morphologyEx(edges.view(np.uint8), cv2.MORPH_OPEN, np.ones(longest, np.uint8))
    short: Array = edges & (long == 0)
    return short


def _runs(changes: Array, offset: int) -> _Runs:
    """The start and end of each stretch of rows in which something changes."""
    is_busy = changes.view(np.uint8).sum(axis=1, dtype=np.uint32) > changes.shape[1] // 250
    edges = np.flatnonzero(np.diff(is_busy, prepend=False, append=False)) + offset
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _with_their_dots(lines: _Runs, down: Array) -> _Runs:
    """Over a line with no tall letter, accents and the dot of an i make a run of their own."""

    def inked_px(start: int, end: int) -> int:
        return int(down[start:end].any(axis=0).sum())

    joined = lines[:1]
    for start, end in lines[1:]:
        top, bottom = joined[-1]
        is_near = max(bottom - top, start - bottom) <= _DOT_SHARE * (end - start)
        is_near &= end - start <= _TALLEST_LINE_PX
        if is_near and inked_px(top, bottom) <= _DOT_SHARE * inked_px(start, end):
            joined[-1] = top, end
        else:
            joined.append((start, end))
    return joined


def _thick(runs: _Runs) -> _Runs:
    return [(start, end) for start, end in runs if end - start > _RULE_PX]


def _line_gaps(lines: _Runs) -> list[int]:
    """The gap after each but the last, or zero between the lines of one text."""
    gaps = []
    for (start, end), (next_start, next_end) in pairwise(lines):
        low, high = sorted((end - start, next_end - next_start))
        is_text = low > _RULE_PX and high <= min(1.6 * low, _TALLEST_LINE_PX)
        gaps.append(0 if is_text and next_start - end <= LINE_GAP * high else next_start - end)
    return gaps


def _word_gaps(words: _Runs, line_px: float, across: Array) -> list[int]:
    """Likewise between letters and words, which lack the width and straight sides of pictures."""
    gaps = []
    for (start, end), (next_start, next_end) in pairwise(words):
        is_picture = min(end - start, next_end - next_start) > line_px > _BIG_LETTER_PX and all(
            across[:, max(side - 2, 0) : side + 2].any(axis=1).mean() > 0.9
            for side in (end, next_start)
        )
        is_text = line_px <= _TALLEST_LINE_PX and not is_picture
        gaps.append(0 if is_text and next_start - end <= WORD_GAP * line_px else next_start - end)
    return gaps


def _cut(runs: _Runs, gaps: list[int]) -> tuple[int, _Runs]:
    """The widest gap, and the pieces between those that are nearly as wide."""
    widest = max(gaps, default=0)
    after = [index for index, gap in enumerate(gaps) if gap >= 0.8 * widest]
    firsts, lasts = [0, *(index + 1 for index in after)], [*after, len(runs) - 1]
    return widest, [(runs[a][0], runs[b][1]) for a, b in zip(firsts, lasts, strict=True)]
