"""A dictionary's atoms, kept as patterns and the moves that shift them, and products with them.

No atom is stored. Each is a window on a pattern's row, so a bank takes the memory of its
exemplars however many shifts it has.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gazecast.models.bank.compiled import Floats, Indices, kernel

type Bytes = NDArray[np.int8]


class Atoms(NamedTuple):
    """Atom `move * len(patterns) + pattern` has unit length, and is

    `patterns[pattern, offset[move] :][:length] & visible[move]` times `scale[move, pattern]`.
    """

    patterns: Bytes
    by_value: Bytes
    """`patterns` transposed, which lets a scan skip values."""
    offset: Indices
    visible: Bytes
    """Moves x length: all bits set, or 0 where a shift brings in what lies beyond the map."""
    scale: Floats
    """Moves x patterns, as are the next two. It is 0 for an atom that is left out."""
    group: Indices
    copies: Floats
    """How many identical atoms each stands for."""


@kernel
def spell_out(atoms: Atoms, chosen: Indices) -> tuple[Bytes, Floats, Indices, Floats]:
    """Return the chosen atoms' 8-bit values, one a row, and their scales, groups and copies."""
    count, length = len(chosen), atoms.visible.shape[1]
    values, group = np.empty((count, length), np.int8), np.empty(count, np.int32)
    scale, copies = np.empty(count, np.float32), np.empty(count, np.float32)
    for j in range(count):
        move, pattern = divmod(chosen[j], len(atoms.patterns))
        window, visible = atoms.patterns[pattern, atoms.offset[move] :], atoms.visible[move]
        for k in range(length):
            values[j, k] = window[k] & visible[k]
        scale[j], group[j] = atoms.scale[move, pattern], atoms.group[move, pattern]
        copies[j] = atoms.copies[move, pattern]
    return values, scale, group, copies


@kernel
def correlate(atoms: Atoms, first: int, last: int, vector: Floats, places: Indices) -> Floats:
    """Return moves x patterns `first` to `last`: each atom's product with `vector` at `places`."""
    count = last - first
    products = np.zeros((len(atoms.offset), count), np.float32)
    factor, row = np.zeros(len(places) + 8, np.float32), np.zeros(len(places) + 8, np.uint64)
    values, start = atoms.by_value, np.uint64(first)
    for move in range(len(atoms.offset)):
        for p, k in enumerate(places):
            factor[p], row[p] = vector[k] * -atoms.visible[move, k], k + atoms.offset[move]
        # Eight places at a time, or storing the sums would take longer than making them.
        for p in range(0, len(places), 8):
            f0, f1, f2, f3, f4, f5, f6, f7 = factor[p : p + 8]
            r0, r1, r2, r3, r4, r5, r6, r7 = row[p : p + 8]
            for i in range(count):
                at = start + np.uint64(i)
                products[move, i] += (
                    f0 * np.float32(values[r0, at])
                    + f1 * np.float32(values[r1, at])
                    + f2 * np.float32(values[r2, at])
                    + f3 * np.float32(values[r3, at])
                    + f4 * np.float32(values[r4, at])
                    + f5 * np.float32(values[r5, at])
                    + f6 * np.float32(values[r6, at])
                    + f7 * np.float32(values[r7, at])
                )
        scale = atoms.scale[move, first:last]
        for i in range(count):
            products[move, i] *= scale[i]
    return products


@kernel
def sum_by_label(values: Bytes, factor: Floats, label: Indices, labels: int) -> Floats:
    """Return, for each label, the sum of the rows of `values` that have it, times their factors."""
    sums = np.zeros((labels, values.shape[1]), np.float32)
    for j in range(len(values)):
        if factor[j] != 0:
            add_row(sums[label[j]], factor[j], values, j)
    return sums


@kernel
def have_twins(
    values: Bytes, scale: Floats, side: NDArray[np.bool_], similarity: float, period: int
) -> NDArray[np.bool_]:
    """Return which atoms have a product above `similarity` with an atom of the other side.

    The lengths of two atoms' interleaved parts bound their product, and rule most pairs out.
    """
    count, length = values.shape
    parts = np.zeros((count, period), np.float32)
    for j in range(count):
        for start in range(0, length, period):
            stretch = values[j, start : start + period]
            for k in range(period):
                parts[j, k] += np.float32(stretch[k]) ** 2
        for k in range(period):
            parts[j, k] = np.sqrt(parts[j, k]) * scale[j]
    twinned = np.zeros(count, np.bool_)
    for a in range(count):
        for b in range(count if side[a] else 0):
            if side[b] or row_product(parts, b, parts[a]) <= similarity:
                continue
            if row_product(values, b, values[a]) * scale[a] * scale[b] > similarity:
                twinned[a] = twinned[b] = True
    return twinned


@kernel
def row_product(rows: Bytes | Floats, row: int | np.integer, vector: Bytes | Floats) -> np.float32:
    """Return the inner product of one row with `vector`."""
    total = np.float32(0)
    for k in range(len(vector)):
        total += np.float32(rows[row, k]) * np.float32(vector[k])
    return total


@kernel
def add_row(total: Floats, factor: np.float32, rows: Bytes | Floats, row: int | np.integer) -> None:
    """Add `factor` times one row to `total`."""
    for k in range(len(total)):
        total[k] += factor * np.float32(rows[row, k])
