"""Public sets of gaze on video: DIEM, CRCNS eye-1, and the layout of DHF1K."""

import re
from pathlib import Path

import numpy as np

from gazecast.errors import GazecastError
from gazecast.media.sources import pictures_in
from gazecast.study.importers.eyes import mean_of_eyes
from gazecast.study.importers.image_sets import POOLED, marked_pixels
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Gaze, Recording, Trial
from gazecast.study.importers.stimuli import child
from gazecast.study.table_files import TableLayout
from gazecast.study.table_numbers import read_numbers
from gazecast.study.text_files import head_lines

DIEM_NAME = re.compile(r"(?i)(.+?)\.asc_\d+_(.*?(\d{1,5})x(\d{1,5}).*)\.txt")
_DIEM_COLUMNS = ("frame", "x", "y", "pupil", "event", "x2", "y2", "pupil2", "event2")
_DIEM_SCREEN = (1280.0, 960.0)
_DIEM_FPS = 30.0
_DIEM_FIXATION, _DIEM_SACCADE = 1, 2

CRCNS_SUFFIX = ".e-ceyes"
_CRCNS_LOOKING = (0, 4, 5)  # fixation, pursuit and drift
_NOT_LOOKING = "lost, or in a blink or saccade"


def read_diem(path: Path, options: ImportOptions) -> Recording:
    """Read one observer's file, which has a row for each frame."""
    name = DIEM_NAME.fullmatch(path.name)
    assert name is not None
    values = read_numbers(
        TableLayout(path, _DIEM_COLUMNS, 0, " "),
        {role: at for at, role in enumerate(_DIEM_COLUMNS)},
    )
    # Saccades are often labelled in one eye only.
    in_saccade = (values["event"] == _DIEM_SACCADE) | (values["event2"] == _DIEM_SACCADE)
    left, right = (
        (
            np.where(
                (values[f"event{eye}"] == _DIEM_FIXATION) & ~in_saccade, values[f"x{eye}"], np.nan
            ),
            values[f"y{eye}"],
        )
        for eye in ("", "2")
    )
    width, height = float(name[3]), float(name[4])
    if not width * height:
        raise GazecastError(f"{path}: the size of the clip in this name is zero.")
    trial = Trial(
        stimulus=name[2],
        observer=name[1],
        samples=Gaze(
            *mean_of_eyes(left, right, options.eye), (values["frame"] - 1) * 1000 / _DIEM_FPS
        ),
        eye=options.eye,
        start_ms=0.0,
        screen=_DIEM_SCREEN,
        shown_at=(_DIEM_SCREEN[0] / 2, _DIEM_SCREEN[1] / 2, width, height),
        shown_at_center=True,
    )
    return Recording(
        path=path,
        format="DIEM",
        trials=[trial],
        frame="screen",
        stimuli=child(path.absolute().parent.parent, "video"),
        citation="Mital, Smith, Hill, Henderson 2011",
        lost=_NOT_LOOKING,
    )


def read_crcns(path: Path) -> Recording:
    """Read one observer's samples on one clip."""
    settings, header_line = {}, 0
    for line in head_lines(path):
        if setting := re.match(r"(?i)\s*(\w+)\s*=\s*(\d{1,9}(?:\.\d*)?)\s*(hz|ms|s)?", line):
            settings[setting[1].lower()] = float(setting[2]), (setting[3] or "").lower()
        elif line.partition("#")[0].strip() and "=" not in line:
            break
        header_line += 1
    period, unit = settings.get("period", (0.0, ""))
    if not period or not unit:
        raise GazecastError(f"{path}: no header line such as 'period = 240.19Hz' gives the rate.")
    period_ms = {"hz": 1000 / period, "ms": period, "s": 1000 * period}[unit]
    layout = TableLayout(path, ("x", "y", "pupil", "status"), header_line, " ")
    values = read_numbers(layout, {"x": 0, "y": 1, "status": 3}, ragged=True, comment="#")
    x = np.where(np.isin(values["status"], _CRCNS_LOOKING), values["x"], np.nan)
    trash = int(settings.get("trash", (0.0, ""))[0])
    trial = Trial(
        stimulus=path.stem,
        observer=path.absolute().parent.name,
        samples=Gaze(x, values["y"], (np.arange(len(x), dtype=np.float64) - trash) * period_ms),
        start_ms=0.0,
    )
    return Recording(
        path=path,
        format="CRCNS eye-1",
        trials=[trial],
        frame="stimulus",
        stimuli=child(path.absolute().parent.parent.parent, "stimuli"),
        px_per_degree=settings.get("ppd", (0.0, ""))[0] or None,
        lost=_NOT_LOOKING,
    )


def read_fixation_frames(clip: Path) -> Recording:
    """Read a clip of DHF1K, UCF-Sports or Hollywood-2: a picture of fixations for each frame."""
    folder, images = child(clip, "fixation"), child(clip, "images")
    assert folder is not None
    frame_numbers = {file.stem: at for at, file in enumerate(pictures_in(images))} if images else {}
    parts = []
    for file in pictures_in(folder):
        number = re.search(r"\d{1,9}$", file.stem)
        if file.stem not in frame_numbers and (images or not number):
            raise GazecastError(f"{file}: no frame of the clip has this name.")
        frame = int(number[0]) - 1 if number and not images else frame_numbers[file.stem]
        x, y = marked_pixels(file)
        parts.append(np.array([x, y, np.full(len(x), frame + 1), np.ones(len(x))]))
    gaze = Gaze(*np.concatenate(parts, axis=1))
    trial = Trial(stimulus=clip.absolute().name, observer="pooled", fixations=gaze, start_ms=0.0)
    return Recording(
        path=clip,
        format="DHF1K layout",
        trials=[trial],
        frame="stimulus",
        units="normalized",
        clock="frame numbers",
        stimuli=clip if images else child(clip.absolute().parent.parent, "video"),
        notes=[POOLED],
    )
