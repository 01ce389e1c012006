"""The study of maps that is a part of CAT2000.

The shipped models had a reduced copy that numbers its pictures anew. `cat2000.csv` therefore names
each by a hash of its content.
"""

from pathlib import Path

import numpy as np
import PIL.Image
import polars as pl
from scipy.optimize import linear_sum_assignment

from gazecast import GazecastError
from gazecast.media.fingerprint import fingerprint_of
from gazecast.media.images import load_picture
from gazecast.media.medium import Still
from gazecast.media.sources import pictures_in, visible_entries
from gazecast.study.tables import write_table

from public_sets.readers import find
from public_sets.writing import save_reduced

LISTED = Path(__file__).with_name("cat2000.csv")
_PICTURE_SIZE, _MAP_SIZE = (320, 180), (80, 45)
_MOST_DIFFERING_BITS = 12
"""Resampling and compressing the listed pictures again changed 11 at most."""


def content_hash(picture):
    """The signs of the lowest 8 x 8 frequencies of the whole picture, bars included."""
    whole = fingerprint_of(Still(picture)).variants[1, 0, 0]
    return whole[:16:2].tobytes().hex()


def write_study_of_maps(download, folder):
    categories = [path for path in visible_entries(find(download, "Stimuli")) if path.is_dir()]
    files = [file for category in categories for file in pictures_in(category)]
    pictures = [_reduced(file) for file in files]
    listed = pl.read_csv(LISTED, infer_schema=False)
    pairs = _matched(listed["hash"], map(content_hash, pictures))
    if not pairs:
        raise GazecastError(f"{download} holds none of the study's stimuli")
    maps = find(download, "FIXATIONMAPS")
    for part in ("stimuli", "maps"):
        (folder / part).mkdir(parents=True)
    for row, at in pairs.items():
        name, file = listed["stimulus"][row], files[at]
        save_reduced(pictures[at], _PICTURE_SIZE, folder / "stimuli" / name)
        grey = PIL.Image.fromarray(load_picture(maps / file.parent.name / file.name).rgb[..., 1])
        grey.resize(_MAP_SIZE, PIL.Image.Resampling.BOX).save(folder / "maps" / f"{name[:-4]}.png")
    write_table(listed[list(pairs)].drop("hash"), folder / "stimuli.csv")


def _reduced(file):
    picture = PIL.Image.fromarray(load_picture(file).rgb)
    return picture.resize(_PICTURE_SIZE, PIL.Image.Resampling.LANCZOS)


def _matched(wanted, found):
    """For each wanted hash that is there, its place among the found. None is taken twice."""
    wanted, found = (np.array([int(h, 16) for h in side], np.uint64) for side in (wanted, found))
    differing = np.minimum(np.bitwise_count(wanted[:, None] ^ found), _MOST_DIFFERING_BITS + 1)
    pairs = zip(*linear_sum_assignment(differing), strict=True)
    return {int(row): at for row, at in pairs if differing[row, at] <= _MOST_DIFFERING_BITS}
