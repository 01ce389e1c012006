"""What the docs draw from docs/scores.csv and the models' times: two tables and a chart.

accuracy_models.py and speed_models.py run this when they write. It measures nothing itself.
"""

import csv
import sys

from tables import DOCS, label, publish_table, read_table

SCORES = DOCS / "scores.csv"
STUDIES = ("osie", "mit1003", "fiwi", "toronto", "colour", "hevc", "sfu")
BASELINES = ("centre-baseline", "human")
# Measured on the same splits by the same protocol, but not by a script in this repository.
UNISAL = "UNISAL¹"
UNISAL_NSS = dict(zip(STUDIES, (3.22, 2.09, 1.32, 2.35, 1.54, 2.51, 2.29), strict=True))
UNISAL_MS = "46"
IN_README = {"osie": "photos", "fiwi": "web pages", "toronto": "another lab", "hevc": "video"}


def read_scores():
    """The rows of scores.csv, by study and model."""
    with SCORES.open(encoding="utf-8") as file:
        return {(row["study"], row["model"]): row for row in csv.DictReader(file)}


def chart(scores, times_ms):
    from gazecast.evaluation.statistics import Estimate
    from gazecast.report.charts import accuracy_against_time
    from gazecast.report.pages import write_html

    nss = {
        model: Estimate(*(float(row[column]) for column in ("nss", "nss_low", "nss_high")))
        for (study, model), row in scores.items()
        if study == "osie"
    }
    drawn = accuracy_against_time(
        "NSS against time",
        "NSS on osie",
        {m: (float(times_ms[label(m)]), own) for m, own in nss.items() if m not in BASELINES},
        {name: nss[name].mean for name in BASELINES},
        time_title="ms for a 640 x 480 picture on one thread",
        size=(820, 560),
    )
    write_html("chart.html", DOCS / "img/accuracy-against-time.svg", chart=drawn)


def main():
    scores, nss = read_scores(), {UNISAL: UNISAL_NSS}
    for (study, model), row in scores.items():
        if model != "center":  # It is the centre baseline.
            nss.setdefault(label(model), {})[study] = float(row["nss"])
    times_ms = {name: cells[0] for name, cells in read_table("speed.md", "models").items()}

    def cells(name, studies):
        return [f"{nss[name][study]:.2f}" if study in nss[name] else "-" for study in studies]

    ranked = sorted(nss, key=lambda name: -nss[name]["osie"])
    rows = [[name, *cells(name, STUDIES)] for name in ranked]
    publish_table("accuracy.md", "overview", ["NSS", *STUDIES], rows)

    shown = [*map(label, ("neural", "neural-large", "bank", "gamma")), UNISAL]
    rows = [
        [name, *cells(name, IN_README), (times_ms | {UNISAL: UNISAL_MS}).get(name, "")]
        for name in [*shown, *map(label, BASELINES)]
    ]
    header = ["NSS", *(f"{kind} ({study})" for study, kind in IN_README.items()), "ms a picture"]
    publish_table("../README.md", "headlines", header, rows)
    if "--write" in sys.argv:
        chart(scores, times_ms)


if __name__ == "__main__":
    main()
