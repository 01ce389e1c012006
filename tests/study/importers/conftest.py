from typing import NamedTuple

import numpy as np
import polars as pl
import pytest
from PIL import Image

import gazecast


class Imported(NamedTuple):
    summary: object
    table: pl.DataFrame

    def rows(self, *columns):
        return self.table.select(columns or ("x", "y", "onset_ms", "duration_ms")).rows()


class Lab:
    """A folder in which a test lays out gaze files and stimuli, then imports them."""

    def __init__(self, root):
        self.root = root

    def path(self, name):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        return self.root / name

    def still(self, name="a.png", size=(800, 600), folder="stimuli"):
        Image.new("L", size, 128).save(self.path(f"{folder}/{name}"))

    def clip(self, name="clip.mp4", size=(64, 48), folder="stimuli", **options):
        from scenes import write_clip

        frames = [np.full((size[1], size[0], 3), 128, np.uint8)] * 25
        write_clip(self.path(f"{folder}/{name}"), frames, **options)

    def file(self, name, text):
        self.path(name).write_text(text)
        return self.path(name)

    def load(self, source, **options):
        """Import a path, or the text of a table."""
        if isinstance(source, str):
            source = self.file("gaze.csv", source)
        if (self.root / "stimuli").exists():
            options.setdefault("stimuli", self.root / "stimuli")
        summary = gazecast.import_study(source, self.root / "study", overwrite=True, **options)
        types = dict.fromkeys(("x", "y", "onset_ms", "duration_ms"), pl.Float64)
        types["trial"] = pl.String
        table = pl.read_csv(
            summary.study / "fixations.csv", schema_overrides=types, infer_schema_length=None
        )
        return Imported(summary, table)


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)
