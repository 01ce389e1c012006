"""One channel's blocked dictionary (sections 2.2.3 and 2.4)."""

import cv2
import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.models.bank import lasso
from gazecast.models.bank.atoms import Atoms, have_twins, spell_out, sum_by_label
from gazecast.models.bank.channels import GRID
from gazecast.models.bank.compiled import Floats, Indices
from gazecast.models.bank.exemplars import Exemplars
from gazecast.models.bank.settings import BankSettings

# The default solver's shortcuts. docs/fixation-bank.md has what they cost.
_REACH_COLUMNS = 6
_QUICK = (
    lasso.Round(scanned=32, newcomers=96, sweeps=3),
    lasso.Round(scanned=128, newcomers=200, sweeps=5),
    lasso.Round(scanned=128, newcomers=200, sweeps=5),
    lasso.Round(scanned=160, newcomers=150, sweeps=7),
)
# An idle group may need many atoms at once to pay its penalty, so the working set keeps growing.
_EXACT = tuple(lasso.Round(None, 200 * (1 + finished // 3), 16) for finished in range(500))

_PADDED_ROWS = 16
"""Makes a vector a whole number of the processor's widest loads."""


class Dictionary:
    """The exemplars of one channel with all their shifts and flips, as atoms in groups.

    An exemplar and its mirror image are two patterns. They are sorted from left to right, so those
    near a blob are one run.
    """

    def __init__(self, exemplars: Exemplars, settings: BankSettings) -> None:
        self.exemplars, self._settings = exemplars, settings
        centre = np.concatenate([exemplars.centre, exemplars.centre * [-1, 1] + [GRID[1], 0]])
        order = np.argsort(centre[:, 0], kind="stable")
        self._x = centre[order, 0]
        self._exemplar_of = np.tile(np.arange(len(exemplars)), 2)[order]
        signatures = np.concatenate([exemplars.signature, exemplars.signature[..., ::-1]])[order]

        moves = shifts(settings.shift_cells)
        x, y = np.moveaxis(centre[order] + moves[:, None], 2, 0)
        inside = (x >= 0) & (x < GRID[1]) & (y >= 0) & (y < GRID[0])
        self._places = settings.group_rows * settings.group_columns
        group = inside * self._group(x, y, exemplars.positive[self._exemplar_of])
        copies = (inside * exemplars.copies[self._exemplar_of]).astype(np.float32)
        self.atoms = _shifted_atoms(signatures, moves, group, copies)

        sizes = np.bincount(group.ravel(), copies.ravel(), 2 * self._places)
        if settings.even_groups:
            by_block = sizes.reshape(2, self._places)
            sizes = np.outer(by_block.sum(axis=1), by_block.sum(axis=0)).ravel() / (
                sizes.sum() or 1
            )
        group_penalty = settings.lambda1 * np.sqrt(np.maximum(sizes, 1))
        self.penalty = lasso.Penalty(group_penalty.astype(np.float32), settings.lambda2)

    def solve(self, signature: Floats, x: float) -> lasso.Solution:
        """The sparse group lasso for the signature of a blob in column `x`."""
        problem = self.atoms, as_vectors(signature), self.penalty
        if not self._settings.exact:
            near = self._x.searchsorted([x - _REACH_COLUMNS, x + _REACH_COLUMNS]).tolist()
            return lasso.solve(*problem, _QUICK, among=range(*near))
        gap = self._settings.exact_gap
        solution = lasso.solve(*problem, _EXACT, among=range(len(self._x)), gap=gap)
        if solution.gap > gap:
            raise GazecastError(
                f"exact mode did not reach a duality gap of {gap:g}; "
                "raise exact_gap, lambda1 or lambda2"
            )
        return solution

    def by_block(self, solution: lasso.Solution) -> tuple[Floats, Floats, Array]:
        """What the positive block reconstructs, what the negative does, and the shared atoms.

        Those have a twin in the other block, and count for neither (section 2.4).
        """
        values, scale, group, _ = spell_out(self.atoms, solution.atoms)
        block, column = group // self._places, values.shape[1] // GRID[1]
        shared = have_twins(values, scale, block == 0, self._settings.shared_similarity, column)
        amounts = solution.coefficients * scale * ~shared
        positive, negative = as_maps(sum_by_label(values, amounts, block, 2))
        return positive, negative, shared

    def exemplar_of(self, atoms: Indices) -> Array:
        """The index in `exemplars` of each atom's original."""
        return np.asarray(self._exemplar_of[atoms % len(self._x)])

    def pictures_of(self, atoms: Indices) -> Floats:
        """Atoms x channels x rows x columns, each of unit length."""
        values, scale, _, _ = spell_out(self.atoms, atoms)
        return as_maps(values * scale[:, None])

    def _group(self, x: Array, y: Array, positive: Array) -> Indices:
        rows, columns = self._settings.group_rows, self._settings.group_columns
        place = (y * rows / GRID[0]).astype(int) * columns + (x * columns / GRID[1]).astype(int)
        return np.asarray(place + self._places * ~positive, dtype=np.int32)


def shifts(shift_cells: int) -> Array:
    """The shifts of section 2.4, as rows of x and y: none, then some way in each direction."""
    steps = [step for step in range(-shift_cells, shift_cells + 1) if step]
    return np.array([(0, 0), *((step, 0) for step in steps), *((0, step) for step in steps)])


def as_vectors(maps: Array, margin: int = 0) -> Array:
    """Channels x rows x columns, on the last axes, laid out column by column between zeros."""
    *others, channels, rows, columns = maps.shape
    length = columns * _PADDED_ROWS * channels
    vectors = np.zeros((*others, length + 2 * margin), maps.dtype)
    inside = vectors[..., margin : margin + length]
    by_column = inside.reshape(*others, columns, _PADDED_ROWS, channels, copy=False)
    for channel in range(channels):  # NumPy is slow when the innermost loop is this short.
        by_column[..., :rows, channel] = maps[..., channel, :, :].swapaxes(-1, -2)
    return vectors


def as_maps(vectors: Array) -> Array:
    """Undo `as_vectors`."""
    *others, length = vectors.shape
    by_column = vectors.reshape(*others, GRID[1], _PADDED_ROWS, length // (GRID[1] * _PADDED_ROWS))
    return by_column[..., : GRID[0], :].swapaxes(-1, -3)


def _shifted_atoms(signatures: Array, moves: Array, group: Indices, copies: Floats) -> Atoms:
    """In `as_vectors`' layout a shift is an offset, and a mask for what wraps around."""
    channels, (x, y) = signatures.shape[1], moves.T
    steps = (x * _PADDED_ROWS + y) * channels
    margin = int(steps.max())
    patterns = as_vectors(signatures.astype(np.int8), margin)

    def staying(step_x: Array, step_y: Array) -> Array:
        rows, columns = np.indices(GRID)
        rows, columns = rows + step_y[:, None, None], columns + step_x[:, None, None]
        return np.asarray((rows >= 0) & (rows < GRID[0]) & (columns >= 0) & (columns < GRID[1]))

    visible = -as_vectors(np.repeat(staying(-x, -y)[:, None], channels, axis=1).astype(np.int8))
    energy_by_cell = np.einsum("pcyx,pcyx->pyx", signatures, signatures, dtype=np.float32)
    energy = np.tensordot(staying(x, y).astype(np.float32), energy_by_cell, ((1, 2), (1, 2)))
    scale = ((copies > 0) / np.sqrt(np.maximum(energy, 1))).astype(np.float32)
    offset = (margin - steps).astype(np.int32)
    by_value: Array = cv2.transpose(patterns) if len(patterns) else patterns.T.copy()
    return Atoms(patterns, by_value, offset, visible, scale, group, copies)
