"""Fitting the scales of Gamma Saliency."""

from collections.abc import Sequence
from dataclasses import replace

from gazecast.models.gamma import Gamma, gamma_saliency
from gazecast.study.stimulus import Stimulus
from gazecast.training.calibration import best_loss, collect_examples
from gazecast.training.provenance import having_seen
from gazecast.vision.colour import lab_planes
from gazecast.vision.resample import resize, resize_image, working_shape

_MOST_EXAMPLES = 120
_MOST_STEPS = 3
_STEP = 2**0.5
_MIN_GAIN_NATS = 2e-3


def fit_gamma(model: Gamma, stimuli: Sequence[Stimulus]) -> Gamma:
    """`model` with the size of each scale, the power and the centre weight fitted by likelihood.

    One value at a time takes steps of half an octave for as long as that clearly helps.
    """
    examples = collect_examples(model, stimuli, most=_MOST_EXAMPLES, keep_views=True)
    if not examples:
        return model
    pixels = model.settings.working_pixels
    views = [example.view for example in examples if example.view is not None]
    labs = [lab_planes(resize_image(view, working_shape(view.shape, pixels))) for view in views]

    def loss_of(candidate: Gamma) -> float:
        return best_loss(
            [
                replace(
                    example, raw=resize(gamma_saliency(lab, candidate.settings), example.raw.shape)
                )
                for example, lab in zip(examples, labs, strict=True)
            ]
        )

    loss = loss_of(model)
    for knob in ("centre_sigma", "alpha", *range(len(model.settings.mu) // 2)):
        for factor in (_STEP, 1 / _STEP):
            before = model
            for _ in range(_MOST_STEPS):
                candidate = _turned(model, knob, factor)
                if (candidate_loss := loss_of(candidate)) > loss - _MIN_GAIN_NATS:
                    break
                model, loss = candidate, candidate_loss
            if model is not before:
                break
    return having_seen(model, stimuli)


def _turned(model: Gamma, knob: str | int, factor: float) -> Gamma:
    """`model` with a named setting, or the size of the scale with that number, times `factor`."""
    settings = model.settings
    if isinstance(knob, str):
        return model.with_settings(**{knob: round(getattr(settings, knob) * factor, 4)})
    scales = len(settings.mu) // 2
    mu = [round(m / factor, 4) if i % scales == knob else m for i, m in enumerate(settings.mu)]
    # A ring that grows must still fit on the kernel.
    reach = max((k + 2 * k**0.5) / m for k, m in zip(settings.k, mu, strict=True))
    support = (
        min(max(settings.support_px, round(reach)), 500) if factor > 1 else settings.support_px
    )
    return model.with_settings(mu=mu, support_px=support)
