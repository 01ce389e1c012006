"""`compare` of two screenshots as a whole process. It takes ten seconds."""

import compileall
import statistics
import tempfile
from pathlib import Path

import harness

import cv2
import numpy as np

import gazecast
from gazecast.media.images import save_picture

RUNS = 5
REGIONS = ["-r", "headline=80,148,620,135", "-r", "button=80,418,220,56"]


def screenshot(button_px):
    page = np.full((900, 1440, 3), 255, np.uint8)
    page[130:550, 800:1360] = harness.photo(560, 420)
    for row, line in enumerate(("Close your books", "in a single day")):
        cv2.putText(page, line, (80, 200 + 70 * row), cv2.FONT_HERSHEY_DUPLEX, 2, (20, 33, 61), 4)
    page[418:474, 80 : 80 + button_px] = 37, 99, 235
    return page


if __name__ == "__main__":
    compileall.compile_dir(Path(gazecast.__file__).parent, quiet=1)  # As an install does.
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{width}.png") for width in (220, 360)]
        for file in files:
            save_picture(screenshot(int(file.stem)), file)
        runs = [
            harness.run_command("compare", *files, *REGIONS, "-o", scratch) for _ in range(RUNS)
        ]
    seconds, peak_mb = map(statistics.median, zip(*runs, strict=True))
    row = ["two 1440 x 900 PNG files", f"{harness.on_yardstick(seconds):.2f}", f"{peak_mb:.0f}"]
    header = ["`compare` of", "whole process (s)", "memory (MB)"]
    harness.publish("regions.md", "compare-speed", header, [row], harness.machine_note())
