"""A bank against a refitted readout, on kinds of picture that the network never saw.

python recipes/neural.py --studies osie scene500 --out narrow.gazecast
python benchmarks/accuracy_bank_unseen.py narrow.gazecast --write
"""

import argparse

import harness

from accuracy_bank import PAGE
from score_cache import number, study_named, with_interval

import gazecast
from gazecast.evaluation import score
from gazecast.media.schedule import thinned
from gazecast.training.adapt import adapt

MOST_PICTURES = 400
METRIC_OF_STUDY = {"fiwi": "nss", "cat2000": "cc"}


def column(network, study, metric):
    pictures = thinned(study.split("train"), MOST_PICTURES)
    bank = gazecast.load("bank-neural").around(network)
    readout = adapt(network, pictures)[0]
    models = {
        "the network as it is": network,
        "calibration refitted": adapt(network, pictures, calibration_only=True)[0],
        "bank": adapt(bank, pictures)[0],
        "readout refitted": readout,
    }
    panel = score(models, study.split("validation"), metrics=metric, baselines=False).panel()
    cells = {model: number(panel.estimate(model, metric).mean) for model in models}
    for rival in ("calibration refitted", "readout refitted"):
        difference = panel.difference("bank", rival, metric)
        cells[f"bank less {rival.split()[0]}"] = with_interval(difference, 3)
    return f"{study.name} {metric.upper()}, fitted on {len(pictures)}", cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", help="the file of a network that has seen neither study")
    parser.add_argument("--write", action="store_true", help="update the docs")
    network = gazecast.load(parser.parse_args().network)
    if seen := set(network.trained_on.studies) & set(METRIC_OF_STUDY):
        parser.error(f"{network.name} has seen {', '.join(seen)}")
    columns = dict(column(network, study_named(s), m) for s, m in METRIC_OF_STUDY.items())
    names = next(iter(columns.values()))
    rows = [[name, *(cells[name] for cells in columns.values())] for name in names]
    harness.publish(PAGE, "bank-unseen", ["validation", *columns], rows)
