"""The layout of each download. A reader yields its stimuli with their gaze."""

import re
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import polars as pl
from scipy.io import loadmat

from gazecast import GazecastError
from gazecast.media.encoding import Encoding
from gazecast.media.sources import pictures_in, visible_entries
from gazecast.media.video_writer import write_video
from gazecast.study.importers.gaze_files import read_recordings
from gazecast.study.importers.image_sets import marked_pixels
from gazecast.study.importers.options import ImportOptions

_MATLAB_SHIFT_PX = 0.5
"""MATLAB's first pixel is centred on 1, and a study's on 0.5."""
_FORCED_BEFORE_MS = 30
"""A fixation that begins this early is still on the cross."""
_FIX_LINE = re.compile(r"(?m)^\s*\d+\.\s+" + r",\s*".join([r"(-?[\d.]+)"] * 5))
_COLOUR_SUFFIXES = {"normal": "c", "abnormal": "ab", "grayscale": "bw"}
_SFU_CLIPS, _SFU_OBSERVERS, _SFU_FPS = ("bus", "foreman", "mother", "tempete"), 15, 30


class Viewed(NamedTuple):
    """A stimulus with its gaze."""

    stem: str
    file: Path
    gaze: dict
    """For each observer, rows of x, y, onset_ms and duration_ms."""
    extent: tuple[float, float] | None = None
    """The stimulus's width and height in the units of x and y, where those are not its pixels."""


def find(download, pattern):
    """The least deep match of a pattern, anywhere in the download."""
    found = [path for path in download.rglob(pattern) if "__MACOSX" not in path.parts]
    if not found:
        raise GazecastError(f"{download} holds no {pattern}")
    return min(found, key=lambda path: (len(path.parts), path))


def _rows(x, y, onset_ms=np.nan, duration_ms=np.nan):
    return np.column_stack(np.broadcast_arrays(x, y, onset_ms, duration_ms)).astype(float)


def osie(download, scratch):
    (recording,) = read_recordings(find(download, "eye/fixations.mat"), ImportOptions())
    stimuli, gaze = find(download, "stimuli"), {}
    for trial in recording.trials:
        own = trial.gaze
        rows = _rows(own.x, own.y, duration_ms=own.duration_ms)
        gaze.setdefault(trial.stimulus, {})[trial.observer] = rows
    return [Viewed(Path(name).stem, stimuli / name, own) for name, own in gaze.items()]


def mit1003(download, scratch):
    """FixaTons has a file for each picture and observer: x, y, and start and end in seconds."""
    scanpaths = find(download, "MIT1003/SCANPATHS")
    for picture in pictures_in(find(download, "MIT1003/STIMULI")):
        gaze = {}
        for file in visible_entries(scanpaths / picture.stem):
            x, y, start_s, end_s = np.array(file.read_text().split(), float).reshape(-1, 4).T
            x, y = x - _MATLAB_SHIFT_PX, y - _MATLAB_SHIFT_PX
            rows = _rows(x, y, 1000 * start_s, 1000 * (end_s - start_s))
            gaze[file.name] = rows[rows[:, 2] >= _FORCED_BEFORE_MS]
        yield Viewed(picture.stem, picture, gaze)


def scene500(download, scratch):
    """A cell for each picture and observer: y, x, and onset and duration in seconds."""
    cells = loadmat(find(download, "tidy/fixations.mat"))["fixations"]
    for picture, row in zip(pictures_in(find(download, "data/stimuli")), cells, strict=True):
        gaze = {}
        for observer, cell in enumerate(row, start=1):
            y, x, onset_s, duration_s = cell.reshape(-1, 4).T
            x, y = x - _MATLAB_SHIFT_PX, y - _MATLAB_SHIFT_PX
            gaze[observer] = _rows(x, y, 1000 * onset_s, 1000 * duration_s)
        yield Viewed(picture.stem, picture, gaze)


def fiwi(download, scratch):
    """`all5` has a picture of each page's fixated pixels, which pools the observers."""
    stimuli = find(download, "stimuli")
    for marks in pictures_in(find(download, "all5")):
        gaze = {"pooled": _rows(*marked_pixels(marks))}
        yield Viewed(marks.stem, stimuli / marks.name, gaze, (1, 1))


def toronto(download, scratch):
    """A listing for each observer and picture, on the screen that the picture filled."""
    observers = [path for path in visible_entries(find(download, "fixdens/Raw")) if path.is_dir()]
    for picture in pictures_in(find(download, "Original Image Set")):
        gaze = {}
        for observer in observers:
            if observer.name != "processed":
                text = (observer / f"{picture.stem}.fix").read_text("latin-1")
                lines = _FIX_LINE.findall(text.partition("Fixation Listing")[2])
                x, y, onset_s, _, duration_s = np.array(lines, float).reshape(-1, 5).T
                gaze[observer.name] = _rows(x, y, 1000 * onset_s, 1000 * duration_s)
        yield Viewed(picture.stem, picture, gaze, (1024, 768))


def colour(download, scratch):
    """One table from R, whose header skips the row names. The origin is the centre, and y is up."""
    file = find(download, "data.csv")
    columns = "row fx fy duration fixation subject condition image format".split()
    table = pl.read_csv(
        file, has_header=False, skip_rows=1, new_columns=columns, infer_schema_length=None
    )
    table = table.filter(pl.col("fixation") > 1).sort("fixation")
    for (image, condition, shape), rows in table.group_by("image", "condition", "format"):
        width, height = (1024, 768) if shape == "landscape" else (768, 1024)
        gaze = {
            subject: _rows(width / 2 + own["fx"], height / 2 - own["fy"], np.nan, own["duration"])
            for (subject,), own in rows.group_by("subject")
        }
        picture = file.parent / "images" / condition / f"{image}_{_COLOUR_SUFFIXES[condition]}.png"
        yield Viewed(f"{image:02}-{condition}", picture, gaze, (width, height))


def hevc(download, scratch):
    """One matrix: observer, clip, onset and duration in milliseconds, x and y."""
    content = loadmat(find(download, "video_database.mat"), simplify_cells=True)["video_database"]
    videos, table = find(download, "*.avi").parent, content["fixdata"]
    for number, stem in enumerate(content["video_names_list"], start=1):
        rows = table[table[:, 1] == number]
        gaze = {int(one): rows[rows[:, 0] == one][:, [4, 5, 2, 3]] for one in np.unique(rows[:, 0])}
        yield Viewed(stem, videos / f"{stem}.avi", gaze)


def sfu(download, scratch):
    """A row for each frame, with x and y of two viewings for each observer. The first is taken."""
    raw = sorted(find(download, "*.yuv").parent.glob("*.yuv"))
    for stem in _SFU_CLIPS:
        screen, valid = (
            np.loadtxt(
                find(download, f"{stem}-{kind}.csv"),
                delimiter=",",
                skiprows=2,
                usecols=range(4 * _SFU_OBSERVERS),
            )
            for kind in ("Screen", "mask")
        )
        edges_ms = np.round(np.arange(len(screen) + 1) * 1000 / _SFU_FPS)
        gaze = {}
        for observer in range(_SFU_OBSERVERS):
            x, y = screen[:, 4 * observer : 4 * observer + 2].T
            rows = _rows(x, y, edges_ms[:-1], np.diff(edges_ms))
            gaze[observer + 1] = rows[valid[:, 4 * observer] == 1]
        if not (files := [file for file in raw if file.name.lower().startswith(stem)]):
            raise GazecastError(f"{raw[0].parent} holds no .yuv file of {stem}")
        yield Viewed(stem, _encoded(files[0], scratch / f"{stem}.mp4"), gaze)


def _encoded(raw, target):
    layout = {"video_size": "352x288", "pixel_format": "yuv420p"}
    with (
        av.open(str(raw), format="rawvideo", options=layout) as source,
        write_video(target, fps=_SFU_FPS, encoding=Encoding(crf=24, preset="medium")) as write,
    ):
        for number, frame in enumerate(source.decode(video=0)):
            write(frame, number / _SFU_FPS)
    return target
