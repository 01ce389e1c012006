import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.analysis.intervals import measured_models, shipped_margins
from gazecast.analysis.trials import Trials, fit_margins, looks_at, pooled, try_usual_regions


def coverage(margins, trials):
    low, high = margins.interval(trials.predicted, trials.area)
    return ((low <= trials.recorded) & (trials.recorded <= high)).mean()


@pytest.mark.parametrize("fixations", [40, 400])
def test_fitted_intervals_cover_fresh_binomial_counts(fixations):
    def trials(seed):
        random = np.random.default_rng(seed)
        shares, areas = random.uniform(0.05, 0.9, (2, 5000))
        return Trials(shares, areas, random.binomial(fixations, shares) / fixations)

    margins = fit_margins(trials(0))
    assert coverage(margins, trials(1)) == pytest.approx(0.9, abs=0.02)
    low, high = margins.interval(np.array(0.5), np.array(0.3))
    assert high - low == pytest.approx(2 * 1.645 * 0.5 / fixations**0.5, rel=0.1)


@given(st.floats(0, 1), st.floats(0, 1))
def test_every_shipped_interval_holds_its_share(share, area):
    for model in measured_models().values():
        for margins in model.margins.values():
            low, high = margins.interval(np.array(share), np.array(area))
            assert 0 <= low <= share + 1e-12 and share - 1e-12 <= high <= 1


@pytest.mark.parametrize("name", measured_models())
def test_shipped_margins_belong_to_the_shipped_model(name):
    assert gazecast.load(name).digest() == measured_models()[name].digest, (
        "run recipes/region_margins.py"
    )


def test_other_settings_have_no_margins():
    assert shipped_margins(gazecast.load("gamma"))
    assert not shipped_margins(gazecast.load("gamma", alpha=2))


def test_intervals_cover_recorded_gaze(data):
    model, random = gazecast.load(), np.random.default_rng(0)
    stimuli = gazecast.load_study(data / "osie").split("validation")[:60]
    trials = pooled(try_usual_regions(looks_at([model], one)[0], random) for one in stimuli)
    assert 0.85 <= coverage(shipped_margins(model)["still"], trials) <= 0.95
