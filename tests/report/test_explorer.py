import json
import sys

import pytest

import gazecast
from gazecast.file_names import portable
from gazecast.media.images import save_picture

from scenes import photo, square, write_clip

MARKUP = "<img src=x onerror=alert.no.such()>&{{7*7}}<!--<script>"
FIRST = portable(f"1 {MARKUP}.png") if sys.platform == "win32" else f"1 {MARKUP}.png"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorer")
    save_picture(square(230, 70), folder / "in" / FIRST)
    save_picture(photo(), folder / "in/2.jpg")
    frames = [square(60 + 5 * index, 120) for index in range(40)]
    write_clip(folder / "in/3.mp4", frames, times_ms=[3000 + 40 * index for index in range(40)])
    gazecast.predict(folder / "in", model="gamma", out=folder, formats="html")
    return folder


@pytest.fixture
def page(open_page, site):
    return open_page(site / "index.html")


def open_item(page, index):
    page.locator(".card").nth(index).click()
    page.wait_for_selector("#viewer:not([hidden])")


def drag(page, start, end):
    stage = page.locator("#stage").bounding_box()
    for (x, y), act in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(stage["x"] + x * stage["width"], stage["y"] + y * stage["height"], steps=2)
        act()


def share(page):
    return float(page.locator("#regions b").first.inner_text().rstrip("%")) / 100


def test_the_gallery_shows_names_as_text(page):
    assert page.locator(".card span").all_inner_texts() == [FIRST, "2.jpg", "▶ 3.mp4"]
    open_item(page, 0)
    assert page.locator("h1").inner_text() == FIRST
    page.click("#next")
    page.wait_for_selector("h1:text('2.jpg')")
    page.click("#back")
    page.wait_for_selector("#gallery:not([hidden])")


def test_views_and_opacity_change_the_picture(page):
    open_item(page, 1)
    shots = set()
    for view in ("heat", "fog", "contour"):
        page.click(f"[data-view={view}]")
        shots.add(page.locator("#stage").screenshot())
    page.locator("#opacity").fill("20")
    assert len(shots | {page.locator("#stage").screenshot()}) == 4


def test_a_dragged_region_is_saved_for_the_regions_command_with_the_same_share(page, site, cli):
    open_item(page, 0)
    drag(page, (0.1, 0.6), (0.45, 0.95))
    elsewhere = share(page)
    drag(page, (0.3, 0.6), (0.75, 0.1))  # By its top edge.
    assert page.locator(".box").count() == 1 and share(page) > 3 * elsewhere
    page.locator("#regions input").fill(MARKUP)
    page.keyboard.press("Enter")
    assert MARKUP in page.locator(".box span").inner_text() and not page.locator(".box img").count()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := site / "saved.json")
    run = cli("regions", site / "in" / FIRST, "-r", saved, "-m", "gamma", "-o", site, "--json")
    region = json.loads(run.out)["regions"][0]
    assert region["name"] == MARKUP and region["share"] == pytest.approx(share(page), abs=0.005)

    page.click("#next")
    page.wait_for_selector("h1:text('2.jpg')")
    page.set_input_files("#file", saved)
    assert page.locator("#regions input").input_value() == MARKUP


def test_scrubbing_moves_the_attention_with_the_clip(page):
    open_item(page, 2)
    page.wait_for_selector("#scrub[max]")
    assert float(page.get_attribute("#scrub", "max")) == pytest.approx(1.6, abs=0.05)
    drag(page, (0.65, 0.3), (0.95, 0.7))
    at_start = share(page)
    page.locator("#scrub").fill("1.5")
    chart, playhead = (page.locator(part).bounding_box() for part in ("#timeline", "#playhead"))
    assert (playhead["x"] - chart["x"]) / chart["width"] == pytest.approx(1.5 / 1.6, abs=0.03)
    assert page.locator("#marks span").all_inner_texts()[:2] == ["0 s", "0.2 s"]
    assert float(page.locator("#scale span").last.inner_text()[:-1]) >= 100 * share(page)
    assert share(page) > 3 * at_start and "over the clip" in page.locator("#regions").inner_text()


def test_one_input_opens_straight_away(open_page, site):
    (path,) = gazecast.predict(site / "in/2.jpg", model="gamma", out=site, formats="html").written
    page = open_page(path)
    page.wait_for_selector("#viewer:not([hidden])")
    assert path.name == "2.html" and not page.locator("#back").is_visible()


def test_recorded_gaze_is_counted_not_blurred(open_page, tmp_path):
    save_picture(photo(), tmp_path / "lab/stimuli/a.png")
    write_clip(tmp_path / "lab/stimuli/b.mp4", [photo()] * 20)
    looks = "p,150,120,0,100", "p,170,120,100,100", "p,170,120,200,100", "p,170,120,300,500"
    rows = [f"{name},{look}" for name in ("a.png", "b.mp4") for look in looks]
    header = "stimulus,observer,x,y,onset_ms,duration_ms"
    (tmp_path / "lab/fixations.csv").write_text("\n".join([header, *rows]))
    gazecast.predict(tmp_path / "lab/stimuli", model=tmp_path / "lab", out=tmp_path / "a.html")
    page = open_page(tmp_path / "a.html")
    open_item(page, 0)
    drag(page, (0.1, 0.1), (0.5, 0.9))
    assert share(page) == 0.25
    page.click("#next")
    page.wait_for_selector("h1:text('b.mp4')")
    drag(page, (0.1, 0.1), (0.5, 0.9))
    assert share(page) == 1 and "12.5% over the clip" in page.locator("#regions").inner_text()
