"""Putting a study's gaze on the clock of its clips' frames, when it was timed by another."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.media.clips import Clip

_LEAST_SHARE_IN_CLIP = 0.5
_ROUNDING_FRAMES = 0.02


def on_frame_clocks(rows: pl.DataFrame, clips: Mapping[str, Clip]) -> pl.DataFrame:
    """The rows of fixations.csv, with each clip's `onset_ms` and `duration_ms` on its own clock."""
    if not clips:
        return rows
    onsets_ms, durations_ms = (rows[n].to_numpy().copy() for n in ("onset_ms", "duration_ms"))
    timed = rows.select("stimulus", pl.row_index()).filter(~np.isnan(onsets_ms + durations_ms))
    for (name,), own in timed.partition_by("stimulus", as_dict=True).items():
        if (clip := clips.get(name)) is None:
            continue
        at = own["index"].to_numpy()
        times_ms = onsets_ms[at], durations_ms[at]
        onsets_ms[at], durations_ms[at] = _from_frame_count(clip, *times_ms) or times_ms
        onsets_ms[at] += _lag_ms(clip, onsets_ms[at], durations_ms[at])
    columns = {"onset_ms": onsets_ms, "duration_ms": durations_ms}
    return rows.with_columns(pl.Series(n, ms, nan_to_null=True) for n, ms in columns.items())


def _lag_ms(clip: Clip, onsets_ms: Array, durations_ms: Array) -> float:
    """Gaze that begins before a late first frame counts from that frame, or is refused."""
    start_ms, first_ms = 1000 * clip.start_s, float(onsets_ms.min())
    if first_ms >= start_ms - 500 / clip.fps:
        return 0.0
    end_ms = 1000 * clip.span_s()[1]

    def share_in_clip(lag_ms: float) -> float:
        return float(
            np.mean((onsets_ms + lag_ms < end_ms) & (onsets_ms + durations_ms + lag_ms >= start_ms))
        )

    # A look that was under way when the clip appeared begins a little early on either clock.
    lags_ms = [start_ms, 0.0] if first_ms < start_ms / 2 else [0.0]
    lag_ms = max(lags_ms, key=share_in_clip)
    if share_in_clip(lag_ms) < _LEAST_SHARE_IN_CLIP:
        raise GazecastError(
            f"{clip.path}: its frames run from {start_ms:.0f} to {end_ms:.0f} ms, but the gaze on "
            f"it from {first_ms:.0f} to {(onsets_ms + durations_ms).max():.0f} ms, so that is on "
            "another clock. Count onset_ms from the first frame."
        )
    return lag_ms


def _from_frame_count(
    clip: Clip, onsets_ms: Array, durations_ms: Array
) -> tuple[Array, Array] | None:
    """Gaze that came with a row for each frame, timed by counting an AVI's frames.

    Version 0.1.0 did so, which is too early after an empty frame. Such rows last one tick of the
    file's clock, stop with the count, and some fall on ticks that hold no frame.
    """
    if clip.gapped_tick_s is None:
        return None
    tick_ms = 1000 * clip.gapped_tick_s
    ticks = np.stack([onsets_ms, onsets_ms + durations_ms]) / tick_ms
    first, after = counted = np.rint(ticks).astype(np.intp)
    is_by_frame = np.abs(ticks - counted).max() < _ROUNDING_FRAMES and np.median(after - first) == 1
    if not is_by_frame or first.min() < 0 or first.max() >= (clip.frame_count or 0):
        return None
    shown_ms = 1000 * np.array([*(frame.time_s for frame in clip), clip.span_s()[1]])
    if np.isin(first, np.rint(shown_ms / tick_ms)).all():
        return None
    starts_ms, ends_ms = shown_ms.take(counted, mode="clip")
    return starts_ms, ends_ms - starts_ms
