"""Training of the small network on warped pictures, from both the gaze and the teachers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch.nn import functional

from gazecast.arrays import Array, Image, Map
from gazecast.models.neural.sizing import input_shape
from gazecast.vision.resample import resize

from network.layers import cross_entropy
from network.loop import DEVICE, optimise
from network.popout import popout_display
from network.teacher import CHANNELS, as_tensor
from network.views import degraded, random_warp, warped, warped_basis, warped_density

INPUT_PIXELS = 384 * 288
PICTURES_PER_STEP = 7
LARGEST_SHIFT_PX = 14
STEADINESS_WEIGHT_A_TWIN = 0.5
TEACHER_SHARE = 0.6
POPOUT_SHARE = 0.05
IMITATION_WEIGHT = 4.0
BACKBONE_SHARE_OF_RATE = 0.2
MAP_STRIDE_PX = 4
IMITATION_STRIDE_PX = 16
CANVAS_ASPECTS = np.array([3 / 4, 1, 4 / 3, 16 / 9])


@dataclass(frozen=True)
class Drill:
    """What a stage asks for besides the likelihood of the maps."""

    twins: int = 2
    """This many of a step's pictures are shown a second time, shifted, for steadiness."""
    alike_share: float = 0.0
    """Of displays with no odd item. Without them the network finds one in every grid."""
    correlation_weight: float = 0.0


@dataclass(frozen=True)
class Lesson:
    """A picture with the map to learn and, where there is a teacher, its standardised features."""

    image: Image
    target: Map
    features: Array | None = None
    own_prior: int = 0
    is_page: bool = False


@torch.no_grad()
@torch.autocast(DEVICE.type, dtype=torch.bfloat16, cache_enabled=False)
def make_lesson(example, teachers, tokens, own_prior):
    """Mix the example's gaze with the teachers' map."""
    levels, warp = tokens(example)
    seen = as_tensor(levels)
    logits = torch.cat([teacher.logits(seen, warp, own_prior) for teacher in teachers]).mean(0)
    target = logits.flatten().softmax(0).reshape(logits.shape).cpu().numpy()
    if example.gaze is not None:
        gaze = resize(example.gaze, target.shape)
        target = TEACHER_SHARE * target + (1 - TEACHER_SHARE) * gaze / gaze.sum()
    features = functional.layer_norm(teachers[0].embed(seen), [CHANNELS]).float().cpu().numpy()
    return Lesson(example.image, target, features, own_prior, example.is_page)


def train_student(student, examples, teachers, tokens, *, kinds, rate, drill, **plan):
    """Fit the network to the examples and to drawn displays. `kinds` says how to use each study."""
    twins = drill.twins
    chances = np.array([kinds[example.study].weight for example in examples])
    aspects = np.array([example.image.shape[1] / example.image.shape[0] for example in examples])
    canvases = np.abs(np.log(aspects[:, None] / CANVAS_ASPECTS)).argmin(1)

    @cache
    def lesson_at(index):
        example = examples[index]
        return make_lesson(example, teachers, tokens, kinds[example.study].own_prior)

    def drawn_lesson(index, rng, shape):
        luck = rng.random()
        if luck < POPOUT_SHARE + drill.alike_share:
            return _popout_lesson(rng, shape, has_odd=luck < POPOUT_SHARE)
        return lesson_at(index)

    def batch_loss(rng):
        canvas = rng.choice(canvases, p=chances / chances.sum())
        shape = input_shape((900, round(900 * CANVAS_ASPECTS[canvas])), INPUT_PIXELS)
        fitting = np.where(canvases == canvas, chances, 0)
        lessons = [
            drawn_lesson(index, rng, shape)
            for index in rng.choice(len(examples), PICTURES_PER_STEP, p=fitting / fitting.sum())
        ]
        warps = [random_warp(rng, lesson.is_page) for lesson in lessons]
        looks = rng.integers(2**31, size=len(lessons)).tolist()
        shifts = rng.uniform(-2, 2, (twins, 2)) * LARGEST_SHIFT_PX / shape[::-1]
        for index, (x, y) in enumerate(shifts):
            lessons.append(lessons[index])
            looks.append(looks[index])
            warps.append(warps[index] @ [[1, 0, x], [0, 1, y], [0, 0, 1]])
        views = [view_of(*each, shape) for each in zip(lessons, warps, looks, strict=True)]
        pixels, target, basis, wanted = (
            torch.from_numpy(np.stack(part)).to(DEVICE) for part in zip(*views, strict=True)
        )
        features, prior, _, cells = student(pixels.permute(0, 3, 1, 2).bfloat16())
        study = torch.tensor([lesson.own_prior for lesson in lessons], device=DEVICE)
        logits = student.readout(features, prior, basis, study)
        error = student.imitate(cells).permute(0, 2, 3, 1) - wanted
        wobble = unsteadiness(logits[:twins], logits[PICTURES_PER_STEP:], shifts)
        return (
            cross_entropy(logits, target).mean()
            - drill.correlation_weight * correlation(logits, target).mean()
            + IMITATION_WEIGHT * (error.square() * (wanted != 0)).mean()
            + STEADINESS_WEIGHT_A_TWIN * twins * wobble
        )

    backbone = [weight for weight in student.backbone.parameters() if weight.requires_grad]
    decoder = [
        weight for name, weight in student.named_parameters() if not name.startswith("backbone")
    ]
    groups = [
        {"params": backbone, "lr": rate * BACKBONE_SHARE_OF_RATE, "weight_decay": 0},
        {"params": decoder, "lr": rate, "weight_decay": 0.02},
    ]
    optimise(student, groups, batch_loss, **plan)


@torch.autocast(DEVICE.type, enabled=False)
def correlation(logits, target):
    """Of each density with its target. Unlike the likelihood, it cares most about the peaks."""
    density, target = logits.flatten(1).softmax(1), target.flatten(1)
    centred = (each - each.mean(1, keepdim=True) for each in (density, target))
    return functional.cosine_similarity(*centred) * target.sum(1)


@torch.autocast(DEVICE.type, enabled=False)
def unsteadiness(logits, shifted_logits, shifts):
    """The mean size of the change in the log share of small regions, from a view to its twin.

    The twin shows at (x, y) what the view shows at (x, y) + shift, on axes from -1 to 1.
    """
    first, twin = (
        each.flatten(1).softmax(1).view_as(each)[:, None] for each in (logits, shifted_logits)
    )
    moves = torch.tensor([[[1, 0, x], [0, 1, y]] for x, y in shifts.tolist()], device=DEVICE)
    grid = functional.affine_grid(moves, first.shape, align_corners=False)
    first = functional.grid_sample(first, grid, align_corners=False)
    edge = LARGEST_SHIFT_PX // MAP_STRIDE_PX + 1
    first, twin = (
        functional.avg_pool2d(each[..., edge:-edge, edge:-edge], 6, 3).flatten(1) + 1e-9
        for each in (first, twin)
    )
    first, twin = (each / each.sum(1, keepdim=True) for each in (first, twin))
    # The root lets faint regions count too: a button may hold only 2% of the density.
    weights = functional.normalize((first + twin).detach().sqrt(), p=1)
    return (weights * (first / twin).log().abs()).sum(1).mean()


def _popout_lesson(rng, shape, has_odd):
    # Seeds from 2**20 up, so that the low ones stay unseen for tests.
    display = popout_display(int(rng.integers(2**20, 2**31)), shape[1], shape[0], has_odd)
    return Lesson(display.image, display.gaze)


def view_of(lesson, warp, look, shape):
    """Pixels, target, position terms and teacher features under a warp. `look` seeds colours."""
    rng = np.random.default_rng(look)
    pixels = degraded(warped(lesson.image, warp, shape, fill=int(rng.integers(256))), rng)
    fine, coarse = ([side // px for side in shape] for px in (MAP_STRIDE_PX, IMITATION_STRIDE_PX))
    if lesson.features is None:
        features = np.zeros((*coarse, CHANNELS), np.float32)
    else:
        features = warped(lesson.features, warp, coarse)
    return pixels, warped_density(lesson.target, warp, fine), warped_basis(warp, fine), features
