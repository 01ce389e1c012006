"""Public sets of fixations on images: Toronto, OSIE, MIT1003 and CAT2000."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from gazecast.media.images import load_picture
from gazecast.study.importers.recording import Floats, Recording, Trial, untimed_fixations
from gazecast.study.importers.stimuli import child

POOLED = "This set pools its observers, so they count as one."


def marked_pixels(file: Path) -> tuple[Floats, Floats]:
    """The centres of a fixation picture's white pixels, as shares of its width and height."""
    marks = load_picture(file).rgb[..., 0]
    # Half of the brightest, since JPEG dims single pixels and rings round them.
    return _centers(marks > marks.max() // 2)


def _centers(marks: Any) -> tuple[Floats, Floats]:
    rows, columns = np.nonzero(marks)
    return (columns + 0.5) / marks.shape[1], (rows + 0.5) / marks.shape[0]


def _pooled(
    path: Path, name: str, points: Iterable[tuple[str, tuple[Floats, Floats]]], **known: Any
) -> Recording:
    trials = [
        Trial(stimulus=stimulus, observer="pooled", fixations=untimed_fixations(x, y))
        for stimulus, (x, y) in points
    ]
    return Recording(
        path=path,
        format=name,
        trials=trials,
        frame="stimulus",
        units="normalized",
        notes=[POOLED],
        **known,
    )


def read_matlab_set(path: Path, content: dict[str, Any]) -> Recording | None:
    """Read Toronto's `origfixdata.mat`, OSIE's `fixations.mat` or one file of CAT2000."""
    try:
        if "white" in content:
            return _toronto(path, content["white"])
        if "fixations" in content:
            return _osie(path, content["fixations"])
        if "fixLocs" in content:
            return _cat2000(path, content["fixLocs"])
    except KeyError, IndexError, TypeError, ValueError, AttributeError:
        pass
    return None


def _toronto(path: Path, pictures: Any) -> Recording:
    points = ((f"{at + 1}.jpg", _centers(marks)) for at, marks in enumerate(_listed(pictures)))
    return _pooled(path, "Toronto", points, sigma_px=20.0, citation="Bruce, Tsotsos 2009")


def _listed(items: Any) -> list[Any]:
    return items if isinstance(items, list) else [items]


def _osie(path: Path, images: Any) -> Recording:
    trials = []
    for image in _listed(images):
        for number, subject in enumerate(_listed(image["subjects"]), start=1):
            fields = [np.ravel(subject[f"fix_{name}"]) for name in ("x", "y", "duration")]
            x, y, duration_ms = np.array(fields, dtype=float)
            # MATLAB's first pixel is centred on 1, and a study's on 0.5.
            fixations = untimed_fixations(x - 0.5, y - 0.5, duration_ms)
            trials.append(
                Trial(stimulus=str(image["img"]), observer=str(number), fixations=fixations)
            )
    return Recording(
        path=path,
        format="OSIE",
        trials=trials,
        frame="stimulus",
        stimuli=child(path.absolute().parent.parent, "stimuli"),
        sigma_px=24.0,
        citation="Xu, Jiang, Wang, Kankanhalli, Zhao 2014",
    )


def _cat2000(path: Path, marks: Any) -> Recording:
    category = path.absolute().parent
    points = [(f"{category.name}/{path.stem}", _centers(marks))]
    stimuli = child(category.parent.parent, "stimuli")
    return _pooled(path, "CAT2000", points, stimuli=stimuli, citation="Borji, Itti 2015")


def read_mit1003(file: Path) -> Recording:
    """Read one `_fixPts` picture."""
    return _pooled(
        file,
        "MIT1003",
        [(file.stem[: -len("_fixPts")], marked_pixels(file))],
        stimuli=child(file.absolute().parent.parent, "allstimuli"),
        sigma_px=24.0,
        citation="Judd, Ehinger, Durand, Torralba 2009",
    )
