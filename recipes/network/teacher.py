"""The trained heads of `neural-large`, which also teach the small network."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from gazecast.models.neural.dinov2 import CHANNELS_A_LAYER, LAYERS
from gazecast.models.neural.readout import SUBCELLS

from network.layers import GlobalMix, LocalMix, PositionPrior, Readout, cross_entropy, doubled
from network.loop import DEVICE, optimise
from network.tokens import STEP
from network.views import warped_basis, warped_density

TOKEN_CHANNELS = CHANNELS_A_LAYER * len(LAYERS)
CHANNELS = 96
FINE_CHANNELS = 32
PICTURES_PER_STEP = 6
TOKEN_DROPOUT = 0.5
WEIGHT_DECAY = 0.3


class Teacher(nn.Module):
    """From DINOv2's tokens to features at twice their resolution, and a position prior."""

    def __init__(self, own_priors):
        super().__init__()
        self.embed = nn.Linear(TOKEN_CHANNELS, CHANNELS)
        self.mix = nn.Sequential(
            LocalMix(CHANNELS, 3), GlobalMix(CHANNELS, pool=3), LocalMix(CHANNELS, 5)
        )
        self.narrow = nn.Conv2d(CHANNELS, FINE_CHANNELS, 1)
        self.split = nn.Conv2d(CHANNELS, 4 * FINE_CHANNELS, 1)
        self.fine = LocalMix(FINE_CHANNELS, 3)
        self.prior = PositionPrior(CHANNELS)
        self.readout = Readout(FINE_CHANNELS, own_priors)

    def forward(self, tokens):
        """Take one picture's tokens; return features and prior as a batch of one."""
        if self.training:
            # Dropping columns of the weights equals dropping token channels, and costs less.
            kept = functional.dropout(torch.ones_like(self.embed.weight[0]), TOKEN_DROPOUT)
            embedded = functional.linear(tokens, self.embed.weight * kept, self.embed.bias)
        else:
            embedded = self.embed(tokens)
        cells = self.mix(
            functional.dropout2d(embedded[None].permute(0, 3, 1, 2), 0.1, self.training)
        )
        fine = doubled(self.narrow(cells)) + functional.pixel_shuffle(self.split(cells), 2)
        return functional.relu(self.fine(fine)), self.prior(cells)

    def logits(self, tokens, warp, study=0):
        """The log density of one view, up to a constant, as a batch of one."""
        features, prior = self(tokens)
        basis = warped_basis(warp, [SUBCELLS * side for side in features.shape[2:]])
        study = torch.tensor([study], device=DEVICE)
        return self.readout(features, prior, torch.from_numpy(basis)[None].to(DEVICE), study)


def as_tensor(levels):
    """Cached tokens as a head takes them."""
    return torch.from_numpy(levels).to(DEVICE).bfloat16().mul_(STEP)


def train_teacher(teacher, examples, tokens, *, kinds, steps, rate, seed, checkpoint):
    """Fit the head to the examples' gaze. `kinds` says how to treat each study."""
    chances = np.array([kinds[example.study].weight for example in examples])

    def picture_loss(example, rng):
        kind = kinds[example.study]
        levels, warp = tokens(example, int(rng.integers(kind.views)))
        logits = teacher.logits(as_tensor(levels), warp, kind.own_prior)
        target = warped_density(example.gaze, warp, logits.shape[1:])
        return cross_entropy(logits, torch.from_numpy(target)[None].to(DEVICE))

    def batch_loss(rng):
        drawn = rng.choice(len(examples), PICTURES_PER_STEP, p=chances / chances.sum())
        return torch.cat([picture_loss(examples[index], rng) for index in drawn]).mean()

    inner = [
        weight
        for name, weight in teacher.named_parameters()
        if not name.startswith(("embed", "readout"))
    ]
    groups = [
        {"params": teacher.embed.parameters(), "lr": rate / 3, "weight_decay": 3 * WEIGHT_DECAY},
        {"params": inner, "lr": rate, "weight_decay": WEIGHT_DECAY},
        {"params": teacher.readout.parameters(), "lr": rate, "weight_decay": 0},
    ]
    optimise(teacher, groups, batch_loss, steps=steps, seed=seed, checkpoint=checkpoint)
