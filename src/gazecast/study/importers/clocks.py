"""From a tracker's clock to a stimulus's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.study.importers.matching import Showing
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Gaze, Recording, Trial
from gazecast.study.importers.summary import Tally

_TRIAL_CLOCK_STARTS_WITHIN_MS = 5000.0


class Clocks:
    """What the recordings' times count from."""

    def __init__(
        self, recordings: Sequence[Recording], options: ImportOptions, tally: Tally
    ) -> None:
        self._options = options
        self._restarts = {id(one): _restarts_with_each_trial(one) for one in recordings}
        numbered = [one for one in recordings if one.clock == "frame numbers"]
        firsts = [np.fmin.reduce(trial.gaze.time_ms) for one in numbered for trial in one.trials]
        self._first_frame = 0 if min(firsts, default=1) < 1 else 1
        if any("frame" in one.columns for one in numbered):
            tally.note(f"Frames are taken to count from {self._first_frame}.")

    def aligned(self, showing: Showing) -> tuple[Gaze, float]:
        """The gaze on its stimulus's clock, and when on that clock the trial ended."""
        gaze, file, trial = showing.gaze.in_time_order(), showing.file, showing.trial
        # Some exports write -1 for a duration that is not known.
        if gaze.duration_ms is not None and (gaze.duration_ms < 0).any():
            lengths = np.where(gaze.duration_ms < 0, np.nan, gaze.duration_ms)
            gaze = replace(gaze, duration_ms=lengths)
        if showing.recording.clock == "frame numbers":
            gaze, start_ms = self._timed_by_frames(gaze, showing), 0.0
        else:
            start_ms = self._start_ms(showing)
        first_ms = file.span_ms[0] if file.span_ms else 0.0
        shift_ms = first_ms - start_ms - self._options.delay_ms
        end_ms = float(np.fmin(trial.end_ms + shift_ms, first_ms + self._options.length_ms))
        return replace(gaze, time_ms=gaze.time_ms + shift_ms), end_ms

    def _timed_by_frames(self, gaze: Gaze, showing: Showing) -> Gaze:
        file = showing.file
        if file.span_ms is None:
            raise GazecastError(f"{file.path}: this is a still, but the gaze is on a clip.")
        frames = gaze.time_ms - self._first_frame
        if gaze.duration_ms is not None:
            onset_ms, end_ms = (file.ms_into_clip(at) for at in (frames, frames + gaze.duration_ms))
            return replace(gaze, time_ms=onset_ms, duration_ms=end_ms - onset_ms)
        # Samples of one frame share its time.
        place = pl.int_range(pl.len()) / pl.len()
        frames = frames + pl.DataFrame({"n": frames}).select(place.over("n")).to_series().to_numpy()
        return replace(gaze, time_ms=file.ms_into_clip(frames))

    def _start_ms(self, showing: Showing) -> float:
        """When the stimulus appeared, on the file's clock."""
        trial, recording, span_ms = showing.trial, showing.recording, showing.file.span_ms
        start = None if trial.start_is_given else self._options.start
        if start == "zero":
            return 0.0
        if start == "first-row":
            return float(np.fmin.reduce(showing.gaze.time_ms, initial=trial.first_row_ms))
        if trial.start_ms is not None:
            return trial.start_ms
        if span_ms is None:
            if trial.opened_ms is not None:
                return trial.opened_ms
            return 0.0 if self._restarts[id(recording)] else trial.first_row_ms
        if recording.clock == "frame times":
            return span_ms[0]
        if trial.first_row_ms == 0 or np.isnan(trial.first_row_ms):
            return 0.0  # Both readings agree.
        raise GazecastError(
            f"{recording.path}: the file does not say when {showing.file.name} began; its first "
            f"row is at {trial.first_row_ms:.0f} ms. Give {option('start', 'first-row')}, "
            f"{option('start', 'zero')}, {option('start', 'MESSAGE')} or {option('events')}. "
            f"Add {option('delay_ms')} if the clip began later than that."
        )


def _restarts_with_each_trial(recording: Recording) -> bool:
    """Trials that overlap prove it, and trials that all follow each other disprove it."""
    by_observer: dict[str | None, list[Trial]] = defaultdict(list)
    for trial in recording.trials:
        if len(trial.gaze) > 1 and not np.isnan(trial.first_row_ms):
            by_observer[trial.observer].append(trial)
    follows = [
        later.first_row_ms > earlier.last_row_ms
        for trials in by_observer.values()
        for earlier, later in pairwise(sorted(trials, key=lambda trial: trial.first_row_ms))
    ]
    if recording.clock == "running" or (follows and all(follows)):
        return False
    firsts_ms = np.abs([trial.first_row_ms for trial in recording.trials])
    is_late = firsts_ms > _TRIAL_CLOCK_STARTS_WITHIN_MS
    if recording.clock == "frame times":
        return True
    return bool(
        is_late.mean() < 0.5 if follows.count(False) > len(follows) / 2 else not is_late.any()
    )
