"""From eye trackers' exports and public data sets to the rows of a study.

1. `gaze_files` reads each file into a `Recording`, in the file's own coordinates and clock.
2. `trials` gives every `Trial` its start, end, stimulus and variables, whatever the format.
3. `matching` finds the stimuli and observers, and `duplicates` leaves each showing once.
4. `convert` moves the gaze onto the stimuli.
5. `anonymity` settles what the study may say about its observers.

A new table format is one entry in `formats`.
"""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
