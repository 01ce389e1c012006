import numpy as np
import pytest

from gazecast.analysis.multimatch import multimatch


def similarity(first, second):
    spans = np.array([[0, len(first)]]), np.array([[len(first), len(first) + len(second)]])
    return multimatch(np.vstack([first, second]), *spans, 800, 600)[0]


@pytest.mark.parametrize(
    ("seed", "lengths", "expected"),
    [
        (0, (3, 3), [0.484518, 0.27929, 0.807969, 0.38769, 0.816037]),
        (1, (7, 12), [0.844317, 0.653268, 0.870839, 0.752006, 0.614151]),
        (2, (25, 4), [0.789576, 0.384577, 0.871413, 0.684044, 0.476039]),
    ],
)
def test_it_gives_what_multimatch_gaze_0_1_3_does(seed, lengths, expected):
    both = np.random.default_rng(seed).uniform([0, 0, 80], [800, 600, 600], (sum(lengths), 3))
    assert similarity(*np.split(both, lengths[:1])) == pytest.approx(expected, abs=1e-6)


def test_a_shift_changes_only_the_position_and_an_unknown_duration_stays_so():
    path = np.random.default_rng(0).uniform(100, 400, (150, 3))
    found = similarity(path, path + np.array([60, 80, np.nan]))
    assert found == pytest.approx([1, 1, 1, 0.9, np.nan], nan_ok=True)
