"""The sparse group lasso of the paper's equation 2, by working sets.

    minimise 1/2 |D b - s|^2 + sum_g w_g |b_g|_2 + l1 |b|_1

Each round scans the atoms for those that break the optimality conditions, adds the worst to a
small working set, and runs coordinate descent there. Most of a residual lies in few of its values,
so a scan of only those finds nearly the same atoms. A scan of all of them also gives the duality
gap, which bounds the distance to the optimum.

Within the working set, w |b_g| is replaced by the ridge |b_g|^2 / (2 t_g) that touches it
at t_g = |b_g| / w. Unlike a gradient step, a coordinate step does not shrink when hundreds
of atoms are nearly parallel, as shifted copies of one signature are.

An atom may stand for m identical ones. They share its coefficient equally at the optimum,
so it adds |b| to the l1 norm and b^2 / m to its group's squared norm.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array
from gazecast.models.bank.atoms import (
    Atoms,
    Bytes,
    add_row,
    correlate,
    row_product,
    spell_out,
    sum_by_label,
)
from gazecast.models.bank.compiled import Floats, Indices, kernel

_BINS = 512
_NEW_GROUP_SHARE = 0.01
_OVERSHOOT = 1.3
_RESCALING_SWEEPS = 40
_CACHE_LINE_BYTES = 64


class Round(NamedTuple):
    """How hard one round works."""

    scanned: int | None
    """How many of the residual's largest values the scan reads; None for all."""
    newcomers: int
    """The most atoms that join the working set."""
    sweeps: int
    """Passes over the working set."""


class Penalty(NamedTuple):
    """The weights of the two norms."""

    group: Floats
    l1: float


class Solution(NamedTuple):
    """The non-zero coefficients, and how far from the best they can be."""

    atoms: Indices
    coefficients: Floats
    objective: float
    gap: float
    """The optimum is at least `objective * (1 - gap)`. It is 1 unless a full scan proved more."""


def solve(
    atoms: Atoms,
    target: Floats,
    penalty: Penalty,
    rounds: Sequence[Round],
    *,
    among: range,
    gap: float = 0.0,
) -> Solution:
    """Reconstruct `target` from the moves of the patterns `among`, stopping early at `gap`."""
    chosen, coefficients = np.empty(0, np.int32), np.empty(0, np.float32)
    residual, sizes = _aligned_copy(target), np.zeros(len(penalty.group))
    for scanned, newcomers, sweeps in rounds:
        tense, excess = _scan(
            atoms, among.start, among.stop, residual, scanned or len(target), penalty.l1
        )
        if scanned is None:
            objective = _objective(residual, coefficients, sizes, penalty)
            bound = _dual_objective(atoms, tense, excess, penalty, target, residual)
            if objective - bound <= gap * objective:
                return Solution(chosen, coefficients, objective, max(1 - bound / objective, 0.0))
        joining = _worst_violators(atoms, tense, excess, chosen, sizes, penalty.group, newcomers)
        chosen, coefficients, sizes = _improve(
            atoms, chosen, coefficients, joining, penalty, target, residual, sweeps
        )
    return Solution(chosen, coefficients, _objective(residual, coefficients, sizes, penalty), 1.0)


@kernel
def largest(values: Floats, count: int) -> Indices:
    """Return the indices of the `count` largest positive values, ranked to 1/512 of the peak."""
    peak = np.float32(1e-30)
    for value in values:
        peak = max(peak, value)
    gain = np.float32(_BINS) / peak
    in_bin = np.zeros(_BINS + 1, np.int32)
    for value in values:
        if value > 0:
            in_bin[int(value * gain)] += 1
    last_bin, room = _BINS, count
    while last_bin > 0 and in_bin[last_bin] < room:
        room -= in_bin[last_bin]
        last_bin -= 1
    chosen = np.empty(min(count, len(values)), np.int32)
    found = 0
    for i in range(len(values)):
        if values[i] * gain >= last_bin and values[i] > 0:
            if int(values[i] * gain) == last_bin:
                room -= 1
                if room < 0:
                    continue
            chosen[found] = i
            found += 1
    return chosen[:found]


def _aligned_copy(vector: Floats) -> Floats:
    """Descent reads and writes the residual at every step, and far faster in whole cache lines."""
    roomy = np.empty(len(vector) + _CACHE_LINE_BYTES, np.float32)
    start = -roomy.ctypes.data % _CACHE_LINE_BYTES // roomy.itemsize
    copy = roomy[start : start + len(vector)]
    copy[:] = vector
    return copy


def _objective(residual: Floats, coefficients: Floats, sizes: Array, penalty: Penalty) -> float:
    error = np.square(residual, dtype=float).sum() / 2
    return float(error + penalty.group @ sizes + penalty.l1 * np.abs(coefficients).sum(dtype=float))


@kernel
def _scan(
    atoms: Atoms, first: int, last: int, residual: Floats, scanned: int, l1: float
) -> tuple[Indices, Floats]:
    """Return the atoms that the residual pulls on harder than the l1 penalty, and by how much."""
    strength = np.empty_like(residual)
    for k in range(len(residual)):
        strength[k] = np.sqrt(abs(residual[k]))  # Spreads the small values over more bins.
    pull = correlate(atoms, first, last, residual, largest(strength, scanned))
    tense, excess = np.empty(pull.size + 1, np.int32), np.empty(pull.size + 1, np.float32)
    found = np.uint64(0)
    for move in range(len(pull)):
        start = move * len(atoms.patterns) + first
        for i in range(pull.shape[1]):
            beyond = abs(pull[move, i]) - np.float32(l1)
            tense[found], excess[found] = start + i, beyond
            found += np.uint64(beyond > 0)
    return tense[:found], excess[:found]


@kernel
def _worst_violators(
    atoms: Atoms,
    tense: Indices,
    excess: Floats,
    chosen: Indices,
    sizes: Array,
    group_penalty: Floats,
    count: int,
) -> Indices:
    """Return the unused atoms that pull hardest, of groups that are in use or should be."""
    group, copies = atoms.group.ravel(), atoms.copies.ravel()
    strain = np.zeros(len(sizes))
    for i, atom in enumerate(tense):
        strain[group[atom]] += copies[atom] * excess[i] ** 2
    is_open = np.empty(len(sizes), np.bool_)
    for g in range(len(sizes)):
        is_open[g] = sizes[g] > 0 or strain[g] > group_penalty[g] ** 2
    in_use = np.zeros(len(group), np.bool_)
    for atom in chosen:
        in_use[atom] = True
    claim = np.empty(len(tense), np.float32)
    for i, atom in enumerate(tense):
        claim[i] = excess[i] * (is_open[group[atom]] & ~in_use[atom])
    worst = largest(claim, count)
    for j in range(len(worst)):
        worst[j] = tense[worst[j]]
    return worst


def _dual_objective(
    atoms: Atoms, tense: Indices, excess: Floats, penalty: Penalty, target: Floats, residual: Floats
) -> float:
    """A lower bound on the optimum, from the residual shrunk until every group is dual feasible.

    That asks for |soft_threshold(D_g' r, l1)| <= w_g. The left side is convex in the factor, so
    Newton steps approach it from above.
    """
    group, copies, groups = atoms.group.take(tense), atoms.copies.take(tense), len(penalty.group)
    pull, shrink = excess.astype(float) + penalty.l1, 1.0
    while True:
        beyond = np.maximum(shrink * pull - penalty.l1, 0)
        norm = np.sqrt(np.bincount(group, copies * beyond**2, groups))
        if not (over := norm > penalty.group).any():
            break
        slope = np.bincount(group, copies * beyond * pull, groups)[over] / norm[over]
        shrink = max(shrink - ((norm - penalty.group)[over] / slope).max() - 1e-7, 0.0)
    dual = shrink * residual.astype(float)
    return float(dual @ target - dual @ dual / 2)


@kernel
def _improve(
    atoms: Atoms,
    chosen: Indices,
    coefficients: Floats,
    joining: Indices,
    penalty: Penalty,
    target: Floats,
    residual: Floats,
    sweeps: int,
) -> tuple[Indices, Floats, Array]:
    """Return the atoms in use after a round's descent, their coefficients and the groups' norms."""
    working = np.empty(len(chosen) + len(joining), np.int32)
    amounts = np.zeros(len(working), np.float32)
    for j in range(len(chosen)):
        working[j], amounts[j] = chosen[j], coefficients[j]
    for j in range(len(joining)):
        working[len(chosen) + j] = joining[j]
    values, scale, group, copies = spell_out(atoms, working)
    _descend(values, scale, group, copies, amounts, penalty, residual, sweeps)
    sizes = _rescale_groups(values, scale, group, copies, amounts, penalty, target, residual)
    in_use = 0
    for j in range(len(working)):
        working[in_use], amounts[in_use] = working[j], amounts[j]
        in_use += amounts[j] != 0
    return working[:in_use], amounts[:in_use], sizes


@kernel
def _descend(
    values: Bytes,
    scale: Floats,
    group: Indices,
    copies: Floats,
    coefficients: Floats,
    penalty: Penalty,
    residual: Floats,
    sweeps: int,
) -> None:
    """Improve the coefficients of the working set, and the residual, in place."""
    count, threshold = len(values), np.float32(penalty.l1)
    order, ridge = np.arange(count), np.empty(len(penalty.group), np.float32)
    state = 1
    for sweep in range(sweeps):
        sizes = _group_sizes(coefficients, copies, group, len(ridge))
        for g in range(len(ridge)):
            ridge[g] = penalty.group[g] / (sizes[g] or _NEW_GROUP_SHARE / 2**sweep)
        # A fixed order stalls on nearly parallel atoms.
        for turn in range(count - 1):
            state = (state * 1103515245 + 12345) & 0x7FFFFFFF
            other = turn + ((state * (count - turn)) >> 31)
            order[turn], order[other] = order[other], order[turn]
        for j in order:
            present = coefficients[j]
            if present == 0 and sweep % 2:
                continue
            free = row_product(values, j, residual) * scale[j] + present
            shrunk = free - min(max(free, -threshold), threshold)
            best = shrunk * copies[j] / (copies[j] + ridge[group[j]])
            further = present + np.float32(_OVERSHOOT) * (best - present)
            if best * present > 0 and best * further > 0:
                best = further
            if best != present:
                add_row(residual, (present - best) * scale[j], values, j)
                coefficients[j] = best


@kernel
def _rescale_groups(
    values: Bytes,
    scale: Floats,
    group: Indices,
    copies: Floats,
    coefficients: Floats,
    penalty: Penalty,
    target: Floats,
    residual: Floats,
) -> Array:
    """Give each group's coefficients their best common factor, and return the groups' norms.

    Single coordinates are slow to trade one group against another, which is what decides a blob's
    weight, and a ridge never brings a group quite to zero. The penalties are linear in a factor.
    """
    sizes = _group_sizes(coefficients, copies, group, len(penalty.group))
    rank_of, used = np.zeros(len(sizes), np.int32), np.empty(len(sizes), np.int32)
    count = 0
    for g in range(len(sizes)):
        if sizes[g] > 0:
            rank_of[g], used[count] = count, g
            count += 1
    # One to spare, for a working set that has no group in use.
    gain, factor = np.zeros(count + 1), np.ones(count + 1)
    amounts, rank = np.empty(len(values), np.float32), np.empty(len(values), np.int32)
    for j in range(len(values)):
        amounts[j], rank[j] = coefficients[j] * scale[j], rank_of[group[j]]
        gain[rank[j]] -= penalty.l1 * abs(coefficients[j])
    parts, overlap = sum_by_label(values, amounts, rank, count + 1), np.empty((count, count))
    for a in range(count):
        gain[a] += row_product(parts, a, residual) - penalty.group[used[a]] * sizes[used[a]]
        for b in range(a + 1):
            overlap[a, b] = overlap[b, a] = row_product(parts, b, parts[a])

    for _ in range(_RESCALING_SWEEPS):
        for a in range(count):
            step = max(gain[a] / (overlap[a, a] + 1e-30), -factor[a])
            factor[a] += step
            for b in range(count):
                gain[b] -= step * overlap[a, b]

    for j in range(len(values)):
        coefficients[j] *= factor[rank[j]]
    # Rebuilt, so that rounding does not pile up in the residual that certifies the gap.
    for k in range(len(target)):
        residual[k] = target[k]
    for a in range(count):
        add_row(residual, np.float32(-factor[a]), parts, a)
        sizes[used[a]] *= factor[a]
    return sizes


@kernel
def _group_sizes(coefficients: Floats, copies: Floats, group: Indices, groups: int) -> Array:
    sizes = np.zeros(groups)
    for j in range(len(coefficients)):
        sizes[group[j]] += coefficients[j] ** 2 / copies[j]
    for g in range(groups):
        sizes[g] = np.sqrt(sizes[g])
    return sizes
