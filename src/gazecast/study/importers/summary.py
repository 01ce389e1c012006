"""What an import kept and dropped."""

from collections import Counter
from dataclasses import dataclass, field

from gazecast.study.importers.recording import Gaze


@dataclass
class Tally:
    """Counts and remarks, gathered along the way."""

    kept: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: dict[str, None] = field(default_factory=dict)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each format, the column that played each role."""

    def note(self, text: str) -> None:
        """Remember a remark, once."""
        self.notes[text] = None

    def drop(self, gaze: Gaze | None, reason: str) -> None:
        """Count all of `gaze` as dropped."""
        if gaze:
            self.count(gaze.kind, reason, len(gaze))

    def count(self, kind: str, reason: str, count: int) -> None:
        """Count fixations or samples as dropped."""
        if count:
            self.dropped[f"{kind} {reason}"] += count
