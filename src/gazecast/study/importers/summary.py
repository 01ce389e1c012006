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

    def note(self, text: str) -> None:
        """Remember a remark, once."""
        self.notes[text] = None

    def drop(self, gaze: Gaze | None, reason: str) -> None:
        """Count all of `gaze` as dropped."""
        if gaze:
            self.dropped[f"{gaze.kind} {reason}"] += len(gaze)
