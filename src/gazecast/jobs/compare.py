"""`compare`: how attention differs between versions of a design."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from gazecast.analysis.alignment import laid_over, per_screen
from gazecast.analysis.findings import Change, Standing
from gazecast.analysis.region_input import RegionSource, region_files, rereadable, selectors_in
from gazecast.analysis.requirements import Rules, read_prohibitions, read_requirements
from gazecast.analysis.shapes import Region
from gazecast.analysis.wording import change_figures, ordinal, points
from gazecast.arrays import Image, Map
from gazecast.errors import GazecastError
from gazecast.files import PathLike
from gazecast.jobs.checked import CheckedResult
from gazecast.jobs.choosing import regions_on
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.region_shares import (
    SHARE_COLUMNS,
    RegionsResult,
    margins_for,
    measure_regions,
    outputs_for,
    share_row,
)
from gazecast.jobs.result import Outputs, Rows, Tables
from gazecast.jobs.screen_notes import scrolling_note
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.text import Block, TextTable
from gazecast.jobs.verdicts import judge, margins_of_changes
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.models.base import Model
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import Viewport, ViewportSource
from gazecast.report.comparison import comparison_picture
from gazecast.words import told_apart

MAX_VERSIONS = 8


@dataclass(frozen=True, eq=False)
class CompareResult(CheckedResult):
    """Each version's regions, and each later version's changes from the first."""

    versions: list[RegionsResult]
    changes: list[Change]
    """Each with its `region`, `version`, `before`, `after`, `change`, `low`, `high`, `verdict`."""
    differences: list[Map] = field(repr=False)
    """For each later version, its density less the first's, on its own grid."""
    ranking: dict[str, list[Standing]]
    """For each region, the versions from the best down, with their `version`, `share`, `rank`."""

    def tables(self) -> Tables:
        """`changes`, with a row for each version and region."""
        return super().tables()

    def _rows(self) -> dict[str, Rows]:
        found = {(c.version, c.region): (c.change, c.low, c.high, c.verdict) for c in self.changes}
        ranks = {(s.version, name): s.rank for name, own in self.ranking.items() for s in own}
        rows = (
            (one.input, *share_row(region), *found.get(key, [None] * 4), region.order, ranks[key])
            for one in self.versions
            for region in one.regions
            for key in [(one.input, region.name)]
        )
        more = ("change", "change_low", "change_high", "verdict", "order", "rank")
        return {"changes": (rows, ("version", *SHARE_COLUMNS, *more))}

    def page(self) -> str:
        """The findings in plain words and pictures, as a page of HTML that needs no other file."""
        from gazecast.report.client import client_page

        panels, first = [version._shown() for version in self.versions], self.versions[0]
        return client_page(
            panels,
            self.changes,
            self.ranking,
            checks=self.checks,
            notes=self.notes,
            credit=first._credit,
            first_fixations=first.first_fixations,
        )

    def _draw(self) -> Image:
        panels = [version._shown() for version in self.versions]
        small_print = [self.versions[0]._credit, *self.notes]
        return comparison_picture(panels, self.differences, self.changes, self.ranking, small_print)

    def _body(self) -> Iterator[Block]:
        rows = [
            (
                c.version,
                c.region,
                *change_figures(c.before, c.after),
                "-" if c.low is None or c.high is None else f"{points(c.low)} to {points(c.high)}",
                c.verdict,
            )
            for c in self.changes
        ]
        baseline = f"in {self.versions[0].input}"
        header = ["version", "region", baseline, "share", "change", "90% interval", "verdict"]
        yield TextTable(header, rows)
        if len(self.versions) > 2:
            ranked = [(name, _in_words(own)) for name, own in self.ranking.items()]
            yield TextTable(["region", "versions by share; equal ranks are within error"], ranked)
        orders = [(one.input, ", ".join(one.order)) for one in self.versions]
        if any(len(one.order) > 1 for one in self.versions):
            yield TextTable(["version", "likeliest order of looks"], orders)
        yield from self._check_table()


def _in_words(standings: Sequence[Standing]) -> str:
    return ", ".join(f"{ordinal(one.rank)} {one.version} {one.share:.1%}" for one in standings)


def compare(
    versions: Sequence[Source] | Mapping[str, Source],
    regions: RegionSource | None = None,
    *,
    regions_by_version: Sequence[RegionSource] | None = None,
    require: Rules = None,
    fail_on: Rules = None,
    model: ModelSource = None,
    where: Where = None,
    viewport: ViewportSource = None,
    on: str | None = None,
    first_fixations: int = 3,
    errors_from: PathLike | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    fps: float | None = None,
    progress: Progress = no_progress,
) -> CompareResult:
    """Compare two or more pictures, or videos, with the first.

    `regions` are in the first version's pixels and apply to all. Where a region moves, give
    `regions_by_version`: one set for each version, matched by name. With neither, the regions are
    the hot spots of all versions together. The later versions are held to `require`, such as
    "button>=5%", and to `fail_on`, such as "down" or "button=down": see `checks` and `passed`.

    >>> result = gazecast.compare({"old": "photo.jpg", "new": "photo.jpg"}, "face=110,20,70,80")
    >>> result.changes[0].verdict
    'within error'
    """
    sources = list(versions.values()) if isinstance(versions, Mapping) else versions
    if isinstance(sources, str | os.PathLike) or not 2 <= len(sources) <= MAX_VERSIONS:
        raise GazecastError(f"give from 2 to {MAX_VERSIONS} versions to compare")
    requirements, prohibitions = read_requirements(require), read_prohibitions(fail_on)
    provider = load(model, where=None if errors_from else where, viewport=viewport)
    regions = rereadable(regions)
    selectors = selectors_in(regions, regions_by_version)
    subjects = [Subject(one, provider, fps, progress, on, selectors).steady() for one in sources]
    assumed = _on_one_screen(subjects)
    if len({subject.is_video for subject in subjects}) > 1:
        raise GazecastError("the versions must be all pictures or all videos")
    names = told_apart([s.name for s in subjects], [s.path for s in subjects])
    for subject, name in zip(subjects, versions if isinstance(versions, Mapping) else names):  # noqa: B905
        subject.name = str(name)
    inputs = [path for subject in subjects for path in subject.inputs]
    inputs += inputs_in(errors_from, *region_files(regions), *region_files(regions_by_version))
    stem = f"{subjects[0].stem}_vs_{subjects[1].stem}"[:200]
    outputs = Outputs({"picture": f"{stem}.png", "changes": f"{stem}.csv"}, inputs, has_page=True)
    destination = outputs.claim(out, overwrite)

    shapes = _shapes(subjects, regions, regions_by_version)
    margins = margins_for(provider, errors_from, where, is_video=subjects[0].is_video)

    def measure(index: int) -> RegionsResult:
        subject, own = subjects[index], shapes[index]
        return measure_regions(subject, own, margins, first_fixations, outputs_for(subject, inputs))

    # A clip's decoder takes the cores by itself.
    measured = list(in_parallel(measure, range(len(subjects)), 1 if subjects[0].is_video else None))
    roughness, borrowed = margins_of_changes(subjects[0], margins)
    changes, ranking = judge(measured, roughness)
    checks = [one.check(v.input, v.regions) for one in requirements for v in measured[1:]]
    checks += [check for one in prohibitions for check in one.checks(changes)]
    own_notes = (note for one in measured for note in one.notes)
    notes = list(dict.fromkeys([*assumed, *own_notes, *borrowed]))
    first = subjects[0].overall
    differences = [per_screen(s.overall) - laid_over(first, s.overall) for s in subjects[1:]]
    result = CompareResult(
        measured, changes, differences, ranking, checks=checks, notes=notes, _outputs=outputs
    )
    return result._written_to(destination)


def _on_one_screen(subjects: Sequence[Subject]) -> list[str]:
    """Give pages of one width the screen of the shortest, so that length alone changes nothing."""
    model, shortest = subjects[0].model, min(subjects, key=lambda subject: subject.height)
    is_open = model.viewport is None and not any(s.medium.screen_px for s in subjects)
    if not (is_open and isinstance(model, Model)) or any(
        s.width != shortest.width for s in subjects
    ):
        return []
    spans = [model.spans_of(next(iter(subject.medium))) for subject in subjects]
    if all(len(own) == 1 for own in spans):
        return []
    height = round(shortest.height * spans[subjects.index(shortest)][0][1])
    for subject in subjects:
        subject.model = model.seen_through(Viewport(shortest.width, height))
    return [scrolling_note(shortest.width, height)]


def _shapes(
    subjects: Sequence[Subject],
    shared: RegionSource | None,
    by_version: Sequence[RegionSource] | None,
) -> list[list[Region]]:
    """Each version's regions in its own pixels, in one order."""
    first = subjects[0]
    if by_version is not None and len(by_version) != len(subjects):
        raise GazecastError(
            f"there are {len(subjects)} versions but {len(by_version)} sets of regions for them"
        )
    if by_version is None:
        return regions_on(subjects, shared)
    common = [[] for _ in subjects] if shared is None else regions_on(subjects, shared)
    own = [regions_on([s], r)[0] for r, s in zip(by_version, subjects, strict=True)]
    order = [region.name for region in own[0]]
    for subject, regions in zip(subjects, own, strict=True):
        names = {region.name for region in regions}
        if odd := names.symmetric_difference(order) or names & {
            region.name for region in common[0]
        }:
            raise GazecastError(
                f"region '{min(odd)}' must be given once for every version, and is not for "
                f"{first.name} and {subject.name}"
            )
        regions.sort(key=lambda region: order.index(region.name))
    return [[*one, *other] for one, other in zip(common, own, strict=True)]
