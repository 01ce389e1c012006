"""Checking that a model keeps the contract, on inputs that break other tools."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.media.photos import PhotoName, sample_photo
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, load
from gazecast.prediction import Prediction
from gazecast.vision.resample import resize

_RED, _GREEN, _GREY = (230, 60, 60), (60, 150, 60), (113, 113, 113)
"""Equally bright, by luma."""


def check_model(model: ModelSource, *, sees_colour: bool = True) -> None:
    """Raise a `GazecastError` that lists every way in which `model` breaks the contract.

    `sees_colour=False` excuses a method that by design sees brightness only, or nothing.

    >>> gazecast.check_model(gazecast.load("center"), sees_colour=False)
    """
    loaded = load(model)
    checks = [_any_size, _nothing_to_see, _any_pixel_type, _any_resolution, _no_trace, _video]
    problems = []
    for check in [*checks, _colour] if sees_colour else checks:
        try:
            problems += list(check(loaded))
        except Exception as error:
            problems.append(f"{check.__name__.strip('_').replace('_', ' ')}: raised {error!r}")
    if problems:
        raise GazecastError("\n- ".join([f"{loaded.name} breaks the model contract:", *problems]))


def _photo(width: int = 320, height: int = 240, name: PhotoName = "coffee") -> Image:
    return resize(sample_photo(name), (height, width))


def _invalid(prediction: Prediction, image: Image, what: str) -> Iterator[str]:
    density = prediction.density()
    if density.shape != image.shape[:2]:
        yield f"{what}: the density has shape {density.shape}"
    for values in (prediction.grid, density):
        if not (values.dtype == np.float32 and values.min() > 0 and abs(values.sum() - 1) < 1e-3):
            yield f"{what}: not a positive float32 density that sums to 1"


def _unlike(first: Prediction, second: Prediction, least: float) -> bool:
    one, other = (prediction.density((30, 40)).ravel() for prediction in (first, second))
    return not np.corrcoef(one, other)[0, 1] >= least


def _any_size(model: Provider) -> Iterator[str]:
    sizes = [(728, 90), (16, 16), (1, 1), (3, 2), (333, 217), (2000, 5), (240, 420)]
    images = [_photo(*size) for size in sizes] + [np.tile(_photo(1280, 1000), (12, 1, 1))]
    for image in images:
        yield from _invalid(model.predict(image), image, f"{image.shape[1]} x {image.shape[0]}")


def _nothing_to_see(model: Provider) -> Iterator[str]:
    black = np.zeros((240, 320, 3), np.uint8)
    stripes = black + (np.arange(320) // 8 % 2 * 255).astype(np.uint8)[:, None]
    prior_peak = load("center").predict(black).density().max()
    for what, image in (("black", black), ("flat", black + 128), ("striped", stripes)):
        prediction = model.predict(image)
        yield from _invalid(prediction, image, f"a {what} picture")
        if prediction.density().max() > 1.05 * prior_peak:
            yield f"a {what} picture has a hot spot"


def _any_pixel_type(model: Provider) -> Iterator[str]:
    photo = _photo()
    expected = model.predict(photo).grid
    opaque = np.dstack([photo, np.full(photo.shape[:2], 255, np.uint8)])
    for what, image in (
        ("RGBA", opaque),
        ("16-bit", photo * np.uint16(257)),
        ("float", photo / 255),
    ):
        if not np.array_equal(model.predict(image).grid, expected):
            yield f"the same picture as {what} gives another map"
    yield from _invalid(model.predict(photo[:, :, 1]), photo, "a grey picture")


def _any_resolution(model: Provider) -> Iterator[str]:
    if _unlike(model.predict(_photo(600, 400)), model.predict(_photo(1500, 1000)), 0.9):
        yield "the same picture at two resolutions gives unlike maps"


def _no_trace(model: Provider) -> Iterator[str]:
    images = [_photo(), _photo(name="astronaut")]
    untouched = images[0].copy()
    alone = [model.predict(image).grid for image in images]
    with ThreadPoolExecutor(3) as pool:
        together = [prediction.grid for prediction in pool.map(model.predict, images * 3)]
    if not all(map(np.array_equal, together, alone * 3, strict=True)):
        yield "a map depends on earlier pictures, or on other threads"
    if not np.array_equal(images[0], untouched):
        yield "the input array was changed"


def _colour(model: Provider) -> Iterator[str]:
    for what, figure, ground in (("red on green", _RED, _GREEN), ("green on grey", _GREEN, _GREY)):
        image = np.full((240, 320, 3), ground, np.uint8)
        image[70:100, 205:235] = figure
        density = model.predict(image).density()
        if density[60:110, 195:245].mean() < 1.5 * density[130:180, 75:125].mean():
            yield f"a square of equally bright {what} does not stand out"


def _video(model: Provider) -> Iterator[str]:
    wide = _photo(360, 181)
    shot = [wide[:, 2 * index : 2 * index + 241] for index in range(5)]
    other_shot = [np.roll(_photo(241, 181, "astronaut"), index, axis=1) for index in range(3)]
    whole = list(model.stream([*shot, *other_shot, np.zeros_like(shot[0])], fps=25))
    if not np.allclose([p.time_s or 0 for p in whole], np.arange(9) / 25):
        yield "a clip does not get one prediction a frame, at that frame's time"
    if len({(p.grid.shape, p.raw.shape) for p in whole}) > 1:
        yield "the maps of one clip differ in shape"
    for prediction in whole:
        yield from _invalid(prediction, shot[0], "a frame")

    def differs(frames: list[Image], expected: list[Prediction]) -> bool:
        pairs = zip(model.stream(frames, fps=25), expected, strict=True)
        return not all(np.allclose(p.grid, q.grid, rtol=1e-3) for p, q in pairs)

    if differs(shot[:1], whole[:1]) or differs(shot[:3], whole[:3]):
        yield "a frame's map depends on later frames, or on another stream"
    if differs(other_shot, whole[5:8]):
        yield "state survives a cut"
