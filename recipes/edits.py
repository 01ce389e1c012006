"""Edited copies of a picture: what a designer might change in a box, and what nobody would see."""

import cv2
import numpy as np

from gazecast.models.steady import shifted


def part(box):
    x, y, width, height = (round(value) for value in box.bounds())
    return np.s_[y : y + max(height, 1), x : x + max(width, 1)]


def with_patch(image, box, patch):
    edited = image.copy()
    edited[part(box)] = cv2.resize(patch, edited[part(box)].shape[1::-1])
    return edited


def background(image, box):
    own = image[part(box)]
    rim = np.concatenate([own[0], own[-1], own[:, 0], own[:, -1]])
    return np.median(rim, axis=0).astype(np.uint8)[None, None]


def visible_edits(image, box, elsewhere, other):
    """`elsewhere` is a second box. The last edit is `other`, another picture altogether."""
    own, plain = image[part(box)], background(image, box)
    height, width = own.shape[:2]
    other = cv2.resize(other, image.shape[1::-1], interpolation=cv2.INTER_AREA)
    deleted = with_patch(image, box, plain)
    yield deleted
    yield with_patch(image, box, own[height // 4 : -height // 4, width // 4 : -width // 4])
    yield with_patch(image, box, (0.35 * own + 0.65 * plain).astype(np.uint8))
    yield with_patch(image, box, 255 - own[:, :, ::-1])
    yield with_patch(image, box, other[part(box)])
    yield with_patch(deleted, elsewhere, own)
    yield np.roll(image, 1, axis=2)
    yield np.hstack([image[:, : image.shape[1] // 2], other[:, image.shape[1] // 2 :]])
    yield other


def invisible_edits(image, random):
    """Each with how far right and down it moved things."""
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(50, 90))]
    yield cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR), (0, 0)
    shift = random.integers(-8, 9, 2)
    yield shifted(image, *shift), shift
