"""The metrics by name: each one's variant, and how it applies to a map and its truth."""

from collections.abc import Callable, Iterable
from math import nan
from typing import NamedTuple

from gazecast.errors import GazecastError
from gazecast.evaluation import formulas
from gazecast.evaluation.formulas import MapStats
from gazecast.evaluation.truth import Truth


class Metric(NamedTuple):
    """A way to score a map."""

    name: str
    title: str
    higher_is_better: bool
    measure: Callable[[MapStats, Truth], float]
    variant: str

    @property
    def heading(self) -> str:
        """The title, marked where lower is better."""
        return self.title if self.higher_is_better else f"{self.title} (low)"


def _shuffled_auc(saliency: MapStats, truth: Truth) -> float:
    cells, counts = truth.stage.negatives
    if not len(cells):
        return nan
    return formulas.shuffled_auc(saliency.values[truth.cells], saliency.values.take(cells), counts)


def _information_gain(saliency: MapStats, truth: Truth) -> float:
    if truth.stage.prior is None:
        return nan
    probability = saliency.as_probability(saliency.values[truth.cells])
    return formulas.information_gain(probability, truth.stage.prior[truth.cells])


# fmt: off
METRICS = {metric.name: metric for metric in (
    Metric("auc", "AUC", True, lambda s, t: formulas.auc(s, s.values[t.cells]),
           "exact, with all pixels as negatives and ties as halves (MIT/Tuebingen)"),
    Metric("auc_judd", "AUC-Judd", True,
           lambda s, t: formulas.auc_judd(s, s.values.take(t.distinct_cells)),
           "each fixated pixel once against the rest; the mean over ties in place of jitter"),
    Metric("auc_borji", "AUC-Borji", True, lambda s, t: formulas.auc_borji(s, s.values[t.cells]),
           "thresholds a tenth of the range apart; all pixels in place of random negatives"),
    Metric("sauc", "sAUC", True, _shuffled_auc,
           "exact, with the fixations on the split's other stimuli as negatives"),
    Metric("nss", "NSS", True, lambda s, t: formulas.nss(s, s.values[t.cells]),
           "population standard deviation; repeated fixations count"),
    Metric("cc", "CC", True, lambda s, t: formulas.cc(s, t.human),
           "Pearson correlation with the human map"),
    Metric("sim", "SIM", True, lambda s, t: formulas.sim(s, t.human),
           "intersection of both maps at sum 1, with no min-max scaling"),
    Metric("kl", "KL", False, lambda s, t: formulas.kl(s, t.human),
           "nats, of the human map from the prediction, with eps 2.2e-16 (MIT/Tuebingen)"),
    Metric("ig", "IG", True, _information_gain,
           "bits a fixation over a centre prior from the study's other stimuli"),
    Metric("chi2", "chi2", False, lambda s, t: formulas.chi_square(s, t.human),
           "half the sum of (P - Q)^2 / (P + Q), both maps at sum 1"),
    Metric("emd", "EMD", False, lambda s, t: formulas.emd(s, t.human, t.stage.emd_cell_px),
           "exact transport, in cells of 32 pixels or of the 20 x 15 video grid"),
)}
# fmt: on

MAP_METRICS = ("cc", "sim", "kl", "chi2", "emd")
"""Those that compare two maps, and so apply to a study without fixations."""
DEFAULT_METRICS = tuple(name for name in METRICS if name != "emd")
"""EMD takes longer than the rest together."""


def metric_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """Checked names, from a list or text such as `NSS, auc-judd`; `all` means every metric."""
    text = names if isinstance(names, str) else ",".join(names or ())
    wanted = text.lower().replace("-", "_").replace(",", " ").split()
    if unknown := [name for name in wanted if name not in {*METRICS, "all"}]:
        raise GazecastError(f"no metric '{unknown[0]}'; metrics: {', '.join(METRICS)}, all")
    return tuple(METRICS if "all" in wanted else dict.fromkeys(wanted or DEFAULT_METRICS))
