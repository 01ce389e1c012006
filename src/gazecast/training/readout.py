"""Fitting the linear parts of `neural` to a study, without torch."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias, cast

import numpy as np

from gazecast.arrays import Array, Image, Map, Shape
from gazecast.media.images import load_picture
from gazecast.models.base import SMALLEST_DECODED_WIDTH_PX, FrameMapper, Screen
from gazecast.models.neural.readout import grid_basis
from gazecast.models.neural.shot import ShotMemory
from gazecast.models.neural.sizing import input_shape
from gazecast.models.neural.small import Neural
from gazecast.study.stimulus import Fixations, Stimulus
from gazecast.training.calibration import thinned
from gazecast.training.log_linear import Case, derivatives, fit_log_linear, mean_loss
from gazecast.training.provenance import having_seen
from gazecast.training.screen_gaze import gaze_on_screen
from gazecast.vision.resample import resize, resize_image

MAX_CASES = 400
"""Pictures or moments. More would change the few weights too little to be worth the memory."""
PULLS = (256.0, 64.0, 16.0, 4.0, 1.0)
"""For how many groups of stimuli the stock model counts against the new gaze, strongest first."""
RIDGE = 0.05
"""Holds the weights of features that the study hardly shows, but other pictures will."""
FOLDS = 5
FEWEST_GROUPS_TO_CHOOSE = 4
FEATURE_STRIDE_PX = 8
_STILL_ARRAYS = ("readout", "context", "prior")

Groups: TypeAlias = dict[tuple[str, str], list[Case]]


def fit_readout(model: Neural, stimuli: Sequence[Stimulus]) -> Neural:
    """`model` with its readout fitted to the pictures, and its video part to the clips.

    Both are pulled towards their present values, as strongly as cross-validation over groups of
    stimuli advises. The calibration is left as it is, and should be fitted afterwards.
    """
    viewed = [stimulus for stimulus in stimuli if len(stimulus.fixations)]
    if groups := _still_groups(model, [s for s in viewed if not s.is_video]):
        ends = np.cumsum([model.arrays[name].shape[-1] for name in _STILL_ARRAYS])
        changes = zip(_STILL_ARRAYS, np.split(_cautious_change(groups), ends[:-1]), strict=True)
        fitted = {name: model.arrays[name] + change for name, change in changes}
        model = model.replace(arrays=model.arrays | fitted)
    if groups := clip_groups(model, [s for s in viewed if s.is_video]):
        video = model.arrays["video"] + _cautious_change(groups)
        model = model.replace(arrays={**model.arrays, "video": video})
    return having_seen(model, stimuli)


def clip_groups(model: Neural, clips: Sequence[Stimulus], most_cases: int = MAX_CASES) -> Groups:
    """The clips' moments as cases for the video part. Every clip weighs the same."""
    reader = _TermsReader(model.settings, arrays=model.arrays)
    weights = model.arrays["video"]
    groups: Groups = {}
    for clip in thinned(clips, most_cases):
        moments = thinned(clip.moments(min_fixations=1), max(1, most_cases // len(clips)))
        readings = reader.read_clip(clip.clip(), [moment.time_s for moment in moments])
        for moment, (_, screens) in zip(moments, readings, strict=True):
            for screen, gaze in _gaze_by_screen(screens, clip, moment.fixations):
                terms = screen.raw.reshape(len(weights), -1)
                case = Case(terms, weights @ terms, gaze, 1 / len(moments))
                groups.setdefault((clip.study, clip.group), []).append(case)
    return groups


class _TermsReader(Neural):
    """Gives the video part's terms in place of their mix, one below the other."""

    def raw_stream(self) -> FrameMapper:
        memory = ShotMemory(self.see)

        def step(image: Image, time_s: float) -> Map:
            memory.look(image, time_s)
            return memory.terms.reshape(-1, memory.terms.shape[-1])

        return step


def _still_groups(model: Neural, stills: Sequence[Stimulus]) -> Groups:
    groups: Groups = {}
    for still in thinned(stills, MAX_CASES):
        image = load_picture(still.path, min_width_px=SMALLEST_DECODED_WIDTH_PX).rgb
        screens = model.read(model.reduce(image))
        for screen, gaze in _gaze_by_screen(screens, still, still.fixations):
            cells, _, context = model.features(screen.view)
            shape = _cell_shape(screen)
            enlarged = [resize(channel, shape) for channel in cast("Array", context)]
            terms = np.concatenate([cells, enlarged, grid_basis(*shape)]).reshape(-1, gaze.size)
            stock = np.log(resize_image(screen.raw, shape)).ravel()
            groups.setdefault((still.study, still.group), []).append(Case(terms, stock, gaze))
    return groups


def _cell_shape(screen: Screen) -> Shape:
    rows, columns = input_shape(screen.view.shape, 384 * 288)
    return rows // FEATURE_STRIDE_PX, columns // FEATURE_STRIDE_PX


def _gaze_by_screen(
    screens: list[Screen], stimulus: Stimulus, fixations: Fixations
) -> Iterator[tuple[Screen, Array]]:
    """Each screen that has content and gaze, with the gaze's share in each feature cell."""
    for screen in screens:
        gaze = gaze_on_screen(screen, stimulus, fixations, _cell_shape(screen), 0.5)
        if gaze is not None:
            yield screen, gaze.ravel()


def _cautious_change(groups: Groups) -> Array:
    cases = [case for group in groups.values() for case in group]
    change = np.zeros(len(cases[0].terms))
    # With this metric the penalty is the divergence from the stock map, whatever the terms' units.
    _, metric = derivatives(cases, change)
    metric = (metric + RIDGE * np.eye(len(metric))) / len(groups)
    pull = PULLS[0]
    if len(groups) >= FEWEST_GROUPS_TO_CHOOSE:
        pull = _best_pull(list(groups.values()), metric)
    return fit_log_linear(cases, pull * metric).astype(np.float32)


def _best_pull(groups: list[list[Case]], metric: Array) -> float:
    folds = [
        [case for group in groups[start::FOLDS] for case in group]
        for start in range(min(FOLDS, len(groups)))
    ]
    losses = np.zeros(len(PULLS))
    for held_out in folds:
        rest = [case for fold in folds if fold is not held_out for case in fold]
        change = None
        for index, pull in enumerate(PULLS):
            change = fit_log_linear(rest, pull * metric, change)
            losses[index] += mean_loss(held_out, change) * sum(case.weight for case in held_out)
    return PULLS[int(losses.argmin())]
