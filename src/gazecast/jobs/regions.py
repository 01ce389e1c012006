"""`regions`: the share of attention on each part of a picture or video."""

from dataclasses import replace

from gazecast.analysis.region_input import RegionSource, region_files, rereadable, selectors_in
from gazecast.analysis.requirements import Rules, read_requirements
from gazecast.files import PathLike
from gazecast.jobs.choosing import regions_on
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.region_shares import RegionsResult, margins_for, measure_regions, outputs_for
from gazecast.jobs.subject import Source, Subject
from gazecast.jobs.workers import Progress, no_progress
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import ViewportSource


def regions(
    source: Source,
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
    progress: Progress = no_progress,
) -> RegionsResult:
    """Measure the attention on `regions`, or else on the hot spots or a web page's main elements.

    Intervals come from the model's shipped errors, or from those on the study `errors_from`.
    `where` chooses a part of that study, or of a study that is the model.
    `viewport` is as for `load`, and `on`, such as `page.png@1100,120`, puts the picture on a page.
    `require`, such as "button>=5%", fills the result's `checks` and `passed`.
    `out` takes a picture and tables.

    >>> face = gazecast.regions("photo.jpg", {"face": (110, 20, 70, 80)})["face"]
    >>> face.area < face.low < face.share < face.high
    True
    """
    requirements = read_requirements(require)
    provider = load(model, where=None if errors_from else where, viewport=viewport)
    regions = rereadable(regions)
    subject = Subject(source, provider, fps, progress, on, selectors_in(regions)).steady()
    inputs = [*subject.inputs, *inputs_in(errors_from, *region_files(regions))]
    outputs = outputs_for(subject, inputs, hot_spots=regions is None and not on)
    destination = outputs.claim(out, overwrite)
    (shapes,) = regions_on([subject], regions)
    margins = margins_for(provider, errors_from, where, is_video=subject.is_video)
    result = measure_regions(subject, shapes, margins, first_fixations, outputs)
    checks = [one.check(subject.name, result.regions) for one in requirements]
    return replace(result, checks=checks)._written_to(destination)
