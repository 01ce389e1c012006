"""Telling the user what was assumed about the screen."""

from gazecast.errors import option
from gazecast.media.medium import Medium
from gazecast.models.base import Model
from gazecast.models.provider import Provider
from gazecast.prediction import Prediction


def screen_notes(
    model: Provider, medium: Medium, seen: Prediction, *, also_whole: bool = False
) -> list[str]:
    """Says so if a model took a picture for a page that scrolls, without being told."""
    if model.viewport or medium.screen_px or not isinstance(model, Model):
        return []
    if seen.screen_px < seen.height:
        return [scrolling_note(seen.width, seen.screen_px)]
    return [
        f"Taken to be seen whole; for a page that scrolls, give {option('viewport')}."
    ] * also_whole


def scrolling_note(width: int, screen_px: float) -> str:
    """The screen that was assumed."""
    screen = f"{width} x {screen_px:.0f}"
    return f"Taken for a page that scrolls, in screens of {screen}; {option('viewport')} sets that."
