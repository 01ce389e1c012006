"""One resumable training loop for every network."""

import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
STEPS_PER_CHECKPOINT = 100
WARM_UP_STEPS = 40

logger = logging.getLogger(__name__)


def save(value: object, path: Path) -> None:
    """Write tensors so that a stopped run leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


def optimise(
    network: nn.Module,
    groups: list[dict[str, Any]],
    batch_loss: Callable[[np.random.Generator], Tensor],
    *,
    steps: int,
    seed: int,
    checkpoint: Path,
) -> None:
    """Train with AdamW and a cosine schedule, going on from `checkpoint` if it exists.

    A step's random numbers depend only on `seed` and the step, so stopping changes nothing.
    """
    network.to(DEVICE).train().zero_grad()
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    peak_rates = [group["lr"] for group in optimiser.param_groups]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]

    losses = []
    for step in range(done, steps):
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(rng.integers(2**31))
        share = min(1, (step + 1) / WARM_UP_STEPS) * (1 + math.cos(math.pi * step / steps)) / 2
        for group, peak_rate in zip(optimiser.param_groups, peak_rates, strict=True):
            group["lr"] = share * peak_rate
        with torch.autocast(DEVICE.type, dtype=torch.bfloat16):
            loss = batch_loss(rng)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        losses.append(loss.item())
        if (step + 1) % STEPS_PER_CHECKPOINT == 0 or step + 1 == steps:
            save(
                {
                    "network": network.state_dict(),
                    "optimiser": optimiser.state_dict(),
                    "done": step + 1,
                },
                checkpoint,
            )
            logger.info(
                "%s: step %d of %d, loss %.3f", checkpoint.stem, step + 1, steps, np.mean(losses)
            )
            losses.clear()
    network.eval()
