import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skglm.datafits import QuadraticGroup
from skglm.penalties import WeightedL1GroupL2
from skglm.solvers import GroupBCD

from gazecast.models.bank.atoms import Atoms
from gazecast.models.bank.lasso import Penalty, Round, largest, solve

GAP = 1e-4
EXACT = [Round(None, 16 * (1 + finished // 3), 24) for finished in range(300)]


def atoms_of(codes, group, copies=None):
    """Patterns that are never moved."""
    codes = np.asarray(codes, np.int8)
    scale = 1 / np.linalg.norm(codes.astype(np.float32), axis=1)
    copies = np.ones(len(codes)) if copies is None else copies
    unmoved = np.zeros(1, np.int32), np.full((1, codes.shape[1]), -1, np.int8)
    about = scale[None], np.array([group], np.int32), np.array([copies], np.float32)
    return Atoms(codes, codes.T.copy(), *unmoved, *about)


def problem(seed, count=120, length=30, groups=6):
    """Atoms that are much alike, as signatures are."""
    random = np.random.default_rng(seed)
    shared = random.normal(size=length)
    codes = np.clip(20 * (shared + random.normal(size=(count, length))), -127, 127)
    target = shared + random.normal(size=length)
    atoms = atoms_of(codes, np.arange(count) * groups // count)
    return atoms, (target / np.linalg.norm(target)).astype(np.float32)


def run(atoms, target, penalty, l1, rounds=EXACT, gap=GAP):
    penalty, among = Penalty(np.asarray(penalty, np.float32), l1), range(len(atoms.patterns))
    solution = solve(atoms, target, penalty, rounds, among=among, gap=gap)
    dense = np.zeros(len(among))
    dense[solution.atoms] = solution.coefficients
    return solution, dense


def matrix(atoms):
    return atoms.patterns.T * atoms.scale.astype(float)


def objective(atoms, target, penalty, l1, coefficients):
    norms = np.sqrt(np.bincount(atoms.group[0], coefficients**2, len(penalty)))
    error = matrix(atoms) @ coefficients - target
    return error @ error / 2 + norms @ penalty + l1 * np.abs(coefficients).sum()


def by_skglm(atoms, target, penalty, l1):
    count = len(atoms.patterns)
    starts = np.searchsorted(atoms.group[0], np.arange(len(penalty) + 1)).astype(np.int32)
    indices = np.arange(count, dtype=np.int32)
    # skglm divides the squared error by the number of rows.
    terms = WeightedL1GroupL2(1 / len(target), penalty, np.full(count, l1), starts, indices)
    solver = GroupBCD(tol=1e-10, ws_strategy="fixpoint")
    design = np.asfortranarray(matrix(atoms))
    return solver.solve(design, target.astype(float), QuadraticGroup(starts, indices), terms)[0]


@pytest.mark.parametrize(
    ("seed", "lambda1", "l1"),
    [(0, 0.02, 0.02), (1, 0.2, 0.005), (2, 0.005, 0.1), (3, 0.4, 0.05)],
    ids=["balanced", "mostly group", "mostly l1", "few groups survive"],
)
def test_agrees_with_skglm(seed, lambda1, l1):
    atoms, target = problem(seed)
    penalty = lambda1 * np.linspace(0.8, 1.2, 6)
    reference = by_skglm(atoms, target, penalty, l1)
    optimum = objective(atoms, target, penalty, l1, reference)

    solution, coefficients = run(atoms, target, penalty, l1)

    assert solution.gap <= GAP
    assert solution.objective == pytest.approx(optimum, rel=2e-4)
    np.testing.assert_allclose(coefficients, reference, atol=3e-3)


@given(st.integers(0, 10_000), st.floats(0.003, 0.5), st.floats(0.003, 0.3), st.floats(0.001, 1))
def test_the_gap_bounds_the_optimum_however_early_the_solver_stops(seed, lambda1, l1, gap):
    atoms, target = problem(seed)
    penalty = np.full(6, lambda1)
    best, _ = run(atoms, target, penalty, l1)
    rough, coefficients = run(atoms, target, penalty, l1, gap=gap)

    assert best.gap <= GAP
    assert rough.gap <= gap
    assert rough.objective == pytest.approx(
        objective(atoms, target, penalty, l1, coefficients), rel=1e-4
    )
    assert rough.objective * (1 - rough.gap) <= best.objective * (1 + 1e-5)


def test_a_scan_of_the_largest_values_comes_close_but_proves_nothing():
    atoms, target = problem(6)
    best, _ = run(atoms, target, np.full(6, 0.05), 0.02)
    quick, _ = run(atoms, target, np.full(6, 0.05), 0.02, [Round(15, 40, 6)] * 4)
    assert best.objective * (1 - GAP) <= quick.objective < best.objective * 1.05
    assert quick.gap == 1


def test_orthogonal_atoms_give_the_closed_form():
    target = np.array([0.8, -0.5, 0.05, 0.2], np.float32)
    _, coefficients = run(atoms_of(100 * np.eye(4), [0, 0, 0, 1]), target, [0.2, 0.2], 0.1)
    soft = np.array([0.7, -0.4, 0, 0])
    np.testing.assert_allclose(coefficients, soft * (1 - 0.2 / np.linalg.norm(soft)), atol=1e-3)
    assert coefficients[2] == coefficients[3] == 0


def test_an_atom_with_copies_acts_as_that_many_atoms():
    atoms, target = problem(4, count=40)
    copies = np.random.default_rng(0).integers(1, 6, 40)
    original = np.repeat(np.arange(40), copies)
    repeated = atoms_of(atoms.patterns[original], atoms.group[0, original])
    penalty = np.full(6, 0.1)

    merged, totals = run(atoms_of(atoms.patterns, atoms.group[0], copies), target, penalty, 0.02)
    spelled_out, parts = run(repeated, target, penalty, 0.02)

    assert merged.objective == pytest.approx(spelled_out.objective, rel=2e-4)
    np.testing.assert_allclose(totals, np.bincount(original, parts), atol=3e-3)


def test_a_penalty_above_every_correlation_selects_nothing():
    atoms, target = problem(5)
    solution, _ = run(atoms, target, np.full(6, 0.01), 1.0)
    assert len(solution.atoms) == 0
    assert solution.objective == pytest.approx(0.5)


@given(st.lists(st.floats(-1, 1, width=32, allow_subnormal=False), max_size=60), st.integers(1, 70))
def test_largest_keeps_the_top_positive_values(values, count):
    values = np.array(values, np.float32)
    chosen = largest(values, count)
    assert len(set(chosen)) == len(chosen) == min(count, (values > 0).sum())
    assert np.delete(values, chosen).max(initial=0) <= values[chosen].min(initial=1) + 1 / 512
