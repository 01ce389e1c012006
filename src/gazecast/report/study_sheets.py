"""The pictures of `measure`: recorded scanpaths, and each level's heat with their differences."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gazecast.analysis.counting import recorded_paths
from gazecast.analysis.levels import POOLED, Levels, LevelTest
from gazecast.arrays import Image
from gazecast.media.schedule import frames_shown_at
from gazecast.report.comparison import LEAST_FULL_SCALE, tinted
from gazecast.report.overlay import heat_overlay
from gazecast.report.scanpaths import with_paths
from gazecast.report.sheet import GREY, HEADING_HEIGHT, MARGIN, Sheet, fitted, small_print_height
from gazecast.study.showings import Showings
from gazecast.study.stimulus import Stimulus
from gazecast.vision.resample import resize_image

_MOST_STIMULI, _MOST_TRIALS, _MOST_FIXATIONS = 9, 3, 12
_PANEL_LIMITS = 440, 600
_GAP, _LABEL_HEIGHT, _MOST_COLUMNS = 16, 50, 6
_LATEST_FRAME_S = 2.0

type Tile = tuple[str, str, Image]
"""A title, a line below it, and a picture."""


def scanpath_sheet(study: str, showings: Sequence[Showings]) -> Image:
    """The first few trials on the first few stimuli."""
    viewed, tiles = [own for own in showings if len(own.gaze)], []
    for own in viewed[:_MOST_STIMULI]:
        stimulus = own.stimulus
        time_s, backdrop = _backdrop(stimulus)
        most = None if stimulus.is_video else _MOST_FIXATIONS
        paths = list(islice(recorded_paths(own, most), _MOST_TRIALS))
        drawn = with_paths(backdrop, stimulus.width, paths, time_s, 8)
        colours = zip(("blue", "orange", "green"), paths, strict=False)
        tiles.append((stimulus.name, "; ".join(f"{c}: {path.label}" for c, path in colours), drawn))
    lines = [
        f"{len(tiles)} of {len(viewed):,} stimuli, with up to {_MOST_TRIALS} trials and "
        f"{_MOST_FIXATIONS} fixations each; on a clip, those near one frame.",
        "Larger discs are longer fixations. The scanpath command draws any trial in full.",
    ]
    return _sheet(study, "Recorded scanpaths", [tiles], 3, lines)


def level_sheet(
    study: str, levels: Levels, scenes: Sequence[str], tests: Sequence[LevelTest]
) -> Image:
    """For each of `scenes`, the heat at each level and the difference of each pair."""
    rows = [list(_level_tiles(levels, scene, tests)) for scene in scenes]
    lines = [
        "Every observer weighs the same, and a scene's heat maps share one scale.",
        "In a difference, blue has more gaze at the first-named level and orange less. "
        "p is corrected for all the maps.",
    ]
    chosen = f"; the {len(scenes)} of {len(levels.scenes):,} scenes with the lowest p"
    subtitle = f"Recorded gaze by {levels.column}" + chosen * (1 < len(scenes) < len(levels.scenes))
    return _sheet(study, subtitle, rows, min(max(map(len, rows)), _MOST_COLUMNS), lines)


def _level_tiles(levels: Levels, scene: str, tests: Sequence[LevelTest]) -> Iterator[Tile]:
    maps = levels.maps(scene)
    peak = max(float(values.max()) for values in maps.values())
    tested = [test for test in tests if test.of == "map" and test.name == scene]
    sizes = {t.first: t.first_observers for t in tested} | {
        t.second: t.second_observers for t in tested
    }
    stimuli = {level: levels.shown_at(scene, level).stimulus for level in maps}
    backdrops = {stimulus: _backdrop(stimulus)[1] for stimulus in set(stimuli.values())}
    if scene == POOLED:
        backdrops = {stimulus: np.full_like(image, 200) for stimulus, image in backdrops.items()}
    for level, values in maps.items():
        # A grey ground, as the versions' own colours would pass for heat.
        heated = heat_overlay(
            tinted(backdrops[stimuli[level]], np.zeros_like(values)), values, peak
        )
        yield f"{scene}: {level}", f"{sizes[level]} observer{'s' * (sizes[level] != 1)}", heated
    changes = [maps[test.second] - maps[test.first] for test in tested]
    full_scale = max(LEAST_FULL_SCALE * peak, *(float(np.abs(own).max()) for own in changes))
    for test, change in zip(tested, changes, strict=True):
        picture = tinted(backdrops[stimuli[test.first]], change / full_scale)
        yield f"{test.second} \u2212 {test.first}", f"p = {test.p_corrected:.2g}", picture


def _backdrop(stimulus: Stimulus) -> tuple[float | None, Image]:
    """The picture, or an early frame with its time."""
    start_s, end_s = stimulus.span_s
    time_s = start_s + min((end_s - start_s) / 2, _LATEST_FRAME_S)
    frame = next(frame for frame, wanted in frames_shown_at(stimulus.medium(), [time_s]) if wanted)
    width, height = fitted(stimulus.width, stimulus.height, *_PANEL_LIMITS)
    image = resize_image(frame.rgb((height, width)), (height, width))
    return time_s if stimulus.is_video else None, image


def _sheet(
    title: str, subtitle: str, groups: Sequence[Sequence[Tile]], columns: int, lines: Sequence[str]
) -> Image:
    """Each of `groups` starts a row."""
    rows = [own[at : at + columns] for own in groups for at in range(0, len(own), columns)]
    heights = [_LABEL_HEIGHT + max(tile[2].shape[0] for tile in row) + _GAP for row in rows]
    room = _PANEL_LIMITS[0]
    sheet = Sheet(
        2 * MARGIN + columns * (room + _GAP) - _GAP,
        HEADING_HEIGHT + sum(heights) - _GAP + small_print_height(lines),
    )
    sheet.heading(title, subtitle)
    for row, y in zip(rows, HEADING_HEIGHT + np.cumsum([0, *heights]), strict=False):
        for index, (name, detail, image) in enumerate(row):
            x = MARGIN + index * (room + _GAP)
            sheet.text(x, y + 12, name, 17, bold=True, room=room)
            sheet.text(x, y + 35, detail, 14, GREY, room=room)
            sheet.paste(image, x, y + _LABEL_HEIGHT)
    sheet.small_print(lines)
    return sheet.pixels
