"""`encode` against ffmpeg's plain encode, at equal settings. With --write, updates the docs."""

import shutil
import tempfile
import time
from pathlib import Path

import harness

import gazecast

from footage import panning_clip

CASES = [(1920, 1080, 10, "veryfast"), (1920, 1080, 4, "medium"), (640, 360, 4, "medium")]

if __name__ == "__main__":
    rows = []
    for width, height, seconds, preset in CASES:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            clip = panning_clip(folder / "clip.mp4", width, height, seconds)
            plain_s, _ = harness.run_command(
                *f"-v error -i {clip} -c:v libx264 -crf 23 -preset {preset} {folder}/a.mp4".split(),
                program=[shutil.which("ffmpeg")],
            )
            command_s, peak_mb = harness.run_command(
                "encode", clip, "--preset", preset, "--out", folder / "b.mp4"
            )
            start = time.perf_counter()
            gazecast.encode(clip, preset=preset, out=folder / "c.mp4")
            call_s = time.perf_counter() - start
        plain, command, call = (
            f"{harness.on_yardstick(s):.1f} s" for s in (plain_s, command_s, call_s)
        )
        rows.append(
            [
                f"{seconds} s of {height}p, `{preset}`",
                plain,
                f"{command}, {peak_mb:.0f} MB",
                f"{command_s / plain_s:.2f}",
                call,
            ]
        )
    harness.publish(
        "speed.md",
        "encode",
        ["x264 at CRF 23", "ffmpeg, plain", "`gazecast encode`", "ratio", "in Python"],
        rows,
    )
