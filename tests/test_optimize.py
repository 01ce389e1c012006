import numpy as np
import pytest
from scipy import optimize

from gazecast.optimize import minimize


def valley(place):
    return 1 + optimize.rosen(place), optimize.rosen_der(place)


def test_it_finds_the_bottom_of_rosenbrocks_valley():
    loss, place = minimize(valley, np.full(4, 1.5))
    assert loss == pytest.approx(1, rel=1e-5)
    assert place == pytest.approx(1, abs=0.01)


def test_a_coarsely_rounded_loss_gives_the_best_place_seen():
    loss, _ = minimize(lambda x: (round(valley(x)[0], 2), valley(x)[1]), np.zeros(4))
    assert loss < 1.1


@pytest.mark.parametrize("kind", [RuntimeError, KeyboardInterrupt])
def test_a_failure_in_the_loss_is_not_swallowed(kind):
    calls = iter(range(3))

    def failing(place):
        if next(calls, None) is None:
            raise kind
        return valley(place)

    with pytest.raises(kind):
        minimize(failing, np.zeros(4))
