import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from gazecast.errors import GazecastError
from gazecast.models.bank import equations
from gazecast.models.bank.atoms import correlate
from gazecast.models.bank.dictionary import Dictionary, as_vectors, shifts
from gazecast.models.bank.exemplars import Exemplars, quantise
from gazecast.models.bank.settings import BankSettings

Y, X = np.mgrid[:15, :20] + 0.5
BOTH_MODES = pytest.mark.parametrize("exact", [False, True], ids=["default", "exact"])


def pattern(x, y, *strengths):
    bell = np.exp(-((X - x) ** 2 + (Y - y) ** 2) / 6)
    return np.float32([strength * bell for strength in strengths])


def exemplars(*rows):
    """From rows of x, y, a strength a channel, and whether people looked there."""
    count = len(rows)
    return Exemplars(
        signature=quantise(np.stack([pattern(x, y, *strengths) for x, y, strengths, _ in rows])),
        channel=np.zeros(count, np.int32),
        centre=np.float32([row[:2] for row in rows]),
        positive=np.array([row[3] for row in rows]),
        copies=np.ones(count, np.int32),
        stimulus=np.full(count, "clip"),
        time_s=np.zeros(count, np.float32),
    )


def weigh(stored, x, y, strengths, **settings):
    settings, signature = BankSettings(**{"shift_cells": 3} | settings), pattern(x, y, *strengths)
    signature /= np.linalg.norm(signature)
    return equations.weigh(signature, x, Dictionary(stored, settings), settings.epsilon)


MOVING_WINS = exemplars((5, 7, (0, 1), True), (5, 7, (1, 0), False))


@BOTH_MODES
@pytest.mark.parametrize(
    ("x", "y"), [(5, 7), (8, 7), (5, 4), (15, 7)], ids=["same", "right", "up", "mirrored"]
)
def test_a_blob_is_weighed_as_its_shifted_or_mirrored_exemplar_was(exact, x, y):
    assert weigh(MOVING_WINS, x, y, (0, 1), exact=exact).weight > 10
    assert weigh(MOVING_WINS, x, y, (1, 0), exact=exact).weight < 0.1


def test_without_shifts_a_moved_blob_is_not_recognised():
    assert weigh(MOVING_WINS, 8, 7, (0, 1), shift_cells=0).weight < 1.5


@BOTH_MODES
def test_the_weight_is_the_ratio_of_what_each_block_leaves_unexplained(exact):
    verdict = weigh(MOVING_WINS, 5, 7, (0.6, 0.8), exact=exact, epsilon=0.05)
    assert (verdict.positive_error, verdict.negative_error) == pytest.approx((0.6, 0.8), abs=0.01)
    assert verdict.weight == pytest.approx(0.8 / 0.65, abs=0.02)


@BOTH_MODES
def test_atoms_that_both_blocks_hold_are_ignored(exact):
    ambiguous = exemplars((5, 7, (1, 0.2, 0), True), (5, 7, (1, 0, 0.2), False))
    query = (ambiguous, 5, 7, (1, 0.15, 0.05))
    ruled = weigh(*query, exact=exact, shift_cells=0)
    unruled = weigh(*query, exact=exact, shift_cells=0, shared_similarity=2)
    assert ruled.shared.tolist() == [True, True]
    assert ruled.weight == pytest.approx(1, abs=0.02)
    assert unruled.weight > 1.3


def atoms_in_use(dictionary):
    return np.flatnonzero(dictionary.atoms.scale).astype(np.int32)


def test_atoms_are_the_moved_exemplars_in_groups_by_block_and_place():
    stored = exemplars((1.5, 7, (1, 0.5), True), (11, 2, (0.2, 1), False))
    dictionary = Dictionary(stored, BankSettings(shift_cells=3, lambda1=0.1))
    expected = [
        ndimage.shift(signature[..., ::way].astype(float), (0, dy, dx), order=0)
        for signature, (x, y) in zip(stored.signature, stored.centre, strict=True)
        for way in (1, -1)
        for dx, dy in shifts(3)
        if 0 <= (way * x) % 20 + dx < 20 and 0 <= y + dy < 15
    ]
    # Of the paper's 26 each, shifts that take a blob off the grid are left out.
    used = atoms_in_use(dictionary)
    assert len(used) == len(expected) == 22 + 24
    found = dictionary.pictures_of(used)
    for atom in expected:
        assert np.abs(found - atom / np.linalg.norm(atom)).max(axis=(1, 2, 3)).min() < 1e-6

    group = dictionary.atoms.group.take(used)
    np.testing.assert_array_equal(group < 12, stored.positive[dictionary.exemplar_of(used)])
    assert set(group[group < 12]) == {0, 3, 4, 7, 8, 11}
    sizes = np.bincount(group, minlength=24)
    np.testing.assert_allclose(dictionary.penalty.group[sizes > 0], 0.1 * sizes[sizes > 0] ** 0.5)


def test_even_groups_favour_the_block_that_is_common_at_a_place():
    here = [(2, 2, (1, 0.1), True)] * 6 + [(2, 2, (1, 0), False)]
    elsewhere = [(7, 12, (1, 0), True)] + [(7, 12, (1, 0), False)] * 6
    query = (exemplars(*here, *elsewhere), 2, 2, (1, 0))
    plain, even = (
        weigh(
            *query, shift_cells=0, shared_similarity=2, lambda1=0.02, exact=True, even_groups=even
        )
        for even in (False, True)
    )
    assert plain.weight < 0.5
    assert even.weight > 2


def random_exemplars(random, count):
    places = random.uniform((0, 0), (20, 15), (count, 2))
    return exemplars(*((x, y, random.random(3) ** 2, random.random() < 0.5) for x, y in places))


@given(st.integers(0, 10_000), st.integers(0, 5))
def test_a_scan_gives_each_atoms_product_at_the_places_asked_for(seed, shift_cells):
    random = np.random.default_rng(seed)
    dictionary = Dictionary(random_exemplars(random, 9), BankSettings(shift_cells=shift_cells))
    vector = as_vectors(random.normal(size=(3, 15, 20)).astype(np.float32))
    places = random.choice(len(vector), random.integers(200), replace=False).astype(np.int32)
    every = np.arange(dictionary.atoms.scale.size, dtype=np.int32)
    expected = as_vectors(dictionary.pictures_of(every))[:, places] @ vector[places]
    found = correlate(dictionary.atoms, 2, 15, vector, places)
    np.testing.assert_allclose(found, expected.reshape(-1, 18)[:, 2:15], atol=1e-5)


@given(st.integers(0, 10_000), st.floats(0.5, 0.99))
def test_shared_atoms_are_all_those_with_a_twin_in_the_other_block(seed, similarity):
    stored = random_exemplars(np.random.default_rng(seed), 150)
    dictionary = Dictionary(stored, BankSettings(shared_similarity=similarity))
    solution = dictionary.solve(pattern(10, 7, 0.2, 0.2, 0.1), 10)
    chosen = as_vectors(dictionary.pictures_of(solution.atoms))
    positive = stored.positive[dictionary.exemplar_of(solution.atoms)]
    likeness = (chosen @ chosen.T * (positive[:, None] != positive)).max(axis=1)
    clear = np.abs(likeness - similarity) > 1e-5
    shared = dictionary.by_block(solution)[2]
    np.testing.assert_array_equal(shared[clear], (likeness > similarity)[clear])


@BOTH_MODES
def test_an_empty_dictionary_is_neutral(exact):
    verdict = weigh(MOVING_WINS[np.arange(0)], 5, 7, (0, 1), exact=exact)
    assert verdict.weight == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", ["signature", "centre", "copies"])
def test_arrays_that_do_not_fit_together_are_refused(name):
    arrays = MOVING_WINS.arrays()
    with pytest.raises(GazecastError, match="damaged"):
        Exemplars.from_arrays({**arrays, name: arrays[name][:1]}, channels=2)
