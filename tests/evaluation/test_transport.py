import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import optimize, sparse, spatial

from gazecast.evaluation.transport import least_transport


def by_linear_programming(surplus):
    gives, takes = np.argwhere(surplus > 0), np.argwhere(surplus < 0)
    sums = sparse.vstack(
        [
            sparse.kron(sparse.eye(len(gives)), np.ones((1, len(takes)))),
            sparse.kron(np.ones((1, len(gives))), sparse.eye(len(takes))),
        ]
    )
    amounts = np.append(surplus[surplus > 0], -surplus[surplus < 0])
    return optimize.linprog(
        spatial.distance.cdist(gives, takes).ravel(), None, None, sums, amounts
    ).fun


@settings(deadline=None)
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(0, 2)))
def test_ties_everywhere_do_not_mislead_it(counts):
    surplus = (counts - counts[::-1, ::-1]).astype(float)
    expected = by_linear_programming(surplus) if surplus.any() else 0
    assert least_transport(surplus) == pytest.approx(expected)


def test_it_is_exact_on_the_cells_of_an_800_by_600_picture():
    surplus = np.random.default_rng(0).random((19, 25))
    surplus -= surplus.mean()
    assert least_transport(surplus) == pytest.approx(by_linear_programming(surplus), rel=1e-8)


def test_a_shift_of_a_full_hd_map_costs_its_length():
    mass = np.pad(np.random.default_rng(0).random((28, 52)), ((3, 3), (4, 4)))
    shifted = np.roll(mass, (3, 4), axis=(0, 1))
    assert least_transport(mass - shifted) == pytest.approx(5 * mass.sum(), rel=1e-8)
