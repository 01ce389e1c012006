"""How crops frame recorded gaze, on the validation splits. Needs smartcrop and vipsthumbnail.

With --sheet FILE.png it draws the crops of the clips with speakers instead.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import harness

import cv2
import numpy as np
import PIL.Image
import smartcrop

import gazecast
from gazecast.analysis.shapes import Box
from gazecast.jobs.cropping import PIPE_DELAY_S
from gazecast.media.images import load_picture, save_picture
from gazecast.media.schedule import thinned
from gazecast.media.sources import open_clip

STILLS = (("osie", "200x200"), ("osie", "180x320"), ("mit1003", "180x320"), ("fiwi", "180x320"))
SPEAKERS = ("Johnny", "KristenAndSara", "FourPeople", "Vidyo1", "Vidyo3", "Vidyo4")
EDGE, BEYOND, LEAST_ROOM = 0.2, 0.1, 0.02
"""In widths of the window."""


def lost(gaze, x, y, width, height):
    return 1 - Box("", x, y, width, height).contains(gaze.x, gaze.y).mean()


def least_lost(gaze, stimulus, width, height):
    """The loss of the best window in hindsight. A largest window slides along one axis only."""
    slides_across = stimulus.width - width > stimulus.height - height
    places, side = (gaze.x, width) if slides_across else (gaze.y, height)
    inside = (places >= places[:, None]) & (places < places[:, None] + side)
    return 1 - inside.mean(axis=1).max()


def centred(stimulus, width, height):
    return (stimulus.width - width) / 2, (stimulus.height - height) / 2, width, height


def at_edge(gaze, stimulus, x, width):
    """Whether the densest gaze is near a side of the window that could have moved towards it."""
    apart = np.hypot(gaze.x[:, None] - gaze.x, gaze.y[:, None] - gaze.y) / stimulus.sigma_px
    place = (gaze.x[np.exp(-0.5 * apart**2).sum(axis=1).argmax()] - x) / width
    sides = (place, x), (1 - place, stimulus.width - x - width)
    return any(-BEYOND < depth < EDGE and room > LEAST_ROOM * width for depth, room in sides)


def vips_corners(stimuli, resize):
    """It does not say where it cut, so each thumbnail is looked for in its picture."""
    with tempfile.TemporaryDirectory() as folder:
        options = "--size", resize, "--smartcrop", "attention", "-o", f"{folder}/%s.png"
        subprocess.run(["vipsthumbnail", *(one.path for one in stimuli), *options], check=True)
        for one in stimuli:
            part = load_picture(Path(folder, f"{one.path.stem}.png")).rgb
            scale = max(part.shape[1] / one.width, part.shape[0] / one.height)
            size = round(one.width * scale), round(one.height * scale)
            whole = cv2.resize(load_picture(one.path).rgb, size, interpolation=cv2.INTER_AREA)
            yield np.divide(cv2.minMaxLoc(cv2.matchTemplate(whole, part, cv2.TM_SQDIFF))[2], scale)


def still_figures(model, stimulus, resize, vips_corner):
    """For each way to crop, the loss and whether the subject is at an edge; then the least loss."""
    window, gaze = (
        gazecast.crop(stimulus.path, resize=resize, model=model).window,
        stimulus.fixations,
    )
    size = window.width, window.height
    with PIL.Image.open(stimulus.path) as image:
        # Left to itself smartcrop may shrink the window by a tenth, which would lose more.
        peer = smartcrop.SmartCrop().crop(image.convert("RGB"), *size, min_scale=1)["top_crop"]
    corners = window[:2], vips_corner, (peer["x"], peer["y"]), centred(stimulus, *size)[:2]
    pairs = [(lost(gaze, x, y, *size), at_edge(gaze, stimulus, x, size[0])) for x, y in corners]
    return (*np.ravel(pairs), least_lost(gaze, stimulus, *size))


def clip_figures(model, stimulus, delay_s=None):
    """As `still_figures`, for the camera and the centre; then the camera's movement."""
    result = gazecast.crop(stimulus.path, aspect="9:16", model=model, delay_s=delay_s)
    path, size, moments = result.path, result.window[2:], []
    for time_s, gaze in stimulus.moments():
        frame = np.searchsorted(path.time_s, time_s - stimulus.span_s[0] + 1e-6) - 1
        corners = (path.x[frame], path.y[frame]), centred(stimulus, *size)[:2]
        pairs = [(lost(gaze, x, y, *size), at_edge(gaze, stimulus, x, size[0])) for x, y in corners]
        moments.append((*np.ravel(pairs), least_lost(gaze, stimulus, *size)))
    # A fifth of a second apart, so that whole pixels do not read as stops and starts.
    lag = max(round(0.2 / np.median(np.diff(path.time_s))), 1)
    speed = np.abs(path.x[lag:] - path.x[:-lag]) / (path.time_s[lag:] - path.time_s[:-lag])
    speed = speed[path.shot[lag:] == path.shot[:-lag]] / stimulus.width
    return (*np.mean(moments, axis=0), (speed < 0.01).mean(), speed.mean(), speed.max())


def paired(figures):
    pairs = zip(figures[:-1:2], figures[1::2], strict=True)
    return [*(f"{loss:.1%} / {edge:.1%}" for loss, edge in pairs), f"{figures[-1]:.1%}"]


def main(model):
    def validation(study):
        return list(gazecast.load_study(harness.data_folder() / study).split("validation"))

    rows = []
    for study, resize in STILLS:
        stimuli = validation(study)
        cases = zip(stimuli, vips_corners(stimuli, resize), strict=True)
        figures = [still_figures(model, one, resize, corner) for one, corner in cases]
        rows.append([study, resize, *paired(np.mean(figures, axis=0))])
    header = [
        "study",
        "thumbnail",
        "gazecast",
        "vipsthumbnail",
        "smartcrop",
        "centre",
        "least lost",
    ]
    harness.publish("accuracy.md", "crop-stills", header, rows)

    clips = validation("hevc")
    figures = {clip.path.stem: clip_figures(model, clip) for clip in clips}
    figures["mean"] = np.mean(list(figures.values()), axis=0)
    live = [clip_figures(model, clip, PIPE_DELAY_S) for clip in clips]
    figures[f"mean, {PIPE_DELAY_S:g} s of delay"] = np.mean(live, axis=0)
    rows = [
        [name, *paired(own[:5]), f"{own[5]:.0%}", f"{own[6]:.3f}", f"{own[7]:.2f}"]
        for name, own in figures.items()
    ]
    header = ["clip", "gazecast", "centre", "least lost", "at rest", "mean speed", "top speed"]
    harness.publish("accuracy.md", "crop-video", header, rows)


def contact_sheet(model, file):
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in SPEAKERS:
            clip = harness.data_folder() / "hevc" / "stimuli" / f"{name}.avi"
            (cropped,) = gazecast.crop(clip, resize="108x192", model=model, out=folder).written
            frames = thinned(list(open_clip(cropped)), 15)
            rows.append(np.hstack([np.pad(f.rgb(), ((3, 3), (3, 3), (0, 0))) for f in frames]))
    save_picture(np.vstack(rows), file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    model = gazecast.load(options.model)
    contact_sheet(model, options.sheet) if options.sheet else main(model)
