"""How fast the networks are, through the API and the command."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import machine_note, median_ms, on_yardstick, photo, publish, run_command

import gazecast
from gazecast.media.images import save_picture

from footage import looped, panning_clip

CLIP_S, LOOPS, FPS = 3, 10, 30


def still_rows(name, seconds):
    model = gazecast.load(name)
    for width, height in ((640, 480), (1920, 1080)):
        time_ms = median_ms(partial(model.predict, photo(width, height)), seconds=seconds)
        yield (
            f"`{name}`",
            f"{width} x {height} array, one thread",
            f"{on_yardstick(time_ms):.1f} ms",
        )


def command_rows(folder, names):
    picture = folder / "photo.png"
    save_picture(photo(), picture)
    seconds, peak_mb = run_command("predict", picture, "--format", "array", "--out", folder / "a")
    what = "the command on one picture, start included"
    yield "`neural`", what, f"{on_yardstick(seconds):.2f} s, {peak_mb:.0f} MB"
    clip = looped(
        panning_clip(folder / "short.mp4", 1920, 1080, CLIP_S, FPS), folder / "long.mp4", LOOPS
    )
    what = f"the command on {CLIP_S * LOOPS} s of 1080p H.264, start and decoding included"
    for name in names:
        options = "--model", name, "--format", "array", "--out", folder / name
        seconds, peak_mb = run_command("predict", clip, *options)
        rate = CLIP_S * LOOPS * FPS / on_yardstick(seconds)
        yield f"`{name}`", what, f"{rate:.0f} frames/s, {peak_mb:.0f} MB"


if __name__ == "__main__":
    names = ["neural"] if "--small-only" in sys.argv else ["neural", "neural-large"]
    rows = list(still_rows("neural", 2))
    with tempfile.TemporaryDirectory() as scratch:
        rows += command_rows(Path(scratch), names)
    if "neural-large" in names:
        rows += still_rows("neural-large", 3)
    publish("neural.md", "speed", ["model", "job", "time"], rows, machine_note())
