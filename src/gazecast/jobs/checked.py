"""Results that were held to requirements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gazecast.analysis.requirements import Check
from gazecast.jobs.result import Result
from gazecast.jobs.text import Block, TextTable

UNMET_STATUS = 3
"""1 is an error, and 2 a command line that was not understood."""


@dataclass(frozen=True, eq=False, kw_only=True)
class CheckedResult(Result):
    """A result with requirements."""

    checks: Sequence[Check] = ()
    """Each with its `requirement`, `version`, `value` and `passed`."""

    @property
    def passed(self) -> bool:
        """Whether every input was measured, and met every requirement."""
        return not self.failures and all(check.passed for check in self.checks)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"passed": self.passed}

    def _exit_status(self) -> int:
        return super()._exit_status() or (0 if self.passed else UNMET_STATUS)

    def _check_table(self) -> Iterator[Block]:
        rows = [
            (one.requirement, one.version, f"{one.value:.2%}", "met" if one.passed else "NOT MET")
            for one in self.checks
        ]
        if rows:
            yield TextTable(["requirement", "in", "found", "result"], rows)
