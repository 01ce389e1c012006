"""Synthetic search displays, in which one item differs from the rest.

Photographs hardly ever show this, so a network that learns from them alone misses it. Nobody's
gaze was recorded on these displays: the fixations are drawn by rule, most of them on the odd item.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from gazecast.arrays import Array, Image

from network.examples import Example, blurred_points

STUDY = "popout"
KINDS = ("colour", "orientation", "alone", "size", "brightness")
KIND_SHARES = (0.26, 0.36, 0.1, 0.08, 0.2)
SHARE_ON_ODD_ITEM = 0.6
FIXATIONS = 400


@dataclass(frozen=True)
class _Item:
    colour: Array
    length_px: float
    breadth_px: float
    angle_degrees: float
    is_round: bool

    def draw(self, image: Image, centre: Array) -> None:
        box = (centre.tolist(), (self.length_px, self.breadth_px), self.angle_degrees)
        if self.is_round:
            cv2.ellipse(image, box, self.colour.tolist(), cv2.FILLED, cv2.LINE_AA)
        else:
            corners = cv2.boxPoints(box).round().astype(np.int32)
            cv2.fillConvexPoly(image, corners, self.colour.tolist(), cv2.LINE_AA)


def popout_display(seed: int, width: int = 512, height: int = 384, has_odd: bool = True) -> Example:
    """Draw one display of a random kind, or the same with all its items alike."""
    rng = np.random.default_rng(seed)
    kind = rng.choice(KINDS, p=KIND_SHARES)
    background = _colour(rng, unlike=[], grey_chance=0.7)
    spacing_px = rng.uniform(0.075, 0.22) * np.sqrt(width * height)
    centres = _lattice(rng, width, height, spacing_px)

    length_px = spacing_px * rng.uniform(0.3, 0.45) * (1 if kind == "size" else 1.7)
    is_bar = kind == "orientation" or rng.random() < 0.35
    common = _Item(
        colour=_colour(rng, unlike=[background], grey_chance=0.6 if kind == "orientation" else 0.2),
        length_px=length_px,
        breadth_px=length_px * (rng.uniform(0.1, 0.33) if is_bar else 1),
        angle_degrees=rng.choice([0, 90, rng.uniform(0, 180)]),
        is_round=rng.random() < (0.15 if is_bar else 0.5),
    )
    odd = common
    if kind == "colour":
        odd = replace(
            common, colour=_colour(rng, unlike=[background, common.colour], grey_chance=0)
        )
    elif kind == "orientation":
        odd = replace(common, angle_degrees=common.angle_degrees + rng.uniform(30, 150))
    elif kind == "brightness":
        # The odd item has the more contrast: a faint one among strong ones does not pop out.
        grey = rng.choice([rng.uniform(0, 130), rng.uniform(150, 255)], p=(0.65, 0.35))
        strong = rng.uniform(215, 255) if grey < 140 else rng.uniform(0, 40)
        faint = grey + rng.uniform(0.2, 0.65) * (strong - grey)
        background = np.full(3, grey)
        common, odd = (replace(common, colour=np.full(3, level)) for level in (faint, strong))
    elif kind == "size":
        odd = replace(common, length_px=2 * common.length_px, breadth_px=2 * common.breadth_px)
    else:
        centres = centres[:1]

    odd = odd if has_odd else common
    image = np.full((height, width, 3), background, dtype=np.uint8)
    for centre in centres[1:]:
        common.draw(image, centre)
    odd.draw(image, centres[0])

    on_odd = rng.random(FIXATIONS) < SHARE_ON_ODD_ITEM * has_odd
    looked_at = np.where(on_odd, 0, rng.integers(len(centres), size=FIXATIONS))
    points = rng.normal(centres[looked_at], 0.25 * odd.length_px) / (width, height)
    return Example(STUDY, str(seed), image, blurred_points(points, image.shape, 0.012 * width))


def _lattice(rng: np.random.Generator, width: int, height: int, spacing_px: float) -> Array:
    """Return jittered item centres in random order."""
    margin_px = spacing_px * rng.uniform(0.5, 0.9)
    x, y = (
        np.linspace(margin_px, side - margin_px, int((side - 2 * margin_px) / spacing_px) + 1)
        for side in (width, height)
    )
    centres = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    jitter_px = spacing_px * rng.choice([0, 0.1, 0.2])
    return rng.permutation(centres + rng.uniform(-jitter_px, jitter_px, centres.shape))


def _colour(rng: np.random.Generator, unlike: list[Array], grey_chance: float) -> Array:
    while True:
        channels = 1 if rng.random() < grey_chance else 3
        colour = np.broadcast_to(rng.integers(-50, 306, channels).clip(0, 255), 3)
        if all(
            np.linalg.norm(colour - other) > 100 and np.ptp([colour, other], axis=0).max() > 70
            for other in unlike
        ):
            return colour
