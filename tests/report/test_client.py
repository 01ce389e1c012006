import numpy as np
import pypdfium2
import pytest

import gazecast
from gazecast.media.images import save_picture
from gazecast.report.snapshots import storyboard

from scenes import square, write_clip

MARKUP = "<img src=x onerror=alert.no.such()>&{{7*7}}"
REGIONS = {MARKUP: (200, 40, 60, 60), "left": (30, 130, 60, 60)}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    versions = [folder / name for name in ("old.png", "new.png", "same.png")]
    for path, place in zip(versions, [(230, 70), (60, 160), (230, 70)], strict=True):
        save_picture(square(*place), path)
    return gazecast.compare(versions, REGIONS, require="left>=15%", out=folder / "client.html")


def test_a_comparison_is_told_in_words_on_a_screen_a_phone_and_paper(compared, open_page):
    (path,) = compared.written
    assert path.read_text("utf-8") == compared.page() and str(path.parent) not in compared.page()
    page = open_page(path)
    summary = page.inner_text("#summary")
    assert f"{MARKUP} gets less attention" in summary and "left gets more attention" in summary
    assert "No region changes by more than" in summary and "Not met by same.png" in summary
    assert page.locator("#shares td b").all_inner_texts() == [
        f"{version[name].share:.1%}" for name in REGIONS for version in compared.versions
    ]
    orders = [part.locator("li").all_inner_texts() for part in page.locator("#order ol").all()]
    assert orders == [version.order for version in compared.versions]
    boxes = [image.bounding_box() for image in page.locator("#heat img").all()]
    assert len({box["y"] for box in boxes}) == 1 and len({box["x"] for box in boxes}) == 3
    with pypdfium2.PdfDocument(page.pdf(format="A4")) as sheets:
        text = " ".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)
    assert all(words in text for words in page.locator("h2, #shares td b").all_inner_texts())
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_page_of_a_long_picture_marks_its_folds(tmp_path, cli, open_page):
    save_picture(np.vstack([square(230, 70)] * 3), tmp_path / "long.png")
    cli("regions", tmp_path / "long.png", "--viewport", "320x240", "-o", tmp_path / "a.html")
    page = open_page(tmp_path / "a.html")
    picture = page.locator("#heat img").bounding_box()
    folds = [fold.bounding_box()["y"] - picture["y"] for fold in page.locator("#heat .fold").all()]
    assert np.divide(folds, picture["height"]) == pytest.approx([1 / 3, 2 / 3], abs=0.005)
    assert str(tmp_path) not in page.content()


def test_each_frame_of_a_clip_is_under_its_own_shots_heat(tmp_path):
    write_clip(tmp_path / "cut.mp4", [square(230, 70)] * 30 + [square(60, 160)] * 30)
    result = gazecast.regions(tmp_path / "cut.mp4", REGIONS)
    first, *_, last = snapshots = result._shown().snapshots
    for shown, place in ((first, (70, 230)), (last, (160, 60))):
        peak = np.unravel_index(shown.grid.argmax(), shown.grid.shape)
        assert np.divide(peak, shown.grid.shape) * (240, 320) == pytest.approx(place, abs=30)
    painted = storyboard(snapshots, 648, lambda frame: frame)[:240, :320].astype(int)
    tint = np.abs(painted - first.image).max(axis=2)
    # Red heat hardly changes the red square, so look at the ground around it too.
    assert tint[140:180, 40:80].max() < 20 < tint[50:90, 210:250].max()
    assert result.page().count('class="time"') == 2 * len(snapshots)
