"""What an import kept and dropped."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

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


@dataclass(frozen=True)
class ImportSummary:
    """The result of `import_study`."""

    study: Path
    contact_sheet: Path
    formats: dict[str, int]
    """How many files of each format were read."""
    stimuli: int
    observers: int
    kept: dict[str, int]
    """Rows of the study, as "fixations" and "samples"."""
    dropped: dict[str, int]
    """By kind and reason, such as "fixations off the stimulus"."""
    skipped: list[str]
    """Files inside the source folders that were not used, each with the reason."""
    notes: list[str]
    """Whatever was concluded rather than stated."""
    observer_codes: dict[str, str] = field(repr=False)
    """Each observer's name in the data, and in the study. The study does not hold this."""
