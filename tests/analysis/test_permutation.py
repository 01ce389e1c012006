import numpy as np
import pytest
from scipy import stats

from gazecast.analysis import permutation
from gazecast.analysis.permutation import SceneGaze, design_of, permutation_test

DESIGNS = {
    "between": np.eye(2, dtype=bool)[[0] * 5 + [1] * 9],
    "within": np.ones((10, 2), bool),
    "mixed": np.array([[1, 1]] * 5 + [[1, 0]] * 4 + [[0, 1]] * 4, bool),
}


def run(met, random, effect=0.0):
    """Observers differ from each other three times as much as from themselves."""
    observer, level = np.nonzero(met)
    habits, samples = 3 * random.normal(size=(len(met), 6)), []
    for _ in range(3):
        values = habits[observer] + random.normal(size=(len(observer), 6)) + effect * level[:, None]
        samples.append(SceneGaze(observer, level == 1, values, values[:, :2], np.arange(2)))
    return permutation_test(samples, met, 2, random), samples


@pytest.mark.parametrize("design", DESIGNS)
def test_one_in_twenty_null_comparisons_is_significant(design, monkeypatch):
    monkeypatch.setattr(permutation, "PERMUTATIONS", 99)
    random = np.random.default_rng(0)
    found = [run(DESIGNS[design], random)[0] for _ in range(600)]
    p = np.array([[f.overall, f.scenes[1].min(), f.regions[1].min()] for f in found])
    assert design_of(DESIGNS[design]) == design
    assert (p <= 0.05).mean(axis=0) == pytest.approx([0.05] * 3, abs=0.025)


def test_pairing_finds_a_change_that_is_small_beside_the_observers_differences():
    assert run(DESIGNS["within"], np.random.default_rng(0), effect=0.7)[0].overall < 0.01


@pytest.mark.parametrize(("design", "kind"), [("between", "independent"), ("within", "samples")])
def test_a_region_gets_the_p_of_scipys_exact_test(design, kind):
    found, samples = run(DESIGNS[design], np.random.default_rng(3), effect=0.3)
    shares, second = np.mean([s.shares[:, 0] for s in samples], axis=0), samples[0].is_second
    exact = stats.permutation_test(
        (shares[second], shares[~second]),
        lambda a, b, axis: abs(a.mean(axis) - b.mean(axis)),
        permutation_type=kind,
        alternative="greater",
    )
    assert found.regions[0, 0] == pytest.approx(exact.pvalue, abs=0.03)
