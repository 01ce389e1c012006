"""The regions of each version of a design: those given, a web page's elements, or the hot spots."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from gazecast.analysis.alignment import laid_over, stretch, with_rows
from gazecast.analysis.hot_spots import hot_spots_by_screen
from gazecast.analysis.region_input import RegionSource, Selected, read_regions
from gazecast.analysis.shapes import Box, Region, sides_overlap
from gazecast.analysis.shares import Meter
from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.jobs.subject import Subject, name_of

_MOST_ON_FIRST_SCREEN, _MOST_BELOW = 12, 4
_LONGEST_LABEL = 32


def regions_on(subjects: Sequence[Subject], source: RegionSource | None) -> list[list[Region]]:
    """For each subject, the same regions in its own pixels. Numbers are in those of the first."""
    first = subjects[0]
    if source is not None:
        given = read_regions(source, first.width, first.height, name_of(first.medium), css=True)
    elif first.banner:
        return [subject.banner for subject in subjects]
    elif all(subject.medium.landmarks for subject in subjects):
        return _by_subject(subjects, _main_landmarks(subjects))
    else:
        together = np.max([laid_over(s.overall, first.overall) for s in subjects], axis=0)
        pictures = [_lined_up(subject, first) for subject in subjects if not subject.is_video]
        given = [*hot_spots_by_screen(together, first.overall, pictures)]
    places = [
        _selected(one, subjects) if isinstance(one, Selected) else {first: one} for one in given
    ]
    shapes = _by_subject(subjects, places)
    for found in (
        found for one, found in zip(given, places, strict=True) if isinstance(one, Selected)
    ):
        _note_absence(found, subjects)
    return shapes


def _lined_up(subject: Subject, first: Subject) -> Image:
    """Its picture, cut off or lengthened where it is a page of another length than the first."""
    return with_rows(subject.backdrop, round(first.height / stretch(subject, first)[1]), "edge")


type _Places = Mapping[Subject, Region]
"""One region, in each subject that has a place of its own for it."""


def _by_subject(subjects: Sequence[Subject], regions: Sequence[_Places]) -> list[list[Region]]:
    return [[_place_on(subject, places) for places in regions] for subject in subjects]


def _place_on(subject: Subject, places: _Places) -> Region:
    owner = subject if subject in places else next(iter(places))
    return places[owner].scaled(*stretch(owner, subject))


def _selected(region: Selected, subjects: Sequence[Subject]) -> _Places:
    places = {}
    for subject in subjects:
        if subject.medium.landmarks is None:
            raise GazecastError(
                f"region '{region.name}': css: names an element of a web page, and "
                f"{subject.name} is not one"
            )
        if found := subject.medium.matches[region.selector]:
            places[subject] = Box(region.name, *found[0].box)
        if len(found) > 1:
            subject.medium.notes += (
                f"'{region.name}' is the first of {len(found)} that match in {subject.name}.",
            )
    if not places:
        raise GazecastError(
            f"region '{region.name}': nothing that can be seen matches '{region.selector}'"
        )
    return places


def _note_absence(places: _Places, subjects: Sequence[Subject]) -> None:
    owner, region = next(iter(places.items()))
    for subject in subjects:
        if subject not in places:
            if _place_on(subject, places).bounds()[1] >= subject.height:
                raise GazecastError(
                    f"region '{region.name}' is not in {subject.name}, which ends above its place"
                )
            subject.medium.notes += (
                f"'{region.name}' is not in {subject.name}; its place in {owner.name} is measured.",
            )


def _main_landmarks(subjects: Sequence[Subject]) -> Sequence[_Places]:
    """On each screen, those that draw the most attention in any version."""
    everywhere = [
        places
        for places in _matched_landmarks(subjects)
        if all(_place_on(s, places).bounds()[1] < s.height for s in subjects)
    ]
    shares = np.max(
        [
            Meter(own, subject.overall).shares(subject.overall)
            for subject, own in zip(subjects, _by_subject(subjects, everywhere), strict=True)
        ],
        axis=0,
    ).tolist()
    first = subjects[0]
    screens = [_place_on(first, one).bounds()[1] // first.overall.screen_px for one in everywhere]
    order = sorted(range(len(everywhere)), key=lambda index: (screens[index], -shares[index]))
    chosen = [
        everywhere[index]
        for screen, indices in groupby(order, screens.__getitem__)
        for index in list(indices)[: _MOST_BELOW if screen else _MOST_ON_FIRST_SCREEN]
    ]
    for places in chosen:
        _note_absence(places, subjects)
    if len(chosen) < len(everywhere):
        first.medium.notes += (
            f"Of {len(everywhere)} headings, buttons, links and pictures, the {len(chosen)} that "
            "draw the most on their screens are shown.",
        )
    return chosen


def _matched_landmarks(subjects: Sequence[Subject]) -> list[dict[Subject, Region]]:
    """An element is known in another version by its words, or else by its kind and place."""
    known: dict[str, dict[Subject, Region]] = {}
    for subject in subjects:
        own = {box.name: box for box in _named_landmarks(subject)}
        gone = [name for name in known if name not in own]
        for name, box in own.items():
            alike = (
                other
                for other in gone
                if subject not in known[other]
                and other.split()[0].rstrip(":") == name.split()[0].rstrip(":")
                and _overlap(_place_on(subject, known[other]), box)
            )
            match = name if name in known else next(alike, name)
            known.setdefault(match, {})[subject] = replace(box, name=match)
    return list(known.values())


def _named_landmarks(subject: Subject) -> Iterator[Box]:
    uses: Counter[str] = Counter()
    for kind, text, box in subject.medium.landmarks or ():
        label = "".join(filter(str.isprintable, text))
        if len(label) > _LONGEST_LABEL:
            label = label[:_LONGEST_LABEL].rsplit(" ", 1)[0] + "..."
        uses[name := f"{kind}: {label}" if label else kind] += 1
        yield Box(name if uses[name] == 1 else f"{name} ({uses[name]})", *box)


def _overlap(one: Region, other: Region) -> bool:
    boxes = one.bounds(), other.bounds()
    return sides_overlap(*((x, y, x + width, y + height) for x, y, width, height in boxes))
