"""`gazecast import`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from gazecast.cli.options import JsonOption, OverwriteOption
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError

_SPELLINGS = {"centred": "centered", "normalised": "normalized"}


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def command(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Files of gaze, or folders of them.")
    ],
    out: Annotated[str, typer.Option("--out", "-o", metavar="STUDY", help="The folder to write.")],
    stimuli: Annotated[
        Path | None, _option("DIR", "The pictures and clips, if they are not beside the gaze.")
    ] = None,
    stimulus: Annotated[str | None, _option("NAME", "Put all the gaze on this stimulus.")] = None,
    column: Annotated[
        list[str] | None,
        _option(
            "ROLE=NAME",
            "The column of stimulus, observer, trial, eye, valid, message, x, y, time, frame, "
            "onset, end or duration; its number if there is no header. Repeatable.",
        ),
    ] = None,
    array: Annotated[str | None, _option("NAME", "The gaze's variable in a MATLAB file.")] = None,
    keep: Annotated[
        list[str] | None,
        _option("NAME", "A further column or trial variable for the study. Repeatable."),
    ] = None,
    events: Annotated[
        list[Path] | None,
        _option("TABLE", "A table of trials, observers or messages, or a folder. Repeatable."),
    ] = None,
    rows: Annotated[str | None, _option("KIND", "What a row is: fixations or samples.")] = None,
    screen: Annotated[str | None, _option("WxH", "The screen's size in pixels.")] = None,
    placement: Annotated[
        str | None,
        _option(
            "HOW",
            "How a stimulus was shown: centered, fit, fill, stretch or LEFT,TOP,WIDTH,HEIGHT; "
            "or stimulus if the gaze is in its coordinates.",
        ),
    ] = None,
    units: Annotated[
        str | None, _option("UNIT", "Of positions: px, normalized, height, norm or deg.")
    ] = None,
    origin: Annotated[
        str | None, _option("PLACE", "top-left, bottom-left, center or center-y-up.")
    ] = None,
    time_unit: Annotated[str | None, _option("UNIT", "s, ms, us or ns.")] = None,
    start: Annotated[
        str | None,
        _option("WHEN", "When a stimulus appeared: first-row, zero, a message or a column."),
    ] = None,
    end: Annotated[
        str | None, _option("WHEN", "When it went: a length such as 3s, a message or a column.")
    ] = None,
    delay_ms: Annotated[float, _option("MS", "The stimulus appeared this much later.")] = 0.0,
    fps: Annotated[float | None, _option("RATE", "Of stimuli that are folders of frames.")] = None,
    px_per_degree: Annotated[
        float | None, _option("PX", "Screen pixels in a degree of visual angle.")
    ] = None,
    saccade_speed: Annotated[
        float | None,
        _option("DEG/S", "Faster samples are no fixation.  [default: 30, or more in noise]"),
    ] = None,
    min_fixation_ms: Annotated[
        float | None, _option("MS", "Drop shorter fixations found in samples.  [default: 60]")
    ] = None,
    max_gap_ms: Annotated[
        float | None, _option("MS", "Bridge gaps in samples up to this.  [default: 75]")
    ] = None,
    merge_degrees: Annotated[
        float | None, _option("DEG", "Merge fixations found this close.  [default: 0.5]")
    ] = None,
    eye: Annotated[str, _option("WHICH", "both (the default), left or right.")] = "both",
    drop_first: Annotated[
        bool, typer.Option("--drop-first", help="Drop each trial's first fixation on a still.")
    ] = False,
    max_outside: Annotated[
        float | None, _option("SHARE", "How much gaze may miss the stimuli; 1 turns the check off.")
    ] = None,
    keep_names: Annotated[
        bool, typer.Option("--keep-names", help="Keep observers' names in place of codes.")
    ] = False,
    key: Annotated[
        Path | None, _option("FILE", "Write the observers' names and codes to this CSV file.")
    ] = None,
    overwrite: OverwriteOption = False,
    json: JsonOption = False,
) -> None:
    """Make a study from an eye tracker's export, a table or a public data set."""
    from gazecast.jobs.importing import import_study

    is_rectangle = placement is not None and any(map(str.isdigit, placement))
    with progress_bar("Reading") as progress:
        summary = import_study(
            sources,
            out,
            stimuli=stimuli,
            overwrite=overwrite,
            progress=progress,
            stimulus=stimulus,
            columns=dict(map(_role_and_name, column or [])),
            array=array,
            keep=keep or (),
            events=events or (),
            rows=_word(rows),
            screen=_numbers(screen, "--screen", "1920x1080") if screen else None,
            placement=_numbers(str(placement), "--placement", "160,0,1600,1080")
            if is_rectangle
            else _word(placement),
            units=_word(units),
            origin=_word(origin),
            time_unit=_word(time_unit),
            start=start,
            end=end,
            delay_ms=delay_ms,
            fps=fps,
            px_per_degree=px_per_degree,
            saccade_speed=saccade_speed,
            min_fixation_ms=min_fixation_ms,
            max_gap_ms=max_gap_ms,
            merge_degrees=merge_degrees,
            eye=_word(eye),
            drop_first=drop_first,
            max_outside=max_outside,
            keep_names=keep_names,
            key=key,
        )
    print_result(summary, json)


def _word(text: str | None) -> Any:
    """A choice in any letter case, and in British spelling too."""
    word = text and text.strip().lower()
    return word and _SPELLINGS.get(word, word.replace("centre", "center"))


def _role_and_name(assignment: str) -> tuple[str, str]:
    role, _, name = assignment.partition("=")
    if not name.strip():
        raise GazecastError(f"--column takes ROLE=NAME, such as x=gaze_h, not '{assignment}'.")
    return role.strip().lower(), name.strip()


def _numbers(text: str, option: str, example: str) -> Any:
    try:
        return tuple(float(part) for part in re.split(r"[\s,xX\u00d7*]+", text.strip()))
    except ValueError:
        raise GazecastError(f"{option} takes numbers such as {example}, not '{text}'.") from None
