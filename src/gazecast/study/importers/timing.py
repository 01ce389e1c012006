"""The unit of a time column: from its name, its format, or the only one that eyes allow."""

import re

import numpy as np

from gazecast.study.importers.recording import Floats
from gazecast.study.tables import column_key

TIME_ROLES = ("time", "onset", "end", "duration", "trial_start", "trial_end")
MS_PER_UNIT = {"s": 1e3, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
_SPELLINGS = {
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "us|usecs?|micros|microseconds?",
    "ns": "ns|nsecs?|nanos|nanoseconds?",
    "s": "s|secs?|seconds?",
}
UNIT_SUFFIX = "|".join(_SPELLINGS.values())

# Units lie a factor of 1,000 apart and these ranges are narrower, so at most one unit fits.
SAMPLE_INTERVAL_MS = (0.4, 110.0)
FIXATION_INTERVAL_MS = (110.0, 20_000.0)
FIXATION_DURATION_MS = (50.0, 3_000.0)


def unit_in_name(name: str) -> str | None:
    """The unit that ends a name such as `onset_ms`, `Time [µs]` or `timeMs`."""
    words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name)
    last = column_key(next(filter(None, reversed(words)), ""))
    for unit, spellings in _SPELLINGS.items():
        if re.fullmatch(spellings, last) or (unit == "ms" and last.endswith("ms")):
            return unit
    return None


def only_plausible_unit(typical: float, range_ms: tuple[float, float]) -> str | None:
    """The unit that puts a typical value within `range_ms`."""
    low, high = range_ms
    return next((unit for unit, ms in MS_PER_UNIT.items() if low <= typical * ms < high), None)


def typical(values: Floats) -> float:
    """The median of the positive values, or NaN; long arrays are thinned."""
    values = values[:: len(values) // 100_000 + 1]
    values = values[values > 0]
    if not len(values):
        return np.nan
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def lost_its_digits(times: Floats) -> bool:
    """Whether a spreadsheet has cut long timestamps to six digits, as in 1.75469E+18."""
    times = times[:1000][times[:1000] >= 1e11]
    return len(times) > 2 and all(float(f"{time:.5e}") == time for time in times)


def is_regular(steps: Floats) -> bool:
    """Whether most steps of a clock are alike, as a tracker's samples are and fixations are not."""
    return bool(np.mean(np.isclose(steps[steps > 0], typical(steps), rtol=0.1, atol=0)) > 0.7)
