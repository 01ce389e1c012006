import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.analysis.changes import ChangeErrors, change_errors, log_odds, usual_width
from gazecast.analysis.intervals import measured_models
from gazecast.analysis.likeness import Unlikeness, Version, unlikeness
from gazecast.analysis.order import first_looks, likeliest_order
from gazecast.analysis.shapes import Box
from gazecast.analysis.wording import change_figures, ordinal
from gazecast.models.steady import shifted
from gazecast.prediction import Prediction

from scenes import photo

MARGINS = measured_models()["neural"].margins["still"]
SHARES = st.floats(0, 1)


def interval(before, after, inside=1.0, elsewhere=0.0, margins=MARGINS):
    unlike = Unlikeness(np.array([inside]), np.array([elsewhere]))
    return np.ravel(
        change_errors().interval(np.array([before]), np.array([after]), unlike, margins)
    )


def test_the_interval_covers_changes_whose_errors_are_as_assumed():
    random, count = np.random.default_rng(5), 1500
    errors = ChangeErrors(0.5, (0.01, 0.08, 0, 0), usual_width(MARGINS))
    predicted = random.uniform(0.05, 0.4, (2, count))
    wrong = random.multivariate_normal([0, 0], [[0.25, 0.205], [0.205, 0.25]], count).T
    true = np.diff(1.01 / (1 + np.exp(-log_odds(predicted) - wrong)), axis=0)[0]
    low, high = errors.interval(*predicted, Unlikeness(np.ones(count), np.zeros(count)), MARGINS)
    assert ((low <= true) & (true <= high)).mean() == pytest.approx(0.9, abs=0.025)


@given(SHARES, SHARES, SHARES, SHARES)
def test_swapping_the_versions_swaps_the_ends(before, after, inside, elsewhere):
    low, high = interval(before, after, inside, elsewhere)
    assert -1 <= low <= after - before <= high <= 1
    assert interval(after, before, inside, elsewhere) == pytest.approx([-high, -low])


def test_what_widens_an_interval():
    usual = np.ptp(interval(0.1, 0.12, 0.2, 0.1))
    assert np.ptp(interval(0.01, 0.012, 0.2, 0.1)) < usual / 3
    assert usual < np.ptp(interval(0.1, 0.12, 1, 0.1)) < np.ptp(interval(0.1, 0.12, 1, 1))
    assert usual < np.ptp(
        interval(0.1, 0.12, 0.2, 0.1, measured_models()["center"].margins["still"])
    )
    assert interval(0.1, 0.6, 0, 0)[0] == 0


def test_unlikeness_finds_the_edit_and_forgives_a_shift():
    image, flat = photo(width=640, height=480), np.full((6, 8), 1 / 48, np.float32)
    edited = image.copy()
    edited[100:220, 100:260] = 0, 255, 0
    boxes = [Box("", 100, 100, 160, 120), Box("", 400, 300, 100, 100)]

    def against(other, shapes=boxes):
        page = Prediction(flat, flat, 640, 480)
        return unlikeness(Version(image, page, boxes), Version(other, page, shapes))

    inside, elsewhere = against(edited)
    assert inside == pytest.approx([1, 0], abs=0.02)
    assert elsewhere == pytest.approx([0, 1 / 16], abs=0.02)
    assert not np.any(against(shifted(image, 7, -12)))
    assert against(image, boxes[::-1]).inside.tolist() == [1, 1]


def test_each_place_goes_to_the_region_that_most_reach_first():
    paths = ["abc", "abc", "acb", "bca", "cba", "cbb", "aaa"]
    inside = np.array([[look == region for look in "".join(paths)] for region in "cbad"])
    firsts = first_looks(inside, np.repeat(np.arange(7), 3), np.tile([1, 2, 3], 7), 7)
    assert firsts[1].tolist() == [2, 2, 3, 1, 2, 2, np.inf]
    assert likeliest_order(firsts[[1, 2, 3]]) == [2, 1, None]


@given(SHARES, SHARES)
def test_printed_figures_add_up(before, after):
    first, second, change = (float(text.rstrip("%")) for text in change_figures(before, after))
    assert second - first == pytest.approx(change, abs=1e-6)


def test_ordinals():
    assert [
        ordinal(n) for n in (1, 2, 3, 4, 11, 12, 21)
    ] == "1st 2nd 3rd 4th 11th 12th 21st".split()
