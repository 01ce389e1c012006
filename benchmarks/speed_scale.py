"""Whole archives: many photos, long videos and huge pictures.

Name the parts to run; by default all, which takes about two minutes.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from harness import on_yardstick, photo, publish, run_command

from PIL import Image

from footage import looped, panning_clip, photo_folder

FILE_FORMATS = ("--format", "overlay,map,array")


def photos(folder):
    many, few = photo_folder(folder / "many", 3000), photo_folder(folder / "few", 500)
    rows = []
    for source, count, workers in ((few, 500, 1), (few, 500, 2), (many, 3000, 2)):
        out = folder / f"out-{count}-{workers}"
        arguments = ("predict", source, "--format", "map", "--workers", workers, "--out", out)
        seconds, megabytes = run_command(*arguments)
        rows.append(
            (f"{count:,}", workers, f"{count / on_yardstick(seconds):.0f}", f"{megabytes:.0f}")
        )
    again = f"A rerun with all done takes {on_yardstick(run_command(*arguments)[0]):.1f} s."
    header = ["photos", "workers", "photos a second", "peak MB"]
    publish("speed.md", "photos", header, rows, again)


def video(folder):
    clip, rows = panning_clip(folder / "loop.mp4", 426, 240, 10, fps=24), []
    for minutes in (0.5, 5):
        source = looped(clip, folder / "long.mp4", round(6 * minutes))
        seconds, megabytes = run_command("predict", source, *FILE_FORMATS, "-o", folder / "out")
        shutil.rmtree(folder / "out")
        rate = minutes * 60 * 24 / on_yardstick(seconds)
        rows.append((minutes, f"{rate:.0f}", f"{megabytes:.0f}"))
    publish("speed.md", "video", ["minutes", "frames a second", "peak MB"], rows)


def huge(folder):
    image, rows = Image.fromarray(photo(8660, 5774)), []
    image.save(folder / "huge.jpg")
    image.convert("RGBA").save(folder / "huge.png", compress_level=1)
    for name in ("huge.jpg", "huge.png"):
        formats = "overlay,map,array,html"
        seconds, megabytes = run_command(
            "predict", folder / name, "-f", formats, "-o", folder / "out"
        )
        kind = "JPEG" if name.endswith("jpg") else "PNG with transparency"
        rows.append((kind, f"{on_yardstick(seconds):.1f}", f"{megabytes:.0f}"))
    header = ["50 megapixels, all four formats", "seconds", "peak MB"]
    publish("speed.md", "huge", header, rows)


if __name__ == "__main__":
    parts = [photos, video, huge]
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            part(Path(scratch))
