"""The cheapest way to move mass between the cells of a grid, by the network simplex method.

A plan is a spanning tree over the cells that give, the cells that take, and a root through which
all mass flows at first, at a prohibitive cost. Mass always flows out of a giver and into a taker,
so a node's kind tells which way the link to its parent runs. Distances are looked up by offset,
so memory grows with the cells and not with their pairs.

OpenCV's `EMD` is no substitute: from about 500 cells on it stops short, by 10% and more at 2,000.
"""

import math
from typing import NamedTuple

import numpy as np

from gazecast.arrays import Array
from gazecast.models.bank.compiled import kernel

_NONE = -1
_LEAST_SAVING = 1e-9


class _Grid(NamedTuple):
    """The givers come first, then the takers; the root is the node after them."""

    row: Array
    column: Array
    givers: int
    distances: Array
    """By rows apart and columns apart."""


class _Tree(NamedTuple):
    parent: Array
    flow: Array
    """Along the link to the parent."""
    price: Array
    """Falls by a link's distance in the direction of its flow."""
    depth: Array
    child: Array
    sibling: Array


def least_transport(surplus: Array) -> float:
    """The least mass times distance, in cells, that levels a 2-D array whose sum is zero."""
    gives, takes = np.argwhere(surplus > 0), np.argwhere(surplus < 0)
    if not (len(gives) and len(takes)):
        return 0.0
    row, column = np.concatenate([gives, takes]).T.copy()
    distances = np.hypot(*np.indices(surplus.shape))
    root = len(row)
    tree = _Tree(
        parent=np.append(np.full(root, root), _NONE),
        flow=np.append(np.abs(surplus[row, column]), 0.0),
        price=np.append(np.sign(surplus[row, column]) * distances.max(), 0.0),
        depth=np.append(np.ones(root, np.int64), 0),
        child=np.append(np.full(root, _NONE), 0),
        sibling=np.append(np.arange(1, root), [_NONE, _NONE]),
    )
    _improve(_Grid(row, column, len(gives), distances), tree)
    node = np.flatnonzero(tree.parent[:root] != root)
    parent = tree.parent[node]
    return float(tree.flow[node] @ np.hypot(row[node] - row[parent], column[node] - column[parent]))


@kernel
def _improve(grid: _Grid, tree: _Tree) -> None:
    """Bring in the best link of a few givers at a time, until no giver has one that saves."""
    nodes = len(grid.row)
    at_once = math.ceil(math.sqrt(grid.givers / (nodes - grid.givers)))
    giver, fruitless = 0, 0
    pending = np.empty(nodes, np.int64)
    while fruitless < grid.givers:
        best_saving, best_giver, best_taker = _LEAST_SAVING, _NONE, _NONE
        for _ in range(at_once):
            giver = (giver + 1) % grid.givers
            for taker in range(grid.givers, nodes):
                saving = tree.price[giver] - tree.price[taker] - _distance(grid, giver, taker)
                if saving > best_saving:
                    best_saving, best_giver, best_taker = saving, giver, taker
        if best_giver == _NONE:
            fruitless += at_once
        else:
            fruitless = 0
            _reprice(grid, tree, _exchange(grid, tree, best_giver, best_taker), pending)


@kernel
def _distance(grid: _Grid, first: int, second: int) -> float:
    down, across = grid.row[first] - grid.row[second], grid.column[first] - grid.column[second]
    return float(grid.distances[abs(down), abs(across)])


@kernel
def _exchange(grid: _Grid, tree: _Tree, giver: int, taker: int) -> int:
    """Link two nodes, and cut the link of their cycle that runs dry. Returns the moved branch."""
    # Of links that run dry together, the last along the cycle goes. That rules out endless loops.
    left, right, left_dry, right_dry = giver, taker, _NONE, _NONE
    while left != right:
        if tree.depth[left] >= tree.depth[right]:
            if left < grid.givers and (left_dry == _NONE or tree.flow[left] < tree.flow[left_dry]):
                left_dry = left
            left = tree.parent[left]
        else:
            if right >= grid.givers and (
                right_dry == _NONE or tree.flow[right] <= tree.flow[right_dry]
            ):
                right_dry = right
            right = tree.parent[right]
    on_right = left_dry == _NONE or (
        right_dry != _NONE and tree.flow[right_dry] <= tree.flow[left_dry]
    )
    dry, branch, anchor = (right_dry, taker, giver) if on_right else (left_dry, giver, taker)
    amount = tree.flow[dry]
    for node, sign in ((giver, 1.0), (taker, -1.0)):
        while node != left:
            tree.flow[node] += sign * (-amount if node < grid.givers else amount)
            node = tree.parent[node]
    node = branch
    while anchor != dry:
        old_parent, old_flow = tree.parent[node], tree.flow[node]
        _hang(tree, node, anchor)
        tree.flow[node] = amount
        node, anchor, amount = old_parent, node, old_flow
    return branch


@kernel
def _hang(tree: _Tree, node: int, parent: int) -> None:
    elder = tree.child[tree.parent[node]]
    if elder == node:
        tree.child[tree.parent[node]] = tree.sibling[node]
    else:
        while tree.sibling[elder] != node:
            elder = tree.sibling[elder]
        tree.sibling[elder] = tree.sibling[node]
    tree.parent[node], tree.sibling[node], tree.child[parent] = parent, tree.child[parent], node


@kernel
def _reprice(grid: _Grid, tree: _Tree, branch: int, pending: Array) -> None:
    pending[0], count = branch, 1
    while count:
        count -= 1
        node = pending[count]
        parent = tree.parent[node]
        distance = _distance(grid, node, parent)
        tree.price[node] = tree.price[parent] + (distance if node < grid.givers else -distance)
        tree.depth[node] = tree.depth[parent] + 1
        child = tree.child[node]
        while child != _NONE:
            pending[count], count, child = child, count + 1, tree.sibling[child]
