"""How much a region's share changes when the picture and the region move by a few pixels.

python benchmarks/accuracy_neural_steadiness.py --write        two minutes on one core
"""

import harness

import cv2
import numpy as np
from score_cache import Field, held_out, label, parser, study_named

from gazecast.media.images import load_picture
from gazecast.media.schedule import thinned

STUDIES = ("osie", "fiwi")
PICTURES, SHIFTS, REGIONS = 24, 4, 200
LARGEST_SHIFT_PX = 16
SIDES = (0.08, 0.3)
"""Of a region, as shares of the picture's."""
LEAST_SHARE = 0.01


def shares(model, image, boxes, shift):
    """Of boxes, as rows of left, top, right and bottom, once they and the picture are shifted."""
    move = np.column_stack([np.eye(2), shift])
    moved = cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    sums = cv2.integral(model.predict(moved).density(), sdepth=cv2.CV_64F)
    left, top, right, bottom = (boxes + np.tile(shift, 2)).T
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]


def changes(model, stimuli):
    """Each region's change under each shift, as a share of its own share."""
    rng, found = np.random.default_rng(0), []
    for stimulus in thinned(stimuli, PICTURES):
        image = load_picture(stimulus.path).rgb
        size = np.array(image.shape[1::-1])
        sides = (rng.uniform(*SIDES, (REGIONS, 2)) * size).astype(int)
        corners = rng.integers(LARGEST_SHIFT_PX, size - LARGEST_SHIFT_PX - sides)
        boxes = np.hstack([corners, corners + sides])
        before = shares(model, image, boxes, np.zeros(2, int))
        for length, angle in rng.uniform((1, 0), (LARGEST_SHIFT_PX, 2 * np.pi), (SHIFTS, 2)):
            shift = np.round(length * np.array([np.cos(angle), np.sin(angle)])).astype(int)
            after = shares(model, image, boxes, shift)
            found += np.abs(after / before - 1)[before >= LEAST_SHARE].tolist()
    return np.array(found)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.set_defaults(models=["neural", "neural-large", "center"])
    field, rows = Field(arguments.parse_args()), []
    for study in STUDIES:
        for name, model in field.models.items():
            found = changes(model, held_out(study_named(study)))
            cells = (*np.quantile(found, (0.5, 0.9)), (found < 0.05).mean())
            rows.append([study, label(name), *(f"{cell:.1%}" for cell in cells)])
    header = ["study", "model", "median change", "90th percentile", "changes under 5%"]
    harness.publish("neural.md", "steadiness", header, rows)
