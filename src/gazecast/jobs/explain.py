"""`explain`: why a Fixation Bank gives a picture or a frame its map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from gazecast.arrays import Image
from gazecast.errors import GazecastError, option
from gazecast.files import PathLike
from gazecast.jobs.result import Outputs, Result, Tables, table_of
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.text import Block, TextTable
from gazecast.media.medium import Medium, Still
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.explanation import Explanation
from gazecast.models.bank.model import Bank
from gazecast.models.registry import ModelSource
from gazecast.models.screens import rows_of
from gazecast.prediction import Span
from gazecast.report.explanation import explanation_picture

MOST_BLOBS_DRAWN = 20


@dataclass(frozen=True)
class ExemplarUsed:
    """A stored exemplar, and how much of a blob's signature it supplied."""

    stimulus: str
    time_s: float | None
    coefficient: float


@dataclass(frozen=True)
class WeighedBlob:
    """A fixation candidate. x and y are in the input's pixels."""

    channel: str
    x: float
    y: float
    mass: float
    weight: float
    share: float
    """Of the raw map."""
    spoke_for: list[ExemplarUsed]
    spoke_against: list[ExemplarUsed]


@dataclass(frozen=True, eq=False)
class ExplainResult(Result):
    """A frame's blobs, those with the largest share of the map first."""

    input: str
    model: str
    time_s: float | None
    blobs: list[WeighedBlob]
    """Each has `channel`, `x`, `y`, `mass`, `weight`, `share`, `spoke_for` and `spoke_against`."""
    _drawing: tuple[Explanation, Image, str, str, int] = field(repr=False)

    def tables(self) -> Tables:
        """`blobs`, without their exemplars."""
        columns = ("channel", "x", "y", "mass", "weight", "share")
        return {"blobs": table_of(([getattr(b, c) for c in columns] for b in self.blobs), columns)}

    def _draw(self) -> Image:
        return explanation_picture(*self._drawing)

    def _body(self) -> Iterator[Block]:
        rows = [
            (
                n,
                b.channel,
                round(b.x),
                round(b.y),
                f"{b.mass:.2f}",
                f"{b.weight:.2f}",
                f"{b.share:.0%}",
            )
            for n, b in enumerate(self.blobs, 1)
        ]
        header = ["blob", "channel", "x", "y", "mass", "weight", "share of map"]
        yield TextTable(header, rows) if rows else "Nothing stands out, so there are no blobs."


def explain(
    source: Source,
    *,
    model: ModelSource = "bank",
    time_s: float | None = None,
    screen: int = 1,
    top: int = 3,
    out: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
) -> ExplainResult:
    """Explain a picture, or the frame of a clip at `time_s`, by default the middle one.

    `screen` picks one screen of a tall page. The picture, which `out` takes, shows the exemplars
    behind the `top` blobs.

    >>> blobs = gazecast.explain("photo.jpg").blobs
    >>> blobs[0].share >= blobs[1].share
    True
    """
    subject = Subject(source, "bank" if model is None else model, fps)
    medium, bank, title = subject.medium, subject.model, subject.name
    if not isinstance(bank, Bank):
        raise GazecastError(
            f"{bank.name} cannot explain itself; use bank, bank-neural or a bank that you fitted"
        )
    if not 0 <= top <= MOST_BLOBS_DRAWN:
        raise GazecastError(f"{option('top')} must be from 0 to {MOST_BLOBS_DRAWN}, not {top}")
    outputs = Outputs({"picture": f"{subject.stem}_explanation.png"}, subject.inputs)
    destination = outputs.claim(out, overwrite)

    moment_s = _checked_time(medium, time_s, subject.name)
    frame, explanation = next(bank.explain_clip(medium, [medium.start_s + moment_s], screen=screen))
    if medium.is_video:
        time_s = frame.time_s - medium.start_s
        title += f" at {time_s:.2f} s"
    image = medium.picture.rgb if isinstance(medium, Still) else frame.rgb()
    spans = bank.spans_of(frame)
    title += f", screen {screen} of {len(spans)}" if len(spans) > 1 else ""
    span = spans[screen - 1]
    blobs = [_describe(explanation, blob, medium, span) for blob in explanation.ranking]
    drawing = explanation, image[rows_of(span, image.shape[0])], title, bank.name, top
    result = ExplainResult(
        subject.name,
        bank.name,
        time_s,
        blobs,
        drawing,
        notes=list(subject.medium.notes),
        _outputs=outputs,
    )
    return result._written_to(destination)


def _checked_time(medium: Medium, time_s: float | None, name: str) -> float:
    start_s, end_s = medium.span_s()
    if time_s is None:
        return (end_s - start_s) / 2
    if not medium.is_video:
        raise GazecastError(f"{name}: is a picture, so it has no frame at {time_s:g} s")
    if not 0 <= time_s <= end_s - start_s:
        raise GazecastError(
            f"{name}: runs from 0 to {end_s - start_s:g} s and has no frame at {time_s:g} s"
        )
    return time_s


def _describe(explanation: Explanation, blob: int, medium: Medium, span: Span) -> WeighedBlob:
    def used(*, positive: bool) -> list[ExemplarUsed]:
        return [
            ExemplarUsed(w.stimulus, None if math.isnan(w.time_s) else w.time_s, w.coefficient)
            for w in explanation.witnesses(blob, positive=positive)
        ]

    across, down = (explanation.blobs.centre[blob] / GRID[::-1]).tolist()
    return WeighedBlob(
        channel=explanation.channel_names[explanation.blobs.channel[blob]],
        x=across * medium.width,
        y=(span[0] + down * (span[1] - span[0])) * medium.height,
        mass=float(explanation.blobs.mass[blob]),
        weight=float(explanation.weights[blob]),
        share=float(explanation.shares[blob]),
        spoke_for=used(positive=True),
        spoke_against=used(positive=False),
    )
