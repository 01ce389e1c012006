"""`predict`: pictures and clips to overlays, maps, arrays or a page."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from gazecast.errors import GazecastError
from gazecast.files import DEFAULT_OUT, PathLike
from gazecast.jobs.batch import Batch, BatchJob
from gazecast.jobs.destination import Destination
from gazecast.jobs.formats import FORMATS
from gazecast.jobs.predicting import Predicting
from gazecast.jobs.workers import Progress, no_progress
from gazecast.limits import MAX_PAGE_ITEMS
from gazecast.models.registry import ModelSource, Where, load
from gazecast.models.viewport import ViewportSource

if TYPE_CHECKING:
    from gazecast.report.explorer import PageItem

PAGE = "html"


def predict(
    inputs: PathLike | Iterable[PathLike],
    *,
    model: ModelSource = None,
    where: Where = None,
    viewport: ViewportSource = None,
    out: PathLike = DEFAULT_OUT,
    overwrite: bool = False,
    formats: str | Iterable[str] | None = None,
    raw: bool = False,
    fps: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Batch:
    """Predict pictures, videos and folders of these, and write the results to `out`.

    `formats` are "overlay", "fog", "map", "array" and "html": by default an overlay, or what fits
    the file that `out` names. With `fps`, each folder of pictures is one clip. A bad input is
    listed in the result's `failed`, and the rest are still done.

    >>> batch = gazecast.predict(["photo.jpg", "clip.mp4"], out="results", formats="array")
    >>> [path.name for path in batch.written]
    ['photo.npy', 'clip.npz']
    """
    wanted = _checked_formats(formats, Destination(out), raw)
    kinds = {name: FORMATS[name] for name in wanted if name != PAGE}
    provider = load(model, where=where, viewport=viewport)
    work = Predicting(provider, kinds, PAGE in wanted, raw, fps)
    job = BatchJob.over(inputs, work, out, overwrite=overwrite)
    if PAGE not in wanted:
        return job.run(workers, scheduler, progress)
    if len(job.items) > MAX_PAGE_ITEMS:
        raise GazecastError(f"a page holds at most {MAX_PAGE_ITEMS} inputs, not {len(job.items)}")
    stem = job.items[0].stem.name if len(job.items) == 1 else "index"
    page, pages = job.destination.claim({PAGE: f"{stem}.html"}).paths[PAGE], []

    def write(parts: Iterator[PageItem]) -> None:
        from gazecast.report.explorer import write_page

        if first := next(parts, None):
            with job.destination.writing(page) as staged:
                write_page(staged, chain([first], parts), model_name=provider.name)
            pages.append(page)

    batch = job.run(workers, scheduler, progress, write)
    batch.written.extend(pages)
    return batch


def _checked_formats(
    formats: str | Iterable[str] | None, target: Destination, raw: bool
) -> list[str]:
    endings = {name: kind.endings for name, kind in FORMATS.items()} | {PAGE: ("index.html",)}
    names = list(endings) if formats is None else [formats] if isinstance(formats, str) else formats
    wanted = list(dict.fromkeys(part.strip().lower() for name in names for part in name.split(",")))
    if not wanted or not set(wanted) <= set(endings):
        raise GazecastError(f"the formats are {', '.join(endings)}; got '{', '.join(wanted)}'")
    if target.file:
        if formats is not None and len(wanted) > 1:
            raise GazecastError(f"{target.file}: one file holds one format; give a folder")
        (chosen,) = target.place({f"{n} {end}": f"_{end}" for n in wanted for end in endings[n]})
        wanted = chosen.split()[:1]
    elif formats is None:
        wanted = wanted[:1]
    if raw and PAGE in wanted:
        raise GazecastError("a page shows shares of attention, which a raw map does not give")
    return wanted
