"""Draw the docs' pictures, by running their examples on the samples. Needs Chromium."""

import shlex
import tempfile
from contextlib import chdir
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
from doc_samples import BUTTON, DOCS, examples, font, sized, write_samples

import gazecast
from gazecast.cli.main import main as run
from gazecast.media.browser import browser_window
from gazecast.media.images import load_picture
from gazecast.media.schedule import thinned
from gazecast.media.sources import open_clip
from gazecast.report.overlay import heat_overlay

PAGES = ("scanpaths.md", "fixation-bank.md", "encode.md")
WIDTH_PX, GAP_PX = 1000, 10
WHITE = 255, 255, 255


def read(name):
    return load_picture(Path(name)).rgb


def row(*panels, height=360):
    fitted = [sized(p, round(height * p.shape[1] / p.shape[0]), height) for p in panels]
    padded = [np.pad(p, ((0, 0), (0, GAP_PX), (0, 0)), constant_values=255) for p in fitted]
    return np.hstack(padded)[:, :-GAP_PX]


def titled(panel, title):
    picture = PIL.Image.fromarray(
        np.pad(row(panel), ((0, 44), (0, 0), (0, 0)), constant_values=255)
    )
    PIL.ImageDraw.Draw(picture).text((0, 370), title, "#222222", font(24))
    return np.asarray(picture)


def save(name, pixels, width=WIDTH_PX):
    picture = PIL.Image.fromarray(pixels)
    picture.thumbnail((width, 2 * width), PIL.Image.Resampling.LANCZOS)
    picture.save(DOCS / "img" / name, quality=80, optimize=True)


def frames_of(clip):
    return [frame.rgb().copy() for frame in thinned(list(open_clip(Path(clip))), 3)]


def crop_strips():
    """Overlay frames with the window marked, each beside the cut."""
    windows = thinned(list(np.loadtxt("camera.csv", delimiter=",", skiprows=1)), 3)
    overlays = frames_of("gazecast-out/clip_overlay.mp4")
    for frame, (_, _, x, y, width, height, _) in zip(overlays, np.int32(windows), strict=True):
        cv2.rectangle(frame, (x, y + 2, width, height - 4), WHITE, 4)
    return zip(overlays, frames_of("vertical.mp4"), strict=True)


def offsets(frame):
    with np.load("offsets.npz") as saved:
        grid = saved["grid"][0]
    grey = np.uint8(255 * (grid.max() - grid) / np.ptp(grid))
    return cv2.resize(grey, frame.shape[1::-1], interpolation=cv2.INTER_NEAREST)[..., None].repeat(
        3, 2
    )


def screenshots():
    with browser_window((1200, 700), None) as window:
        tab = window.new_page()
        tab.goto(Path("gazecast-out/page.html").absolute().as_uri())
        stage = tab.locator("canvas").first.bounding_box()
        scale = stage["width"] / 1000
        for x, y, width, height in ((50, 125, 440, 130), BUTTON):
            tab.mouse.move(stage["x"] + scale * x, stage["y"] + scale * y)
            tab.mouse.down()
            tab.mouse.move(
                stage["x"] + scale * (x + width), stage["y"] + scale * (y + height), steps=4
            )
            tab.mouse.up()
        tab.screenshot(path="explorer.png")
        for name, page in (("report", "scores/report.html"), ("client", "client.html")):
            tab.goto(Path(page).absolute().as_uri())
            tab.screenshot(path=f"{name}.png")
    return read("explorer.png"), read("report.png"), read("client.png")


def draw():
    guides = [page.relative_to(DOCS) for page in DOCS.glob("walkthroughs/*.md")]
    for language, code in (block for page in (*guides, *PAGES) for block in examples(page)):
        for line in code.splitlines() * (language == "sh"):
            if run(shlex.split(line)[1:]):
                raise SystemExit(f"failed: {line}")
    gazecast.predict("photo.jpg", formats=["overlay", "fog", "map"])
    with chdir("gazecast-out"):
        forms = [titled(read(f"photo_{form}.png"), form) for form in ("overlay", "fog", "map")]
        save("formats.jpg", row(*forms), 800)
        save("regions.jpg", read("page_regions.png"), 800)
        save("compare.jpg", read("page_vs_page-b.png"))
        save("scanpath.jpg", row(read("photo_scanpath.png"), read("photo_foveated.png")), 700)
        # The exemplars below are left out: they come from the training footage.
        explained = read("photo_explanation.png")
        save("explain.jpg", explained[: round(0.7 * explained.shape[1])], 800)
    strips = list(crop_strips())
    titles = "The first frame's heat and window", "Its cut", "The last frame's", "Its cut"
    save("crop.jpg", row(*map(titled, (*strips[0], *strips[-1]), titles, strict=True)))
    frame = frames_of("clip.mp4")[0]
    save(
        "encode.jpg",
        row(titled(frame, "A frame"), titled(offsets(frame), "Its quantiser: white is finest")),
        800,
    )
    save("levels.jpg", read(min(Path("measures/levels").iterdir())))
    save("contact-sheet.jpg", read("lab/contact_sheet.png"), 800)
    gazecast.compare(["page.png", "page-b.png"], "buttons.json", out="client.html")
    explorer, report, client = screenshots()
    save("client.jpg", client, 800)
    save("page.jpg", explorer)
    save("report.jpg", report[:470])
    page, stimulus = read("page-b.png"), read("lab/stimuli/0.jpg")
    searched = gazecast.load(gazecast.load_study("lab").where("condition=search"))
    panels = (
        titled(heat_overlay(page, gazecast.load().predict(page).grid), "Predicted on a design"),
        titled(
            heat_overlay(stimulus, searched.predict("lab/stimuli/0.jpg").grid),
            "A study (synthetic gaze)",
        ),
        titled(strips[-1][0], "A vertical cut of a clip"),
    )
    save("result.jpg", row(*panels), 1300)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_samples(Path(folder))
        draw()
