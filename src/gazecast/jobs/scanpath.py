"""`scanpath`: sequences of fixations that an observer might make."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from gazecast.analysis.scanpath import Scanpath, Viewers
from gazecast.arrays import Image
from gazecast.files import PathLike
from gazecast.jobs.result import Outputs, Result, table_of
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.text import Block, TextTable
from gazecast.jobs.workers import Progress, no_progress
from gazecast.models.registry import ModelSource, Where, load
from gazecast.report.scanpaths import scanpath_picture

if TYPE_CHECKING:
    import polars as pl

STILL_FIXATIONS = 10
"""About three seconds of viewing."""
_COLUMNS = ("observer", "x", "y", "onset_ms", "duration_ms")
_MOST_ROWS_PRINTED = 50


@dataclass(frozen=True, eq=False)
class ScanpathResult(Result):
    """A scanpath for each simulated observer."""

    input: str
    model: str
    width: int
    height: int
    seed: int
    scanpaths: list[Scanpath]
    """Each with the arrays `x`, `y`, `onset_ms` and `duration_ms`."""
    _backdrops: list[tuple[float, Image]] = field(repr=False)
    _is_video: bool = field(repr=False)

    def rows(self) -> list[tuple[str, float, float, float, float]]:
        """The observer, x, y, onset_ms and duration_ms of every fixation."""
        return [
            (f"s{number}", int(10 * x) / 10, int(10 * y) / 10, round(onset_ms), round(duration_ms))
            for number, path in enumerate(self.scanpaths, 1)
            for x, y, onset_ms, duration_ms in zip(*vars(path).values(), strict=True)
        ]

    def tables(self) -> "dict[str, pl.DataFrame]":
        """`fixations`, in the form of a study's fixations.csv."""
        rows = ((self.input, *row) for row in self.rows())
        return {"fixations": table_of(rows, ("stimulus", *_COLUMNS))}

    def _draw(self) -> Image:
        credit = f"Simulated by gazecast from {self.model}, seed {self.seed}."
        return scanpath_picture(
            self.input, self._backdrops, self.width, self.scanpaths, credit, is_video=self._is_video
        )

    def _body(self) -> Iterator[Block]:
        rows = self.rows()
        yield TextTable(_COLUMNS, rows[:_MOST_ROWS_PRINTED])
        if len(rows) > _MOST_ROWS_PRINTED:
            yield f"and {len(rows) - _MOST_ROWS_PRINTED} more fixations"


def scanpath(
    source: Source,
    *,
    model: ModelSource = None,
    where: Where = None,
    observers: int = 1,
    fixations: int | None = None,
    natural: bool = False,
    seed: int = 0,
    out: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> ScanpathResult:
    """Draw scanpaths: by default of 10 fixations on a picture, and to the end of a video.

    They are typical ones, unless `natural` asks for as much variety as real observers show.
    `out` takes a picture and a table.

    >>> gazecast.scanpath("photo.jpg", fixations=4, seed=1).scanpaths[0].x.shape
    (4,)
    """
    subject = Subject(source, load(model, where=where), fps, progress)
    stem = f"{subject.stem}_scanpath"
    outputs = Outputs({"picture": f"{stem}.png", "fixations": f"{stem}.csv"}, subject.inputs)
    destination = outputs.claim(out, overwrite)
    if fixations is None and not subject.is_video:
        fixations = STILL_FIXATIONS
    viewers = Viewers(observers, seed=seed, fixations=fixations, natural=natural)
    for look in subject.looks():
        (viewers.watch if subject.is_video else viewers.inspect)(look)
    if subject.is_video:
        viewers.watch(replace(look, time_s=subject.end_s - 1e-3))
    return ScanpathResult(
        subject.name,
        subject.model.name,
        subject.width,
        subject.height,
        seed,
        viewers.scanpaths(),
        subject.backdrops,
        subject.is_video,
        _outputs=outputs,
    )._written_to(destination)
