"""EyeLink recordings, as edf2asc writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.errors import GazecastError
from gazecast.study.importers import messages as protocol
from gazecast.study.importers.messages import NUMBER, number
from gazecast.study.importers.recording import Floats, Gaze, Message, Recording, Trial, joined
from gazecast.study.table_files import LINE, TableLayout
from gazecast.study.text_files import head_lines

ASC_LINE = re.compile(r"\*\* CONVERTED FROM|(MSG|START|[ES]FIX [LR])\s+\d+([.,]\d+)?(\s|$)")
"""A line that only an ASC file has."""
# Data Viewer's protocol: a whole number before the text is how late the message was sent.
_MESSAGE = re.compile(rf"MSG ({NUMBER}) (?:(-?\d{{1,9}}) )?(.*)")
_SCREEN = re.compile(rf"(?:DISPLAY|GAZE)_COORDS[ =]+({NUMBER}) ({NUMBER}) ({NUMBER}) ({NUMBER})")
_CELLS = ("time", "x", "y", "pupil", "x2", "y2", "rest")


@dataclass
class _Block:
    """Lines in which the same eyes were recorded."""

    first_line: int
    eyes: tuple[str, ...] = ()
    start_ms: float = np.nan
    not_gaze: dict[str, str] = field(default_factory=dict)
    """Whether SAMPLES or EVENTS hold other positions than those on the screen, and which."""


@dataclass
class _Stretch:
    """The lines of one trial, or of one recording where no message opens trials."""

    blocks: list[_Block]
    screen: tuple[float, float] | None = None
    messages: list[Message] = field(default_factory=list)
    fixations: dict[str, list[list[float]]] = field(default_factory=dict)
    is_open: bool = False


def read_asc(path: Path) -> Recording:
    """Read each eye's fixations and samples, with the messages among them."""
    events, sample_lines, samples = _read_lines(path)
    stretches = _stretches(events, path)
    blocks = [block for stretch in stretches for block in stretch.blocks]
    bounds = pairwise(np.searchsorted(sample_lines, [*(b.first_line for b in blocks), np.inf]))
    of_session = [m for m in stretches[0].messages if protocol.VARIABLE.match(m.text)]
    trials: list[Trial] = []
    for at, stretch in enumerate(stretches):
        parts: dict[str, list[Gaze]] = {}
        for block, (first, stop) in zip(stretch.blocks, bounds, strict=False):
            if stop > first and "SAMPLES" not in block.not_gaze:
                time_ms, *axes = (values[first:stop] for values in samples)
                for eye, x, y in zip(block.eyes or ("",), axes[::2], axes[1::2], strict=False):
                    parts.setdefault(eye, []).append(Gaze(x, y, time_ms))
        stretch.messages[:0] = of_session if at else []
        trials += _each_eye(stretch, parts, session=str(at))
    unread = {f"{kind.lower()} are {how}" for b in blocks for kind, how in b.not_gaze.items()}
    problem = f"{' and '.join(sorted(unread))} values, not gaze on the screen"
    if not trials and unread:
        raise GazecastError(f"{path}: {problem}. Convert the EDF file again with gaze output.")
    if not trials:
        raise GazecastError(f"{path}: found no fixations or samples of an EyeLink recording.")
    notes = [f"Not used: {problem}."] if unread else []
    return Recording(
        path=path, format="EyeLink ASC", trials=trials, frame="screen", clock="running", notes=notes
    )


def _each_eye(stretch: _Stretch, parts: dict[str, list[Gaze]], session: str) -> Iterator[Trial]:
    starts_ms = [block.start_ms for block in stretch.blocks]
    for eye in sorted({*parts, *stretch.fixations}):
        samples = joined(parts[eye]) if eye in parts else None
        fixations = Gaze(*np.array(stretch.fixations[eye]).T) if eye in stretch.fixations else None
        first = samples or fixations
        assert first is not None
        yield Trial(
            session=session,
            eye=eye or None,
            fixations=fixations,
            samples=samples,
            messages=stretch.messages,
            first_row_ms=float(np.fmin.reduce([first.time_ms[0], *([] if samples else starts_ms)])),
            screen=stretch.screen,
        )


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


def _stretches(events: Sequence[tuple[int, str]], path: Path) -> list[_Stretch]:
    """Group lines from one TRIALID to the next; without those, from one START to the next."""
    messages = {line: found for line, text in events if (found := _MESSAGE.fullmatch(text))}
    opening = protocol.opening_pattern(found[3] for found in messages.values())
    if opening is protocol.TRIAL_ID and _ids_come_after(events, messages):
        messages = {line: m for line, m in messages.items() if not protocol.TRIAL_ID.search(m[3])}
        opening = None
    stretches, is_recording = [_Stretch([_Block(0)])], False
    for line, text in events:
        words, message, last = text.split() or [""], messages.get(line), stretches[-1]
        opens = bool(message and opening and opening.search(message[3]))
        if opening is protocol.TRIAL_ID:
            begins = opens
        else:
            begins = (opens and not is_recording) or (words[0] == "START" and not last.is_open)
        if begins:
            block = replace(last.blocks[-1], first_line=line, start_ms=np.nan)
            stretches.append(last := _Stretch([block], last.screen, is_open=opens))
        if message:
            last.messages.append(Message(number(message[1]) - int(message[2] or 0), message[3]))
            last.screen = _screen(message[3]) or last.screen
            last.is_open &= not protocol.END_TRIAL.search(message[3])
        elif words[0] in ("START", "END"):
            if is_recording := words[0] == "START":
                eyes = tuple(eye for eye in ("left", "right") if eye.upper() in words)
                last.blocks.append(_Block(line, eyes, number("".join(words[1:2]))))
        elif words[0] in ("SAMPLES", "EVENTS") and words[1:2] in (["HREF"], ["PUPIL"]):
            last.blocks[-1].not_gaze[words[0]] = words[1]
        elif words[0] == "EFIX" and "EVENTS" not in last.blocks[-1].not_gaze:
            if len(words) < 7 or words[1] not in ("L", "R") or np.isnan(number(words[2])):
                raise GazecastError(f"{path}, line {line}: this EFIX line is cut off or damaged.")
            onset_ms, _, duration_ms, x, y = map(number, words[2:7])
            eye = "left" if words[1] == "L" else "right"
            last.fixations.setdefault(eye, []).append([x, y, onset_ms, duration_ms])
    return stretches


def _ids_come_after(events: Sequence[tuple[int, str]], messages: dict[int, re.Match[str]]) -> bool:
    """Whether an experiment sent each TRIALID when its trial's recording was over."""
    ids = [line for line, found in messages.items() if protocol.TRIAL_ID.search(found[3])]
    ends = [line for line, text in events if text.startswith("END ")]
    return len(ids) == len(ends) and all(end < at for end, at in zip(ends, ids, strict=True))


def _screen(text: str) -> tuple[float, float] | None:
    if not (screen := _SCREEN.match(text)):
        return None
    left, top, right, bottom = map(number, screen.groups())
    width, height = right - left, bottom - top
    # The last pixel is named, though many experiments send the size instead.
    return (width + width % 2, height + height % 2) if width > 0 and height > 0 else None
