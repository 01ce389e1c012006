"""From what a reader yields to a study folder."""

import json

import numpy as np
import PIL.Image
import polars as pl

from gazecast import GazecastError, make_study
from gazecast.media.images import load_picture, picture_size
from gazecast.media.sources import is_clip, open_clip

_JPEG_QUALITY = 80


def write_study_of_gaze(public, download, folder, scratch):
    """Reduce the stimuli that have a split, move their gaze along, and import both."""
    stimuli, tables, facts = {}, [], []
    for viewed in public.read(download, scratch):
        if (split := public.split(viewed.stem)) is None:
            continue
        original = _size(viewed.file)
        file = _stored(viewed, original, public.longer_side_px, scratch)
        name, size = viewed.stem + file.suffix, _size(file)
        stimuli[name] = file
        tables += _tables(name, viewed.gaze, np.divide(size, viewed.extent or original))
        sigma_px = round(float(public.sigma_px(max(size), max(original))), 1)
        facts.append((name, split, public.group(viewed.stem), sigma_px))
    if not stimuli:
        raise GazecastError(f"{download} holds none of the study's stimuli")
    columns = {"stimulus": str, "split": str, "group": str, "sigma_px": float}
    make_study(
        pl.concat(tables),
        stimuli,
        folder,
        facts=pl.DataFrame(facts, schema=columns, orient="row"),
        rows="fixations",
        units="px",
        placement="stimulus",
        start="zero" if any(map(is_clip, stimuli.values())) else None,
    )


def write_about(public, folder):
    about = {"name": public.title, "citation": public.citation}
    lines = (f"{key} = {json.dumps(text)}\n" for key, text in about.items())
    (folder / "study.toml").write_text("".join(lines), "utf-8")


def save_reduced(picture, size, target):
    picture.resize(size, PIL.Image.Resampling.LANCZOS).save(target, quality=_JPEG_QUALITY)


def _size(file):
    if not is_clip(file):
        return picture_size(file)
    clip = open_clip(file)
    return clip.width, clip.height


def _stored(viewed, size, longer_side_px, scratch):
    """A clip as it is, and a picture as a JPEG that is small enough."""
    scale = min(1, (longer_side_px or max(size)) / max(size))
    if is_clip(viewed.file) or (scale == 1 and viewed.file.suffix == ".jpg"):
        return viewed.file
    target = scratch / f"{viewed.stem}.jpg"
    picture = PIL.Image.fromarray(load_picture(viewed.file).rgb)
    save_reduced(picture, [round(side * scale) for side in size], target)
    return target


def _tables(name, gaze, scale):
    for observer, rows in gaze.items():
        values = np.asarray(rows, float) * [*scale, 1, 1]
        table = pl.DataFrame(values, schema=["x", "y", "onset_ms", "duration_ms"], orient="row")
        yield table.fill_nan(None).with_columns(
            stimulus=pl.lit(name), observer=pl.lit(str(observer))
        )
