"""Adapting any model to stimuli: its own learned part, then its calibration."""

from collections.abc import Sequence
from typing import Any

from gazecast.errors import GazecastError
from gazecast.models.base import Model
from gazecast.models.provider import Provider
from gazecast.study.stimulus import Stimulus
from gazecast.training.calibration import calibrate


def adapt(
    model: Provider,
    stimuli: Sequence[Stimulus],
    *,
    extend: bool = False,
    calibration_only: bool = False,
) -> tuple[Provider, str]:
    """The adapted model, and in words what was fitted."""
    if model.is_recorded:
        raise GazecastError(f"{model.name} is recorded gaze, not a prediction, so it is not fitted")
    method = model.method if isinstance(model, Model) else None
    if extend and (calibration_only or method not in ("bank", "bank-neural")):
        raise GazecastError("only the exemplars of a bank can be extended")
    if calibration_only or method not in _LEARNERS:
        return calibrate(model, stimuli, cautious=True), "the calibration"
    learn, part = _LEARNERS[method]
    return learn(model, stimuli, extend), f"{'more ' * extend}{part} and the calibration"


def _gamma(model: Any, stimuli: Sequence[Stimulus], _extend: bool) -> Model[Any]:
    from gazecast.training.gamma import fit_gamma

    # Not cautious: the stock calibration belongs to other settings.
    fitted = fit_gamma(model, stimuli)
    return calibrate(fitted, stimuli, cautious=fitted.settings == model.settings)


def _regression(model: Any, stimuli: Sequence[Stimulus], _extend: bool) -> Model[Any]:
    from gazecast.training.regression import fit_regression

    return calibrate(fit_regression(model, stimuli), stimuli, cautious=True)


def _readout(model: Any, stimuli: Sequence[Stimulus], _extend: bool) -> Model[Any]:
    from gazecast.training.readout import fit_readout

    fitted: Model[Any] = fit_readout(model, stimuli)
    return calibrate(fitted, stimuli, cautious=True)


def _bank(model: Any, stimuli: Sequence[Stimulus], extend: bool) -> Model[Any]:
    from gazecast.training.bank import fit_bank

    fitted: Model[Any] = fit_bank(model, stimuli, extend=extend)
    return fitted


_LEARNERS = {
    "gamma": (_gamma, "the scales"),
    "regression": (_regression, "the channel weights"),
    "neural": (_readout, "the readout"),
    "neural-large": (_readout, "the readout"),
    "bank": (_bank, "exemplars"),
    "bank-neural": (_bank, "exemplars"),
}
