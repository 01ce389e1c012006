"""Regions as users give them: JSON, a table, a mask, typed text or Python values."""

import json
import math
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import msgspec
import numpy as np
import PIL.Image

from gazecast.analysis.shapes import Box, Mask, Moving, Polygon, Region
from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.media.images import PICTURE_SUFFIXES, Picture, as_rgb, load_picture
from gazecast.media.original import upright_original
from gazecast.study.names import StimulusNames

if TYPE_CHECKING:
    from gazecast.study.stimulus import Stimulus

MAX_REGIONS = 1000
MAX_CORNERS = 5000
_MAX_JSON_BYTES = 50 * 2**20
_MAX_COORDINATE = 1e7
_CSS = "css:"
_TYPED_CSS = re.compile(rf"(?:(.*?)=\s*)??({_CSS}.*)", re.DOTALL)
_FORMS = "a box is x,y,width,height and a polygon is three or more x,y pairs"

type RegionSource = (
    str | os.PathLike[str] | Region | Array | Mapping[str, Any] | Iterable[RegionSource]
)
"""A file, text such as `logo=10,20,100,50`, names with their numbers or masks, or a list."""


class _Entry(msgspec.Struct, omit_defaults=True):
    name: str | int | None = None
    box: list[float] | None = None
    polygon: list[tuple[float, float]] | None = None
    stimulus: str | int | None = None
    time_s: float | None = None


class _Document(msgspec.Struct, kw_only=True):
    width: float | None = None
    height: float | None = None
    regions: list[_Entry]


class _Given(NamedTuple):
    """A region that does not yet know the width and height of its stimulus."""

    on: Callable[[int, int], Region]
    stimulus: str | None = None
    time_s: float | None = None
    selector: str | None = None


@dataclass(frozen=True, eq=False)
class Selected(Box):
    """An element of a web page. Until the page is asked, its box is the whole stimulus."""

    selector: str


def rereadable(source: RegionSource | None) -> RegionSource | None:
    """`source`, listed if it is an iterator, for a job that goes over it more than once."""
    return list(source) if isinstance(source, Iterator) else source


def selectors_in(*sources: RegionSource | None) -> list[str]:
    """The CSS selectors that a web page must be searched for."""
    selectors = []
    for source in sources:
        if isinstance(source, str) and (found := _TYPED_CSS.fullmatch(source)):
            selectors.append(found[2].removeprefix(_CSS).strip())
        elif isinstance(source, Mapping | list | tuple):
            selectors += selectors_in(*source.values() if isinstance(source, Mapping) else source)
    return selectors


def read_regions(
    source: RegionSource, width: int, height: int, stimulus: str = "", *, css: bool = False
) -> list[Region]:
    """The regions in `source`, in the pixels of a stimulus of `width` x `height`.

    Where `source` has regions for several stimuli, they are those of the one named `stimulus`.
    With `css`, some may be `Selected`.
    """
    given = _read(source)
    if len(named := {one.stimulus for one in given if one.stimulus}) > 1:
        names = StimulusNames([stimulus])
        if not (own := set(filter(names.find, named))):
            raise GazecastError(f"the regions are for several stimuli, but not for {stimulus}")
        given = [one for one in given if one.stimulus in own or not one.stimulus]
    regions = []
    for region in _placed(given, width, height, css=css):
        if isinstance(region, Moving):
            raise GazecastError(f"region '{region.name}' moves, which only measure can follow")
        regions.append(region)
    return regions


def read_study_regions(
    source: RegionSource, stimuli: Sequence[Stimulus]
) -> dict[str, list[Region | Moving]]:
    """For each stimulus by name: the regions for all stimuli, and those for it or for its group."""
    names, members = StimulusNames(s.name for s in stimuli), defaultdict(list)
    for stimulus in stimuli:
        members[stimulus.group].append(stimulus.name)
    given: dict[str, list[_Given]] = {stimulus.name: [] for stimulus in stimuli}
    for one in _read(source) or _refuse_count(0):
        if one.stimulus is None:
            owners, one = list(given), one._replace(on=cache(one.on))
        elif found := names.find(one.stimulus):
            owners = [found]
        elif not (owners := members.get(one.stimulus, [])):
            raise GazecastError(
                f"there are regions for '{one.stimulus}', but no such stimulus or group"
            )
        for name in owners:
            given[name].append(one)
    regions = {}
    for s in stimuli:
        try:
            regions[s.name] = _placed(given[s.name], s.width, s.height) if given[s.name] else []
        except GazecastError as error:
            raise GazecastError(f"{s.name}: {error}") from None
    return regions


def region_files(source: RegionSource | None) -> list[Path]:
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


def _placed(
    given: Sequence[_Given], width: int, height: int, *, css: bool = False
) -> list[Region | Moving]:
    keys: dict[str, list[tuple[float | None, Region]]] = defaultdict(list)
    for number, one in enumerate(given, 1):
        region = _named(one.on(width, height), number)
        if one.selector is not None and not css:
            raise GazecastError(f"region '{region.name}': only regions and compare take css:")
        keys[region.name].append((one.time_s, region))
    if not 0 < len(keys) <= MAX_REGIONS:
        _refuse_count(len(keys))
    regions: list[Region | Moving] = []
    for name, own in keys.items():
        timed = {time_s: region for time_s, region in own if time_s is not None}
        if len(own) > max(len(timed), 1):
            raise GazecastError(
                f"{len(own)} regions are named '{name}'; give each its own name, stimulus or time_s"
            )
        if not timed:
            _check_on_stimulus(own[0][1], width, height)
        regions.append(_moving(name, timed) if timed else own[0][1])
    return regions


def _refuse_count(count: int) -> NoReturn:
    raise GazecastError(f"give from 1 to {MAX_REGIONS} regions, not {count}")


def _moving(name: str, keys: Mapping[float, Region]) -> Moving:
    times_s = sorted(keys)
    corners = [keys[time_s].outlines()[0] for time_s in times_s]
    if len(keys) < 2 or len(set(map(len, corners))) > 1 or not np.isfinite(times_s).all():
        raise GazecastError(
            f"region '{name}' has a time_s, so give it at two or more times, "
            "with as many corners at each"
        )
    return Moving(name, np.array(times_s), np.array(corners))


def _given(name: str, value: Any) -> _Given:
    if isinstance(value, str) and value.startswith(_CSS):
        selector = value.removeprefix(_CSS).strip()
        element = partial(Selected, name.strip() or selector, 0, 0, selector=selector)
        return _Given(element, selector=selector)
    return _Given(partial(_from_value, name, value))


def _read(source: RegionSource) -> list[_Given]:
    if isinstance(source, Region):
        return [_Given(lambda _width, _height: source)]
    if isinstance(source, np.ndarray | PIL.Image.Image) or _is_numbers(source):
        return [_given("", source)]
    if isinstance(source, str | os.PathLike):
        if found := _TYPED_CSS.fullmatch(str(source)):
            return [_given(found[1] or "", found[2])]
        if _is_typed(source):
            name, _, numbers = str(source).rpartition("=")
            return [_given(name, numbers)]
        return _from_file(Path(source))
    if isinstance(source, Mapping):
        return _from_json(source, "regions")
    if not isinstance(source, Iterable):
        raise GazecastError(f"{source!r} is not a region; {_FORMS}")
    return [region for part in source for region in _read(part)]


def _is_numbers(source: object) -> bool:
    return isinstance(source, list | tuple) and any(isinstance(v, int | float) for v in source)


def _is_typed(source: object) -> bool:
    if not isinstance(source, str) or Path(source).exists():
        return False
    if _TYPED_CSS.fullmatch(source):
        return True
    ends_like_a_file = re.search(r"\.[A-Za-z]\w*$", source)
    return not ends_like_a_file and ("=" in source or "," in source)


def _from_file(path: Path) -> list[_Given]:
    if not path.is_file():
        raise GazecastError(f"{path}: no such file; a typed region looks like logo=10,20,100,50")
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return [_given(path.stem, path)]
    if path.suffix.lower() != ".json":
        from gazecast.analysis.region_table import read_region_table

        rows = read_region_table(path)
        return [_Given(partial(_from_value, r.name, r.value), r.stimulus, r.time_s) for r in rows]
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise GazecastError(f"{path}: past the limit of {_MAX_JSON_BYTES >> 20} MB")
    try:
        content = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise GazecastError(f"{path}: not valid JSON in UTF-8 or UTF-16 ({error})") from None
    return _from_json(content, path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        repeated = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"'{repeated}' is given twice")
    return dict(pairs)


def _from_json(content: Any, origin: object) -> list[_Given]:
    if isinstance(content, list):
        content = {"regions": content}
    elif isinstance(content, Mapping) and _is_entry(content):
        content = {"regions": [content]}
    elif isinstance(content, Mapping) and not _is_document(content):
        return [one for key, value in content.items() for one in _under(str(key), value, origin)]
    try:
        document = msgspec.convert(content, _Document, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise GazecastError(f"{origin}: {error}") from None
    if any(
        side is not None and not 0 < side < math.inf for side in (document.width, document.height)
    ):
        raise GazecastError(f"{origin}: width and height must be positive")
    given = []
    for number, entry in enumerate(document.regions, 1):
        if (entry.box is None) == (entry.polygon is None) or len(entry.box or [0] * 4) != 4:
            raise GazecastError(
                f'{origin}: region {number} needs either "box": [x, y, width, height] '
                'or "polygon": [[x, y], ...]'
            )
        stimulus = None if entry.stimulus is None else str(entry.stimulus)
        given.append(_Given(partial(_from_entry, entry, document), stimulus, entry.time_s))
    return given


def _under(key: str, value: Any, origin: object) -> list[_Given]:
    """A key names a region; or a stimulus, if there are named regions under it."""
    if isinstance(value, Mapping):
        return [one._replace(stimulus=key) for one in _from_json(value, origin)]
    # Text in a file is numbers, never another file's name.
    if isinstance(origin, Path) and isinstance(value, str):
        return [_Given(lambda *size: _from_value(key, _typed_numbers(key, value, *size), *size))]
    return [_given(key, value)]


def _from_entry(entry: _Entry, document: _Document, width: int, height: int) -> Region:
    across = width / document.width if document.width else None
    down = height / document.height if document.height else None
    if across == 1:
        down = 1  # The same page at another length lines up at the top.
    elif across and down and not math.isclose(across, down, rel_tol=0.03):
        raise GazecastError(
            f"the regions were made for {document.width:g} x {document.height:g} pixels, which is "
            f'not the shape of {width} x {height}; to scale by the width alone, remove "height"'
        )
    name = "" if entry.name is None else str(entry.name)
    region = _from_value(name, entry.box or entry.polygon, width, height)
    return region.scaled(across or down or 1, down or across or 1)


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
    if isinstance(value, str) and _is_typed(f"={value}") and not Path(value).exists():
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
    except TypeError, ValueError:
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
    words = re.findall(r"[^\s,;()\[\]]+", re.sub(" (%|px)", r"\1", " ".join(text.lower().split())))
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
    return replace(region, name=unicodedata.normalize("NFC", name) or f"region {number}")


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
