"""What a causal video model needs from the past: earlier frames."""

from collections import deque


class LagBuffer[T]:
    """Keeps what was computed from recent frames, to give back the one from `lag_s` ago."""

    def __init__(self, lag_s: float) -> None:
        self._lag_s = lag_s
        self._recent: deque[tuple[float, T]] = deque()

    def push(self, value: T, time_s: float) -> tuple[T, float]:
        """Store `value`; return the earlier one whose age is nearest the lag, and that age.

        The first frame is its own predecessor, of age 0.
        """
        recent, wanted_s = self._recent, time_s - self._lag_s
        while len(recent) > 1 and abs(recent[1][0] - wanted_s) <= abs(recent[0][0] - wanted_s):
            recent.popleft()
        recent.append((time_s, value))
        then_s, earlier = recent[0]
        return earlier, time_s - then_s
