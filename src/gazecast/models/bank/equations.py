"""The Fixation Bank's method, from one frame's channels to its map: equations 1 to 4."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array, Map
from gazecast.errors import GazecastError
from gazecast.models.bank.blobs import Blobs, find_blobs, render, territories
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.compiled import Floats
from gazecast.models.bank.dictionary import Dictionary
from gazecast.models.bank.explanation import Explanation, Verdict
from gazecast.models.bank.settings import BankSettings


class Candidates(NamedTuple):
    """A frame's fixation candidates."""

    blobs: Blobs
    maps: Floats
    """What each adds to the raw map at a weight of 1."""
    signatures: Floats


def explain(
    channels: Floats,
    names: tuple[str, ...],
    dictionaries: Sequence[Dictionary],
    settings: BankSettings,
) -> Explanation:
    """Section 2.3: weigh each candidate against the bank, and add them up.

    Without dictionaries every weight is 1.
    """
    blobs, maps, signatures = candidates(channels, names, settings)
    verdicts = [
        weigh(signature, x, dictionaries[channel], settings.epsilon)
        for signature, x, channel in zip(signatures, blobs.centre[:, 0], blobs.channel, strict=True)
        if dictionaries
    ]
    weights = np.array([verdict.weight for verdict in verdicts] or [1] * len(maps), np.float32)
    weights **= settings.weight_power
    raw = gaze_density(weights, maps)
    return Explanation(
        names, channels, blobs, maps, signatures, weights, raw, tuple(verdicts), tuple(dictionaries)
    )


def candidates(channels: Floats, names: tuple[str, ...], settings: BankSettings) -> Candidates:
    """Sections 2.2.1 and 2.2.2: break each channel into blobs, and describe what is around each."""
    blobs = find_blobs(
        channels,
        bandwidth_cells=settings.bandwidth_cells,
        least_mass=settings.least_mass,
        variance_share=settings.variance_share,
    )
    gaussians = render(blobs, GRID)
    signatures = decayed_maps(blobs, gaussians, len(channels), settings.decay_cells)
    if settings.kept_channel:
        kept = _index_of(settings.kept_channel, names)
        own = blobs.channel == kept
        parts = channels[kept] * territories(gaussians[own])
        return Candidates(Blobs(*(column[own] for column in blobs)), parts, signatures[own])
    shapes = gaussians if settings.gaussian_blobs else blobs.cluster
    return Candidates(blobs, shapes * _gains(names, settings)[blobs.channel], signatures)


def decayed_maps(blobs: Blobs, gaussians: Floats, channels: int, sigma_cells: float) -> Floats:
    """Equation 1: d_b^f = sum of w_bk g_k over the blobs k of channel f.

    w_bk = exp(-|b - k|^2 / (2 sigma^2)). A blob's signature S_b is its d_b^f of every channel:
    the result is blobs x channels x rows x columns, with each signature scaled to unit length.
    """
    count, rows, columns = gaussians.shape
    squared_distance = ((blobs.centre[:, None] - blobs.centre) ** 2).sum(axis=2)
    decay = np.exp(-np.minimum(squared_distance / (2 * sigma_cells**2), 20))
    in_channel = blobs.channel == np.arange(channels)[:, None]
    decayed = (decay[:, None, :] * in_channel) @ gaussians.reshape(count, rows * columns)
    decayed /= np.linalg.norm(decayed, axis=(1, 2), keepdims=True)
    return np.asarray(decayed.reshape(count, channels, rows, columns))


def weigh(signature: Floats, x: float, dictionary: Dictionary, epsilon: float) -> Verdict:
    """Equations 2 and 3, for the signature S of a blob in column `x`.

    2: beta = argmin 1/2 |D beta - S|^2 + lambda1 sum_g L_g |beta_g|_2 + lambda2 |beta|_1
    3: weight = |D^N beta^N - S| / (|D^P beta^P - S| + epsilon)
    """
    beta = dictionary.solve(signature, x)
    from_positive, from_negative, shared = dictionary.by_block(beta)
    positive_error = float(np.linalg.norm(from_positive - signature))
    negative_error = float(np.linalg.norm(from_negative - signature))
    weight = negative_error / (positive_error + epsilon)
    return Verdict(weight, positive_error, negative_error, beta, shared)


def gaze_density(weights: Floats, blob_maps: Floats) -> Map:
    """Equation 4: the sum of w_b g_b over the blobs of every channel."""
    return np.tensordot(weights, blob_maps, 1)


def _index_of(channel: str, names: tuple[str, ...]) -> int:
    if channel not in names:
        raise GazecastError(f"kept_channel must be one of {', '.join(names)}, not '{channel}'")
    return names.index(channel)


def _gains(names: tuple[str, ...], settings: BankSettings) -> Array:
    gains = settings.channel_gains or (1.0,) * len(names)
    if len(gains) != len(names):
        raise GazecastError(f"channel_gains needs one number each for {', '.join(names)}")
    return np.array(gains, np.float32)[:, None, None]
