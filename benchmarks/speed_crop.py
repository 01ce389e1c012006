"""`crop` beside ffmpeg's fixed crop, and beside vipsthumbnail. Needs both on the path."""

import argparse
import os
import tempfile
from pathlib import Path

import harness

import cv2
import numpy as np

from gazecast.media.encoding import CODECS, Encoding
from gazecast.media.original import DEFAULT_QUALITY
from gazecast.media.video_writer import write_video

from footage import looped, photo_folder

FPS, LOOP_S, DISTINCT_PHOTOS = 30, 2, 8
GRAIN = np.random.default_rng(0).integers(0, 12, (3000, 4000, 1), np.uint8).repeat(3, axis=2)


def grainy_pan(path):
    scene = cv2.add(harness.photo(2100, 1200), GRAIN[:1200, :2100])
    with write_video(path, fps=FPS, encoding=Encoding(crf=25)) as write:
        for index in range(LOOP_S * FPS):
            turn = 2 * np.pi * index / (LOOP_S * FPS)
            x, y = round(90 + 90 * np.sin(turn)), round(60 + 60 * np.cos(turn))
            write(scene[y : y + 1080, x : x + 1920].copy(), index / FPS)
    return path


def video_rows(folder, seconds):
    loop, h264 = grainy_pan(folder / "loop.mp4"), CODECS["h264"]
    for length_s, option, scale in (
        (seconds, ("--aspect", "9:16"), ""),
        (seconds // 2, ("--resize", "1080x1920"), ",scale=1080:1920"),
    ):
        clip = looped(loop, folder / "clip.mp4", length_s // LOOP_S)
        encoder = "-preset", h264.preset, "-crf", h264.crf, "-threads", Encoding().threads
        fixed = "-v", "error", "-y", "-i", clip, "-vf", f"crop=608:1080{scale}", "-c:v", "libx264"
        peer = harness.run_command(*fixed, *encoder, folder / "peer.mp4", program=("ffmpeg",))
        ours = harness.run_command("crop", clip, *option, "--out", folder / "ours.mp4")
        yield row(f"{length_s} s of 1080p30, `{' '.join(option)}`", "ffmpeg", ours, peer)


def thumbnail_rows(folder, count):
    photos = folder / "photos"
    for file in photo_folder(photos, DISTINCT_PHOTOS, 4000, 3000).iterdir():
        grainy = cv2.add(cv2.imread(str(file)), GRAIN)
        cv2.imwrite(str(file), grainy, (cv2.IMWRITE_JPEG_QUALITY, 90))
    for index in range(DISTINCT_PHOTOS, count):
        os.link(photos / f"{index % DISTINCT_PHOTOS}.jpg", photos / f"{index}.jpg")
    ours = harness.run_command("crop", photos, "--resize", "200x200", "--out", folder / "ours")
    vips = f"vipsthumbnail --size 200x200 --smartcrop attention -o '../%s.jpg[Q={DEFAULT_QUALITY}]'"
    cores = os.cpu_count()
    for name, split in (("", ""), (", one a core", f"-P {cores} -n {-(-count // cores)}")):
        line = f"cd '{photos}' && ls | xargs {split} {vips}"
        peer = harness.run_command("-c", line, program=("sh",))
        yield row(
            f"{count} JPEGs of 12 megapixels to 200 x 200", f"vipsthumbnail{name}", ours, peer
        )


def row(job, peer_name, ours, peer):
    ours_s, peer_s = (harness.on_yardstick(seconds) for seconds, _ in (ours, peer))
    return (
        job,
        f"{ours_s:.1f}",
        f"{ours[1]:.0f}",
        peer_name,
        f"{peer_s:.1f}",
        f"{ours_s / peer_s:.2f}",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=32)
    parser.add_argument("--photos", type=int, default=300)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            *video_rows(Path(scratch), options.seconds),
            *thumbnail_rows(Path(scratch), options.photos),
        ]
    header = ["job", "`crop` (s)", "memory (MB)", "peer", "peer (s)", "ratio"]
    harness.publish("speed.md", "crop", header, rows)
