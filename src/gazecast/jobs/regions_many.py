"""`regions_many`: the same regions on many pictures and videos."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gazecast.analysis.findings import RegionShare
from gazecast.analysis.intervals import Kind, Margins
from gazecast.analysis.region_input import RegionSource, region_files, rereadable, selectors_in
from gazecast.analysis.requirements import Check, Requirement, Rules, read_requirements
from gazecast.files import PathLike
from gazecast.jobs.batch import Batch, BatchJob, Done, Task, Work
from gazecast.jobs.checked import CheckedResult
from gazecast.jobs.choosing import regions_on
from gazecast.jobs.destination import Destination, inputs_in
from gazecast.jobs.placing import Place
from gazecast.jobs.region_shares import (
    SHARE_COLUMNS,
    check_first_fixations,
    endings_for,
    margins_for,
    measure_regions,
    share_row,
    share_table,
)
from gazecast.jobs.result import Outputs, Rows, Tables
from gazecast.jobs.subject import Subject
from gazecast.jobs.text import Block, TextTable
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.sources import is_clip
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import ViewportSource


@dataclass(frozen=True, eq=False)
class RegionsBatch(Batch, CheckedResult):
    """The attention on the regions of many inputs."""

    first_fixations: int
    regions: dict[str, list[RegionShare]] = field(default_factory=dict)
    """For each input, what `RegionsResult.regions` holds."""

    def tables(self) -> Tables:
        """`regions`, with a row for each input and region."""
        return super().tables()

    def _rows(self) -> dict[str, Rows]:
        rows = ((name, *share_row(one), one.order) for name, one in self._each())
        return {"regions": (rows, ("input", *SHARE_COLUMNS, "order"))}

    def _each(self) -> list[tuple[str, RegionShare]]:
        return [(name, one) for name, found in self.regions.items() for one in found]

    def _body(self) -> Iterator[Block]:
        each = self._each()
        header, rows = share_table([one for _, one in each], self.first_fixations)
        if rows:
            named = [(name, *row) for (name, _), row in zip(each, rows, strict=True)]
            yield TextTable(["input", *header], named)
        yield from self._check_table()
        yield from super()._body()


def regions_many(
    inputs: PathLike | Iterable[PathLike],
    regions: RegionSource | None = None,
    *,
    require: Rules = None,
    model: ModelSource = None,
    where: Where = None,
    viewport: ViewportSource = None,
    on: str | None = None,
    first_fixations: int = 3,
    errors_from: PathLike | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> RegionsBatch:
    """As `regions`, for files and folders. A bad input is listed in `failed`; the rest are done.

    `out` takes each input's files and one table of them all, or names that table alone.

    >>> batch = gazecast.regions_many("pictures", "top=0,0,100%,50%", require="top>=1%")
    >>> batch.passed, batch.tables()["regions"].columns[:3]
    (True, ['input', 'region', 'share'])
    """
    check_first_fixations(first_fixations)
    provider = load(model, where=None if errors_from else where, viewport=viewport)
    regions = rereadable(regions)
    work = _MeasuringRegions(
        provider,
        fps,
        regions,
        on,
        first_fixations,
        margins_for(provider, errors_from, where),
        read_requirements(require),
        has_files=out is not None and Destination(out).file is None,
    )
    read = inputs_in(errors_from, *region_files(regions), Place.parse(on).page if on else None)
    job = BatchJob.over(inputs, work, out, overwrite=overwrite, also_read=read)
    outputs = Outputs({"regions": "regions.csv"}, [*read, *(item.path for item in job.items)])
    job.destination.claim(outputs.names)
    found: list[_Measured] = []
    batch = job.run(workers, None, progress, found.extend)
    result = RegionsBatch(
        **vars(batch),
        first_fixations=first_fixations,
        regions={one.input: one.regions for one in found},
        checks=[check for one in found for check in one.checks],
    )
    table = result._written_to(job.destination).written if found else []
    return replace(result, written=[*batch.written, *table], _outputs=outputs)


class _Measured(NamedTuple):
    input: str
    regions: list[RegionShare]
    checks: list[Check]


@dataclass(frozen=True)
class _MeasuringRegions(Work):
    model: Provider
    fps: float | None
    regions: RegionSource | None
    on: str | None
    first_fixations: int
    margins: dict[Kind, Margins]
    requirements: Sequence[Requirement]
    has_files: bool

    def endings(self, source: Path) -> Mapping[str, str]:
        hot_spots = self.regions is None and not self.on
        return endings_for(is_video=is_clip(source), hot_spots=hot_spots) if self.has_files else {}

    def settings(self) -> object:
        # Every input is measured anyway, and regions may be arrays, which no `repr` shows whole.
        return secrets.token_hex(16)

    def gives_values(self) -> bool:
        return True

    def __call__(self, task: Task) -> Done:
        source, selectors = task.item.source, selectors_in(self.regions)
        subject = Subject(source, self.model, self.fps, task.progress, self.on, selectors).steady()
        (shapes,) = regions_on([subject], self.regions)
        result = measure_regions(subject, shapes, self.margins, self.first_fixations, Outputs({}))
        name = task.item.title
        checks = [one.check(name, result.regions) for one in self.requirements]
        for kind, path in task.paths.items():
            result._write(kind, path)
        return Done(result.notes, _Measured(name, result.regions, checks))
