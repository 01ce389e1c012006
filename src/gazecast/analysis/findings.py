"""What `regions` and `compare` find. Shares, areas and chances are fractions from 0 to 1."""

from dataclasses import dataclass
from typing import Literal

from gazecast.arrays import Array

type Verdict = Literal["up", "down", "within error", "error unknown"]


@dataclass(frozen=True)
class RegionShare:
    """The attention on one region."""

    name: str
    bounds: tuple[float, float, float, float]
    """The x, y, width and height of the box around it."""
    area: float
    share: float
    """The chance that any one fixation falls in it; for a video, the mean over time."""
    low: float | None
    high: float | None
    """The ends of the share's 90% interval; None where the model's error is not measured."""
    lift: float
    """Share over area: above 1, the region draws more than its size would give it."""
    seen_first: float | None
    """The chance of a look at it within the first few fixations; None if no order was recorded."""
    order: int | None = None
    """Its place in the likeliest order of looks, from 1; None if few reach it that early."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """Shares through a video, each as moments x regions. NaN where no gaze was recorded."""

    time_s: Array
    share: Array
    low: Array | None
    high: Array | None


@dataclass(frozen=True)
class Change:
    """How a region's share in one version differs from that in the first."""

    region: str
    version: str
    before: float
    after: float
    change: float
    low: float | None
    high: float | None
    """The ends of the 90% interval of the true change."""
    verdict: Verdict
    """Up or down only if that interval leaves out zero."""


@dataclass(frozen=True)
class Standing:
    """A version's place among all the versions, for one region."""

    version: str
    share: float
    rank: int
    """One more than the number of versions that beat it beyond error, so ties share a rank."""
