"""Every model on every validation split, into docs/scores.csv and the tables drawn from it.

python benchmarks/accuracy_models.py --write                    scores whatever the cache lacks
python benchmarks/accuracy_models.py --write --models neural    replaces only that model's rows
"""

import csv

import harness  # noqa: F401

import headlines
from score_cache import Field, number, parser, study_named

from gazecast.evaluation import Scores
from gazecast.evaluation.metric_table import DEFAULT_METRICS

METRICS = ("auc", "sauc", "cc", "sim", "kl", "ig", "chi2")
COLUMNS = ("study", "model", "stimuli", "nss", "nss_low", "nss_high", *METRICS)


def rows_of(results):
    """Each model is scored on the stimuli that it has not seen, whatever its company."""
    for rows in [*(entry.calibrated for entry in results.entries.values()), results.baselines]:
        panel = Scores(rows, DEFAULT_METRICS).panel()
        for model in panel.models:
            values = [
                *panel.estimate(model, "nss"),
                *(panel.estimate(model, m)[0] for m in METRICS),
            ]
            cells = [number(value, 4) for value in values]
            yield [panel.study, model, len(panel.stimuli), *("" if c == "-" else c for c in cells)]


def main():
    options = parser(__doc__).parse_args()
    field, scores = Field(options), headlines.read_scores()
    for study in headlines.STUDIES:
        for row in rows_of(field.results(study_named(study))):
            print(*row, sep=",")
            scores[study, row[1]] = dict(zip(COLUMNS, row, strict=True))
    if options.write:
        with headlines.SCORES.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
            writer.writeheader()
            writer.writerows(row for _, row in sorted(scores.items()))
        headlines.main()


if __name__ == "__main__":
    main()
