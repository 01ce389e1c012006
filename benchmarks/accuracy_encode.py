"""Bits that `encode` saves at equal PSNR, weighted by recorded gaze, on `hevc` validation.

About ten minutes on one core. With --write, updates the docs.
"""

import tempfile
from pathlib import Path

import harness

import cv2
import numpy as np

import gazecast
from gazecast.analysis.footage import survey
from gazecast.analysis.offsets import LOOKS_PER_S, Guidance, offset_grid
from gazecast.jobs.encode import GuidedEncoding
from gazecast.media.encoding import Encoding
from gazecast.media.native import planes
from gazecast.media.sources import open_clip
from gazecast.vision.resample import blur, resize, working_shape

PRESET = "veryfast"
CRFS = (22, 27, 32, 37)
ARMS = {"plain": None, "neural": "neural", "centre": "center"}
FRAME_STEP = 5
"""Shares no factor with the pattern of B-frames."""


def bits_saved(plain, guided):
    """Bjontegaard's rate difference from rows of (bytes, dB), as the share saved."""
    low, high = (
        max(plain[:, 1].min(), guided[:, 1].min()),
        min(plain[:, 1].max(), guided[:, 1].max()),
    )
    levels = np.linspace(low, high, 100)
    before, after = (
        np.polynomial.Polynomial.fit(rows[:, 1], np.log(rows[:, 0]), 3)(levels)
        for rows in (plain, guided)
    )
    return 1 - np.exp(np.mean(after - before))


def encodes(stimulus, folder):
    """Each arm's files. The clip is decoded once, and predicted once for each model."""
    clip = stimulus.clip()
    frames = list(clip)
    cells, files = offset_grid(clip.width, clip.height), {}
    for arm, model in ARMS.items():
        footage = model and survey(gazecast.load(model), frames, cells, LOOKS_PER_S)
        for crf in CRFS:
            encoding = Encoding("h264", crf, PRESET, threads=1, guided=bool(model))
            files[arm, crf] = folder / f"{arm}{crf}.mp4"
            GuidedEncoding(None, encoding, Guidance(), None).film(
                clip, frames, footage, files[arm, crf]
            )
    return frames, files


def curves(stimulus, folder):
    """For each arm, rows of bytes, luma PSNR at the gaze, and luma PSNR of the whole frame."""
    frames, files = encodes(stimulus, folder)
    shape, weights = working_shape((stimulus.height, stimulus.width), 160 * 90), {}
    for index, frame in list(enumerate(frames))[::FRAME_STEP]:
        gaze = stimulus.fixations.in_progress(frame.time_s)
        if frame.time_s >= 0.5 and len(gaze) >= 5:
            counts = blur(stimulus.counts(gaze, shape), shape[1] / 32)
            weights[index] = counts / counts.sum()
    rows = {arm: [] for arm in ARMS}
    for (arm, _), file in files.items():
        errors = []
        for index, coded in enumerate(open_clip(file, decoder_threads=1)):
            if index in weights:
                lumas = (planes(frame.native())[0] for frame in (frames[index], coded))
                squares = resize(np.square(cv2.absdiff(*lumas), dtype=np.float32), shape)
                errors.append([(squares * weights[index]).sum(), squares.mean()])
        rows[arm].append([file.stat().st_size, *10 * np.log10(255**2 / np.mean(errors, axis=0))])
    return {arm: np.array(own) for arm, own in rows.items()}


def figures(own):
    plain, guided = own["plain"], own["neural"]
    whole_db = np.interp(
        np.log(guided[:, 0]), np.log(plain[::-1, 0]), plain[::-1, 2], np.nan, np.nan
    )
    return [
        bits_saved(plain[:, :2], guided[:, :2]),
        bits_saved(plain[:, :2], own["centre"][:, :2]),
        np.nanmean(guided[:, 2] - whole_db),
        np.mean(1 - guided[:, 0] / plain[:, 0]),
        np.mean(guided[:, 1] - plain[:, 1]),
    ]


if __name__ == "__main__":
    known = np.array([[800, 40.0], [400, 37], [200, 33], [100, 30]])
    assert abs(bits_saved(known, known * [0.7, 1]) - 0.3) < 1e-9
    results = {}
    for stimulus in gazecast.load_study(harness.data_folder() / "hevc").split("validation"):
        with tempfile.TemporaryDirectory() as folder:
            results[stimulus.path.stem] = figures(curves(stimulus, Path(folder)))
        print(stimulus.name, np.round(results[stimulus.path.stem], 3), flush=True)
    results["**mean**"] = np.mean(list(results.values()), axis=0)
    harness.publish(
        "accuracy.md",
        "encode",
        [
            "clip",
            "bits saved at equal PSNR at the gaze",
            "the same with `-m center`",
            "whole frame's PSNR at equal size",
            "at equal CRF: bits saved, PSNR at the gaze",
        ],
        [
            [name, f"{saved:.0%}", f"{centre:.0%}", f"{whole:+.1f} dB", f"{less:.0%}, {db:+.1f} dB"]
            for name, (saved, centre, whole, less, db) in results.items()
        ],
    )
