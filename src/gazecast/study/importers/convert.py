"""From recordings to the rows of a study: place, align, find fixations, drop and count."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gazecast.errors import GazecastError, option
from gazecast.study.fit_check import Spread, misfit
from gazecast.study.importers.detection import detect_fixations
from gazecast.study.importers.geometry import USUAL_DIAGONAL_DEGREES, geometry_of
from gazecast.study.importers.matching import Showing, match
from gazecast.study.importers.options import ImportOptions, column_option
from gazecast.study.importers.recording import Gaze, Recording
from gazecast.study.importers.stimuli import Media
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.timing import typical

_MAX_OUTSIDE_IF_ASSUMED = 0.1
_MAX_OUTSIDE_IF_STATED = 0.5
_TRIAL_CLOCK_STARTS_WITHIN_MS = 5000.0


@dataclass
class Placed:
    """All the gaze on one stimulus, in its pixels and on its clock."""

    gaze: list[tuple[str, Gaze]] = field(default_factory=list)
    """Each viewing, with its observer."""
    spread: Spread = field(default_factory=Spread)
    is_assumed: bool = False
    """Whether some of the gaze was merely taken to be in the stimulus's pixels."""
    px_per_degree: float | None = None
    sigma_px: float | None = None


def convert(
    recordings: Sequence[Recording], stimuli: Path | None, options: ImportOptions, tally: Tally
) -> dict[Media, Placed]:
    """Move the recordings' gaze onto their stimuli."""
    for recording in recordings:
        for note in recording.notes:
            tally.note(note)
    trial_clocks = {
        recording.path: _restarts_with_each_trial(recording) for recording in recordings
    }
    placed: dict[Media, Placed] = defaultdict(Placed)
    for showing in match(recordings, stimuli, options, tally):
        start_ms = _start_ms(showing, options, trial_clocks[showing.recording.path])
        _place(showing, start_ms, placed[showing.media], options, tally)
    _check_fit(placed, options)
    if not tally.kept.total():
        dropped = "; ".join(f"{count} {reason}" for reason, count in tally.dropped.items())
        raise GazecastError(f"{recordings[0].path}: no gaze is left. Dropped: {dropped or 'none'}.")
    return dict(placed)


def _restarts_with_each_trial(recording: Recording) -> bool:
    firsts_ms = np.array([viewing.first_row_ms for viewing in recording.viewings])
    return not (np.abs(firsts_ms) > _TRIAL_CLOCK_STARTS_WITHIN_MS).any()


def _start_ms(showing: Showing, options: ImportOptions, has_trial_clock: bool) -> float:
    """When the stimulus appeared, on the file's clock."""
    viewing, recording, span_ms = showing.viewing, showing.recording, showing.media.span_ms
    if options.start == "zero":
        return 0.0
    if options.start == "first-row":
        return float(np.fmin.reduce(showing.gaze.time_ms, initial=viewing.first_row_ms))
    if options.start is not None and recording.format != "EyeLink ASC":
        raise GazecastError(
            f"{recording.path}: {option('start')} is first-row or zero. "
            "Only ASC files take a message."
        )
    if viewing.start_ms is not None:
        return viewing.start_ms
    if recording.clock == "frame times":
        return span_ms[0] if span_ms else 0.0
    if span_ms is None:
        return 0.0 if has_trial_clock else viewing.first_row_ms
    if viewing.first_row_ms == 0 or np.isnan(viewing.first_row_ms):
        return 0.0  # Both readings agree.
    raise GazecastError(
        f"{recording.path}: the file does not say when {showing.media.name} began; its first row "
        f"is at {viewing.first_row_ms:.0f} ms. Give {option('start', 'first-row')}, "
        f"{option('start', 'zero')} or, for an ASC file, {option('start', 'MESSAGE')}. "
        f"Add {option('delay_ms')} if the clip began later than that."
    )


def _place(
    showing: Showing, start_ms: float, placed: Placed, options: ImportOptions, tally: Tally
) -> None:
    recording, media = showing.recording, showing.media
    geometry = geometry_of(showing.viewing, recording, media, options)
    gaze = geometry.onto(_on_stimulus_clock(showing, start_ms, options), media)
    first_ms, last_ms = media.span_ms or (0.0, np.inf)
    px_per_degree = options.px_per_degree or recording.px_per_degree
    scale = geometry.stimulus_px_per_screen_px(media)
    kind = gaze.kind  # Samples on a clip stay samples, though they are given a duration.

    def keep(wanted: NDArray[np.bool_], reason: str) -> Gaze:
        if count := len(wanted) - int(np.count_nonzero(wanted)):
            tally.dropped[f"{kind} {reason}"] += count
            return gaze[wanted]
        return gaze

    gaze = keep(_differs_from_the_row_before(gaze), "repeated")
    if media.span_ms is not None and gaze.duration_ms is None:
        gaze = _lasting_until_the_next(gaze)
    gaze = keep(np.isfinite(gaze.x) & np.isfinite(gaze.y), recording.lost)
    if media.span_ms is not None or gaze.duration_ms is None:
        gaze = keep(_is_timed(gaze, showing), "without a time")
    is_over = (gaze.time_ms < first_ms) & ~(gaze.end_ms > first_ms)
    gaze = keep(~is_over, "before the stimulus appeared")
    gaze = keep(~(gaze.time_ms >= last_ms), "after the clip ended")
    if gaze.duration_ms is None:
        tally.note(_detection_note(knows_scale=px_per_degree is not None))
        degree_px = (px_per_degree or geometry.usual_px_per_degree()) * scale
        gaze, kind = detect_fixations(gaze, px_per_degree=degree_px), "fixations"
    if options.drop_first and media.span_ms is None:
        gaze = keep(np.arange(len(gaze)) > 0, "first in their viewing")
    gaze = keep(placed.spread.add(gaze.x, gaze.y, media.width, media.height), "off the stimulus")
    tally.kept[kind] += len(gaze)

    placed.gaze.append((showing.observer, _from(first_ms, gaze)))
    if px_per_degree:
        placed.px_per_degree = px_per_degree * scale
    else:
        placed.sigma_px = recording.sigma_px
    if geometry.is_assumed:
        placed.is_assumed = True
        tally.note("No screen was given, so positions are read as the stimulus's own.")


def _on_stimulus_clock(showing: Showing, start_ms: float, options: ImportOptions) -> Gaze:
    gaze, media = showing.gaze.in_time_order(), showing.media
    if gaze.duration_ms is not None:  # Some exports write -1 for a duration that is not known.
        gaze = replace(gaze, duration_ms=np.where(gaze.duration_ms < 0, np.nan, gaze.duration_ms))
    if showing.recording.clock == "frame numbers":
        if media.fps is None or gaze.duration_ms is None:
            raise GazecastError(f"{media.path}: this is a still, but the gaze is on a clip.")
        frame_ms = 1000 / media.fps
        gaze = Gaze(gaze.x, gaze.y, gaze.time_ms * frame_ms, gaze.duration_ms * frame_ms)
    first_ms = media.span_ms[0] if media.span_ms else 0.0
    return replace(gaze, time_ms=gaze.time_ms + (first_ms - start_ms - options.delay_ms))


def _differs_from_the_row_before(gaze: Gaze) -> NDArray[np.bool_]:
    differs = np.ones(len(gaze), bool)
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
            f"{showing.recording.path}: gaze on {showing.media.name} needs times. Name them with "
            f"{column_option('time')}, or {column_option('onset', 'duration')}."
        )
    return timed


def _detection_note(*, knows_scale: bool) -> str:
    if knows_scale:
        return "Fixations were found in the samples by their speed."
    return (
        "Fixations were found in the samples by their speed, taking the display's diagonal as "
        f"{USUAL_DIAGONAL_DEGREES:g} degrees. {option('px_per_degree')} gives the real scale."
    )


def _from(first_ms: float, gaze: Gaze) -> Gaze:
    """Cut fixations that were under way when the stimulus appeared."""
    early_ms = np.fmax(first_ms - gaze.time_ms, 0)
    if gaze.duration_ms is None or not early_ms.any():
        return gaze
    return Gaze(gaze.x, gaze.y, gaze.time_ms + early_ms, gaze.duration_ms - early_ms)


def _check_fit(placed: dict[Media, Placed], options: ImportOptions) -> None:
    if options.max_outside == 1 or not placed:
        return
    is_assumed = any(entry.is_assumed for entry in placed.values())
    limit = _MAX_OUTSIDE_IF_ASSUMED if is_assumed else _MAX_OUTSIDE_IF_STATED
    spreads = {media.name: entry.spread for media, entry in placed.items()}
    max_outside = limit if options.max_outside is None else options.max_outside
    if problem := misfit(spreads, max_outside=max_outside, expect_spread=is_assumed):
        raise GazecastError(
            f"{problem} Check {option('screen')}, {option('placement')}, {option('units')} and "
            f"{option('origin')}. If the gaze is right as it is, give {option('max_outside', 1)}."
        )
