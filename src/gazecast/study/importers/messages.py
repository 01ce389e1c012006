"""What the messages that experiments send to a tracker mean, in any format.

The words are those of SR Research's protocol for Data Viewer, of PyGaze and of OpenSesame.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gazecast.study.importers.options import Rectangle
from gazecast.study.importers.recording import Message
from gazecast.study.importers.stimuli import MEDIA_NAME

NUMBER = r"-?\d{1,12}(?:[.,]\d+)?"
TRIAL_ID = re.compile(r"\bTRIALID\b[ :=]*([\w.-]*)")
START_TRIAL = re.compile(r"(?i)^(?:start_trial|trial_start)\b[ :=]*([\w.-]*)")
END_TRIAL = re.compile(r"(?i)^(?:(?:stop|end)_trial|trial_(?:end|stop))\b|\bTRIAL_RESULT\b")
ONSET = re.compile(r"^(?:SYNCTIME|DISPLAY[ _]ON\b|!V VFRAME 1 )")
CLEARED = re.compile(r"(?i)^(?:!V CLEAR|blank_screen)\b")
VARIABLE = re.compile(r"^(?:!V TRIAL_VAR|var) (\S+) (.+)")
_LOADED = re.compile(rf"^!V IMGLOAD (FILL|CENTER|TOP_LEFT) (.+?)((?: {NUMBER}){{0,4}})$")
_FIRST_FRAME = re.compile(rf"^!V VFRAME 1 ({NUMBER}) ({NUMBER}) (.+)")
_FILE = re.compile(MEDIA_NAME)
MEANINGFUL = "|".join(
    f"(?:{kind.pattern})"
    for kind in (TRIAL_ID, START_TRIAL, END_TRIAL, ONSET, CLEARED, VARIABLE, _LOADED, _FILE)
)
"""For Polars, so that a table's other messages need not be kept."""


class Presentation(NamedTuple):
    """A picture or clip that a message puts on the screen."""

    time_ms: float
    name: str
    shown_at: Rectangle | None = None
    shown_at_center: bool = False


def number(text: str) -> float:
    """A number in a message, or NaN."""
    return float(text.replace(",", ".")) if re.fullmatch(NUMBER, text) else np.nan


def opening_pattern(texts: Iterable[str]) -> re.Pattern[str] | None:
    """The kind of message that opens each trial of a recording."""
    texts = list(texts)
    return next((kind for kind in (TRIAL_ID, START_TRIAL) if any(map(kind.search, texts))), None)


def holding(wanted: str, messages: Sequence[Message]) -> tuple[list[int], bool]:
    """Which messages are `wanted`, or else which contain it; and whether they are exactly that."""
    wanted, texts = wanted.lower(), [message.text.lower() for message in messages]
    exact = [at for at, text in enumerate(texts) if text == wanted]
    return exact or [at for at, text in enumerate(texts) if wanted in text], bool(exact)


def first_time_ms(kind: re.Pattern[str], messages: Sequence[Message], after_ms: float) -> float:
    """When the first later message of a kind came, or infinity."""
    later = (time_ms for time_ms, text in messages if time_ms > after_ms and kind.search(text))
    return min(later, default=np.inf)


def variables_in(messages: Sequence[Message]) -> dict[str, str]:
    """The trial variables that messages set."""
    return {match[1]: match[2] for _, text in messages if (match := VARIABLE.match(text))}


def topic(text: str) -> str | None:
    """What a message says something about: a variable's name, or "" for the display."""
    if match := VARIABLE.match(text):
        return match[1]
    return "" if _LOADED.match(text) or _is_file_name(text) else None


def displays(messages: Sequence[Message], screen: tuple[float, float] | None) -> list[Presentation]:
    """The pictures and clips that are loaded for Data Viewer."""
    found = []
    for time_ms, text in messages:
        if frame := _FIRST_FRAME.match(text):
            corner = (number(frame[1]), number(frame[2]), np.nan, np.nan)
            found.append(Presentation(time_ms, frame[3], corner))
        elif picture := _LOADED.match(text):
            left, top, width, height = [*map(number, picture[3].split()), *[np.nan] * 4][:4]
            if picture[1] == "FILL" and screen:
                left, top, (width, height) = 0.0, 0.0, screen
            is_placed = not (np.isnan(left + top) or width <= 0 or height <= 0)
            place = (left, top, width, height) if is_placed else None
            found.append(Presentation(time_ms, picture[2], place, picture[1] == "CENTER"))
    return found


def mentioned_files(messages: Sequence[Message]) -> list[Presentation]:
    """Messages that end in a file's name. A second mention, as of its offset, is left out."""
    found: list[Presentation] = []
    for time_ms, text in messages:
        if _is_file_name(text) and not (found and found[-1].name.endswith(f" {text.split()[-1]}")):
            found.append(Presentation(time_ms, text))
    return found


def _is_file_name(text: str) -> bool:
    return bool(_FILE.search(text)) and not text.startswith(("!", "var "))
