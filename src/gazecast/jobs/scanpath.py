"""`scanpath`: sequences of fixations that an observer might make, or that a study recorded."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from gazecast.analysis.counting import RecordedPath, recorded_paths
from gazecast.analysis.scanpath import Scanpath, Viewers
from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.files import PathLike
from gazecast.jobs.result import Outputs, Result, Rows, Tables
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.text import Block, TextTable, plain
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.medium import Medium
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import ViewportSource
from gazecast.report.scanpaths import scanpath_picture

if TYPE_CHECKING:
    from gazecast.study.showings import Showings

STILL_FIXATIONS = 10
"""About three seconds of viewing."""
_COLUMNS = ("observer", "x", "y", "onset_ms", "duration_ms")
_MOST_ROWS_PRINTED = 50


@dataclass(frozen=True, eq=False)
class ScanpathResult(Result):
    """A scanpath for each simulated observer, or for each recorded trial."""

    input: str
    model: str
    width: int
    height: int
    seed: int
    scanpaths: list[Scanpath]
    """Each with the arrays `x`, `y`, `onset_ms` and `duration_ms`.

    A recorded one also has `ordinal`, `observer` and `trial`.
    """
    _backdrops: list[tuple[float, Image]] = field(repr=False)
    _is_video: bool = field(repr=False)

    def rows(self) -> list[tuple[Any, ...]]:
        """Each fixation's observer, x, y, onset_ms, duration_ms; if recorded, trial and ordinal."""
        return [
            row for number, path in enumerate(self.scanpaths, 1) for row in _path_rows(number, path)
        ]

    @property
    def _is_recorded(self) -> bool:
        return isinstance(self.scanpaths[0], RecordedPath)

    @property
    def _columns(self) -> tuple[str, ...]:
        return _COLUMNS + ("trial", "ordinal") * self._is_recorded

    def tables(self) -> Tables:
        """`fixations`, in the form of a study's fixations.csv."""
        return super().tables()

    def _rows(self) -> dict[str, Rows]:
        rows = ((self.input, *row) for row in self.rows())
        return {"fixations": (rows, ("stimulus", *self._columns))}

    def _draw(self) -> Image:
        credit = f"Simulated by gazecast from {self.model}, seed {self.seed}."
        credit = f"Gaze recorded in the study {self.model}." if self._is_recorded else credit
        return scanpath_picture(
            self.input, self._backdrops, self.width, self.scanpaths, credit, is_video=self._is_video
        )

    def _body(self) -> Iterator[Block]:
        rows = self.rows()
        shown = [
            ["-" if cell is None else cell for cell in row] for row in rows[:_MOST_ROWS_PRINTED]
        ]
        yield TextTable(self._columns, shown)
        if len(rows) > _MOST_ROWS_PRINTED:
            yield f"and {len(rows) - _MOST_ROWS_PRINTED} more fixations"


def scanpath(
    source: Source,
    *,
    model: ModelSource = None,
    where: Where = None,
    viewport: ViewportSource = None,
    observers: int | None = None,
    fixations: int | None = None,
    natural: bool = False,
    seed: int = 0,
    out: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> ScanpathResult:
    """Draw scanpaths: by default one, of 10 fixations on a picture or to the end of a video.

    They are typical ones, unless `natural` asks for as much variety as real observers show.
    With a study as the model they are its trials, as recorded, and by default all of them.
    `out` takes a picture and a table.

    >>> gazecast.scanpath("photo.jpg", fixations=4, seed=1).scanpaths[0].x.shape
    (4,)
    """
    subject = Subject(source, load(model, where=where, viewport=viewport), fps, progress)
    stem = f"{subject.stem}_scanpath"
    outputs = Outputs({"picture": f"{stem}.png", "fixations": f"{stem}.csv"}, subject.inputs)
    destination = outputs.claim(out, overwrite)
    paths: list[Scanpath]
    if subject.model.is_recorded:
        if (observers is not None and observers < 1) or (fixations is not None and fixations < 1):
            raise GazecastError("observers and fixations must be at least 1")
        showings = showings_for(subject.model, subject.medium)
        paths = list(islice(recorded_paths(showings, fixations), observers))
        deque(subject.looks(), 0)  # For the backdrops.
        start_s = showings.stimulus.span_s[0]
    else:
        paths, start_s = _simulated(subject, observers, fixations, natural, seed), 0.0
    return ScanpathResult(
        subject.name,
        subject.model.name,
        subject.width,
        subject.height,
        seed,
        paths,
        [(start_s + time_s, backdrop) for time_s, backdrop in subject.backdrops],
        subject.is_video,
        notes=list(subject.medium.notes),
        _outputs=outputs,
    )._written_to(destination)


def showings_for(model: Provider, medium: Medium) -> Showings:
    """The trials on `medium`, of a study that stands for a model."""
    if (showings := model.showings(medium)) is None:
        raise GazecastError(
            f"{model.name} is a study of maps, which has no order of looks; "
            "give a model, or a study with fixations"
        )
    return showings


def _simulated(
    subject: Subject, observers: int | None, fixations: int | None, natural: bool, seed: int
) -> list[Scanpath]:
    if fixations is None and not subject.is_video:
        fixations = STILL_FIXATIONS
    count = 1 if observers is None else observers
    viewers = Viewers(count, seed=seed, fixations=fixations, natural=natural)
    for look in subject.looks():
        (viewers.watch if subject.is_video else viewers.inspect)(look)
    if subject.is_video:
        viewers.watch(replace(look, time_s=subject.end_s - 1e-3))
    return viewers.scanpaths()


def _path_rows(number: int, path: Scanpath) -> Iterator[tuple[Any, ...]]:
    columns = path.x, path.y, path.onset_ms, path.duration_ms, path.numbers
    for x, y, onset_ms, duration_ms, ordinal in zip(*plain(columns), strict=True):
        if isinstance(path, RecordedPath):
            yield path.observer, x, y, onset_ms, duration_ms, path.trial, ordinal and int(ordinal)
        else:
            place = int(10 * x) / 10, int(10 * y) / 10
            yield f"s{number}", *place, round(onset_ms), round(duration_ms)
