"""Regions as users give them: JSON, a table, a mask, typed text or Python values."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
import numpy as np
import PIL.Image

from gazecast.analysis.shapes import Box, Mask, Polygon, Region
from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.media.images import PICTURE_SUFFIXES, Picture, as_rgb, load_picture
from gazecast.media.original import upright_original

MAX_REGIONS = 1000
MAX_CORNERS = 5000
_MAX_JSON_BYTES = 50 * 2**20
_MAX_COORDINATE = 1e7
_FORMS = "a box is x,y,width,height and a polygon is three or more x,y pairs"

RegionSource: TypeAlias = (
    "str | os.PathLike[str] | Region | Array | Mapping[str, Any] | Iterable[RegionSource]"
)
"""A file, text such as `logo=10,20,100,50`, names with their numbers or masks, or a list."""


class _Entry(msgspec.Struct, omit_defaults=True):
    name: str | int | None = None
    box: list[float] | None = None
    polygon: list[tuple[float, float]] | None = None


class _Document(msgspec.Struct, kw_only=True):
    width: float | None = None
    height: float | None = None
    regions: list[_Entry]


def read_regions(source: RegionSource, width: int, height: int) -> list[Region]:
    """The regions in `source`, in the pixels of a stimulus of `width` x `height`."""
    regions = _read(source, width, height)
    if not 0 < len(regions) <= MAX_REGIONS:
        raise GazecastError(f"give from 1 to {MAX_REGIONS} regions, not {len(regions)}")
    regions = [_named(region, number) for number, region in enumerate(regions, 1)]
    name, count = Counter(region.name for region in regions).most_common(1)[0]
    if count > 1:
        raise GazecastError(f"{count} regions are named '{name}'; give each its own name")
    for region in regions:
        _check_on_stimulus(region, width, height)
    return regions


def region_files(source: "RegionSource | None") -> list[Path]:
    """The files that `source` names."""
    if isinstance(source, str | os.PathLike):
        return [] if _is_typed(source) else [Path(source)]
    if isinstance(source, Mapping):
        return region_files(list(source.values()))
    if isinstance(source, list | tuple):
        return [path for part in source for path in region_files(part)]
    return []


def write_boxes(boxes: Iterable[Region], width: int, height: int, path: Path) -> None:
    """Write the boxes around regions as a file that `read_regions` reads."""
    entries = [_Entry(box.name, list(box.bounds())) for box in boxes]
    text = msgspec.json.encode(_Document(width=width, height=height, regions=entries))
    with atomic_path(path) as partial:
        partial.write_bytes(msgspec.json.format(text) + b"\n")


def _read(source: RegionSource, width: int, height: int) -> list[Region]:
    if isinstance(source, Region):
        return [source]
    if isinstance(source, np.ndarray | PIL.Image.Image) or _is_numbers(source):
        return [_from_value("", source, width, height)]
    if isinstance(source, str | os.PathLike):
        if _is_typed(source):
            name, _, numbers = str(source).rpartition("=")
            return [_from_value(name, numbers, width, height)]
        return _from_file(Path(source), width, height)
    if isinstance(source, Mapping):
        return _from_json(source, "regions", width, height)
    if not isinstance(source, Iterable):
        raise GazecastError(f"{source!r} is not a region; {_FORMS}")
    return [region for part in source for region in _read(part, width, height)]


def _is_numbers(source: object) -> bool:
    return isinstance(source, list | tuple) and any(isinstance(v, int | float) for v in source)


def _is_typed(source: object) -> bool:
    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110 (long text is no error)
        return False
    ends_like_a_file = re.search(r"\.[A-Za-z]\w*$", source)
    return not ends_like_a_file and ("=" in source or "," in source)


def _from_file(path: Path, width: int, height: int) -> list[Region]:
    if not path.is_file():
        raise GazecastError(f"{path}: no such file; a typed region looks like logo=10,20,100,50")
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return [_from_value(path.stem, path, width, height)]
    if path.suffix.lower() != ".json":
        from gazecast.analysis.region_table import read_region_table

        return [_from_value(*row, width, height) for row in read_region_table(path)]
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise GazecastError(f"{path}: past the limit of {_MAX_JSON_BYTES >> 20} MB")
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise GazecastError(f"{path}: not valid JSON in UTF-8 or UTF-16 ({error})") from None
    return _from_json(content, path, width, height)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"'{repeated}' is given twice")
    return dict(pairs)


def _from_json(content: Any, origin: object, width: int, height: int) -> list[Region]:
    if isinstance(content, list):
        content = {"regions": content}
    elif isinstance(content, Mapping) and _is_entry(content):
        content = {"regions": [content]}
    elif isinstance(content, Mapping) and not _is_document(content):
        if isinstance(origin, Path):  # Text in a file is numbers, never another file's name.
            content = {
                name: _typed_numbers(name, value, width, height)
                if isinstance(value, str)
                else value
                for name, value in content.items()
            }
        return [_from_value(str(name), value, width, height) for name, value in content.items()]
    try:
        document = msgspec.convert(content, _Document, strict=False)
    except msgspec.ValidationError as error:
        raise GazecastError(f"{origin}: {error}") from None
    if any(
        side is not None and not 0 < side < math.inf for side in (document.width, document.height)
    ):
        raise GazecastError(f"{origin}: width and height must be positive")
    across = width / document.width if document.width else None
    down = height / document.height if document.height else None
    regions = []
    for number, entry in enumerate(document.regions, 1):
        if (entry.box is None) == (entry.polygon is None) or len(entry.box or [0] * 4) != 4:
            raise GazecastError(
                f'{origin}: region {number} needs either "box": [x, y, width, height] '
                'or "polygon": [[x, y], ...]'
            )
        name = "" if entry.name is None else str(entry.name)
        region = _from_value(name, entry.box or entry.polygon, width, height)
        regions.append(region.scaled(across or down or 1, down or across or 1))
    return regions


def _is_entry(content: Mapping[str, Any]) -> bool:
    """Whether this is one region with its name, not regions that are named "name" and "box"."""
    has_shape = "box" in content or "polygon" in content
    return has_shape and isinstance(content.get("name", ()), str | int | None)


def _is_document(content: Mapping[str, Any]) -> bool:
    """Whether "regions" lists entries, and is not itself the name of a region."""
    listed = content.get("regions")
    return isinstance(listed, list | tuple) and all(isinstance(one, Mapping) for one in listed)


def _from_value(name: str, value: Any, width: int, height: int) -> Region:
    name = name.strip()
    if isinstance(value, str) and _is_typed(f"={value}") and not os.path.exists(value):  # noqa: PTH110
        value = _typed_numbers(name, value, width, height)
    if isinstance(value, str | os.PathLike | PIL.Image.Image):
        return _mask(name, value, width, height)
    try:
        numbers = np.asarray(value)
        if numbers.ndim == 3 or (numbers.ndim == 2 and numbers.shape[1] > 2):
            return _mask(name, numbers, width, height)
        numbers = numbers.astype(float)
    except GazecastError:
        raise
    except (TypeError, ValueError):
        raise GazecastError(f"region '{name}': {_FORMS}") from None
    if not (np.abs(numbers) <= _MAX_COORDINATE).all():
        raise GazecastError(f"region '{name}': a coordinate is missing or far too large")
    if numbers.shape == (4,):
        if min(numbers[2:]) <= 0:
            raise GazecastError(f"region '{name}': its width and height must be above zero")
        return Box(name, *numbers.tolist())
    if numbers.size % 2 or not 6 <= numbers.size <= 2 * MAX_CORNERS:
        raise GazecastError(f"region '{name}': {_FORMS}, up to {MAX_CORNERS}")
    return Polygon(name, numbers.reshape(-1, 2))


def _typed_numbers(name: str, text: str, width: int, height: int) -> list[float]:
    """Numbers in pixels, or with % of the side that they run along."""
    numbers = []
    words = re.findall(r"[^\s,;()\[\]]+", re.sub(r"\s*(%|px)", r"\1", text.lower()))
    for index, word in enumerate(words):
        scale = (width, height)[index % 2] / 100 if word.endswith("%") else 1
        try:
            numbers.append(scale * float(word.removesuffix("%").removesuffix("px")))
        except ValueError:
            raise GazecastError(f"region '{name}': '{word}' is not a number; {_FORMS}") from None
    # A box with decimal commas, 10,5;20,5;100;50, would otherwise pass as a polygon.
    if len(words) > 4 and text.count(";") == 3:
        raise GazecastError(f"region '{name}': write decimals with a point, and no semicolons")
    return numbers


def _mask(name: str, source: Any, width: int, height: int) -> Mask:
    """White on black, or opaque on transparent."""
    picture = load_picture(source)
    levels = _opacity(source, picture)
    if levels is None or levels.min() == levels.max():
        levels = picture.rgb.max(axis=2)
    top = int(levels.max())
    inside = levels > top / 2
    between = np.count_nonzero((levels > 0.2 * top) & (levels < 0.8 * top))
    if not top or between > 0.3 * np.count_nonzero(inside):
        raise GazecastError(
            f"mask '{name}': must be one region in white on black, or opaque on transparent"
        )
    expected = picture.width * height / width
    if abs(picture.height - expected) > max(1, 0.01 * expected):
        raise GazecastError(
            f"mask '{name}': {picture.width} x {picture.height} pixels is not the shape of "
            f"the stimulus, which has {width} x {height}"
        )
    return Mask(name, inside, width, height)


def _opacity(source: Any, picture: Picture) -> Array | None:
    if isinstance(source, np.ndarray):
        return as_rgb(source[:, :, -1])[:, :, 0] if source.shape[2:] in ((2,), (4,)) else None
    image = source if isinstance(source, PIL.Image.Image) else upright_original(picture)
    if image is None or not image.has_transparency_data:
        return None
    return np.asarray(image.convert("RGBA").getchannel("A"))


def _named(region: Region, number: int) -> Region:
    # Control characters would act on the terminal that shows the table.
    name = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", region.name).strip()
    return replace(region, name=name or f"region {number}")


def _check_on_stimulus(region: Region, width: int, height: int) -> None:
    x, y, across, down = region.bounds()
    if x >= width or y >= height or x + across <= 0 or y + down <= 0:
        raise GazecastError(
            f"region '{region.name}' lies outside the stimulus, which has {width} x {height} "
            "pixels; was it drawn on a copy of another size?"
        )
    if x + across <= 1.001 and y + down <= 1.001:
        raise GazecastError(
            f"region '{region.name}' lies within one pixel; give pixels, not fractions of a side"
        )
