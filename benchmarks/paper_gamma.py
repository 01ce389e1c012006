"""The Gamma Saliency poster's experiment: raw maps of normal and of foveated pictures.

python benchmarks/paper_gamma.py --write           on toronto, beside the published figures
python benchmarks/paper_gamma.py cat2000 --write   its third table, from a study of maps
python benchmarks/paper_gamma.py STUDY             on any study of pictures
"""

import harness

from score_cache import Field, label, number, parser, study_named, with_interval

from gazecast.evaluation import HUMAN
from gazecast.evaluation.metric_table import METRICS

COLUMNS = ("auc_judd", "auc_borji", "sim", "cc", "nss")

# Burt, Santana, Principe, Thigpen, Keil, ICASSP 2016: COLUMNS.
# fmt: off
PUBLISHED = {
    ("toronto", False): {
        "itti":     (.712, .597, .384, .275, .341),
        "aim":      (.746, .632, .403, .363, .479),
        "torralba": (.684, .600, .374, .292, .360),
        "gbvs":     (.848, .677, .488, .570, .638),
        "fes":      (.847, .586, .520, .572, .446),
        "rare2012": (.785, .625, .477, .551, .489),
        "rcs":      (.747, .609, .431, .414, .413),
        "gamma":    (.862, .695, .588, .581, .546),
    },
    ("toronto", True): {
        "itti":     (.737, .597, .403, .314, .369),
        "aim":      (.794, .657, .433, .458, .561),
        "torralba": (.784, .650, .433, .469, .539),
        "gbvs":     (.839, .664, .502, .603, .594),
        "fes":      (.846, .571, .487, .536, .403),
        "rare2012": (.841, .656, .525, .632, .591),
        "rcs":      (.819, .629, .517, .595, .517),
        "gamma":    (.858, .684, .607, .649, .483),
    },
    ("cat2000", False): {
        "itti":     (.700, .570, .377, .206, .258),
        "aim":      (.772, .628, .437, .335, .497),
        "torralba": (.770, .619, .437, .324, .448),
        "gbvs":     (.844, .642, .498, .486, .510),
        "fes":      (.812, .576, .562, .628, .368),
        "rare2012": (.822, .643, .466, .408, .511),
        "rcs":      (.763, .593, .431, .292, .352),
        "gamma":    (.852, .676, .592, .633, .468),
    },
}
# fmt: on


def table(field, study, foveate):
    panel = field.results(study, foveate=foveate).raw
    published = PUBLISHED.get((study.name.lower(), foveate), {})
    rows = []
    for model in [model for model in panel.ranking("cc") if model != HUMAN]:
        theirs = published.get(model, [None] * len(COLUMNS))
        cells = [
            number(panel.estimate(model, metric).mean) + (f" ({figure:.3f})" if figure else "")
            for metric, figure in zip(COLUMNS, theirs, strict=True)
        ]
        rows.append([label(model), *cells, number(panel.estimate(model, "sauc").mean)])
    kind = "foveated" if foveate else "normal"
    header = [f"{panel.title}, {kind}", *(METRICS[m].title for m in COLUMNS), "sAUC"]
    harness.publish("papers.md", f"poster-{kind}", header, rows)


def table_of_maps(field, study):
    """A study without fixations allows only the metrics that compare two maps."""
    results = field.results(study)
    published = PUBLISHED.get((study.name.lower(), False), {})
    rows = []
    for model in results.raw.ranking("cc"):
        theirs = dict(zip(COLUMNS, published.get(model, ()), strict=False))
        cells = [
            (with_interval(results.raw.estimate(model, metric), 3), number(theirs.get(metric)))
            for metric in ("cc", "sim")
        ]
        calibrated = number(results.calibrated.estimate(model, "cc").mean)
        rows.append([label(model), *cells[0], *cells[1], calibrated])
    header = [results.raw.title, "CC", "published", "SIM", "published", "calibrated CC"]
    harness.publish("papers.md", "poster-maps", header, rows)


def main():
    options = parser(__doc__)
    options.add_argument("study", nargs="?", default="toronto")
    options.set_defaults(models=list(PUBLISHED["toronto", False]))
    chosen = options.parse_args()
    if chosen.write and chosen.study not in ("toronto", "cat2000"):
        options.error("the docs hold the tables for toronto and cat2000 only")
    field, study = Field(chosen), study_named(chosen.study)
    if any(stimulus.map_path for stimulus in study.stimuli):
        table_of_maps(field, study)
        return
    for foveate in (False, True):
        table(field, study, foveate)


if __name__ == "__main__":
    main()
