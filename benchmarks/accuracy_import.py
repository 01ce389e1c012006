"""How well fixations found in raw samples agree with those that the trackers found."""

import importlib.util

import harness

import numpy as np

from gazecast.study.importers.detection import detect_fixations
from gazecast.study.importers.eyes import with_eyes_merged
from gazecast.study.importers.gaze_files import read_recordings
from gazecast.study.importers.geometry import USUAL_DIAGONAL_DEGREES
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.recording import Gaze
from gazecast.study.importers.summary import Tally

# Files that hold both. The screens of the last two are not stated, so usual ones are taken.
FILES = {
    "EyeLink, 250 and 500 Hz": ("eyelink_asc/*.asc", (1024, 768)),
    "SMI, 250 Hz, noisy, on video": ("raw_gaze_video/*.txt", (1440, 900)),
    "Tobii, 60 Hz": ("tobii/*Export.tsv", (2560, 1440)),
    "Gazepoint, 60 Hz": ("gazepoint/*all_gaze.csv", (1920, 1080)),
}


def covered(fixations, time_ms):
    onsets, ends = fixations.time_ms, fixations.time_ms + fixations.duration_ms
    return ((time_ms[:, None] >= onsets) & (time_ms[:, None] < ends)).any(axis=1)


def pymovements_ivt(samples, *, px_per_degree):
    """Its I-VT with the same threshold and shortest fixation, on its smoothed velocities."""
    from pymovements.events import ivt
    from pymovements.transforms.numpy import pos2vel

    step_ms = np.median(np.diff(samples.time_ms))
    degrees = np.column_stack([samples.x, samples.y]) / px_per_degree
    velocities = pos2vel(degrees, sampling_rate=1000 / step_ms, method="smooth")
    events = ivt(velocities, minimum_duration=round(60 / step_ms), velocity_threshold=30.0).frame
    first, last = (events[name].to_numpy().astype(int) for name in ("onset", "offset"))
    onset_ms = samples.time_ms[first]
    return Gaze(
        samples.x[first], samples.y[first], onset_ms, samples.time_ms[last] - onset_ms + step_ms
    )


def agreement(pattern, screen, detect):
    """The tracker's count, the detector's, and the share of samples that they label alike."""
    theirs = ours = alike = total = 0
    for path in sorted((harness.data_folder() / "formats").glob(pattern)):
        recordings = read_recordings(path, ImportOptions())
        (recording,) = with_eyes_merged(recordings, "both", Tally())
        width, height = screen if recording.units == "normalized" else (1, 1)
        for trial in recording.trials:
            seen = trial.samples[~np.isnan(trial.samples.x)]
            seen = Gaze(seen.x * width, seen.y * height, seen.time_ms)
            known = trial.fixations[~np.isnan(trial.fixations.x)]
            found = detect(seen, px_per_degree=np.hypot(*screen) / USUAL_DIAGONAL_DEGREES)
            theirs, ours, total = theirs + len(known), ours + len(found), total + len(seen)
            alike += np.sum(covered(known, seen.time_ms) == covered(found, seen.time_ms))
    return theirs, f"{ours} ({alike / total:.0%})"


if __name__ == "__main__":
    detectors = {"gazecast": detect_fixations}
    if importlib.util.find_spec("pymovements"):
        detectors["pymovements I-VT"] = pymovements_ivt
    rows = []
    for label, (pattern, screen) in FILES.items():
        results = [agreement(pattern, screen, detect) for detect in detectors.values()]
        rows.append([label, results[0][0], *(found for _, found in results)])
    harness.publish("accuracy.md", "detection", ["recording", "tracker", *detectors], rows)
