"""A submission to the MIT/Tuebingen Saliency Benchmark."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gazecast.arrays import Map
from gazecast.errors import GazecastError
from gazecast.file_names import folded
from gazecast.files import PathLike
from gazecast.jobs.batch import Batch, BatchJob
from gazecast.jobs.destination import Destination, inputs_in
from gazecast.jobs.formats import Format, Sink, save_array
from gazecast.jobs.inputs import as_paths, find_inputs
from gazecast.jobs.predicting import Predicting
from gazecast.jobs.workers import Progress, no_progress
from gazecast.media.medium import Medium
from gazecast.media.picture_file import UnknownFormatError, opened_picture, orientation
from gazecast.media.sources import is_clip
from gazecast.models.registry import ModelSource, load
from gazecast.study.folder import is_study

_CAT2000_SAMPLE_MAPS = "output"
_FLIPPED_AXES: dict[object, tuple[int, ...]] = {
    2: (1,),
    3: (0, 1),
    4: (0,),
    6: (1,),
    7: (0, 1),
    8: (0,),
}


def export_tuebingen(
    pictures: PathLike | Iterable[PathLike],
    model: ModelSource = None,
    *,
    out: PathLike,
    overwrite: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Batch:
    """Write each picture's natural-log density, in the shape that it is stored in, as `<stem>.npy`.

    Subfolders are kept, since CAT2000's names repeat from one category to the next.

    >>> gazecast.export_tuebingen("lab", "gamma", out="submission").written[0].name
    '0.npy'
    """
    sources = as_paths(pictures)
    items, unread, _ = find_inputs(
        (path / "stimuli" if is_study(path) else path for path in sources),
        frame_folders=False,
        skip=lambda entry: (
            entry.name.casefold() == _CAT2000_SAMPLE_MAPS or is_clip(entry) != entry.is_dir()
        ),
    )
    for stem, uses in Counter(folded(item.stem) for item in items).most_common(1):
        if uses > 1:
            raise GazecastError(f"two pictures are named '{stem}', and the benchmark goes by name")
    provider = load(model)
    read = [*(item.path for item in items), *inputs_in(*filter(is_study, sources), *provider.files)]
    formats = {"log density": Format((".npy", ".npy"), _log_density)}
    destination = Destination(out, read, overwrite=overwrite)
    job = BatchJob(Predicting(provider, formats), items, unread, destination)
    return job.run(workers, scheduler, progress)


@contextmanager
def _log_density(path: Path, medium: Medium, _raw: bool, _notes: list[str]) -> Iterator[Sink]:
    if medium.is_video:
        raise GazecastError("the benchmark takes pictures, not clips")
    yield lambda _frame, prediction: save_array(
        np.log(_as_stored(prediction.density(), medium)), path
    )


def _as_stored(upright: Map, medium: Medium) -> Map:
    """The benchmark reads a picture's rows as they are stored, and ignores its EXIF turn."""
    assert medium.path
    try:
        with opened_picture(medium.path) as image:
            turn = orientation(image)
    except UnknownFormatError:  # A TIFF of floats, which is never turned.
        return upright
    flipped = np.flip(upright, _FLIPPED_AXES.get(turn, ()))
    return np.ascontiguousarray(flipped.T if turn in (5, 6, 7, 8) else flipped)
