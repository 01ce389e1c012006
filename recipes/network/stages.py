"""The order in which the networks are trained.

Each stage trains heads on DINOv2, and then the small network with those heads as its teachers. The
first stage uses only the studies with stated terms. The second goes on from it with all of them,
and the third adds collages; both are skipped where there are no others.
"""

import copy
import math
from collections import defaultdict
from dataclasses import dataclass, field

import torch

from network import collages, pages, popout
from network.distil import Drill, train_student
from network.examples import example_of
from network.mobilenet import imagenet_weights
from network.prune import prune
from network.student import Student
from network.teacher import Teacher, train_teacher
from network.tokens import VIEWS, TokenCache

STATED_TERMS = ("osie", "scene500")
PAGE_STUDIES = ("fiwi",)
OWN_PRIORS = 1
PRUNING_STRIDE = 16
TEACHER_POPOUT_SEEDS = range(2**19, 2**19 + 200)
DRAWN_PAGE_SEEDS = range(300)


@dataclass(frozen=True)
class Kind:
    """How a study's pictures are used."""

    weight: float = 1.0
    """How often each is drawn."""
    views: int = len(VIEWS)
    """How many of `VIEWS` the heads see."""
    own_prior: int = 0
    """Its row in `Readout.study`, where its centre bias and sharpness should not be taken over."""


KINDS = defaultdict(
    Kind,
    {
        "fiwi": Kind(weight=3),
        "scene500": Kind(weight=0.3, views=2, own_prior=1),
        "cat2000": Kind(weight=0.25, views=2),
        popout.STUDY: Kind(weight=0.5, views=1),
        pages.STUDY: Kind(weight=0.35),
        collages.STUDY: Kind(weight=0.5),
    },
)


@dataclass(frozen=True)
class Stage:
    """Lengths and learning rates, chosen on the validation splits."""

    seed: int
    student_steps: int
    heads: int = 0
    """New ones. With none, the last stage's go on teaching."""
    head_steps: int = 0
    student_rate: float = 2e-3
    head_rate: float = 3e-3
    is_pruned_first: bool = False
    collages: int = 0
    drill: Drill = field(default_factory=Drill)
    step_back: float = 0.0
    """How far the small network's weights then return to the stage's start, against overfitting."""


FIRST = Stage(seed=0, heads=1, head_steps=1200, student_steps=1800)
SECOND = Stage(
    seed=10, heads=2, head_steps=5000, student_steps=14000, is_pruned_first=True, step_back=0.1
)
THIRD = Stage(
    seed=30,
    student_steps=20000,
    collages=8000,
    drill=Drill(twins=1, alike_share=0.03, correlation_weight=2),
)


def train_networks(stills, folder):
    """The last stage's heads and the small network. It goes on from checkpoints in `folder`."""
    examples = examples_of(stills)
    stated = [example for example in examples if example.study in STATED_TERMS]
    others = examples if len(examples) > len(stated) else []
    torch.manual_seed(0)
    student = Student(imagenet_weights(), OWN_PRIORS).to(memory_format=torch.channels_last)
    heads = []
    for stage, seen in ((FIRST, stated), (SECOND, others), (THIRD, others)):
        if seen:
            heads = _train_stage(stage, student, heads, seen, folder)
    return heads, student


def examples_of(stills):
    return [example_of(still, still.study in PAGE_STUDIES) for still in stills]


def folder_for(examples, work):
    """Named by the studies, so that a narrower set never resumes from a wider one."""
    return work / "+".join(sorted({example.study for example in examples}))


def _train_stage(stage, student, heads, seen, folder):
    tokens = TokenCache(folder / "tokens")
    displays = [popout.popout_display(seed) for seed in TEACHER_POPOUT_SEEDS]
    folder = folder_for(seen, folder)
    heads = [] if stage.heads else heads
    for seed in range(stage.seed, stage.seed + stage.heads):
        torch.manual_seed(seed)
        heads.append(Teacher(OWN_PRIORS))
        plan = dict(steps=stage.head_steps, rate=stage.head_rate, seed=seed, kinds=KINDS)
        checkpoint = folder / f"head-{seed}.pt"
        train_teacher(heads[-1], seen + displays, tokens, checkpoint=checkpoint, **plan)

    if stage.is_pruned_first:
        prune(student, (seen + displays)[::PRUNING_STRIDE])
    seen = seen + _drawn_pages(seen) + _collages(seen, stage.collages)
    start = copy.deepcopy(student.state_dict())
    plan = dict(steps=stage.student_steps, rate=stage.student_rate, seed=stage.seed, kinds=KINDS)
    plan |= dict(drill=stage.drill, checkpoint=folder / f"student-{stage.seed}.pt")
    train_student(student, seen, heads, tokens, **plan)
    for name, value in student.state_dict().items():
        if value.is_floating_point():
            value.lerp_(start[name].to(value.device), stage.step_back)
    return heads


def _drawn_pages(seen):
    if not any(example.is_page for example in seen):
        return []
    photos = [example.image for example in seen if example.study in STATED_TERMS]
    return [pages.drawn_page(seed, photos) for seed in DRAWN_PAGE_SEEDS]


def _collages(seen, count):
    photos = [e for e in seen if not e.is_page for _ in range(math.ceil(2 * KINDS[e.study].weight))]
    return [collages.collage(seed, photos) for seed in range(count)]
