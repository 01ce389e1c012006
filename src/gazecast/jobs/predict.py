"""`predict`: pictures and clips to overlays, maps, arrays or a page."""

import os
from collections.abc import Iterable
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.files import DEFAULT_OUT, PathLike
from gazecast.jobs.batch import Batch, BatchJob
from gazecast.jobs.destination import Destination, inputs_in
from gazecast.jobs.formats import FORMATS
from gazecast.jobs.inputs import Input, as_paths, find_inputs, with_distinct_stems
from gazecast.jobs.workers import Progress, no_progress
from gazecast.limits import MAX_PAGE_ITEMS
from gazecast.media.clips import checked_fps
from gazecast.models.registry import ModelSource, load

PAGE = "html"


def predict(
    inputs: PathLike | Iterable[PathLike],
    *,
    model: ModelSource = None,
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

    `formats` are "overlay", "map", "array" and "html": by default an overlay, or whichever fits
    the file that `out` names. With `fps`, each folder of pictures is one clip. A bad input is
    listed in the result's `failed`, and the rest are still done.

    >>> batch = gazecast.predict(["photo.jpg", "clip.mp4"], out="results", formats="array")
    >>> [path.name for path in batch.written]
    ['photo.npy', 'clip.npz']
    """
    where = Destination(out)
    wanted = _checked_formats(formats, where, raw)
    kinds = {name: FORMATS[name] for name in wanted if name != PAGE}
    provider, fps = load(model), None if fps is None else checked_fps(fps)
    items, unread = find_inputs(
        as_paths(inputs), frame_folders=fps is not None, skip=lambda path: _is_output(path, where)
    )
    read = [*(item.path for item in items), *inputs_in(*provider.files)]
    destination = Destination(out, read, overwrite=overwrite)

    def is_free(item: Input) -> bool:
        names = (f"{item.stem}{ending}" for kind in kinds.values() for ending in kind.endings)
        return not any(destination.is_input(destination.folder / name) for name in names)

    items, page = with_distinct_stems(items, is_free), None
    if PAGE in wanted:
        if len(items) > MAX_PAGE_ITEMS:
            raise GazecastError(f"a page holds at most {MAX_PAGE_ITEMS} inputs, not {len(items)}")
        stem = items[0].stem.name if len(items) == 1 else "index"
        page = destination.claim({PAGE: f"{stem}.html"}).paths[PAGE]
    job = BatchJob(provider, kinds, destination, page, raw, fps)
    return job.run(items, unread, workers, scheduler, progress)


def _checked_formats(
    formats: str | Iterable[str] | None, where: Destination, raw: bool
) -> list[str]:
    endings = {name: kind.endings for name, kind in FORMATS.items()} | {PAGE: ("index.html",)}
    names = list(endings) if formats is None else [formats] if isinstance(formats, str) else formats
    wanted = list(dict.fromkeys(part.strip().lower() for name in names for part in name.split(",")))
    if not wanted or not set(wanted) <= set(endings):
        raise GazecastError(f"the formats are {', '.join(endings)}; got '{', '.join(wanted)}'")
    if where.file:
        if formats is not None and len(wanted) > 1:
            raise GazecastError(f"{where.file}: one file holds one format; give a folder")
        (chosen,) = where.place({f"{n} {end}": f"_{end}" for n in wanted for end in endings[n]})
        wanted = chosen.split()[:1]
    elif formats is None:
        wanted = wanted[:1]
    if raw and PAGE in wanted:
        raise GazecastError("a page shows shares of attention, which a raw map does not give")
    return wanted


def _is_output(entry: Path, where: Destination) -> bool:
    """Whether something found in a folder of inputs is the output folder, or a batch's output."""
    place, folder = Path(os.path.realpath(entry)), where.folder.resolve()
    if place == folder:
        return where.file is None
    return place.is_relative_to(folder) and any(where.origins(entry))
