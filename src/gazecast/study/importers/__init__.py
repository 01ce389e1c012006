"""From eye trackers' exports and public data sets to the rows of a study.

`gaze_files` reads each file into a `Recording`, in the file's own coordinates and clock. `convert`
moves recordings onto their stimuli. A new table format is one entry in `formats`.
"""

from gazecast.lazy import submodules

__getattr__ = submodules(__name__)
