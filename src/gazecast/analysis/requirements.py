"""What a design must achieve, for a job that is to fail when it does not."""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gazecast.analysis.findings import Change, RegionShare
from gazecast.errors import GazecastError, option

type Rules = str | Iterable[str] | None

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_FORM = re.compile(r"\s*(.+?)\s*([<>]=?)\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*")


@dataclass(frozen=True)
class Check:
    """Whether one input met one requirement."""

    requirement: str
    version: str
    value: float
    """The share, or the change in it."""
    passed: bool


class Requirement(NamedTuple):
    """A limit on a region's share."""

    text: str
    region: str
    comparison: str
    share: float

    def check(self, version: str, found: Sequence[RegionShare]) -> Check:
        """Against the predicted share itself, not its interval."""
        _check_named(self.region, [one.name for one in found])
        share = next(one.share for one in found if one.name == self.region)
        return Check(self.text, version, share, _COMPARISONS[self.comparison](share, self.share))


class Prohibition(NamedTuple):
    """A verdict that one region, or else every region, must not get."""

    region: str
    verdict: str

    def checks(self, changes: Sequence[Change]) -> list[Check]:
        """One for each version and region that it is about."""
        if self.region:
            _check_named(self.region, [change.region for change in changes])
        if any(change.verdict == "error unknown" for change in changes):
            raise GazecastError(f"{option('fail_on')} needs verdicts, which only a model gives")
        return [
            Check(f"{c.region} not {self.verdict}", c.version, c.change, c.verdict != self.verdict)
            for c in changes
            if self.region in ("", c.region)
        ]


def read_requirements(rules: Rules) -> list[Requirement]:
    """From texts such as `button>=5%`."""
    requirements = []
    for text in _listed(rules):
        parts = _FORM.fullmatch(text)
        if not parts or (share := float(parts[3]) / (100 if parts[4] else 1)) > 1:
            raise GazecastError(
                f"{option('require')} takes a region and a limit on its share, such as "
                f"'button>=5%' (in quotes, in a shell), not '{text}'"
            )
        requirements.append(Requirement(text.strip(), parts[1], parts[2], share))
    return requirements


def read_prohibitions(rules: Rules) -> list[Prohibition]:
    """From texts such as `down` and `button=down`."""
    parts = [text.rpartition("=")[::2] for text in _listed(rules)]
    found = [Prohibition(region.strip(), verdict.strip().lower()) for region, verdict in parts]
    for one in found:
        if one.verdict not in ("up", "down"):
            raise GazecastError(
                f"{option('fail_on')} takes down or up, or for one region NAME=down, "
                f"not '{one.verdict}'"
            )
    return found


def _listed(rules: Rules) -> list[str]:
    return [rules] if isinstance(rules, str) else list(rules or ())


def _check_named(region: str, names: Sequence[str]) -> None:
    if region not in names:
        known = ", ".join(list(dict.fromkeys(names))[:10]) or "none"
        raise GazecastError(f"there is no region '{region}' to check; the regions are: {known}")
