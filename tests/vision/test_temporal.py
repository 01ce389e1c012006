import pytest

from gazecast.vision.temporal import LagBuffer


@pytest.mark.parametrize("fps", [10, 20, 60])
def test_the_lag_is_in_seconds_at_any_frame_rate(fps):
    buffer = LagBuffer(0.2)
    results = [buffer.push(index, index / fps) for index in range(fps)]
    assert results[0] == (0, 0)
    assert results[-1] == (fps - 1 - fps // 5, pytest.approx(0.2))
