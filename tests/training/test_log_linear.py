import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp, softmax

from gazecast.training.log_linear import Case, fit_log_linear


def test_true_weights_are_recovered():
    terms, truth = np.random.default_rng(0).normal(size=(5, 3, 200)), np.array([1.5, -0.7, 0.0])
    cases = [Case(own, np.zeros(200), softmax(truth @ own)) for own in terms]
    np.testing.assert_allclose(fit_log_linear(cases, 1e-9 * np.eye(3)), truth, atol=0.02)


@given(st.integers(0, 1000), st.floats(0.01, 3))
def test_the_optimum_is_that_of_a_general_solver(seed, pull):
    random = np.random.default_rng(seed)
    cases = [
        Case(
            random.normal(size=(4, 30)),
            random.normal(size=30),
            random.dirichlet([0.1] * 30),
            weight,
        )
        for weight in (1, 2, 5)
    ]

    def objective(w):
        losses = [-c.weight * c.gaze @ log_softmax(c.offset + w @ c.terms) for c in cases]
        return sum(losses) / 8 + pull * w @ w / 2

    found = fit_log_linear(cases, pull * np.eye(4))
    assert objective(found) < minimize(objective, np.zeros(4)).fun + 2e-4


@given(st.integers(0, 1000))
def test_a_fit_within_bounds_matches_scipy(seed):
    random = np.random.default_rng(seed)
    terms = (random.normal(size=(5, 5)) @ random.normal(size=(5, 60))).astype(np.float32)
    cases = [Case(terms, np.zeros(60, np.float32), random.dirichlet(np.full(60, 0.1)))]
    penalty, low, high = 0.01 * np.eye(5), *np.sort(random.normal(0, 0.3, (2, 5)), axis=0)

    def objective(weights):
        logits = weights @ terms
        return logsumexp(logits) - cases[0].gaze @ logits + weights @ penalty @ weights / 2

    found = fit_log_linear(cases, penalty, bounds=(low, high))
    assert ((low - 1e-9 <= found) & (found <= high + 1e-9)).all()
    assert objective(found) < minimize(objective, low, bounds=np.c_[low, high]).fun + 2e-4
