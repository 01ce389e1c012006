"""Keeping a bank to its size, however many exemplars it learns from."""

from dataclasses import replace

import numpy as np

from gazecast.arrays import Array
from gazecast.models.bank.atoms import sum_by_label
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.exemplars import Exemplars, quantise
from gazecast.vision.fourier import dct_matrix

_COSINES = (6, 8)
"""Down and across. Likeness is judged on this much of each channel's detail."""
_COMPARED_AT_ONCE = 4096


def merged(exemplars: Exemplars, most: int) -> Exemplars:
    """At most `most` exemplars a dictionary, each the mean of those that it replaces."""
    parts = [exemplars[np.arange(0)]]
    for channel in np.unique(exemplars.channel):
        own = exemplars[exemplars.channel == channel]
        if len(own) <= most:
            parts.append(own)
            continue
        share = own.copies[own.positive].sum() / own.copies.sum()
        positives = min(max(round(most * share), int(share > 0)), most - int(share < 1))
        parts += [
            _means(own[own.positive], positives),
            _means(own[~own.positive], most - positives),
        ]
    return Exemplars.joined(parts)


def _means(block: Exemplars, count: int) -> Exemplars:
    """Draw `count` exemplars by lot, and average each with those to which it is the most alike.

    Drawing the most varied instead would fill a large bank with its oddest cases, which the lasso
    uses as readily as common ones.
    """
    if len(block) <= count:
        return block
    chance = block.copies / block.copies.sum()
    drawn = np.sort(np.random.default_rng(0).choice(len(block), count, replace=False, p=chance))
    outlines = _outlines(block.signature[drawn])
    batches = np.split(block.signature, range(_COMPARED_AT_ONCE, len(block), _COMPARED_AT_ONCE))
    nearest = np.concatenate([(_outlines(batch) @ outlines.T).argmax(axis=1) for batch in batches])
    nearest[drawn] = np.arange(count)
    values, copies = block.signature.reshape(len(block), -1), block.copies.astype(np.float32)
    sums = sum_by_label(values, copies, nearest.astype(np.int32), count)
    return replace(
        block[drawn],
        signature=quantise(sums.reshape(count, *block.signature.shape[1:])),
        copies=np.bincount(nearest, block.copies).astype(np.int32),
    )


def _outlines(signatures: Array) -> Array:
    """Each signature's smoothest cosines, at unit length."""
    down, across = (dct_matrix(side)[:count] for side, count in zip(GRID, _COSINES, strict=True))
    by_map = signatures.reshape(-1, GRID[0] * GRID[1]).astype(np.float32) @ np.kron(down, across).T
    outlines = by_map.reshape(len(signatures), -1)
    return np.asarray(outlines / np.linalg.norm(outlines, axis=1, keepdims=True))
