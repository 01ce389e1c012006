"""The Fixation Bank's score against the number of frames that it learned from.

Every bank is built from the training clips of hevc and scored on its validation clips. The first
run takes ten minutes, and keeps the exemplars in --cache.
"""

import argparse
from pathlib import Path

from harness import data_folder, publish

import cv2
import numpy as np
from accuracy_bank import PAGE, channels_and_gaze, validation_clips
from bank_footage import CACHE, EVERY_FRAME_PER_S, paper_size_study
from score_cache import with_interval

import gazecast
from gazecast.evaluation.metrics import nss
from gazecast.evaluation.statistics import bootstrap
from gazecast.models.bank.exemplars import Exemplars
from gazecast.models.bank.model import Bank
from gazecast.training.bank import exemplars_of, with_exemplars
from gazecast.training.channel_samples import samples_of

SCORED_EVERY = 2
DRAWS = 3
LEVELS = np.arange(256) / 255
TONES = {
    "lighter": lambda image: cv2.LUT(image, np.uint8(255 * LEVELS**0.7)),
    "darker": lambda image: cv2.LUT(image, np.uint8(255 * LEVELS**1.4)),
    "red-for-blue": lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2BGR),
}


def seeing_through(tone):
    class Toned(Bank):
        def feature_stream(self):
            step = super().feature_stream()
            return lambda image, time_s: step(tone(image), time_s)

    return Toned()


def of_every_frame(path, bank, clips):
    """Unmerged exemplars of `clips()`, kept in `path`."""
    if not path.exists():
        parts = [
            exemplars_of(bank, sample, clip.name)
            for clip in clips()
            for sample in samples_of(bank, clip, EVERY_FRAME_PER_S)
        ]
        np.savez(path, **Exemplars.joined(parts).arrays())
    with np.load(path) as arrays:
        return Exemplars(**arrays)


def frame_count(parts):
    return sum(len(set(zip(part.stimulus, part.time_s, strict=True))) for part in parts)


def some_frames(exemplars, per_s, draw):
    """Evenly spaced frames, starting later with each draw."""
    kept = np.zeros(len(exemplars), bool)
    for name in np.unique(exemplars.stimulus):
        own = exemplars.stimulus == name
        times_s = np.unique(exemplars.time_s[own])
        wanted_s = np.arange(times_s[0] + draw / DRAWS / per_s, times_s[-1], 1 / per_s)
        kept |= own & np.isin(exemplars.time_s, times_s[times_s.searchsorted(wanted_s)])
    return exemplars[kept]


def some_scenes(exemplars, clips, parts, part):
    groups = list(dict.fromkeys(clip.group for clip in clips))[part::parts]
    return exemplars[np.isin(exemplars.stimulus, [c.name for c in clips if c.group in groups])]


def ways_to_learn(cache):
    """Each row's name, and for each of its draws the exemplars."""
    clips = gazecast.load_study(data_folder() / "hevc").split("train")
    plain = of_every_frame(cache / "plain.npz", Bank(), lambda: clips)
    for parts, name in ((5, "a fifth"), (2, "half")):
        draws = [[some_scenes(plain, clips, parts, part)] for part in range(parts)]
        yield f"{name} of the scenes, every frame", draws
    for per_s in (0.5, 2, 6):
        draws = [[some_frames(plain, per_s, draw)] for draw in range(DRAWS)]
        yield f"all scenes, {per_s} frames a second", draws
    yield "all scenes, every frame, as shipped", [[plain]]
    toned = [
        of_every_frame(cache / f"{name}.npz", seeing_through(tone), lambda: clips)
        for name, tone in TONES.items()
    ]
    yield "the same, also in three other tones", [[plain, *toned]]
    cropped = of_every_frame(
        cache / "cropped.npz", Bank(), lambda: gazecast.load_study(paper_size_study(cache)).stimuli
    )
    yield "the same, also in off-centre crops", [[cropped]]


def nss_by_clip(bank, scored):
    return [
        np.mean([nss(bank.explain_channels(channels).raw, *gaze) for channels, gaze in clip])
        for clip in scored
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE)
    parser.add_argument("--write", action="store_true", help="update the docs")
    cache = parser.parse_args().cache
    cache.mkdir(parents=True, exist_ok=True)
    scored = [channels_and_gaze(Bank(), clip)[::SCORED_EVERY] for clip in validation_clips()]
    stock, rows, by_clip = gazecast.load("bank"), [], []
    for name, draws in ways_to_learn(cache):
        own = np.array([nss_by_clip(with_exemplars(stock, parts), scored) for parts in draws])
        means = own.mean(axis=1)
        spread = f" ({means.min():.2f} to {means.max():.2f})" if len(draws) > 1 else ""
        frames = np.mean([frame_count(parts) for parts in draws])
        rows.append([name, f"{frames:,.0f}", f"{means.mean():.2f}{spread}"])
        by_clip.append(own.mean(axis=0))
    shipped = next(own for own, row in zip(by_clip, rows, strict=True) if "shipped" in row[0])
    groups = np.unique([clip.group for clip in validation_clips()], return_inverse=True)[1]
    for row, difference in zip(rows, bootstrap((by_clip - shipped).T, groups), strict=True):
        row.append("-" if "shipped" in row[0] else with_interval(difference))
    header = ["learned from", "frames", "raw NSS (range of draws)", "less the shipped bank's"]
    publish(PAGE, "bank-size", header, rows, f"One scored frame in {SCORED_EVERY}.")
