"""A boosted cascade of multi-block local binary patterns (Liao et al. 2007).

A pattern compares the eight blocks of a 3 x 3 arrangement with the middle one. Each stage adds up
a vote for each of a few patterns, and only windows that pass its threshold go on to the next.
"""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np

from gazecast.arrays import Array

_CLOCKWISE = (0, 1, 2, 5, 8, 7, 6, 3)
"""The outer blocks in reading order, from the pattern's highest bit to its lowest."""
_THRESHOLD_SLACK = 1e-5


class CascadeStage(NamedTuple):
    """One test that a window must pass."""

    blocks: Array
    """Patterns x 4: the x, y, width and height of each one's top-left block."""
    votes: Array
    """Patterns x 256."""
    threshold: float


def read_stages(path: Path) -> list[CascadeStage]:
    """The stages in one of OpenCV's LBP cascade files."""
    root = ElementTree.parse(path)

    def rows(element: ElementTree.Element | None, tag: str) -> Array:
        assert element is not None
        return np.array([str(found.text).split() for found in element.iter(tag)], float)

    blocks = rows(root.find(".//features"), "rect").astype(np.float32)
    stages = []
    for stage in root.iterfind(".//stages/_"):
        nodes, leaves = rows(stage, "internalNodes").astype("<i4"), rows(stage, "leafValues")
        is_first_leaf = np.unpackbits(nodes[:, 3:].view(np.uint8), axis=1, bitorder="little")
        votes = np.where(is_first_leaf, leaves[:, :1], leaves[:, 1:]).astype(np.float32)
        stages.append(
            CascadeStage(blocks[nodes[:, 2]], votes, rows(stage, "stageThreshold").item())
        )
    return stages


def summed_area(grey: Array) -> Array:
    """The table that `passing` reads: the sum of the pixels above and left of each corner."""
    return cv2.integral(grey).astype(np.float32)


def passing(
    stages: list[CascadeStage], table: Array, top: Array, left: Array, scale: float
) -> Array:
    """Rows of top and left: those windows, `scale` times the trained size, that pass all stages."""
    pitch, edges = table.shape[1], np.arange(4)
    windows = top * pitch + left
    for stage in stages:
        x, y, width, height = (stage.blocks * np.float32(scale)).astype(np.intp).T[..., None]
        corners = ((y + height * edges) * pitch)[:, :, None] + (x + width * edges)[:, None]
        at = table.take(corners[..., None] + windows)
        sums = at[:, 1:, 1:] + at[:, :-1, :-1] - at[:, :-1, 1:] - at[:, 1:, :-1]
        is_brighter = (sums >= sums[:, 1:2, 1:2]).reshape(len(sums), 9, -1).view(np.uint8)
        codes = sum(is_brighter[:, block] << 7 - bit for bit, block in enumerate(_CLOCKWISE))
        votes = np.take_along_axis(stage.votes, np.asarray(codes), axis=1).sum(axis=0)
        windows = windows[votes >= stage.threshold - _THRESHOLD_SLACK]
        if not len(windows):
            break
    return np.column_stack(np.divmod(windows, pitch))
