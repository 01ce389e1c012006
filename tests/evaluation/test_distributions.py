import numpy as np
import pytest
from scipy import stats

from gazecast.evaluation.distributions import normal_below, signed_rank_tail, student_margin


@pytest.mark.parametrize("alpha", [0.1, 0.05, 0.001])
@pytest.mark.parametrize("degrees", [1, 2, 3, 9, 40, 41, 500, 10**6])
def test_students_margin(degrees, alpha):
    expected = stats.t.isf(alpha / 2, degrees)
    assert student_margin(degrees, alpha) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("z", [-18, -1.96, 0, 3])
def test_the_normal_keeps_its_digits_far_out(z):
    assert normal_below(z) == pytest.approx(stats.norm.cdf(z), rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("count", "decimals"), [(1, 9), (7, 9), (50, 9), (51, 9), (700, 9), (9, 0), (90, 0)]
)
def test_the_signed_rank_tail_with_and_without_ties(count, decimals):
    differences = np.random.default_rng(count).normal(0.8, 2, count).round(decimals)
    differences = differences[differences != 0]
    expected = stats.wilcoxon(differences).pvalue
    assert min(2 * signed_rank_tail(differences), 1) == pytest.approx(expected, rel=1e-9, abs=0)
