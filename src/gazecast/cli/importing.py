"""`gazecast import`."""

import re
from pathlib import Path
from typing import Any

import click

from gazecast.cli import options
from gazecast.cli.options import arguments, flag, repeatable, single
from gazecast.cli.printing import print_result, progress_bar
from gazecast.errors import GazecastError

_SPELLINGS = {"centred": "centered", "normalised": "normalized"}


@arguments("sources", type=Path, metavar="SOURCE...", help="Files of gaze, or folders of them.")
@single("--out", "-o", required=True, metavar="STUDY", help="The folder to write.")
@single(
    "--stimuli",
    type=Path,
    metavar="DIR",
    help="The pictures and clips, if they are not beside the gaze.",
)
@single("--stimulus", metavar="NAME", help="Put all the gaze on this stimulus.")
@repeatable(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    help="The column of stimulus, observer, trial, eye, valid, message, x, y, time, frame, "
    "onset, end or duration; its number if there is no header. Repeatable.",
)
@single("--array", metavar="NAME", help="The gaze's variable in a MATLAB file.")
@single(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="A further column or trial variable for the study. Repeatable.",
)
@single(
    "--events",
    multiple=True,
    type=Path,
    metavar="TABLE",
    help="A table of trials, observers or messages, or a folder. Repeatable.",
)
@single("--rows", metavar="KIND", help="What a row is: fixations or samples.")
@single("--screen", metavar="WxH", help="The screen's size in pixels.")
@single(
    "--placement",
    metavar="HOW",
    help="How a stimulus was shown: centered, fit, fill, stretch or LEFT,TOP,WIDTH,HEIGHT; "
    "or stimulus if the gaze is in its coordinates.",
)
@single("--units", metavar="UNIT", help="Of positions: px, normalized, height, norm or deg.")
@single("--origin", metavar="PLACE", help="top-left, bottom-left, center or center-y-up.")
@single("--time-unit", metavar="UNIT", help="s, ms, us or ns.")
@single(
    "--start",
    metavar="WHEN",
    help="When a stimulus appeared: first-row, zero, a message or a column.",
)
@single("--end", metavar="WHEN", help="When it went: a length such as 3s, a message or a column.")
@click.option(
    "--delay-ms", default=0.0, metavar="MS", help="The stimulus appeared this much later."
)
@single("--fps", type=float, metavar="RATE", help="Of stimuli that are folders of frames.")
@single(
    "--px-per-degree", type=float, metavar="PX", help="Screen pixels in a degree of visual angle."
)
@single(
    "--saccade-speed",
    type=float,
    metavar="DEG/S",
    help="Faster samples are no fixation.  [default: 30, or more in noise]",
)
@single(
    "--min-fixation-ms",
    type=float,
    metavar="MS",
    help="Drop shorter fixations found in samples.  [default: 60]",
)
@single(
    "--max-gap-ms",
    type=float,
    metavar="MS",
    help="Bridge gaps in samples up to this.  [default: 75]",
)
@single(
    "--merge-degrees",
    type=float,
    metavar="DEG",
    help="Merge fixations found this close.  [default: 0.5]",
)
@click.option("--eye", default="both", metavar="WHICH", help="both (the default), left or right.")
@flag("--drop-first", help="Drop each trial's first fixation on a still.")
@single(
    "--max-outside",
    type=float,
    metavar="SHARE",
    help="How much gaze may miss the stimuli; 1 turns the check off.",
)
@flag("--keep-names", help="Keep observers' names in place of codes.")
@single(
    "--key",
    type=Path,
    metavar="FILE",
    help="Write the observers' names and codes to this CSV file.",
)
@options.overwrite
@options.json
def command(
    columns: list[str] | None, screen: str | None, placement: str | None, json: bool, **given: Any
) -> None:
    """Make a study from an eye tracker's export, a table or a public data set."""
    from gazecast.jobs.importing import import_study

    is_rectangle = placement is not None and any(map(str.isdigit, placement))
    given |= {name: _word(given[name]) for name in ("rows", "units", "origin", "time_unit", "eye")}
    with progress_bar("Reading") as progress:
        summary = import_study(
            columns=dict(map(_role_and_name, columns or [])),
            screen=_numbers(screen, "--screen", "1920x1080") if screen else None,
            placement=_numbers(str(placement), "--placement", "160,0,1600,1080")
            if is_rectangle
            else _word(placement),
            progress=progress,
            **given,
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
