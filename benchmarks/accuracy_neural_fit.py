"""The network that saw only studies with stated terms: its scores, and `fit` on 50 web pages.

python recipes/neural.py --studies osie scene500 hevc --out narrow.gazecast
python benchmarks/accuracy_neural_fit.py narrow.gazecast --write
"""

import argparse
from dataclasses import replace

import harness

import numpy as np
from score_cache import held_out, number, study_named, with_interval

import gazecast
from gazecast.evaluation import score

PAGES, DRAWS = 50, 3
STUDIES = ("osie", "mit1003", "fiwi", "toronto", "colour")


def scores_table(model):
    rows = [["NSS"], ["CC"]]
    for name in STUDIES:
        scores = score(model, held_out(study_named(name)), metrics="nss,cc", baselines=False)
        for row, metric, digits in zip(rows, ("nss", "cc"), (2, 3), strict=True):
            row.append(number(scores.mean(model.name, metric), digits))
    harness.publish("neural.md", "narrow", ["", *STUDIES], rows)


def fitted_on_draw(model, study, seed):
    drawn = np.random.default_rng(seed).choice(study.split("train"), PAGES, replace=False)
    return gazecast.fit(replace(study, stimuli=tuple(drawn)), model=model, holdout=0).model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="the file of a network that has seen no web pages")
    parser.add_argument("--write", action="store_true", help="update the docs")
    naive, study = gazecast.load(parser.parse_args().model), study_named("fiwi")
    scores_table(naive)
    models = {
        "has seen no pages": naive,
        **{f"fitted on {PAGES}, draw {n}": fitted_on_draw(naive, study, n) for n in range(DRAWS)},
        "shipped `neural`": "neural",
    }
    panel = score(models, study.split("validation"), metrics="cc,nss", baselines=False).panel()
    cc = np.array([panel.estimate(model, "cc").mean for model in models])
    rows = [
        [
            model,
            with_interval(panel.estimate(model, "cc"), 3),
            with_interval(panel.estimate(model, "nss")),
            f"{closed:z.0%}",
        ]
        for model, closed in zip(models, (cc - cc[0]) / (cc[-1] - cc[0]), strict=True)
    ]
    harness.publish("neural.md", "fit", ["fiwi validation", "CC", "NSS", "CC gap closed"], rows)
