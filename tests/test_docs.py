"""The walk-throughs are run word for word, and every link must lead somewhere."""

import re
import shlex
from pathlib import Path

import cv2
import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast.media.images import save_picture

from scenes import photo, write_clip, write_study

ROOT = Path(__file__).parent.parent


def design(button_colour):
    page = np.full((500, 1000, 3), 250, np.uint8)
    page[60:440, 620:960] = photo(width=340, height=380)
    cv2.putText(page, "Fly with us", (60, 150), cv2.FONT_HERSHEY_DUPLEX, 2.2, (20, 20, 40), 3)
    page[300:360, 60:260] = button_colour
    return page


def for_a_designer(folder):
    save_picture(design((200, 200, 200)), folder / "page.png")
    save_picture(design((220, 40, 40)), folder / "page-b.png")


def for_a_researcher(folder):
    """Free viewers look at a red square. Searchers spend half of their looks on the corner."""
    made = gazecast.load_study(write_study(folder / "made", stills=8, observers=8))
    free = made.table().drop("trial", "ordinal").with_columns(condition=pl.lit("free"))
    late = pl.col("onset_ms") >= 800
    search = free.with_columns(
        pl.when(late).then(pl.col("x", "y") / 8).otherwise(pl.col("x", "y")),
        condition=pl.lit("search"),
    )
    names = {"observer": "participant", "stimulus": "image"}
    pl.concat([free, search]).rename(names).write_csv(folder / "gaze.csv")
    (folder / "made/stimuli").rename(folder / "pictures")
    corners = [f"{stimulus.name},corner,0,0,40,40" for stimulus in made]
    (folder / "regions.csv").write_text("\n".join(["stimulus,name,x,y,width,height", *corners]))


def for_a_video_engineer(folder):
    (folder / "archive").mkdir()
    for name in ("clip.mp4", "archive/old.mkv"):
        write_clip(folder / name, [np.roll(photo(), i, axis=1) for i in range(12)], sound="aac")


@pytest.mark.parametrize(
    ("page", "prepare"),
    [
        ("walkthroughs/designer.md", for_a_designer),
        ("walkthroughs/researcher.md", for_a_researcher),
        ("walkthroughs/video-engineer.md", for_a_video_engineer),
        ("python.md", lambda folder: save_picture(photo(), folder / "photo.jpg")),
        ("models.md", lambda folder: save_picture(photo(), folder / "photo.jpg")),
    ],
)
def test_the_examples_run_and_write_the_files_they_name(page, prepare, cli, tmp_path, monkeypatch):
    text = (ROOT / "docs" / page).read_text()
    monkeypatch.chdir(tmp_path)
    prepare(tmp_path)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            run = cli(*shlex.split(line)[1:])
            assert run.status == 0, run.err
    if page.startswith("walkthroughs"):
        for name in re.findall(r"`([\w/-]+\.(?:png|html|csv|mp4|gazecast))`", text):
            assert (tmp_path / name).exists()
    if prepare is for_a_researcher:
        maps, corner = pl.read_csv("measures/tests.csv").head(2).rows(named=True)
        assert maps["design"] == "within" and max(maps["p"], corner["p"]) < 0.05
        assert corner["difference"] == pytest.approx(4 / 7, abs=1e-4)
