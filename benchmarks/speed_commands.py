"""Commands beside their floors and their Python calls, on small and large inputs.

Name the parts to run: `floors`, which needs ffmpeg and the study hevc, or `commands`.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from harness import GAZECAST, cost_of, data_folder, on_yardstick, photo, publish, run_command

import numpy as np

import gazecast
from gazecast.media.images import save_picture

from footage import panning_clip, photo_folder

LONG_CALL_S = 1.5
# With the settings that the command makes, since idle BLAS threads would add to the floor.
IMPORTS = (
    "import os; os.environ.update(OPENBLAS_NUM_THREADS='1', ORT_DISABLE_TELEMETRY='1');"
    "import numpy, cv2, onnxruntime, PIL.Image"
)


def medians(lines, out, rounds):
    """Seconds and CPU seconds of each command line. They take turns, so that drift hits all."""
    costs = {label: [] for label in lines}
    for _ in range(rounds):
        for label, line in lines.items():
            costs[label].append(cost_of(*line)[:2])
            shutil.rmtree(out, ignore_errors=True)
    return {label: np.median(own, axis=0) for label, own in costs.items()}


def beside(costs, label, floor):
    (seconds, cpu_s), (floor_s, floor_cpu_s) = costs[label], costs[floor]
    times = (f"{on_yardstick(one):.2f}" for one in (cpu_s, floor_cpu_s))
    return label, floor, *times, f"{cpu_s / floor_cpu_s:.2f}", f"{seconds / floor_s:.2f}"


def floors(folder):
    out, one, other = folder / "out", folder / "photo.jpg", folder / "mirrored.jpg"
    save_picture(photo(), one), save_picture(photo()[:, ::-1], other)
    imports, predict = "`import numpy, cv2, onnxruntime, PIL.Image`", "`predict`, a photo"
    analyses = {
        "`regions`": (GAZECAST, "regions", one, "-o", out),
        "`compare`, two photos": (GAZECAST, "compare", one, other, "-o", out),
        "`scanpath`": (GAZECAST, "scanpath", one, "-o", out),
        "`explain`": (GAZECAST, "explain", one, "-o", out),
    }
    lines = {
        imports: (sys.executable, "-c", IMPORTS),
        predict: (GAZECAST, "predict", one, "-o", out),
    }
    costs = medians(lines | analyses, out, rounds=7)
    rows = [beside(costs, predict, imports), *(beside(costs, name, predict) for name in analyses)]
    clips = {
        "a 1080p pan": panning_clip(folder / "pan.mp4", 1920, 1080, 10),
        "1080p footage": data_folder() / "hevc/stimuli/Kimono.avi",
    }
    for name, clip in clips.items():
        floor = "ffmpeg, decoding only"
        lines = {
            f"`predict -f {kind}`, {name}": (GAZECAST, "predict", clip, "-f", kind, "-o", out)
            for kind in ("array", "overlay")
        }
        decoding = "ffmpeg", "-nostdin", "-v", "error", "-i", clip, "-f", "null", "-"
        costs = medians({floor: decoding} | lines, out, rounds=2)
        rows += [beside(costs, label, floor) for label in lines]
    header = ["work", "floor", "CPU s", "floor's CPU s", "times, in CPU", "times, by the clock"]
    publish("speed.md", "floors", header, rows)


def make_inputs(folder):
    save_picture(photo(64, 48), folder / "thumbnail.png")
    save_picture(photo(), folder / "photo.jpg")
    save_picture(photo()[:, ::-1], folder / "mirrored.jpg")
    save_picture(photo(4000, 3000), folder / "12-megapixels.jpg")
    save_picture(np.tile(photo(1280, 1000), (12, 1, 1)), folder / "tall-page.png")
    panning_clip(folder / "1080p-4s.mp4", 1920, 1080, 4)
    panning_clip(folder / "4k-2s.mp4", 3840, 2160, 2)
    photo_folder(folder / "pictures", 300)
    gaze = np.random.default_rng(0).normal([320, 240], 70, (300, 150, 2))
    rows = [
        f"{picture}.jpg,p{number // 10},{x:.1f},{y:.1f}"
        for picture, points in enumerate(gaze)
        for number, (x, y) in enumerate(points)
    ]
    (folder / "gaze.csv").write_text("\n".join(["stimulus,observer,x,y", *rows]))
    gazecast.import_study(folder / "gaze.csv", folder / "300-pictures", stimuli=folder / "pictures")


def cases(folder, out):
    """Each is the command's arguments, with the input second, and the same job in Python."""

    def predict(name, kind, model=None):
        chosen = ("--model", model) if model else ()
        arguments = ("predict", folder / name, "--format", kind, *chosen, "--out", out)
        return arguments, lambda: gazecast.predict(
            folder / name, model=model, formats=kind, out=out
        )

    def simple(command, call, name):
        return (command, folder / name, "--out", out), lambda: call(folder / name, out=out)

    for name in ("thumbnail.png", "photo.jpg", "12-megapixels.jpg", "tall-page.png"):
        yield predict(name, "overlay")
    yield predict("photo.jpg", "html")
    for name in ("1080p-4s.mp4", "4k-2s.mp4"):
        yield predict(name, "array")
        yield predict(name, "overlay")
    yield predict("photo.jpg", "overlay", "neural-large")
    yield predict("1080p-4s.mp4", "array", "neural-large")
    for name in ("photo.jpg", "tall-page.png"):
        yield simple("regions", gazecast.regions, name)
        yield simple("scanpath", gazecast.scanpath, name)
    pair = [folder / "photo.jpg", folder / "mirrored.jpg"]
    yield ("compare", *pair, "--out", out), lambda: gazecast.compare(pair, out=out)
    for source in (folder / "12-megapixels.jpg", folder / "4k-2s.mp4"):
        cut = out / source.name
        yield (
            ("crop", source, "--aspect", "9:16", "--out", cut),
            lambda source=source, cut=cut: gazecast.crop(source, aspect=(9, 16), out=cut),
        )
    yield simple("foveate", gazecast.foveate_file, "photo.jpg")
    yield simple("foveate", gazecast.foveate_file, "1080p-4s.mp4")
    yield simple("explain", gazecast.explain, "photo.jpg")
    yield (
        ("import", folder / "gaze.csv", "--stimuli", folder / "pictures", "--out", out),
        lambda: gazecast.import_study(folder / "gaze.csv", out, stimuli=folder / "pictures"),
    )
    yield simple("evaluate", gazecast.evaluate, "300-pictures")


def commands(folder):
    make_inputs(folder)
    gazecast.explain(folder / "photo.jpg")  # Numba compiles.
    out, rows = folder / "out", []
    for arguments, call in cases(folder, out):
        for _ in range(2):  # A short call is warm only the second time.
            start = time.perf_counter()
            call()
            warm_s = time.perf_counter() - start
            shutil.rmtree(out)
            if warm_s > LONG_CALL_S:
                break
        cold_s, megabytes = run_command(*arguments)
        shutil.rmtree(out)
        kind = " ".join(["", *arguments[2:-2]]) if arguments[0] == "predict" else ""
        times = (f"{on_yardstick(seconds):.2f}" for seconds in (cold_s, warm_s))
        rows.append((f"`{arguments[0]}{kind}`", arguments[1].stem, *times, f"{megabytes:.0f}"))
    header = ["command", "input", "whole process, s", "warm Python call, s", "peak MB"]
    publish("speed.md", "commands", header, rows)


if __name__ == "__main__":
    parts = [floors, commands]
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            part(Path(scratch))
