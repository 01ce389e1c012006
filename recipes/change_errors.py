"""Rebuild analysis/fitted/changes.json: the errors of a predicted change.

No training study has versions of one design. So training pages are edited, and the disagreement of
the two networks about each change gives the form of the error. The networks share their mistakes,
so it is then scaled by how far the real error of one share exceeds their disagreement about it, on
training pictures that they never saw. Two ends are pinned: edits that nobody would see give the
least error, and unrelated pictures must get that of two independent shares.

Run it after region_margins.py. It takes about a minute of one core.
"""

from dataclasses import replace

import msgspec
import numpy as np
from edits import invisible_edits, visible_edits
from held_out import held_out_stills

from gazecast.analysis.changes import (
    CHANGES_PATH,
    FLOOR,
    SDS_TO_AN_END,
    ChangeErrors,
    change_terms,
    log_odds,
    usual_width,
)
from gazecast.analysis.intervals import LEVEL, measured_models
from gazecast.analysis.likeness import Version, unlikeness
from gazecast.analysis.shares import Meter
from gazecast.analysis.trials import looks_at, random_boxes, try_regions
from gazecast.media.images import load_picture
from gazecast.media.schedule import thinned
from gazecast.models.registry import load
from gazecast.models.steady import steadied
from gazecast.optimize import minimize
from gazecast.study.folder import load_study

from shipping import STILL_STUDIES, recipe_parser

PAGES, BOXES = 30, 30
ELEMENT_AREAS, REGION_AREAS = (0.005, 0.06), (0.005, 0.25)
ELSEWHERE = 2
"""Its place among the terms."""
NOISE_CALLED = 0.01
"""The fraction of invisible edits that would be called a change, were they not recognised."""


def boxes_on(prediction, random):
    return random_boxes(prediction, random, BOXES, areas=REGION_AREAS, on_attention=True)


def sd_in_log_odds(shares, squared_errors):
    """By the slope of the log odds, so that a count of zero does no harm."""
    slope = (shares + FLOOR) * (1 - shares + FLOOR)
    return float(np.sqrt((squared_errors / slope).sum() / slope.sum()))


def share_sds(small, large, stimuli):
    """The real error of one share, and the networks' disagreement about it.

    The product of the errors against two halves of the observers is free of their noise.
    """
    random, rows = np.random.default_rng(1), []
    for stimulus in stimuli:
        (look,), (second,) = looks_at([small, large], stimulus)
        boxes = boxes_on(look.prediction, random)
        odd = np.unique(look.gaze.observer, return_inverse=True)[1] % 2 == 1
        trials = try_regions(boxes, [look._replace(gaze=look.gaze[half]) for half in (odd, ~odd)])
        shares, others = trials.predicted[0], try_regions(boxes, [second]).predicted[0]
        rows.append([shares, (trials.recorded - shares).prod(axis=0), (others - shares) ** 2])
    shares, *squares = np.concatenate(rows, axis=1)
    return [sd_in_log_odds(shares, own) for own in squares]


def seen(model, image, boxes):
    prediction = model.predict(image)
    return Version(image, prediction, boxes), Meter(boxes, prediction).shares(prediction)


def trials_on(image, other, small, large, random):
    """The terms of changes, with the disagreement; those of unrelated pictures; and the noise."""
    prediction = small.predict(image)
    element, elsewhere = random_boxes(prediction, random, 2, areas=ELEMENT_AREAS, on_attention=True)
    # The edited element is what a designer asks about, so it weighs as a fifth of the regions.
    boxes = [element] * (BOXES // 5) + [elsewhere, *boxes_on(prediction, random)]
    (before, shares), (_, second) = (seen(model, image, boxes) for model in (small, large))
    changes, noise = [], []
    for edited in visible_edits(image, element, elsewhere, other):
        (after, new), (_, new_second) = (seen(model, edited, boxes) for model in (small, large))
        predicted = log_odds(new) - log_odds(shares)
        error = log_odds(new_second) - log_odds(second) - predicted
        changes.append(np.column_stack([change_terms(predicted, unlikeness(before, after)), error]))
    for edited, (across, down) in invisible_edits(image, random):
        moved = [replace(box, x=box.x + across, y=box.y + down) for box in boxes]
        noise.append(log_odds(seen(small, edited, moved)[1]) - log_odds(shares))
    return np.vstack(changes), changes[-1][:, :-1], np.concatenate(noise)


def fit_variances(terms, errors):
    """Quantile regression of the size of the errors, with a variance for each term."""

    def pinball(logs):
        parts = terms * np.exp(logs)
        margin = SDS_TO_AN_END * np.sqrt(parts.sum(axis=1))
        excess = np.abs(errors) - margin
        slope = LEVEL - (excess <= 0)
        return np.mean(slope * excess), -(slope * SDS_TO_AN_END**2 / (2 * margin)) @ parts / len(
            parts
        )

    return np.exp(minimize(pinball, np.full(terms.shape[1], -4.0))[1])


if __name__ == "__main__":
    parser = recipe_parser(__doc__, STILL_STUDIES)
    parser.add_argument("--small", default="neural")
    parser.add_argument("--large", default="neural-large")
    options = parser.parse_args()
    # One look of the large network costs more than four of the small; its noise widens the result.
    small, large = steadied(load(options.small)), load(options.large)
    random = np.random.default_rng(0)
    pages = thinned(load_study(options.data / "fiwi").split("train"), PAGES)
    images = [load_picture(page.path).rgb for page in pages]
    each = [trials_on(one, images[n - 1], small, large, random) for n, one in enumerate(images)]
    changes, unrelated, noise = (np.concatenate(part) for part in zip(*each, strict=True))
    share_sd, disagreement = share_sds(small, large, held_out_stills(options))
    variances = fit_variances(changes[:, :-1], changes[:, -1])
    print(f"one share: error {share_sd:.3f}, disagreement {disagreement:.3f}")
    variances[1:] *= max(share_sd / disagreement, 1) ** 2
    least = np.quantile(np.abs(noise), 1 - NOISE_CALLED) / SDS_TO_AN_END
    variances[0] = max(variances[0], least**2)
    lacking = 2 * share_sd**2 - unrelated.mean(axis=0) @ variances
    variances[ELSEWHERE] += max(lacking, 0) / unrelated[:, ELSEWHERE].mean()
    width = usual_width(measured_models()["neural"].margins["still"])
    errors = ChangeErrors(round(share_sd, 4), tuple(variances.round(5).tolist()), round(width, 4))
    print(errors)
    (options.out or CHANGES_PATH).write_bytes(msgspec.json.encode(errors) + b"\n")
