"""EyeLink recordings, as edf2asc writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.study.importers.eyes import mean_of_eyes, merge_fixations
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Floats, Gaze, RecordedViewing, Recording
from gazecast.study.importers.stimuli import MEDIA_NAME
from gazecast.study.table_files import LINE, TableLayout
from gazecast.study.text_files import head_lines

_NUMBER = r"-?\d{1,12}(?:[.,]\d+)?"
# Data Viewer's protocol: a whole number before the text is how late the message was sent.
_MESSAGE = re.compile(rf"MSG ({_NUMBER}) (?:(-?\d{{1,9}}) )?(.*)")
_SCREEN = re.compile(
    rf"(?:DISPLAY|GAZE)_COORDS[ =]+({_NUMBER}) ({_NUMBER}) ({_NUMBER}) ({_NUMBER})"
)
_PICTURE = re.compile(rf"!V IMGLOAD (FILL|CENTER|TOP_LEFT) (.+?)((?: {_NUMBER}){{0,4}})")
_FIRST_FRAME = re.compile(rf"!V VFRAME 1 ({_NUMBER}) ({_NUMBER}) (.+)")
_VARIABLE = re.compile(r"!V TRIAL_VAR (\S+) (.+)")
_ONSET = re.compile(r"SYNCTIME|DISPLAY[ _]ON\b|!V VFRAME 1 ")
_CELLS = ("time", "x", "y", "pupil", "x2", "y2", "rest")


@dataclass
class _Trial:
    first_line: int
    screen: tuple[float, float] | None
    eyes: tuple[str, ...] = ()
    messages: list[tuple[float, str]] = field(default_factory=list)
    fixations: dict[str, list[list[float]]] = field(default_factory=dict)


def read_asc(path: Path, options: ImportOptions) -> Recording:
    """Read the fixations and samples of each trial."""
    events, sample_lines, samples = _read_lines(path)
    trials = _trials(events, path)
    bounds = np.searchsorted(sample_lines, [*(trial.first_line for trial in trials), np.inf])
    viewings: list[RecordedViewing] = []
    for number, trial in enumerate(trials):
        time_ms, x, y, x2, y2 = (values[bounds[number] : bounds[number + 1]] for values in samples)
        if len(trial.eyes) == 2:
            x, y = mean_of_eyes((x, y), (x2, y2), options.eye)
        fixations = _fixations(trial, options)
        if not len(x) and fixations is None:
            continue
        viewing = RecordedViewing(
            trial=str(number),
            eye=trial.eyes[0] if len(trial.eyes) == 1 else None,
            fixations=fixations,
            samples=Gaze(x, y, time_ms) if len(x) else None,
            first_row_ms=float(time_ms[0] if fixations is None or len(x) else fixations.time_ms[0]),
            screen=trial.screen,
            start_ms=_start_ms(trial, options),
        )
        viewings += _on_stimuli(viewing, trial, options)
    if not viewings:
        raise GazecastError(f"{path}: found no fixations or samples of an EyeLink recording.")
    if all(viewing.start_ms == np.inf for viewing in viewings):
        raise GazecastError(f"{path}: no trial has a message that holds {options.start!r}.")
    return Recording(path=path, format="EyeLink ASC", viewings=viewings, frame="screen")


def _read_lines(path: Path) -> tuple[list[tuple[int, str]], Floats, list[Floats]]:
    """Split the file into lines of text, and columns of samples with their line numbers."""
    head = head_lines(path)
    separator = "\t" if not head or any("\t" in line for line in head) else " "
    names = [*_CELLS, *(f"word {at}" for at in range(3 if separator == "\t" else 20))]
    layout = TableLayout(path, tuple(names), 0, separator)
    is_sample = pl.col("time").str.contains(r"^\d+([.,]\d+)?$").fill_null(False)
    events: list[tuple[int, str]] = []
    parts = [pl.DataFrame(schema=dict.fromkeys([LINE, "time", "x", "y", "x2", "y2"], pl.Float64))]
    for block in layout.blocks({name: at for at, name in enumerate(names)}, ragged=True):
        block = block.with_columns(is_sample=is_sample)
        text = pl.concat_str(names, separator=" ", ignore_nulls=True).str.replace_all(r"\s+", " ")
        events += block.filter(~pl.col("is_sample")).select(LINE, text).rows()
        cells = pl.col("time", "x", "y", "x2", "y2").str.replace(",", ".", literal=True)
        values = cells.cast(pl.Float64, strict=False)
        parts.append(
            block.filter("is_sample").select(
                pl.col(LINE).cast(pl.Float64), pl.when(values.abs() < 1e12).then(values)
            )
        )
    table = pl.concat(parts)
    del parts
    lines, *samples = (table.drop_in_place(name).to_numpy() for name in table.columns)
    return events, lines, samples


def _number(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else np.nan


def _trials(events: Sequence[tuple[int, str]], path: Path) -> list[_Trial]:
    """Group events from one TRIALID to the next; without those, from one START to the next."""
    has_ids = any(re.match(r"MSG .*\bTRIALID\b", text) for _, text in events)
    trials = [_Trial(0, None)]
    for line, text in events:
        words, message = text.split(), _MESSAGE.fullmatch(text)
        if (message and message[3].startswith("TRIALID")) or (
            not has_ids and words[:1] == ["START"]
        ):
            trials.append(_Trial(line, trials[-1].screen, trials[-1].eyes))
        trial = trials[-1]
        if message:
            trial.messages.append((_number(message[1]) - int(message[2] or 0), message[3]))
            if screen := _SCREEN.match(message[3]):
                left, top, right, bottom = map(_number, screen.groups())
                if right > left and bottom > top:
                    # The last pixel is named, though many experiments send the size instead.
                    width, height = right - left, bottom - top
                    trial.screen = (width + width % 2, height + height % 2)
        elif words[:1] == ["START"]:
            trial.eyes = tuple(eye for eye in ("left", "right") if eye.upper() in words)
        elif words[:2] in (["SAMPLES", "HREF"], ["SAMPLES", "PUPIL"], ["EVENTS", "HREF"]):
            raise GazecastError(
                f"{path}, line {line}: positions are {words[1]} values, not gaze on the screen. "
                "Convert the EDF file again with gaze output."
            )
        elif words[:1] == ["EFIX"]:
            if len(words) < 7 or words[1] not in ("L", "R") or np.isnan(_number(words[2])):
                raise GazecastError(f"{path}, line {line}: this EFIX line is cut off or damaged.")
            onset_ms, _, duration_ms, x, y = map(_number, words[2:7])
            eye = "left" if words[1] == "L" else "right"
            trial.fixations.setdefault(eye, []).append([x, y, onset_ms, duration_ms])
    return trials


def _fixations(trial: _Trial, options: ImportOptions) -> Gaze | None:
    eyes = [
        Gaze(*np.array(rows).T)
        for eye, rows in sorted(trial.fixations.items())
        if options.eye in ("both", eye)
    ]
    return merge_fixations(*eyes) if len(eyes) == 2 else next(iter(eyes), None)


def _start_ms(trial: _Trial, options: ImportOptions) -> float | None:
    if options.start in (None, "zero", "first-row"):
        return next((time_ms for time_ms, text in trial.messages if _ONSET.match(text)), None)
    wanted = str(options.start).lower()
    messages = [(time_ms, text.lower()) for time_ms, text in trial.messages]
    exact = [time_ms for time_ms, text in messages if text == wanted]
    # A trial without the message, such as a drift check, never showed its stimulus.
    return next(iter(exact or [time_ms for time_ms, text in messages if wanted in text]), np.inf)


def _on_stimuli(
    viewing: RecordedViewing, trial: _Trial, options: ImportOptions
) -> Iterator[RecordedViewing]:
    """Name the trial's stimulus: by the chosen variable, a picture or video, or any variable."""
    variables = {
        match[1].lower(): match[2] for _, text in trial.messages if (match := _VARIABLE.match(text))
    }
    if "observer" in options.columns:
        viewing = replace(viewing, observer=variables.get(options.columns["observer"].lower(), ""))
    if "stimulus" in options.columns:
        yield replace(viewing, stimulus=variables.get(options.columns["stimulus"].lower(), ""))
        return
    shown = list(_pictures(viewing, trial))
    if not shown:
        files = {value for value in variables.values() if re.search(MEDIA_NAME, value)}
        yield replace(viewing, stimulus=files.pop() if len(files) == 1 else None)
    elif len(shown) == 1:
        time_ms, picture = shown[0]
        # Experiments also name the picture before they record, or when the trial is over.
        if (
            picture.start_ms is None
            and 0 <= time_ms - picture.first_row_ms < _length_ms(picture) / 2
        ):
            picture = replace(picture, start_ms=time_ms)
        yield picture
    else:
        # Pictures follow each other, as a fixation cross, a scene and a mask do.
        for time_ms, picture in shown:
            until_ms = min((later for later, _ in shown if later > time_ms + 50), default=np.inf)
            yield replace(
                picture,
                trial=f"{picture.trial}/{time_ms}",
                start_ms=time_ms,
                fixations=_before(picture.fixations, until_ms),
                samples=_before(picture.samples, until_ms),
            )


def _pictures(viewing: RecordedViewing, trial: _Trial) -> Iterator[tuple[float, RecordedViewing]]:
    for time_ms, text in trial.messages:
        if frame := _FIRST_FRAME.fullmatch(text):
            corner = (_number(frame[1]), _number(frame[2]), np.nan, np.nan)
            yield time_ms, replace(viewing, stimulus=frame[3], shown_at=corner)
        elif picture := _PICTURE.fullmatch(text):
            left, top, width, height = [*map(_number, picture[3].split()), *[np.nan] * 4][:4]
            if picture[1] == "FILL" and trial.screen:
                left, top, (width, height) = 0.0, 0.0, trial.screen
            is_placed = not (np.isnan(left + top) or width <= 0 or height <= 0)
            yield (
                time_ms,
                replace(
                    viewing,
                    stimulus=picture[2],
                    shown_at=(left, top, width, height) if is_placed else None,
                    shown_at_center=picture[1] == "CENTER",
                ),
            )


def _length_ms(viewing: RecordedViewing) -> float:
    gazes = (gaze for gaze in (viewing.samples, viewing.fixations) if gaze is not None)
    return max(float(gaze.time_ms[-1]) for gaze in gazes) - viewing.first_row_ms


def _before(gaze: Gaze | None, until_ms: float) -> Gaze | None:
    return None if gaze is None else gaze[gaze.time_ms < until_ms]
