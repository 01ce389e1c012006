import base64
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.media.images import load_picture

RED, BLUE = (255, 0, 0), (0, 0, 255)


def pdf(path, pages, page_entries="", trailer=""):
    """Pages of 300 x 150 points, each with a red square of 30 at its x and 15 from the top."""
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for x in pages:
        drawing = f"1 0 0 rg {x} 105 30 30 re f"
        entries = page_entries or "/MediaBox[0 0 300 150]"
        objects += [
            f"<</Type/Page/Parent 2 0 R{entries}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    Path(path).write_bytes((text + table + end).encode())
    return path


def svg_text(content, size='width="80" height="40"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {size}>{content}</svg>"


def svg(path, *parts):
    Path(path).write_text(svg_text(*parts))
    return path


def embedded(content, kind):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def box_of(colour, source):
    inside = (load_picture(source).rgb == colour).all(axis=2)
    return PIL.Image.fromarray(inside).getbbox()


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_page_is_drawn_at_96_pixels_an_inch_and_named_by_its_number():
    pdf("deck.pdf", [0, 30, 60])
    assert load_picture("deck.pdf#2").rgb.shape == (200, 400, 3)
    assert box_of(RED, "deck.pdf#2") == (40, 20, 80, 60)
    assert box_of(RED, "deck.pdf#page=3") == (80, 20, 120, 60)
    assert box_of(RED, pdf("one#2.pdf", [30])) == (40, 20, 80, 60)


def test_a_page_is_turned_and_trimmed_as_a_viewer_does():
    pdf("a.pdf", [30], "/MediaBox[0 0 300 150]/CropBox[0 0 150 150]/Rotate 90")
    assert load_picture("a.pdf").rgb.shape == (200, 200, 3)
    assert box_of(RED, "a.pdf") == (140, 40, 180, 80)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("deck.pdf", "has 2 pages.*deck.pdf#1"),
        ("deck.pdf#3", "run from 1 to 2"),
        ("deck.pdf#0", "run from 1 to 2"),
        ("deck.pdf#last", "no page 'last'"),
        ("absent.pdf#1", "absent.pdf: No such file"),
        ("cut.pdf", "damaged or cut off"),
        ("locked.pdf", "is encrypted"),
        ("huge.pdf", "past the limit"),
        ("cut.svg", "damaged or cut off"),
        ("huge.svg", "past the limit"),
        ("sizeless.svg", "states no size"),
        ("page.svg", "not an SVG"),
    ],
)
def test_what_cannot_be_drawn_is_explained(name, message):
    Path("cut.pdf").write_bytes(Path(pdf("deck.pdf", [0, 0])).read_bytes()[:60])
    lock = f"/Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})"
    pdf("locked.pdf", [0], trailer=f"/Encrypt<<{lock}>>/ID[(a)(a)]")
    pdf("huge.pdf", [0], "/MediaBox[0 0 14000 14000]")
    Path("cut.svg").write_text(svg_text("<rect/>")[:-4])
    Path("page.svg").write_text("<html/>")
    svg("huge.svg", "", 'viewBox="0 0 1e6 1e6"'), svg("sizeless.svg", "", 'width="100%"')
    with pytest.raises(GazecastError, match=message):
        gazecast.load("center").predict(name)


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ('width="1in" height="36pt"', (48, 96)),
        ('viewBox="5,5,30,20" width="100%" height="100%"', (20, 30)),
        ('viewBox="0 0 30 20" width="60"', (40, 60)),
        ('viewBox="0 0 3 2" width="25.4mm" height="50px"', (50, 96)),
    ],
)
def test_an_svg_has_the_size_that_it_states(size, expected):
    assert load_picture(svg("a.svg", "", size)).rgb.shape[:2] == expected


def test_an_svg_shows_its_shapes_its_embedded_pictures_and_text_in_any_font():
    PIL.Image.new("RGB", (4, 4), BLUE).save(png := io.BytesIO(), "PNG")
    content = (
        '<style>.a{fill:red}</style><rect id="r" class="a" width="5" height="5"/>'
        f'<use x:href="#r" x="5"/><image x="20" width="8" height="8" x:href="{embedded(png.getvalue(), "png")}"/>'  # noqa: E501
        '<text x="40" y="35" font-size="30" font-family="No Such Font">H</text>'
    )
    svg("a.svg", content)
    assert (box_of(RED, "a.svg"), box_of(BLUE, "a.svg")) == ((0, 0, 10, 5), (20, 0, 28, 8))
    assert box_of((0, 0, 0), "a.svg")[0] >= 40


def test_an_svg_reads_no_other_file(tmp_path):
    PIL.Image.new("RGB", (4, 4), BLUE).save(other := tmp_path / "other.png")
    link = f'<image width="80" height="40" href="{other}"/>'
    for content in (link, f'<filter id="f"><feImage x:href="{other.name}"/></filter>'):
        with pytest.raises(GazecastError, match=r"links to '.*pictures embedded"):
            load_picture(svg("a.svg", content))
    inner = embedded(svg_text(link + '<rect width="5" height="5" fill="red"/>').encode(), "svg+xml")
    svg("nested.svg", f'<image width="80" height="40" href="{inner}"/>')
    assert box_of(RED, "nested.svg") and box_of(BLUE, "nested.svg") is None
    Path("entity.svg").write_text(
        f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{other}">]>' + svg_text("<text>&e;</text>")
    )
    with pytest.raises(GazecastError, match="damaged"):
        load_picture("entity.svg")


def test_a_folder_gives_every_page_and_names_all_that_it_does_not_use():
    Path("in").mkdir()
    pdf("in/deck.pdf", range(0, 240, 20)), svg("in/ad.svg", '<rect width="9" height="9"/>')
    for name in ("page.html", "brief.docx", "broken.pdf"):
        Path("in", name).write_text("text")

    def run():
        return gazecast.predict("in", model="gamma", formats="array", workers=4)

    batch = run()
    pages = [f"deck_page{number}" for number in range(1, 13)]
    assert [path.stem for path in batch.written] == ["ad", *pages]
    peaks = [np.load(path).sum(axis=0).argmax() for path in batch.written[1:]]
    assert peaks[0] < peaks[5] < peaks[11]
    assert [failure.input.name for failure in batch.failed] == ["broken.pdf"]
    assert [path.name for path in batch.passed_over] == ["brief.docx", "page.html"]
    assert "only if you name it: in/page.html" in batch.notes[0].replace("\\", "/")
    assert "1 file" in batch.notes[1] and "brief.docx" in batch.notes[1]
    assert len(run().skipped) == 13


def test_too_many_pages_are_refused_but_one_can_be_named(monkeypatch):
    monkeypatch.setattr("gazecast.media.pdf.MAX_PDF_PAGES", 2)
    batch = gazecast.predict([pdf("a.pdf", [0] * 3), "a.pdf#3"], model="center")
    assert "past the limit of 2" in batch.failures[0] and len(batch.written) == 1


@pytest.mark.parametrize(
    "line",
    [
        "regions deck.pdf#2 -r a=40,20,40,40",
        "compare deck.pdf#2 ad.svg",
        "crop deck.pdf#2 --aspect 1:1",
        "scanpath deck.pdf#2",
        "foveate deck.pdf#2",
    ],
)
def test_a_page_works_wherever_a_picture_does(cli, line):
    pdf("deck.pdf", [0, 30]), svg("ad.svg", '<rect width="9" height="9"/>')
    model = [] if line.startswith("foveate") else ["-m", "gamma"]
    assert cli(*line.split(), *model, "--out", "out").status == 0
    assert list(Path("out").glob("deck_page2_*.png"))


def test_a_study_holds_drawings_as_pixels():
    Path("shown").mkdir()
    pdf("shown/deck.pdf", [0, 30]), svg("shown/ad.svg", '<rect width="9" height="9"/>')
    gaze = {"stimulus": ["deck.pdf#2", "ad.svg"], "observer": 1, "x": [50, 5], "y": [30, 5]}
    study = gazecast.make_study(gaze, "shown", "study")
    assert [stimulus.name for stimulus in study.stimuli] == ["ad.png", "deck_page2.png"]
    assert gazecast.regions("shown/deck.pdf#2", "a=40,20,40,40", model="study")["a"].share == 1
    named = gazecast.make_study(gaze | {"stimulus": "a"}, {"a": "shown/deck.pdf#1"})
    assert box_of(RED, named.stimuli[0].path) == (0, 20, 40, 60)


def test_a_plain_picture_loads_no_renderer():
    program = (
        "import sys, gazecast.jobs.predict, gazecast.jobs.regions;"
        "print(*{'pypdfium2', 'resvg_py', 'playwright', 'gazecast.media.browser'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
