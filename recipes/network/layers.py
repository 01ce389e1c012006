"""Layers that the small network and the large one's head share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from gazecast.models.neural.readout import POSITION_TERMS, SUBCELLS


def doubled(cells: Tensor) -> Tensor:
    """Twice as many cells a side. Repeating them instead would make the map jump with a shift."""
    return functional.interpolate(cells, scale_factor=2.0, mode="bilinear")


class LocalMix(nn.Module):
    """A residual step that mixes each cell with its neighbours."""

    def __init__(self, channels: int, kernel: int, expansion: int = 2) -> None:
        super().__init__()
        self.spread = nn.Conv2d(channels, channels, kernel, padding=kernel // 2, groups=channels)
        self.expand = nn.Conv2d(channels, expansion * channels, 1)
        self.project = nn.Conv2d(expansion * channels, channels, 1)

    def forward(self, cells: Tensor) -> Tensor:
        """Return cells of the same shape."""
        mixed: Tensor = cells + self.project(functional.relu(self.expand(self.spread(cells))))
        return mixed


class GlobalMix(nn.Module):
    """A residual step that compares each cell with the whole picture, by attention to pooled cells.

    A face among twenty draws less gaze than a face alone, and an item pops out only among its like.
    """

    def __init__(self, channels: int, pool: int, heads: int = 2) -> None:
        super().__init__()
        self.pool, self.heads = pool, heads
        self.norm = nn.LayerNorm(channels)
        self.query = nn.Linear(channels, channels)
        self.key_value = nn.Linear(channels, 2 * channels)
        self.expand = nn.Linear(3 * channels, 2 * channels)
        self.project = nn.Linear(2 * channels, channels)

    def forward(self, cells: Tensor) -> Tensor:
        """Return cells of the same shape."""
        batch, channels, rows, columns = cells.shape
        pooled = functional.avg_pool2d(cells, self.pool, ceil_mode=True)
        own, others = (self.norm(grid.flatten(2).transpose(1, 2)) for grid in (cells, pooled))
        query, key, value = (
            part.reshape(batch, -1, self.heads, channels // self.heads).transpose(1, 2)
            for part in (self.query(own), *self.key_value(others).split(channels, dim=-1))
        )
        seen = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        unusual = (own - own.mean(1, keepdim=True)).abs()
        change: Tensor = self.project(
            functional.relu(self.expand(torch.cat([own, seen, unusual], dim=-1)))
        )
        return cells + change.transpose(1, 2).reshape(batch, channels, rows, columns)


class Readout(nn.Module):
    """The trainable form of `gazecast.models.neural.readout.Readout`.

    A study can have a prior and a sharpness of its own, which absorb its habits and are not kept.
    Row 0 of those stands for every other study, and stays zero.
    """

    def __init__(self, channels: int, own_priors: int) -> None:
        super().__init__()
        self.weights = nn.Conv2d(channels, SUBCELLS**2, 1, bias=False)
        self.study = nn.Embedding(1 + own_priors, 1 + POSITION_TERMS, padding_idx=0)
        nn.init.zeros_(self.study.weight)
        self.weights.weight.data[:] = self.weights.weight.data[0].clone()

    def forward(self, features: Tensor, prior: Tensor, basis: Tensor, study: Tensor) -> Tensor:
        """Return the log density, up to a constant."""
        with torch.autocast(features.device.type, enabled=False):
            own = self.study(study)
            content = functional.pixel_shuffle(self.weights(features.float()), SUBCELLS)[:, 0]
            position = torch.einsum("bk,bkhw->bhw", prior.float() + own[:, 1:], basis)
            logits: Tensor = content * own[:, 0, None, None].exp() + position
        return logits


class PositionPrior(nn.Module):
    """Weights of the position terms by kind of picture: pages are read from the top left."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(channels, 32)
        self.terms = nn.Linear(32, POSITION_TERMS)

    def forward(self, cells: Tensor) -> Tensor:
        """Return one row of weights for each picture."""
        terms: Tensor = self.terms(functional.relu(self.hidden(cells.mean((2, 3)))))
        return terms


def cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    """Return each picture's loss, in nats over a uniform map. It scales with the target's sum."""
    log_density = logits.flatten(1).log_softmax(1) + torch.tensor(logits[0].numel()).log()
    return -(target.flatten(1) * log_density).sum(1)
