"""`explain`: why a Fixation Bank gives a picture or a frame its map."""

import math
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.jobs.subject import Destination, Pictured, Source, destinations, open_source
from gazecast.media.clips import Clip
from gazecast.media.images import Picture, save_picture
from gazecast.media.medium import SMALLEST_DECODED_WIDTH_PX, Frame
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.explanation import Explanation
from gazecast.models.bank.model import Bank
from gazecast.models.registry import ModelSource, load
from gazecast.models.screens import rows_of, screen_spans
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


@dataclass
class ExplainResult(Pictured):
    """A frame's blobs, those with the largest share of the map first."""

    input: str
    model: str
    time_s: float | None
    blobs: list[WeighedBlob]
    written: list[Path] = field(default_factory=list)


def explain(
    source: Source,
    *,
    model: ModelSource = "bank",
    time_s: float | None = None,
    screen: int = 1,
    top: int = 3,
    out: Destination = None,
    fps: float | None = None,
) -> ExplainResult:
    """Explain a picture, or the frame of a clip at `time_s`, by default the middle one.

    `screen` picks one screen of a tall page. The picture shows the exemplars behind the `top`
    blobs, and with `out` it goes to that folder or file.
    """
    bank = load("bank" if model is None else model)
    if not isinstance(bank, Bank):
        raise GazecastError(
            f"{bank.name} cannot explain itself; use bank, bank-neural or a bank that you fitted"
        )
    if not 0 <= top <= MOST_BLOBS_DRAWN:
        raise GazecastError(f"top must be from 0 to {MOST_BLOBS_DRAWN}, not {top}")
    medium = open_source(source, fps, min_width_px=SMALLEST_DECODED_WIDTH_PX)
    name = medium.path.absolute().name if medium.path else "picture"
    (path,) = destinations(out, [f"{Path(name).stem}_explanation.png"], [medium.path])

    if isinstance(medium, Clip):
        frame, explanation = _explain_frame(bank, medium, time_s, screen)
        image, time_s, title = frame.rgb(), frame.time_s, f"{name} at {frame.time_s:.2f} s"
    elif time_s is None:
        image, explanation, title = medium.rgb, bank.explain(medium, screen=screen), name
    else:
        raise GazecastError(f"{name}: is a picture, so it has no frame at {time_s:g} s")

    reduced = bank.reduce(image)
    spans = screen_spans(reduced.shape[1], reduced.shape[0])
    title += f", screen {screen} of {len(spans)}" if len(spans) > 1 else ""
    span = spans[screen - 1]
    blobs = [_describe(explanation, blob, medium, span) for blob in explanation.ranking]
    result = ExplainResult(name, bank.name, time_s, blobs)
    view = image[rows_of(span, image.shape[0])]
    result._draw = partial(explanation_picture, explanation, view, title, bank.name, top)
    if path:
        save_picture(result.picture(), path)
        result.written = [path]
    return result


def _explain_frame(
    bank: Bank, clip: Clip, time_s: float | None, screen: int
) -> tuple[Frame, Explanation]:
    start_s, end_s = clip.span_s()
    if time_s is None:
        time_s = (start_s + end_s) / 2
    if not min(start_s, 0) <= time_s <= end_s:
        raise GazecastError(
            f"{clip.path}: runs from {start_s:g} to {end_s:g} s and has no frame at {time_s:g} s"
        )
    return next(bank.explain_clip(clip, [time_s], screen=screen))


def _describe(
    explanation: Explanation, blob: int, medium: Picture | Clip, span: Span
) -> WeighedBlob:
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
