"""Regions in the explorer, by mouse, keyboard and touch, on a page of three screens."""

import json

import numpy as np
import pytest

import gazecast
from gazecast.media.images import save_picture
from gazecast.vision.resample import resize

from scenes import photo

WIDTH, HEIGHT = 1000, 1900


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editing")
    tall = np.vstack([photo(), photo()[::-1] // 2, photo()[:, ::-1]])
    save_picture(resize(tall, (HEIGHT, WIDTH)), folder / "in/1.png")
    save_picture(photo(), folder / "in/2.png")
    gazecast.predict(folder / "in", out=folder, formats="html", viewport="desktop")
    return folder


def opened(page):
    page.locator(".card").first.click()
    page.wait_for_selector("#viewer:not([hidden])")
    return page


@pytest.fixture
def page(open_page, site):
    return opened(open_page(site / "index.html"))


def drag(page, start, end):
    stage = page.locator("#stage").bounding_box()
    scale = stage["width"] / WIDTH
    for (x, y), act in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(stage["x"] + x * scale, stage["y"] + y * scale, steps=2)
        act()


def boxes(page):
    lines = page.locator("#regions small").all_inner_texts()
    return [[int(value) for value in line.splitlines()[-1].split(",")] for line in lines]


def names(page):
    page.wait_for_selector("#viewer:not([hidden])")
    return [name.input_value() for name in page.locator("#regions input").all()]


def open_regions(page, path, regions, width=WIDTH, height=HEIGHT):
    entries = [{"name": name, "box": box} for name, box in regions.items()]
    path.write_text(json.dumps({"width": width, "height": height, "regions": entries}))
    page.set_input_files("#file", path)
    page.wait_for_function("() => !document.getElementById('file').value")


def test_regions_outlast_reload_and_back_and_travel_in_a_copy(page, open_page, tmp_path):
    name = "</script><!--<script>&"
    drag(page, (100, 100), (400, 300))
    page.locator("#regions input").fill(name)
    assert name in page.inner_text(".box span")
    page.reload()
    assert names(page) == [name]
    page.go_back()
    page.wait_for_selector("#gallery:not([hidden])")
    page.go_forward()
    assert names(page) == [name]
    with page.expect_download() as download:
        page.click("#copy")
    download.value.save_as(tmp_path / "copy.html")
    copy = opened(open_page(tmp_path / "copy.html"))
    assert names(copy) == [name] and boxes(copy) == boxes(page)


def test_a_region_starts_inside_another_and_a_double_click_removes_one(page):
    drag(page, (100, 100), (600, 500))
    drag(page, (200, 200), (300, 300))
    drag(page, (600 + 3, 500 + 3), (703, 553))
    before = boxes(page)
    assert np.allclose(before, [[100, 100, 600, 450], [200, 200, 100, 100]], atol=2)
    page.locator("#regions button").first.dblclick()
    assert boxes(page) == before[1:]
    page.keyboard.press("Control+z")
    assert boxes(page) == before
    page.click("#redo")
    assert boxes(page) == before[1:]


def test_the_keyboard_makes_moves_resizes_renames_and_removes(page):
    page.focus("#add")
    page.keyboard.press("Enter")
    ((x, y, width, height),) = boxes(page)
    for key in ("ArrowLeft", "Shift+ArrowDown", "Control+Shift+ArrowRight", "Enter", "a", "Enter"):
        page.keyboard.press(key)
    assert boxes(page) == [[x - 1, y + 10, width + 10, height]] and names(page) == ["a"]
    page.keyboard.press("Delete")
    assert not boxes(page)


def test_a_finger_scrolls_and_pinches_and_moves_only_a_chosen_region(open_page, site):
    page = opened(open_page(site / "index.html", phone=True))
    session = page.context.new_cdp_session(page)

    def touch(*fingers):
        for step in range(9):
            places = [np.add(start, np.multiply(by, step / 8)).tolist() for start, by in fingers]
            points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(places)]
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.tap("#add")
    before, label = boxes(page), page.locator(".box span").bounding_box()
    touch(((label["x"] + 20, label["y"] + 10), (0, -73)))
    moved = boxes(page)
    assert np.allclose(np.subtract(moved, before), [[0, -73 * WIDTH / 366, 0, 0]], atol=2)
    touch(((60, 700), (0, -150)))
    page.wait_for_function("() => scrollY > 100")
    touch(((150, 500), (-80, 0)), ((230, 500), (80, 0)))
    page.wait_for_function("() => visualViewport.scale > 1.2")
    assert boxes(page) == moved


def test_shares_are_those_of_the_regions_command_on_every_screen(page, site, tmp_path):
    random = np.random.default_rng(0)
    corners, sizes = random.integers(0, (700, 1600), (12, 2)), random.integers(30, 300, (12, 2))
    regions = dict(enumerate(np.hstack([corners, sizes]).tolist()))
    regions |= {"screen": [0, 625, 1000, 625], "across": [0, 500, 500, 900]}
    open_regions(page, tmp_path / "r.json", regions)
    found = gazecast.regions(site / "in/1.png", tmp_path / "r.json", viewport="desktop").regions
    shown = [float(text[:-1]) / 100 for text in page.locator("#regions b").all_inner_texts()]
    assert shown == pytest.approx([region.share for region in found], abs=0.001)
    stage, fold = (page.locator(part).first.bounding_box() for part in ("#stage", "#folds span"))
    assert (fold["y"] - stage["y"]) / stage["width"] == pytest.approx(900 / 1440, abs=0.003)


def test_a_long_page_is_wide_zooms_and_keeps_labels_off_small_regions(page, tmp_path):
    width = page.locator("#stage").bounding_box()["width"]
    assert width > 800
    open_regions(
        page, tmp_path / "r.json", {f"icon {i}": [300 + 40 * i, 200, 20, 20] for i in range(4)}
    )
    for _ in range(2):
        outlines = [node.bounding_box() for node in page.locator(".box").all()]
        for label in (node.bounding_box() for node in page.locator(".box span").all()):
            for box in outlines:
                assert any(
                    label[at] + label[side] <= box[at] or box[at] + box[side] <= label[at]
                    for at, side in (("x", "width"), ("y", "height"))
                )
        page.click("#closer")
    assert page.locator("#stage").bounding_box()["width"] == pytest.approx(2.25 * width, abs=1)


def test_regions_for_another_picture_are_not_stretched_unasked(page, tmp_path):
    open_regions(page, tmp_path / "r.json", {"a": [100, 100, 50, 50]}, 500, 300)
    assert "made for a picture of 500" in page.inner_text("#message") and not boxes(page)
    page.click("text=Keep their shapes")
    assert boxes(page) == [[200, 200, 100, 100]]
