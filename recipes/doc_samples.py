"""Write the inputs of the docs' examples to a folder: python recipes/doc_samples.py FOLDER.

They are drawn from the package's two photographs. The gaze is synthetic.
"""

import argparse
import json
import re
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

import gazecast
from gazecast.media.images import save_picture
from gazecast.media.photos import sample_photo
from gazecast.media.video_writer import write_video

DOCS = Path(__file__).parent.parent / "docs"
BUTTON = 60, 330, 220, 60
FPS, FRAMES = 10, 40
PICTURES, OBSERVERS, FIXATIONS, TILE_PX = 8, 8, 8, 240


def examples(page):
    """The language and code of each block that can be run; `console` blocks need more than this."""
    return re.findall(r"```(sh|python)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def font(size, weight=""):
    return PIL.ImageFont.truetype(files("gazecast.report") / f"fonts/DejaVuSans{weight}.ttf", size)


def sized(photo, width, height):
    return cv2.resize(photo, (width, height), interpolation=cv2.INTER_AREA)


def landing_page(button, lettering, label):
    page = PIL.Image.new("RGB", (1000, 560), "#faf7f2")
    page.paste(PIL.Image.fromarray(sized(sample_photo("coffee"), 390, 260)), (570, 130))
    pen, (x, y, width, height) = PIL.ImageDraw.Draw(page), BUTTON
    pen.text((60, 36), "Daybreak", "#6b3f23", font(22, "-Bold"))
    pen.text((690, 40), "Beans     Shops     About", "#777777", font(18))
    pen.text((60, 132), "Fresh coffee,\nevery morning", "#221a14", font(50, "-Bold"), spacing=12)
    pen.text((60, 270), "Roasted on Monday, with you by Wednesday.", "#666666", font(19))
    pen.rounded_rectangle((x, y, x + width, y + height), 10, button)
    pen.text((x + width / 2, y + height / 2), label[0], lettering, label[1], anchor="mm")
    pen.text((60, 500), "Free delivery. Pause whenever you like.", "#999999", font(15))
    return np.asarray(page)


def write_clip(path):
    """The portrait crosses a blurred ground."""
    ground = cv2.GaussianBlur(sized(sample_photo("coffee"), 640, 360), (0, 0), 25) // 2
    portrait = sized(sample_photo("astronaut")[:, 70:390], 225, 360)
    with write_video(path, fps=FPS) as write:
        for index in range(FRAMES):
            frame, left = ground.copy(), round(210 - 170 * np.cos(np.pi * index / (FRAMES - 1)))
            frame[:, left : left + 225] = portrait
            write(frame, index / FPS)


def write_experiment(folder):
    """A face and a cup change places. Free viewers favour the face, and searchers the cup."""
    random = np.random.default_rng(0)
    face, cup = sample_photo("astronaut")[10:250, 105:345], sample_photo("coffee")
    cup = cup[:, (cup.shape[1] - len(cup)) // 2 :][:, : len(cup)]
    gaze = ["participant,image,condition,x,y,onset_ms,duration_ms"]
    regions = ["stimulus,name,x,y,width,height"]
    for index in range(PICTURES):
        picture = np.full((400, 600, 3), 225, np.uint8)
        lefts = np.roll([10, 310], index) + random.integers(0, 40, 2)
        corners = np.column_stack([lefts, random.integers(10, 150, 2)])
        for (x, y), tile in zip(corners, (face, cup), strict=True):
            picture[y : y + TILE_PX, x : x + TILE_PX] = sized(tile, TILE_PX, TILE_PX)
        save_picture(picture, folder / f"pictures/{index}.jpg")
        regions.append(f"{index}.jpg,cup,{x},{y},{TILE_PX},{TILE_PX}")
        for observer in range(OBSERVERS):
            for condition, on_cup in (("free", 0.2), ("search", 0.7)):
                targets = corners[(random.random(FIXATIONS) < on_cup).astype(int)] + TILE_PX / 2
                gaze += [
                    f"s{observer},{index}.jpg,{condition},{x:.1f},{y:.1f},{300 * step},250"
                    for step, (x, y) in enumerate(random.normal(targets, 30))
                ]
    (folder / "gaze.csv").write_text("\n".join(gaze))
    (folder / "regions.csv").write_text("\n".join(regions))


def write_samples(folder):
    save_picture(sample_photo("astronaut"), folder / "photo.jpg")
    quiet = landing_page("#efebe4", "#b5aea3", ("Order", font(16)))
    loud = landing_page("#d92b1c", "white", ("ORDER NOW", font(26, "-Bold")))
    save_picture(quiet, folder / "page.png")
    save_picture(loud, folder / "page-b.png")
    (folder / "buttons.json").write_text(
        json.dumps({"regions": [{"name": "button", "box": BUTTON}]})
    )
    write_clip(folder / "clip.mp4")
    (folder / "archive").mkdir(exist_ok=True)
    (folder / "archive/old.mp4").write_bytes((folder / "clip.mp4").read_bytes())
    write_experiment(folder)
    gazecast.import_study(folder / "gaze.csv", folder / "lab", stimuli=folder / "pictures")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    target = parser.parse_args().folder
    if target.exists():
        parser.error(f"{target} exists; name a new folder")
    write_samples(target)
