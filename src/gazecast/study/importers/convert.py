"""From recordings to the rows of a study: place, align, find fixations, drop and count."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gazecast.errors import GazecastError, option
from gazecast.study.importers.clocks import Clocks
from gazecast.study.importers.detection import Thresholds, detect_fixations
from gazecast.study.importers.duplicates import each_once
from gazecast.study.importers.geometry import USUAL_DIAGONAL_DEGREES, geometry_of
from gazecast.study.importers.matching import Showing, match
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.placed import Placed, PlacedTrial, check_fit
from gazecast.study.importers.recording import Gaze, Recording
from gazecast.study.importers.stimuli import StimulusFile
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.timing import typical
from gazecast.study.importers.trials import settle_trials
from gazecast.study.importers.variables import study_name

_SHORTEST_PASTED = 5


def convert(
    recordings: Sequence[Recording], stimuli: Path | None, options: ImportOptions, tally: Tally
) -> dict[StimulusFile, Placed]:
    """Move the recordings' gaze onto their stimuli."""
    for recording in recordings:
        for note in recording.notes:
            tally.note(note)
        if recording.columns:
            tally.columns.setdefault(recording.format, dict(recording.columns))
    recordings = settle_trials(recordings, options, tally)
    showings = each_once(match(recordings, stimuli, options, tally), tally)
    if options.thresholds and not any(_is_detected(showing) for showing in showings):
        raise GazecastError(
            f"{option(min(options.thresholds))} sets how fixations are found in samples on a "
            "still, and there are none."
        )
    clocks, counts = Clocks(recordings, options, tally), Counter[str]()
    placed: dict[StimulusFile, Placed] = defaultdict(Placed)
    for showing in showings:
        counts[showing.observer] += 1
        _place(showing, counts[showing.observer], clocks, placed[showing.file], options, tally)
    check_fit(placed, options)
    if not tally.kept.total():
        dropped = "; ".join(f"{count} {reason}" for reason, count in tally.dropped.items())
        raise GazecastError(f"{recordings[0].path}: no gaze is left. Dropped: {dropped or 'none'}.")
    return dict(placed)


def _is_detected(showing: Showing) -> bool:
    return showing.gaze.duration_ms is None and showing.file.span_ms is None


def _place(
    showing: Showing,
    number: int,
    clocks: Clocks,
    placed: Placed,
    options: ImportOptions,
    tally: Tally,
) -> None:
    recording, file = showing.recording, showing.file
    gaze, end_ms = clocks.aligned(showing)
    geometry = geometry_of(showing.trial, recording, file, options)
    gaze = geometry.onto(gaze, file)
    first_ms, last_ms = file.span_ms or (0.0, np.inf)
    px_per_degree = options.px_per_degree or recording.px_per_degree
    scale = geometry.stimulus_px_per_screen_px(file)
    kind = gaze.kind  # Samples on a clip stay samples, though they are given a duration.

    def keep(wanted: NDArray[np.bool_], reason: str) -> Gaze:
        count = len(wanted) - int(np.count_nonzero(wanted))
        if not count:
            return gaze
        tally.count(kind, reason, count)
        return gaze[wanted]

    gaze = keep(_is_new(gaze), "repeated")
    if file.span_ms is not None and gaze.duration_ms is None:
        gaze = _lasting_until_the_next(gaze)
    # Where gaze was mapped to the stimulus, a fixation without a position was made beside it.
    if kind == "samples" or recording.frame != "stimulus":
        gaze = keep(_has_position(gaze), recording.lost)
    if file.span_ms is not None or gaze.duration_ms is None:
        gaze = keep(_is_timed(gaze, showing), "without a time")
    is_over = (gaze.time_ms < first_ms) & ~(gaze.end_ms > first_ms)
    gaze = keep(~is_over, "before the stimulus appeared")
    gaze = keep(~(gaze.time_ms >= last_ms), "after the clip ended")
    gaze = keep(~(gaze.time_ms >= end_ms), "after the trial ended")
    if gaze.duration_ms is None:
        tally.note(_detection_note(knows_scale=px_per_degree is not None))
        degree_px = (px_per_degree or geometry.usual_px_per_degree()) * scale
        thresholds, kind = Thresholds(**options.thresholds), "fixations"
        gaze = detect_fixations(gaze, px_per_degree=degree_px, thresholds=thresholds)
    if options.drop_first and file.span_ms is None:
        gaze = keep(np.arange(len(gaze)) > 0, "first in their viewing")
    ordinals = np.arange(1, len(gaze) + 1, dtype=np.uint32)[has_position := _has_position(gaze)]
    gaze = keep(has_position, recording.lost)
    gaze = keep(is_on := placed.spread.add(gaze.x, gaze.y, *file.size), "off the stimulus")
    tally.kept[kind] += len(gaze)

    gaze = _within(first_ms, end_ms if options.end or options.events else np.inf, gaze)
    variables = _variables(showing, gaze)
    label = showing.trial.label
    placed.trials.append(
        PlacedTrial(showing.observer, number, label, gaze, ordinals[is_on], variables)
    )
    if px_per_degree:
        placed.px_per_degree = px_per_degree * scale
    else:
        placed.sigma_px = recording.sigma_px
    placed.is_size_assumed |= geometry.is_size_assumed
    if geometry.is_assumed:
        placed.is_assumed = True
        tally.note("No screen was given, so positions are read as the stimulus's own.")


def _variables(showing: Showing, gaze: Gaze) -> dict[str, str | pl.Series]:
    found: dict[str, str | pl.Series] = dict(showing.trial.variables)
    if gaze.rows is not None:
        found |= {name: runs.at(gaze.rows) for name, runs in showing.recording.cells.items()}
    return {key: value for name, value in found.items() if (key := study_name(name))}


def _has_position(gaze: Gaze) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(gaze.x) & np.isfinite(gaze.y))


def _is_new(gaze: Gaze) -> NDArray[np.bool_]:
    """Without times, one row could be a second look, but a whole scanpath could not."""
    differs, half = np.ones(len(gaze), bool), len(gaze) // 2
    if half >= _SHORTEST_PASTED and np.isnan(gaze.time_ms[0]):
        first, second = np.split(gaze.x + 1j * gaze.y, [half])
        differs[half:] = not (np.array_equal(first, second) and len(np.unique(first)) > half // 2)
        return differs
    differs[1:] = gaze.time_ms[1:] != gaze.time_ms[:-1]
    if not differs.all():
        differs[1:] |= (gaze.x[1:] != gaze.x[:-1]) | (gaze.y[1:] != gaze.y[:-1])
    return differs


def _lasting_until_the_next(samples: Gaze) -> Gaze:
    """A sample holds until the next one, but does not bridge a gap in the recording."""
    with np.errstate(invalid="ignore"):
        steps_ms = np.diff(samples.time_ms, append=np.nan)
    usual_ms = typical(steps_ms)
    return replace(samples, duration_ms=np.where(steps_ms <= 2.5 * usual_ms, steps_ms, usual_ms))


def _is_timed(gaze: Gaze, showing: Showing) -> NDArray[np.bool_]:
    timed = ~np.isnan(gaze.end_ms)
    if len(gaze) > 1 and not timed.any():
        raise GazecastError(
            f"{showing.recording.path}: gaze on {showing.file.name} needs times. Name them with "
            f"{column_option('time')}, {column_option('frame')}, or "
            f"{column_option('onset', 'duration')}."
        )
    return timed


def _detection_note(*, knows_scale: bool) -> str:
    if knows_scale:
        return "Fixations were found in the samples by their speed."
    return (
        "Fixations were found in the samples by their speed, taking the display's diagonal as "
        f"{USUAL_DIAGONAL_DEGREES:g} degrees. {option('px_per_degree')} gives the real scale."
    )


def _within(first_ms: float, end_ms: float, gaze: Gaze) -> Gaze:
    """Cut fixations that were under way when the stimulus appeared, or at `end_ms`."""
    early_ms, late_ms = np.fmax(first_ms - gaze.time_ms, 0), np.fmax(gaze.end_ms - end_ms, 0)
    if gaze.duration_ms is None or not (early_ms.any() or late_ms.any()):
        return gaze
    duration_ms = gaze.duration_ms - early_ms - late_ms
    return replace(gaze, time_ms=gaze.time_ms + early_ms, duration_ms=duration_ms)
