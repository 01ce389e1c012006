"""The small network's backbone: MobileNetV3-Large (Howard et al. 2019), with timm's weights.

Batch normalisation keeps its ImageNet statistics and is folded into each convolution's weights
at every step. That saves a pass over every activation, and suits small batches.
"""

from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from gazecast.models.neural.dinov2 import IMAGENET_MEAN, IMAGENET_STD

HUB_NAME = "timm/mobilenetv3_large_100.ra_in1k"
BLOCKS_PER_STAGE = (1, 2, 3, 4, 2, 3)
STAGE_STRIDES = (1, 2, 2, 2, 1, 2)
FIRST_HARD_SWISH_STAGE = 3
FROZEN_STAGES = 2
MID_GREY = 116
SMOOTHED_STAGES = ("blocks.2", "blocks.3", "blocks.5")

Weights = dict[str, Tensor]


def imagenet_weights() -> Weights:
    """Fetch the pretrained weights from the model hub."""
    return load_file(hf_hub_download(HUB_NAME, "model.safetensors"))


def _smoothed(weight: Tensor) -> Tensor:
    """A depthwise kernel that also blurs, so that its stride aliases less (Zhang 2019)."""
    taps = torch.tensor([0.25, 0.5, 0.25])
    return functional.conv2d(weight, torch.outer(taps, taps)[None, None], padding=2)


class HalvingDepthwise(torch.autograd.Function):
    """A frozen depthwise convolution of stride 2, whose gradient torch finds slowly on a CPU."""

    @staticmethod
    def forward(ctx: Any, cells: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(cells, weight)
        return functional.conv2d(cells, weight, bias, 2, weight.shape[-1] // 2, groups=len(weight))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        cells, weight = ctx.saved_tensors
        spread = torch.zeros_like(cells)
        spread[:, :, ::2, ::2] = gradients[0]
        return (
            functional.conv2d(spread, weight.flip(2, 3), padding="same", groups=len(weight)),
            None,
            None,
        )


class _FoldedConv(nn.Module):
    mean: Tensor
    inverse_std: Tensor

    def __init__(self, weights: Weights, conv: str, norm: str, stride: int = 1) -> None:
        super().__init__()
        self.stride = stride
        weight = weights[f"{conv}.weight"]
        is_smoothed = stride == 2 and conv.startswith(SMOOTHED_STAGES)
        self.weight = nn.Parameter(_smoothed(weight) if is_smoothed else weight.clone())
        self.gain = nn.Parameter(weights[f"{norm}.weight"].clone())
        self.shift = nn.Parameter(weights[f"{norm}.bias"].clone())
        self.register_buffer("mean", weights[f"{norm}.running_mean"].clone())
        self.register_buffer("inverse_std", (weights[f"{norm}.running_var"] + 1e-5).rsqrt())
        channels, fan_in, self.kernel, _ = self.weight.shape
        self.groups = channels if fan_in == 1 else 1
        # On a CPU the gradient of the depthwise weights would take two thirds of each step.
        self.requires_grad_(self.groups == 1)

    def forward(self, cells: Tensor) -> Tensor:
        scale = self.gain * self.inverse_std
        weight, bias = self.weight * scale[:, None, None, None], self.shift - self.mean * scale
        if self.stride == 2 and cells.requires_grad:
            return HalvingDepthwise.apply(cells, weight.to(cells.dtype), bias.to(cells.dtype))  # type: ignore[no-any-return,no-untyped-call]
        return functional.conv2d(
            cells, weight, bias, self.stride, self.kernel // 2, groups=self.groups
        )


def _pointwise(weights: Weights, name: str) -> nn.Conv2d:
    channels, fan_in = weights[f"{name}.weight"].shape[:2]
    conv = nn.Conv2d(fan_in, channels, 1)
    conv.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return conv


class Block(nn.Module):
    def __init__(self, weights: Weights, stage: int, index: int) -> None:
        super().__init__()
        name = f"blocks.{stage}.{index}"
        stride = STAGE_STRIDES[stage] if index == 0 else 1
        activation = nn.Hardswish() if stage >= FIRST_HARD_SWISH_STAGE else nn.ReLU(inplace=True)
        convs = ["conv_dw", "conv_pw"] if stage == 0 else ["conv_pw", "conv_dw", "conv_pwl"]
        *inner, self.project = (
            _FoldedConv(
                weights, f"{name}.{conv}", f"{name}.bn{number}", stride if conv == "conv_dw" else 1
            )
            for number, conv in enumerate(convs, start=1)
        )
        self.inner = nn.Sequential(*(layer for conv in inner for layer in (conv, activation)))
        self.gate = None
        if f"{name}.se.conv_reduce.weight" in weights:
            reduce, expand = (
                _pointwise(weights, f"{name}.se.conv_{part}") for part in ("reduce", "expand")
            )
            self.gate = nn.Sequential(reduce, nn.ReLU(), expand, nn.Hardsigmoid())
        self.is_residual = stage == 0 or index > 0

    def forward(self, cells: Tensor) -> Tensor:
        inner = self.inner(cells)
        if self.gate is not None:
            inner = inner * self.gate(self._mean(inner))
        change: Tensor = self.project(inner)
        return cells + change if self.is_residual else change

    @torch.no_grad()
    def keep_channels(self, kept: Tensor, dropped: Tensor, ungated: Tensor, gated: Tensor) -> None:
        """Drop inner channels. Their means, before and after the gate, move into the biases."""
        expand, depthwise = self.inner[0], self.inner[2]
        for conv in (expand, depthwise):
            for tensor in (*conv.parameters(), *conv.buffers()):
                tensor.data = tensor[kept]
        depthwise.groups = len(kept)  # type: ignore[assignment]
        self.project.mean -= self.project.weight[:, dropped, 0, 0] @ gated[dropped]
        self.project.weight.data = self.project.weight[:, kept]
        if self.gate is not None:
            reduce_weight, reduce_bias, *expanding = self.gate.parameters()
            reduce_bias.add_(reduce_weight[:, dropped, 0, 0] @ ungated[dropped])
            reduce_weight.data = reduce_weight[:, kept]
            for tensor in expanding:
                tensor.data = tensor[kept]

    def _mean(self, cells: Tensor) -> Tensor:
        if self.training:  # Keeps the gradient channels-last, which is faster.
            return cells.permute(0, 2, 3, 1).mean((1, 2))[:, :, None, None]
        return functional.adaptive_avg_pool2d(cells, 1)


class MobileNet(nn.Module):
    """Features at strides 4, 8, 16 and 32."""

    CHANNELS = (24, 40, 112, 160)

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        stem = _FoldedConv(weights, "conv_stem", "bn1", stride=2)
        # The stem takes over the per-channel normalisation of the pixels.
        stem.weight.data /= torch.tensor(IMAGENET_STD)[:, None, None]
        stem.mean += stem.weight.data.sum((2, 3)) @ (torch.tensor(IMAGENET_MEAN) - MID_GREY)
        self.stem = nn.Sequential(stem, nn.Hardswish())
        self.stages = nn.ModuleList(
            nn.Sequential(*(Block(weights, stage, index) for index in range(blocks)))
            for stage, blocks in enumerate(BLOCKS_PER_STAGE)
        )
        for frozen in (self.stem, self.stages[:FROZEN_STAGES]):
            frozen.requires_grad_(False)

    def forward(self, pixels: Tensor) -> list[Tensor]:
        """Take RGB values from 0 to 255, channels first."""
        levels = [self.stem(pixels - MID_GREY)]
        for stage in self.stages:
            levels.append(stage(levels[-1]))
        return [levels[2], levels[3], levels[5], levels[6]]
