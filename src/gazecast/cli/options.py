"""Options that several commands share, and how a command declares its own.

An option is named like the keyword of the Python call that it is passed on to.
"""

import glob
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gazecast.errors import GazecastError

if TYPE_CHECKING:
    from gazecast.models.provider import Provider

single = partial(click.option, show_default=True)
flag = partial(click.option, is_flag=True)
# Both give a list. A repeatable option that is absent gives None, as in the Python calls.
repeatable = partial(click.option, multiple=True, callback=lambda _c, _p, given: [*given] or None)
arguments = partial(
    click.argument, nargs=-1, required=True, callback=lambda _c, _p, given: _expanded(given)
)

# Text, since a Path would drop the slashes of an address.
source = click.argument(
    "source", metavar="INPUT", help="A picture, a video, deck.pdf#3 or a web page."
)
inputs = arguments("inputs", help="Pictures, videos, PDFs, folders of these, or web pages.")
model = single(
    "--model",
    "-m",
    metavar="MODEL",
    help="A name from 'gazecast models', a model file, a folder of maps, or a study "
    "folder for its recorded gaze.  [default: neural]",
)
settings = repeatable(
    "--set", "settings", metavar="NAME=VALUE", help="Change a setting of the model. Repeatable."
)
where = repeatable(
    "--where",
    metavar="TEST",
    help='Use a part of the study, such as "group=A" or "ordinal<=3". Repeatable.',
)
overwrite = flag("--overwrite", help="Also replace files that are your own, or that you edited.")
regions = repeatable(
    "--regions",
    "--region",
    "-r",
    metavar="FILE|NAME=X,Y,W,H",
    help="A JSON, CSV or mask file, a typed box or polygon, or on a web page "
    "NAME=css:SELECTOR. Repeatable.  [default: the hot spots]",
)
require = repeatable(
    "--require",
    metavar="RULE",
    help='Exit with status 3 unless a share meets this, such as "button>=5%". Repeatable.',
)
first = single(
    "--first", "first_fixations", default=3, help="How many fixations count as the first few."
)
errors_from = single(
    "--errors-from",
    type=Path,
    metavar="STUDY",
    help="Measure the model's error on this study first.",
)
fps = single("--fps", type=float, help="Read a folder of pictures as one clip at this rate.")
codec = single("--codec", metavar="NAME", help="h264, hevc or av1.  [default: h264; for HDR, hevc]")
crf = single("--crf", type=float, help="The video's quality; lower is better and larger.")
preset = single(
    "--preset", metavar="NAME", help="The encoder's effort, such as medium; for av1, 0 to 13."
)
viewport = single(
    "--viewport",
    metavar="WxH|phone|desktop|whole",
    help="How much of a page shows at once.  [default: the likeliest]",
)
on = single("--on", metavar="PAGE@X,Y[,W,H]", help="Judge a banner in this place on a page.")
json = flag("--json", help="Print the result as JSON.")
workers = single("--workers", type=int, help="How many cores to use.  [default: all]")
scheduler = single(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."
)


def out(files: str, **attributes: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`--out`, for a command that can write `files`. It is text, as a Path drops a last slash."""
    text = f"A folder, or one {files} file."
    return single("--out", "-o", metavar="PATH", help=text, **attributes)


def _expanded(given: Iterable[str | Path]) -> list[str | Path]:
    """With each pattern of * and ? replaced by its files, which no shell of Windows does.

    Click's own way would also rewrite the values of options, and names such as `shot[1].png`.
    """
    found: list[str | Path] = []
    for one in given:
        is_pattern = {*"*?"} & {*str(one)} and "://" not in str(one) and not os.path.lexists(one)
        files = glob.glob(str(one).replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        found += [type(one)(file) for file in sorted(files)] or [one]
    return found


def parse_settings(assignments: list[str] | None) -> dict[str, str]:
    """The names and values given with `--set`."""
    settings: dict[str, str] = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise GazecastError(f"--set takes NAME=VALUE, such as alpha=2, not '{assignment}'")
        name = name.strip().lower().replace("-", "_")
        if settings.setdefault(name, value.strip()) != value.strip():
            raise GazecastError(f"--set gives {name} two values; keep one")
    return settings


def load_model(model: str | None, assignments: list[str] | None) -> Provider:
    """The model that `--model` and `--set` describe."""
    from gazecast.models.registry import load

    return load(model, **parse_settings(assignments))
