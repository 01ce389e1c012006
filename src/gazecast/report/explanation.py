"""The picture of a bank's explanation: result, channels with their blobs, then exemplars."""

import math

import cv2
import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.explanation import Explanation
from gazecast.report.overlay import grey_map, heat_overlay
from gazecast.report.sheet import (
    GREY,
    HEADING_HEIGHT,
    INK,
    MARGIN,
    WHITE,
    Sheet,
    paler,
    series_colour,
    small_print_height,
)
from gazecast.vision.resample import resize

_WIDTH = 1400
_GAP = 16
_TITLE = 40
_CAPTION = 54
_WITNESSES = 3
_OUTLINE_SIGMAS = 1.5
_NOTES = (
    "A signature is the pattern of all channels around a blob, drawn in the channels' colours. "
    "An exemplar is the stored signature of a training blob,",
    "shifted or mirrored as it was used; its number is its coefficient. "
    "The weight grows with: error left by the exemplars against / error left by those for.",
)


def explanation_picture(
    explanation: Explanation, image: Image, title: str, model: str, top: int
) -> Image:
    """Draw `explanation` of `image`, with the exemplars of its `top` blobs."""
    aspect = float(np.clip(image.shape[0] / image.shape[1], 0.3, 1.2))
    channels = len(explanation.channels)
    per_row = channels if channels <= 4 else math.ceil(channels / 2)
    large, medium, small = (_tile(count, aspect) for count in (3, per_row, 2 * _WITNESSES + 1))
    blobs = explanation.ranking[:top] if explanation.verdicts else []
    channels_top = HEADING_HEIGHT + _TITLE + large[0] + _GAP
    blobs_top = channels_top + math.ceil(channels / per_row) * (_TITLE + medium[0]) + _GAP
    blob_height = 2 * _TITLE + small[0] + _CAPTION

    sheet = Sheet(_WIDTH, blobs_top + len(blobs) * blob_height + small_print_height(_NOTES))
    sheet.heading(title, f"{model}: {len(explanation.weights)} blobs, by their share of the map")
    _draw_result(sheet, explanation, resize(image, large), blobs)
    for channel in range(channels):
        row, column = divmod(channel, per_row)
        top_px = channels_top + row * (_TITLE + medium[0])
        _draw_channel(sheet, explanation, channel, _left(column, medium), top_px, medium)
    for rank, blob in enumerate(blobs):
        _draw_evidence(sheet, explanation, blob, rank + 1, blobs_top + rank * blob_height, small)
    sheet.small_print(_NOTES)
    return sheet.pixels


def _tile(per_row: int, aspect: float) -> Shape:
    width = (_WIDTH - 2 * MARGIN - (per_row - 1) * _GAP) // per_row
    return round(width * aspect), width


def _left(column: int, tile: Shape) -> int:
    return MARGIN + column * (tile[1] + _GAP)


def _draw_result(sheet: Sheet, explanation: Explanation, image: Image, blobs: list[int]) -> None:
    shape = image.shape[0], image.shape[1]
    frame = Sheet(shape[1], shape[0], image)
    marks = [
        (series_colour(explanation.blobs.channel[blob]), _outline(explanation, blob, shape))
        for blob in blobs
    ]
    for colour, outline in marks:
        frame.line(outline, WHITE, 4, closed=True)
        frame.line(outline, colour, 2, closed=True)
    for rank, (colour, outline) in enumerate(marks, 1):
        # Blobs of different channels often coincide, so each badge takes its own bearing.
        x, y = np.clip(outline[rank * 11 % len(outline)], 14, np.subtract(shape[::-1], 14))
        frame.badge(x, y, rank, colour, 12)
    panels = {
        "Frame and top blobs": frame.pixels,
        "Blobs, unweighted": heat_overlay(image, _smooth(explanation.blob_maps.sum(axis=0), shape)),
        "Blobs, weighted: the raw map": heat_overlay(image, _smooth(explanation.raw, shape)),
    }
    for column, (label, panel) in enumerate(panels.items()):
        sheet.text(_left(column, shape), HEADING_HEIGHT + 20, label, bold=True)
        sheet.paste(panel, _left(column, shape), HEADING_HEIGHT + _TITLE)


def _draw_channel(
    sheet: Sheet, explanation: Explanation, channel: int, left: int, top: int, shape: Shape
) -> None:
    colour, name = series_colour(channel), explanation.channel_names[channel]
    grey = grey_map(_smooth(explanation.channels[channel], shape), shape)
    panel = Sheet(shape[1], shape[0], cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))
    own = [b for b in explanation.ranking[::-1] if explanation.blobs.channel[b] == channel]
    for blob in own:
        thickness = 3 if explanation.weights[blob] > 1 else 1
        panel.line(_outline(explanation, blob, shape), paler(colour, 0.3), thickness, closed=True)
    for blob in own:
        centre = _in_pixels(explanation.blobs.centre[blob], shape)
        x, y = np.clip(centre, (20, 10), (shape[1] - 20, shape[0] - 10))
        panel.bar(x - 20, y - 9, 40, 18, colour)
        panel.text(x, y, f"{explanation.weights[blob]:.2f}", 13, WHITE, bold=True, align="m")
    label = f"{name.capitalize()}: {'weights' if own else 'none weighed'}"
    sheet.text(left, top + 22, label, colour=colour, bold=True)
    sheet.paste(panel.pixels, left, top + _TITLE)


def _draw_evidence(
    sheet: Sheet, explanation: Explanation, blob: int, rank: int, top: int, shape: Shape
) -> None:
    verdict, channel = explanation.verdicts[blob], explanation.blobs.channel[blob]
    sheet.badge(MARGIN + 14, top + 28, rank, series_colour(channel), 12)
    headline = (
        f"{explanation.channel_names[channel].capitalize()} blob: "
        f"weight {explanation.weights[blob]:.2f}, {explanation.shares[blob]:.0%} of the map"
    )
    sheet.text(MARGIN + 38, top + 28, headline, bold=True)
    tiles_top = top + 2 * _TITLE
    sheet.text(MARGIN, tiles_top - 16, "Its signature", 15, GREY)
    sheet.paste(_coloured(explanation.signatures[blob], shape), MARGIN, tiles_top)
    sides = (
        (True, f"For: drew more gaze (error left {verdict.positive_error:.2f})"),
        (False, f"Against: drew less gaze (error left {verdict.negative_error:.2f})"),
    )
    for side, (positive, label) in enumerate(sides):
        first = 1 + side * _WITNESSES
        witnesses = explanation.witnesses(blob, positive=positive, most=_WITNESSES)
        sheet.bar(_left(first, shape) - _GAP // 2 - 1, tiles_top - 26, 2, shape[0] + 66, GREY)
        sheet.text(_left(first, shape), tiles_top - 16, label, 15, GREY)
        if not witnesses:
            sheet.text(_left(first, shape), tiles_top + shape[0] / 2, "None was used.", 15, GREY)
        for column, witness in enumerate(witnesses, first):
            left, below = _left(column, shape), tiles_top + shape[0]
            when = "" if math.isnan(witness.time_s) else f", at {witness.time_s:.1f} s"
            sheet.paste(_coloured(witness.signature, shape), left, tiles_top)
            sheet.text(left, below + 14, witness.stimulus, 13, INK, room=shape[1])
            sheet.text(left, below + 32, f"{witness.coefficient:.2f}{when}", 13, GREY)


def _outline(explanation: Explanation, blob: int, shape: Shape) -> Array:
    xx, xy, yy = explanation.blobs.covariance[blob]
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    circle = _OUTLINE_SIGMAS * np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle @ np.linalg.cholesky([[xx, xy], [xy, yy]]).T
    return _in_pixels(explanation.blobs.centre[blob] + ellipse, shape)


def _in_pixels(cells: Array, shape: Shape) -> Array:
    pixels: Array = cells * (shape[1] / GRID[1], shape[0] / GRID[0])
    return pixels


def _smooth(values: Map, shape: Shape) -> Map:
    enlarged = cv2.resize(values, shape[::-1], interpolation=cv2.INTER_CUBIC)
    smooth: Map = np.maximum(enlarged, 0)
    return smooth


def _coloured(signature: Array, shape: Shape) -> Image:
    """Darker where any channel is strong, in the colour of those that are strongest there."""
    colours = np.array([series_colour(channel) for channel in range(len(signature))], np.float32)
    amounts = np.stack([_smooth(plane, shape) for plane in signature / signature.max()])
    votes = amounts * amounts * amounts + 1e-12
    hue = np.tensordot(colours.T, votes, 1) / votes.sum(axis=0)
    opacity = np.clip(amounts.max(axis=0), 1e-9, 1) ** 0.6
    return np.dstack(255 + opacity * (hue - 255)).astype(np.uint8)
