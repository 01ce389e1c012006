"""From a tracker's coordinates to a stimulus's pixels."""

import math
from dataclasses import dataclass, replace

from gazecast.errors import GazecastError, option
from gazecast.study.importers.options import ImportOptions, Origin, Rectangle, Units
from gazecast.study.importers.recording import Gaze, RecordedViewing, Recording
from gazecast.study.importers.stimuli import Media

USUAL_DIAGONAL_DEGREES = 40.0


@dataclass(frozen=True)
class Geometry:
    """Where a stimulus was on the screen, and how the tracker counted positions there."""

    screen: tuple[float, float]
    """The stimulus's own size where the gaze is relative to it."""
    shown_at: Rectangle
    units: Units
    origin: Origin
    is_assumed: bool = False
    """Nothing said so, but the gaze is taken to be in the stimulus's pixels."""

    def onto(self, gaze: Gaze, media: Media) -> Gaze:
        """The gaze in the stimulus's pixels."""
        (screen_width, screen_height), (left, top, width, height) = self.screen, self.shown_at
        x, y = gaze.x, gaze.y
        if self.units == "normalized":
            x, y = x * screen_width, y * screen_height
        if self.origin in ("bottom-left", "center-y-up"):
            y = -y
        if self.origin == "bottom-left":
            top -= screen_height
        elif self.origin != "top-left":
            left, top = left - screen_width / 2, top - screen_height / 2
        x, y = (x - left) * (media.width / width), (y - top) * (media.height / height)
        return replace(gaze, x=x, y=y)

    def stimulus_px_per_screen_px(self, media: Media) -> float:
        """Over both axes, if they were stretched unequally."""
        return math.sqrt(media.width / self.shown_at[2] * media.height / self.shown_at[3])

    def usual_px_per_degree(self) -> float:
        """In screen pixels, for a set-up that is not known."""
        width, height = self.screen
        return math.hypot(width, min(height, 2 * width)) / USUAL_DIAGONAL_DEGREES


def geometry_of(
    viewing: RecordedViewing, recording: Recording, media: Media, options: ImportOptions
) -> Geometry:
    """Settle the geometry from the options and the file, or name the option that would."""
    units, origin = options.units or recording.units, options.origin or recording.origin
    size = (float(media.width), float(media.height))
    screen, placement = options.screen or viewing.screen, options.placement
    own = Geometry(size, (0.0, 0.0, *size), units, origin)
    if placement == "stimulus" or (placement == "stretch" and units == "normalized" and not screen):
        return own
    if placement is None:
        if viewing.shown_at is not None:
            placement = _stated_rectangle(viewing, media)
        elif recording.frame == "stimulus" or (screen == size and recording.frame != "camera"):
            return own
        elif recording.frame == "unknown" and screen is None:
            return replace(own, is_assumed=True)
        else:
            raise GazecastError(_unsettled(recording, media, screen))
    if not isinstance(placement, str) and (units, origin) == ("px", "top-left"):
        return Geometry(screen or placement[2:], placement, units, origin)
    if screen is None:
        raise GazecastError(
            f"{recording.path}: the file does not state the screen's size. "
            f"Give {option('screen')} in pixels."
        )
    if isinstance(placement, str):
        placement = _centered_rectangle(placement, size, screen)
    return Geometry(screen, placement, units, origin)


def _stated_rectangle(viewing: RecordedViewing, media: Media) -> Rectangle:
    assert viewing.shown_at is not None
    left, top, width, height = viewing.shown_at
    if math.isnan(width + height):
        width, height = media.width, media.height
    if viewing.shown_at_center:
        left, top = left - width / 2, top - height / 2
    return left, top, width, height


def _centered_rectangle(
    placement: str, size: tuple[float, float], screen: tuple[float, float]
) -> Rectangle:
    ratios = screen[0] / size[0], screen[1] / size[1]
    across, down = {
        "centered": (1.0, 1.0),
        "fit": (min(ratios), min(ratios)),
        "fill": (max(ratios), max(ratios)),
        "stretch": ratios,
    }[placement]
    width, height = size[0] * across, size[1] * down
    return (screen[0] - width) / 2, (screen[1] - height) / 2, width, height


def _unsettled(recording: Recording, media: Media, screen: tuple[float, float] | None) -> str:
    stimulus = f"{media.name} ({media.width} x {media.height})"
    placements = (
        f"{option('placement', 'centered')} (its own size), fit (scaled, with bars), fill (scaled "
        "and cropped), stretch, LEFT,TOP,WIDTH,HEIGHT, or stimulus (the gaze is already in its "
        "coordinates)"
    )
    if recording.frame == "camera":
        return (
            f"{recording.path}: the gaze is in the picture of the scene camera, which moves with "
            "the head. Export gaze that is mapped to a surface, or give "
            f"{option('placement', 'stimulus')} if {stimulus} is that camera's picture."
        )
    if screen is None:
        return (
            f"{recording.path}: the gaze is in screen coordinates, and the file does not say where "
            f"{stimulus} was shown. Give {option('screen')} and, unless the stimulus has that "
            f"size, {placements}."
        )
    return (
        f"{recording.path}: the screen is {screen[0]:g} x {screen[1]:g}, and the file does not say "
        f"how {stimulus} was shown on it. Give {placements}."
    )
