"""Recognising what a model may have seen, through resizing, re-encoding, light crops and bars.

It errs towards "seen", so it cannot tell two versions of a design apart: `identity` does that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from gazecast.arrays import Array, Map
from gazecast.media.medium import Medium
from gazecast.media.schedule import frames_shown_at

FINGERPRINT_BYTES = 32

_SIDE, _FREQUENCIES = 64, 16
_DECODED_PX = 256
_FAINT = 2
"""Keeps frequencies that are absent from flipping with rounding noise."""
_TRIMS = (
    *((trim, trim) for trim in (0, -0.125, -0.09, -0.055, -0.025, 0.025, 0.05, 0.075, 0.1)),
    *(ends for trim in (-0.11, -0.055, 0.05, 0.1) for ends in ((trim, 0), (0, trim))),
)
"""Shares of an axis taken from each end. A negative one stands for what a crop took away."""
_LOOSE, _TIGHT = 0.18, 0.09
"""Differing bits over set bits. Unrelated photos lie near 0.5, and hardly ever below 0.2."""
_SHORTLIST = 32
_BAR_LEVELS, _DETAIL_LEVELS = 12, 6
_CLIP_PLACES = (0.4, 0.5, 0.6, 0.7, 0.8)
"""Away from the ends, which the clips of a series share."""
_FORMAT_1_OFFSETS_S = (0.001, 0.501, 1.001, 1.501, 2.001)
"""Model files of version 1 know a clip by its opening."""


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """The signs of a picture's lowest spatial frequencies, as 256 bits."""

    own: Array
    """What a model file stores."""
    variants: Array
    """Views x trims down x trims across x bytes: what it may have been stored as."""
    tolerance: float

    def is_among(self, known: Array) -> bool:
        """Whether it matches a row of `known`."""
        if len(known) > _SHORTLIST:
            evenly_trimmed = np.einsum("vttb->vtb", self.variants)
            known = known[
                np.argpartition(_distances(evenly_trimmed, known), _SHORTLIST)[:_SHORTLIST]
            ]
        return bool((_distances(self.variants, known) <= self.tolerance).any())


def fingerprint_of(medium: Medium) -> Fingerprint:
    """Of a picture, or of the mean of a few frames of a clip."""
    start_s, end_s = medium.span_s()
    middle_s = [start_s + place * (end_s - start_s) for place in _CLIP_PLACES]
    opening_s = [start_s + offset_s for offset_s in _FORMAT_1_OFFSETS_S]
    middle, opening = _mean_greys(medium, middle_s, opening_s)
    inner = _without_bars(middle)
    views = [cv2.resize(v, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) for v in (inner, middle)]
    if medium.is_video:
        views.append(cv2.resize(opening, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA))
    # On a plain display a crop looks like the same item in another place, which is another trial.
    is_busy = _is_busy(inner)
    trims = len(_TRIMS) if is_busy else 1
    cosines = _cosines()[: trims * _FREQUENCIES]
    signs = cosines @ np.stack(views) @ cosines.T > _FAINT
    by_trim = signs.reshape(-1, trims, _FREQUENCIES, trims, _FREQUENCIES).swapaxes(2, 3)
    variants = np.packbits(by_trim.reshape(-1, trims, trims, _FREQUENCIES**2), axis=-1)
    return Fingerprint(variants[0, 0, 0], variants, _LOOSE if is_busy else _TIGHT)


def _mean_greys(medium: Medium, *schedules_s: Sequence[float]) -> list[Map]:
    shape = min(medium.height, _DECODED_PX), min(medium.width, _DECODED_PX)
    times_s = sorted({time_s for schedule in schedules_s for time_s in schedule})
    greys: list[Map] = []
    for frame, count in frames_shown_at(medium, times_s):
        if count:
            grey = cv2.cvtColor(frame.rgb(shape), cv2.COLOR_RGB2GRAY)
            greys += [cv2.resize(grey, shape[::-1], interpolation=cv2.INTER_AREA)] * count
    grey_at = dict(zip(times_s, greys, strict=True))
    return [np.array([grey_at[t] for t in own], np.float32).mean(axis=0) for own in schedules_s]


def _without_bars(grey: Map) -> Map:
    """`grey` less the rows and columns of one level that frame a busy picture."""
    differs = np.abs(grey - grey[0, 0]) > _BAR_LEVELS
    rows, columns = (np.flatnonzero(differs.mean(axis=axis) > 0.05) for axis in (1, 0))
    if not (len(rows) and len(columns)):
        return grey
    inner = grey[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    spans_a_side = max(len(inner) / len(grey), inner.shape[1] / grey.shape[1]) > 0.7
    return inner if spans_a_side and _is_busy(inner) else grey


def _is_busy(grey: Map) -> bool:
    """Whether there is detail in at least a third of the picture."""
    blocks = cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).reshape(8, 8, 8, 8)
    return bool((blocks.std(axis=(1, 3)) > _DETAIL_LEVELS).mean() > 1 / 3)


@cache
def _cosines() -> Map:
    """For each of `_TRIMS` in turn, the rows that take a thumbnail's axis to its frequencies."""
    cells = np.arange(_SIDE)
    basis = np.cos(np.pi * np.outer(range(_FREQUENCIES), cells + 0.5) / _SIDE) * (2 / _SIDE) ** 0.5
    basis[0] /= 2**0.5
    places = [first * _SIDE + (cells + 0.5) * (1 - first - last) - 0.5 for first, last in _TRIMS]
    sampling = np.maximum(1 - np.abs(np.clip(places, 0, _SIDE - 1)[..., None] - cells), 0)
    cosines: Map = (basis @ sampling).reshape(-1, _SIDE).astype(np.float32)
    return cosines


def _distances(variants: Array, known: Array) -> Array:
    """For each row of `known`, how far the nearest of `variants` is."""
    ours, theirs = (
        np.ascontiguousarray(rows).reshape(-1, FINGERPRINT_BYTES).view(np.uint64).T
        for rows in (variants, known)
    )
    differing = sum(
        np.bitwise_count(our[:, None] ^ their).astype(np.uint16)
        for our, their in zip(ours, theirs, strict=True)
    )
    set_bits = np.bitwise_count(ours).sum(axis=0)[:, None] + np.bitwise_count(theirs).sum(axis=0)
    nearest: Array = (differing / np.maximum(set_bits, 1)).min(axis=0)
    return nearest
