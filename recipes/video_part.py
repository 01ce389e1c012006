"""Fit the video part of `neural` or `neural-large`, and its calibration, to the training clips.

recipes/neural.py and neural_large.py end with this step. Alone, it redoes it for a model or a file.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gazecast.arrays import Map, Shape
from gazecast.models.calibration import Calibration
from gazecast.models.neural.readout import to_density
from gazecast.models.neural.video_design import VideoDesign
from gazecast.models.registry import load_model
from gazecast.study.walk import walk_screens
from gazecast.training.calibration import Example, fit_calibration
from gazecast.training.log_linear import Case, fit_log_linear
from gazecast.training.provenance import having_seen
from gazecast.vision.resample import resize

from shipping import VIDEO_STUDIES, recipe_parser, training_stimuli, write

DESIGN = VideoDesign(
    terms=(
        *("salience near", "salience around", "below salience"),
        *("busy salience near", "busy salience around"),
        *("speed near", "speed wide", "surprise near", "busy surprise near"),
        *("x^2", "y^2", "r", "busy r", "ahead of a pan", "incoming"),
    ),
    motion_memory_s=1.0,
    surprise_memory_s=0.3,
    motion_near_cells=1.2,
    speed_floor_cells_a_s=0.05,
    surprise_floor_levels=0.4,
    floor_share=0.2,
    brisk_cells_a_s=4.0,
    remembers_log_salience=True,
    discounts_the_camera=True,
    texture_levels=4.0,
    carries_correction=True,
)
TERM_PENALTY, FEATURE_PENALTY = 0.001, 1.0
"""These and the design were chosen by cross-validation over the groups of the training clips."""
GAZE_SIGMA_CELLS = 0.5


@dataclass(frozen=True, eq=False)
class Sample:
    """One moment of a clip: as a case for the weights, and as gaze on the model's grid."""

    group: tuple[str, str]
    case: Case
    shape: Shape
    gaze: Map

    def raw_map(self, change):
        return to_density((self.case.offset + change @ self.case.terms).reshape(self.shape))


def with_video_part(model, clips):
    """`model` with `DESIGN`, fitted and calibrated. Without clips it only smooths still maps."""
    model = unfitted(model)
    if not clips:
        return model.calibrated(model.still, is_video=True)
    samples = read_samples(model, clips)
    change = fitted_change(samples)
    # Maps of clips that the weights have seen would make the calibration too sure of itself.
    examples = [
        Example(resize(raw, sample.gaze.shape), sample.gaze, sample.case.weight)
        for sample, raw in held_out_maps(samples, change)
    ]
    calibration = fit_calibration(examples, Calibration())
    arrays = model.arrays | {"video": model.arrays["video"] + change}
    return having_seen(model.replace(arrays=arrays, video=calibration), clips)


def unfitted(model):
    """`model` with `DESIGN`, and weights that pass the still map through."""
    weights = np.zeros(len(DESIGN.terms) + model.arrays["readout"].shape[1], np.float32)
    weights[DESIGN.terms.index("salience near")] = 1
    return model.replace(arrays=model.arrays | DESIGN.arrays() | {"video": weights})


def read_samples(model, clips):
    samples, group_sizes = [], Counter(map(group_of, clips))
    for clip in clips:
        moments = clip.moments()
        # Clips of one group show one scene, so together they count for less than their number.
        weight = 1 / len(moments) / group_sizes[group_of(clip)] ** 0.5
        for viewed in walk_screens(clip, model.read_features, moments):
            planes, shape = viewed.screen.raw, viewed.screen.raw.shape[1:]
            offset, *terms = planes.reshape(len(planes), -1)
            shares = viewed.shares(shape, GAZE_SIGMA_CELLS).ravel()
            case = Case(np.array(terms), offset.copy(), shares, weight)
            gaze = viewed.counts(viewed.screen.grid_shape)
            samples.append(Sample(group_of(clip), case, shape, gaze))
    return samples


def fitted_change(samples, start=None):
    penalty = np.full(len(samples[0].case.terms), FEATURE_PENALTY)
    penalty[: len(DESIGN.terms)] = TERM_PENALTY
    cases = [sample.case for sample in samples]
    return fit_log_linear(cases, np.diag(penalty), start).astype(np.float32)


def held_out_maps(samples, start):
    """Each sample with its raw map, by weights that were fitted to the other groups."""
    for group in dict.fromkeys(sample.group for sample in samples):
        others = [sample for sample in samples if sample.group != group]
        # Neighbouring moments are much alike, so one in three is enough.
        change = fitted_change(others[::3], start) if others else start
        yield from ((s, s.raw_map(change)) for s in samples if s.group == group)


def group_of(clip):
    return clip.study, clip.group


if __name__ == "__main__":
    parser = recipe_parser(__doc__, VIDEO_STUDIES)
    parser.add_argument("model", help="a name or a model file")
    options = parser.parse_args()
    clips = [stimulus for stimulus in training_stimuli(options) if stimulus.is_video]
    write(with_video_part(load_model(options.model), clips), options)
