"""Dropping the backbone's least useful channels, which buys the time for a larger input."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from gazecast.models.neural.readout import SUBCELLS, grid_basis
from gazecast.models.neural.sizing import input_shape
from gazecast.vision.resample import resize_image

from network.distil import INPUT_PIXELS
from network.examples import Example
from network.layers import cross_entropy
from network.loop import DEVICE
from network.mobilenet import FROZEN_STAGES, Block
from network.student import Student
from network.views import WHOLE, warped_density

KEPT_SHARE = 0.68
CHANNELS_A_VECTOR = 16
"""ONNX Runtime pads channels to a multiple of this."""


def prune(student: Student, examples: Sequence[Example]) -> None:
    """Keep those inner channels of each trainable block that the loss on `examples` needs most.

    Importance is the squared first-order change in the loss (Molchanov et al. 2019) when a
    channel is held at its mean.
    """
    stages = student.backbone.stages[FROZEN_STAGES:]
    blocks = [module for module in stages.modules() if isinstance(module, Block)]
    seen: dict[nn.Module, Tensor] = {}
    hooks = [
        part.register_forward_hook(partial(_remember, seen, is_input=part is block.project))
        for block in blocks
        for part in (block.inner, block.project)
    ]
    means, importance = defaultdict(list), defaultdict(list)
    for example in examples:
        loss = _loss(student.eval(), example)
        gradients = torch.autograd.grad(loss, [seen[block.project] for block in blocks])
        for part, cells in seen.items():
            means[part].append(cells.detach().mean((0, 2, 3)))
        for block, gradient in zip(blocks, gradients, strict=True):
            varying = seen[block.project].detach() - means[block.project][-1][:, None, None]
            importance[block].append((varying * gradient).sum((0, 2, 3)).square())
    for hook in hooks:
        hook.remove()
    for block in blocks:
        ranked = torch.stack(importance[block]).sqrt().mean(0).argsort(descending=True)
        count = CHANNELS_A_VECTOR * round(KEPT_SHARE * len(ranked) / CHANNELS_A_VECTOR)
        ungated, gated = (torch.stack(means[p]).mean(0) for p in (block.inner, block.project))
        block.keep_channels(ranked[:count], ranked[count:], ungated, gated)


def _remember(
    seen: dict[nn.Module, Tensor],
    part: nn.Module,
    inputs: tuple[Tensor],
    output: Tensor,
    *,
    is_input: bool,
) -> None:
    seen[part] = inputs[0] if is_input else output


def _loss(student: Student, example: Example) -> Tensor:
    image = resize_image(example.image, input_shape(example.image.shape, INPUT_PIXELS))
    features, prior, *_ = student(
        torch.tensor(image[None], device=DEVICE).permute(0, 3, 1, 2).float()
    )
    shape = SUBCELLS * features.shape[2], SUBCELLS * features.shape[3]
    basis, target = (
        torch.tensor(values[None], device=DEVICE)
        for values in (grid_basis(*shape), warped_density(example.gaze, WHOLE, shape))
    )
    logits = student.readout(features, prior, basis, torch.tensor([0], device=DEVICE))
    return cross_entropy(logits, target).sum()
