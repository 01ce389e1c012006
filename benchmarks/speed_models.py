"""The time of each model, beside the saliency module of OpenCV contrib.

That module cannot share an environment with opencv-python-headless, so give it one of its own:

    uv venv /tmp/peer && uv pip install --python /tmp/peer opencv-contrib-python-headless
    python benchmarks/speed_models.py --peer-python /tmp/peer/bin/python

Without it, --write leaves the peer's rows as they are.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import harness

import cv2
import headlines
import numpy as np
from tables import read_table

import gazecast

SIZES = [(640, 480), (4000, 3000)]
SECONDS = 0.1
FRAMES = 48
"""Two whole intervals between runs of the large network's backbone."""
ROUNDS = 5
PEERS = {
    "OpenCV spectral residual": "StaticSaliencySpectralResidual_create",
    "OpenCV fine-grained": "StaticSaliencyFineGrained_create",
}
PEER_TIMER = """
import statistics, sys, timeit, cv2
cv2.setNumThreads(1)
method, image = getattr(cv2.saliency, sys.argv[1])(), cv2.imread(sys.argv[2])
runs = 21 if image.size < 1e6 else 3
times = timeit.repeat(lambda: method.computeSaliency(image), number=1, repeat=runs)
print(1000 * statistics.median(times[1:]))
"""


def model_times_ms(model, images):
    stills = [
        harness.median_ms(lambda image=image: model.predict(image).grid, seconds=SECONDS)
        for image in images
    ]
    pan = [np.roll(images[0], 2 * step, axis=1) for step in range(FRAMES + 1)]
    stream = model.stream(pan, fps=30)
    next(stream)
    # A mean, since some models do most of their work on a few of the frames.
    start = time.perf_counter()
    grids = [prediction.grid for prediction in stream]
    frame_ms = 1000 * (time.perf_counter() - start) / len(grids)
    return [*stills, frame_ms]


def model_rows(images):
    """The models take turns, each beside a fresh yardstick, so that a slow spell spoils no row."""
    models = {entry.name: gazecast.load(entry.name) for entry in gazecast.list_models()}
    scaled = {name: [] for name in models}
    for _ in range(ROUNDS):
        for name, model in models.items():
            harness.product_ms.cache_clear()
            scaled[name].append(harness.on_yardstick(np.array(model_times_ms(model, images))))
    return [
        [f"`{name}`", *(f"{ms:.1f}" for ms in np.median(own, axis=0))]
        for name, own in scaled.items()
    ]


def peer_row(label, python, paths):
    commands = ([python, "-c", PEER_TIMER, PEERS[label], path] for path in paths)
    times_ms = (harness.on_yardstick(float(subprocess.check_output(c))) for c in commands)
    return [label, *(f"{ms:.1f}" for ms in times_ms), ""]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", help="a Python that has OpenCV contrib")
    parser.add_argument("--write", action="store_true", help="put the table in the docs")
    options = parser.parse_args()
    images = [harness.photo(*size) for size in SIZES]
    rows = model_rows(images)
    if options.peer_python:
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{width}.bmp" for width, _ in SIZES]
            for path, image in zip(paths, images, strict=True):
                cv2.imwrite(str(path), image[:, :, ::-1])
            rows += [peer_row(label, options.peer_python, paths) for label in PEERS]
    else:
        known = read_table("speed.md", "models")
        rows += [[label, *known[label]] for label in PEERS] * options.write
    header = ["ms", *(f"{width} x {height}" for width, height in SIZES), "video frame"]
    harness.publish("speed.md", "models", header, rows)
    if options.write:
        headlines.main()
