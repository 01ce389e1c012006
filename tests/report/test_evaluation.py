import re
from itertools import combinations

import numpy as np
import pypdfium2
import pytest

import gazecast
from gazecast.evaluation.metric_table import METRICS
from gazecast.evaluation.statistics import Estimate
from gazecast.report.charts import accuracy_against_time
from gazecast.report.metric_words import METRIC_WORDS
from gazecast.report.pages import write_html

from scenes import write_study

MARKUP = '<img src=x onerror="alert(1)"> & 模型'


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    study = write_study(folder / "squares", stills=8, clips=2)
    scores = gazecast.evaluate(study, {"gamma": "gamma", MARKUP: "center"}, out=folder / "out")
    return scores, (folder / "out/report.html").rename(folder / "alone.html")


def test_the_ranking_and_its_bars_show_the_scores(evaluated, open_page):
    scores, path = evaluated
    panel, table = scores.panels[0], open_page(path).locator(".ranking").first
    ranked = panel.ranking("nss")
    assert table.locator("tbody th").all_inner_texts() == ranked
    shown = table.locator("tbody td:nth-child(3)").all_inner_texts()
    assert shown == [str(panel.estimate(model, "nss")) for model in ranked]
    places = [dot.bounding_box()["x"] for dot in table.locator(".bar b").all()]
    means = [panel.estimate(model, "nss").mean for model in ranked]
    assert np.corrcoef(places, means)[0, 1] > 0.9999


def test_charts_and_cases_are_drawn_from_the_one_file(evaluated, open_page):
    scores, path = evaluated
    page = open_page(path)
    pictures, clips = page.locator("section:has(.ranking)").all()
    assert pictures.locator(".time circle").count() == 2
    assert pictures.locator(".multiples circle").count() == 3 * 8
    assert "With 2 clips no test can reach" in clips.locator(".warning").inner_text()
    panel = scores.panels[0]
    order = [panel.stimuli[index] for index in np.argsort(panel.values("gamma", "nss"))]
    for end, names in (("best", order[:-4:-1]), ("worst", order[:3])):
        captions = pictures.locator(
            f"details:has(summary:text-is('gamma')) .{end} figcaption"
        ).all_inner_texts()
        assert [caption.split()[-1] for caption in captions] == names
    widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert widths == [280] * (2 * 2 * (6 + 2))


def test_the_page_fits_a_phone(evaluated, open_page):
    page = open_page(evaluated[1])
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a4_paper_holds_every_score_test_and_case(evaluated, open_page):
    scores, path = evaluated
    page = open_page(path)
    with pypdfium2.PdfDocument(page.pdf(format="A4")) as sheets:
        text = " ".join(" ".join(s.get_textpage().get_text_bounded() for s in sheets).split())
    for cell in page.locator(".metrics small, .cases b").all_text_contents():
        assert cell in text
    assert len(re.findall("first wins", text)) >= page.locator(".tests").count()
    assert METRIC_WORDS.keys() == METRICS.keys()
    assert all(METRIC_WORDS[name][:40] in text for name in scores.metrics)


def test_a_single_picture_and_an_undefined_ranking_still_make_a_page(tmp_path, open_page):
    study = write_study(tmp_path / "one", stills=1, observers=1)
    gazecast.evaluate(study, "center", rank_by="sauc", out=tmp_path)
    text = open_page(tmp_path / "report.html").inner_text("body")
    assert "sAUC is undefined" in text
    assert "nan" not in text.lower().split()


def test_labels_of_a_crowded_chart_do_not_overlap(tmp_path, open_page):
    random = np.random.default_rng(0)
    points = zip(10 ** random.uniform(0, 2, 16), random.uniform(1, 1.6, 16), strict=True)
    models = {f"model{i}": (ms, Estimate(y, y - 0.1, y + 0.1)) for i, (ms, y) in enumerate(points)}
    chart = accuracy_against_time("NSS against time", "NSS", models, {"human": 3.0})
    write_html("chart.html", tmp_path / "chart.svg", chart=chart)
    labels = open_page(tmp_path / "chart.svg").locator("text", has_text="model").all()
    boxes = [
        label.evaluate("t => (({x, y, width}) => [x, y, width])(t.getBBox())") for label in labels
    ]
    assert len(boxes) == 16
    for (x, y, width), (other_x, other_y, other_width) in combinations(boxes, 2):
        assert x + width < other_x or other_x + other_width < x or abs(y - other_y) >= 11
