"""Every command beside its Python call, on small and large inputs that nothing was tuned to."""

import shutil
import tempfile
import time
from pathlib import Path

from harness import on_yardstick, photo, publish, run_command

import numpy as np

import gazecast
from gazecast.media.images import save_picture

from footage import panning_clip, photo_folder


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

    def predict(name, kind):
        arguments = ("predict", folder / name, "--format", kind, "--out", out)
        return arguments, lambda: gazecast.predict(folder / name, formats=kind, out=out)

    def simple(command, call, name):
        return (command, folder / name, "--out", out), lambda: call(folder / name, out=out)

    for name in ("thumbnail.png", "photo.jpg", "12-megapixels.jpg", "tall-page.png"):
        yield predict(name, "overlay")
    yield predict("photo.jpg", "html")
    for name in ("1080p-4s.mp4", "4k-2s.mp4"):
        yield predict(name, "array")
        yield predict(name, "overlay")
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


def main(folder):
    make_inputs(folder)
    out, rows = folder / "out", []
    for arguments, call in cases(folder, out):
        for _ in range(2):  # The second call is the warm one.
            start = time.perf_counter()
            call()
            warm_s = time.perf_counter() - start
            shutil.rmtree(out)
        cold_s, megabytes = run_command(*arguments)
        shutil.rmtree(out)
        kind = f" --format {arguments[3]}" if arguments[0] == "predict" else ""
        times = (f"{on_yardstick(seconds):.2f}" for seconds in (cold_s, warm_s))
        rows.append((f"`{arguments[0]}{kind}`", arguments[1].stem, *times, f"{megabytes:.0f}"))
    header = ["command", "input", "whole process, s", "warm Python call, s", "peak MB"]
    publish("speed.md", "commands", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
