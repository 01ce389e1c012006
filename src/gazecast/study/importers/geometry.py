"""From a tracker's coordinates to a stimulus's pixels."""

import math
from dataclasses import dataclass, replace

from gazecast.errors import GazecastError, option
from gazecast.study.importers.options import ImportOptions, Origin, Rectangle, Units
from gazecast.study.importers.recording import Gaze, Recording, Trial
from gazecast.study.importers.stimuli import StimulusFile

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
    is_size_assumed: bool = False
    """The stimulus is taken to have been shown as large as its file."""
    px_per_degree: float = math.nan

    def onto(self, gaze: Gaze, file: StimulusFile) -> Gaze:
        """The gaze in the stimulus's pixels."""
        (screen_width, screen_height), (left, top, width, height) = self.screen, self.shown_at
        x, y = gaze.x, gaze.y
        if self.units != "px":
            across, down = {
                "normalized": self.screen,
                "norm": (screen_width / 2, screen_height / 2),
                "height": (screen_height, screen_height),
                "deg": (self.px_per_degree, self.px_per_degree),
            }[self.units]
            x, y = x * across, y * down
        if self.origin in ("bottom-left", "center-y-up"):
            y = -y
        if self.origin == "bottom-left":
            top -= screen_height
        elif self.origin != "top-left":
            left, top = left - screen_width / 2, top - screen_height / 2
        x, y = (x - left) * (file.medium.width / width), (y - top) * (file.medium.height / height)
        return replace(gaze, x=x, y=y)

    def stimulus_px_per_screen_px(self, file: StimulusFile) -> float:
        """Over both axes, if they were stretched unequally."""
        return math.sqrt(
            file.medium.width / self.shown_at[2] * file.medium.height / self.shown_at[3]
        )

    def usual_px_per_degree(self) -> float:
        """In screen pixels, for a set-up that is not known."""
        width, height = self.screen
        return math.hypot(width, min(height, 2 * width)) / USUAL_DIAGONAL_DEGREES


def geometry_of(
    trial: Trial, recording: Recording, file: StimulusFile, options: ImportOptions
) -> Geometry:
    """Settle the geometry from the options and the file, or name the option that would."""
    units = options.units or recording.units
    is_psychopy = units in ("height", "norm")
    origin = options.origin or ("center-y-up" if is_psychopy else recording.origin)
    geometry = _placed(trial, recording, file, options, units, origin)
    if units != "deg":
        return geometry
    px_per_degree = options.px_per_degree or recording.px_per_degree
    if not px_per_degree or (options.origin is None and origin == "top-left"):
        raise GazecastError(
            f"{recording.path}: gaze in degrees needs {option('px_per_degree')} and "
            f"{option('origin')}."
        )
    return replace(geometry, px_per_degree=px_per_degree)


def _placed(
    trial: Trial,
    recording: Recording,
    file: StimulusFile,
    options: ImportOptions,
    units: Units,
    origin: Origin,
) -> Geometry:
    size = (float(file.medium.width), float(file.medium.height))
    screen, placement = options.screen or trial.screen, options.placement
    own = Geometry(size, (0.0, 0.0, *size), units, origin)
    if placement == "stimulus" or (placement == "stretch" and units == "normalized" and not screen):
        return own
    if placement is None:
        if trial.shown_at is not None:
            placement = _stated_rectangle(trial, recording, file, screen)
            if recording.frame == "stimulus":
                return Geometry(placement[2:], placement, units, origin)
        elif recording.frame == "stimulus":
            return replace(own, is_size_assumed=units == "px")
        elif screen == size and recording.frame != "camera":
            return own
        elif recording.frame == "unknown" and screen is None:
            return replace(own, is_assumed=True, is_size_assumed=units == "px")
        else:
            raise GazecastError(_unsettled(recording, file, screen))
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


def _stated_rectangle(
    trial: Trial, recording: Recording, file: StimulusFile, screen: tuple[float, float] | None
) -> Rectangle:
    assert trial.shown_at is not None
    left, top, width, height = trial.shown_at
    if math.isnan(width + height):
        width, height = file.size
        if screen and width > screen[0] and height > screen[1]:
            raise GazecastError(_unsettled(recording, file, screen))
    if trial.shown_at_center:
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


def _unsettled(recording: Recording, file: StimulusFile, screen: tuple[float, float] | None) -> str:
    stimulus = f"{file.name} ({file.medium.width} x {file.medium.height})"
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
