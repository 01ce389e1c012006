"""A user's program. mypy checks it with the package, and `test_api` runs it.

Each `type: ignore` marks a mistake that must be caught, since mypy reports an unused one.
"""

from pathlib import Path
from typing import TYPE_CHECKING, assert_type

import gazecast


def lines_of(result: gazecast.Result) -> list[str]:
    return str(result).splitlines()


model = gazecast.load("gamma", alpha=2)
assert_type(model.predict("photo.jpg"), gazecast.Prediction)
assert_type(next(model.stream("clip.mp4")).time_s, float | None)
assert_type(gazecast.predict(Path("photo.jpg"), model=model).written, list[Path])
found = gazecast.regions("photo.jpg", {"box": (10, 10, 50, 50)}, model=lambda rgb: rgb[..., 0])
assert_type(found["box"].share, float)
assert_type(found.save("out", overwrite=True), list[Path])
assert_type(gazecast.compare(["photo.jpg"] * 2, model=model).changes[0].change, float)
assert_type(gazecast.crop("photo.jpg", aspect=(1, 1), model=model).window.x, int)
assert_type(gazecast.scanpath("photo.jpg", model=model).seed, int)
summary = gazecast.import_study("gaze.csv", "new", stimuli="pictures", units="px")
study = gazecast.load_study(summary.study)
assert_type(gazecast.evaluate(study, {"a": model}, metrics="nss").mean("a", "nss"), float)
assert_type(gazecast.fit(study, model="center", holdout=0).path, Path | None)
assert_type(gazecast.foveate_file("photo.jpg", viewing=gazecast.Viewing(40)).written, list[Path])
assert lines_of(summary) and gazecast.vision.temporal.LagBuffer.__doc__

if TYPE_CHECKING:
    gazecast.regoins("photo.jpg")  # type: ignore[attr-defined]
    gazecast.import_study("gaze.csv", "new", unit="px")  # type: ignore[call-arg]
    gazecast.make_study({}, {}, units="cm")  # type: ignore[arg-type]
    found.kept  # type: ignore[attr-defined]  # noqa: B018
