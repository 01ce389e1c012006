"""Every model on every validation split, and accuracy against time.

python benchmarks/accuracy_models.py --write           scores whatever the cache lacks
python benchmarks/accuracy_models.py --time --write    also times the models, on a quiet machine
"""

import harness

from score_cache import Field, label, number, parser, study_named, with_interval

from gazecast.evaluation import CENTRE, HUMAN
from gazecast.evaluation.metric_table import METRICS
from gazecast.report.evaluation import time_chart
from gazecast.report.pages import write_html

STUDIES = ("osie", "mit1003", "fiwi", "toronto", "hevc", "sfu")
COLUMNS = ("auc", "sauc", "cc", "sim", "kl", "ig", "chi2")
PLOTTED = "osie"


def overview(panels, times, times_note):
    rows = [
        [
            label(model),
            *(number(panel.estimate(model, "nss").mean, 2) for panel in panels.values()),
            number(times.get(model), 1),
        ]
        for model in panels[PLOTTED].ranking("nss")
    ]
    harness.publish("accuracy.md", "overview", ["NSS", *panels, "ms"], rows, times_note)


def study_table(panel):
    tests = {(test.first, test.second): test for test in panel.compare("nss")}

    def against_centre(model):
        test = tests.get((model, CENTRE)) or tests.get((CENTRE, model))
        # `center` is the baseline on a coarser grid; a test would only find the rounding.
        if model == "center" or not (test and test.is_significant):
            return ""
        return " +" if test.first == model else " -"

    rows = [
        [
            label(model),
            with_interval(panel.estimate(model, "nss")) + against_centre(model),
            "-" if model == HUMAN else number(panel.gap_to_humans(model, "nss").mean, 2),
            *(number(panel.estimate(model, metric).mean) for metric in COLUMNS),
        ]
        for model in panel.ranking("nss")
    ]
    header = [panel.title, "NSS", "gap", *(METRICS[metric].heading for metric in COLUMNS)]
    harness.publish("accuracy.md", panel.study, header, rows, panel.too_few_for(len(tests)) or "")


def main():
    options = parser(__doc__).parse_args()
    field = Field(options)
    times, times_note = field.times_ms()
    panels = {name: field.results(study_named(name)).calibrated for name in STUDIES}
    overview(panels, times, times_note)
    for panel in panels.values():
        study_table(panel)
    time_title = "ms for a 640 x 480 picture on one thread"
    chart = time_chart(panels[PLOTTED], "nss", times, time_title=time_title, size=(820, 620))
    if chart and options.write:
        write_html("chart.html", harness.DOCS / "img/accuracy-against-time.svg", chart=chart)


if __name__ == "__main__":
    main()
