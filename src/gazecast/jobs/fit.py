"""`fit`: adapt a model to studies, and judge it on stimuli that it was not shown."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gazecast.errors import GazecastError
from gazecast.evaluation import Scores, score
from gazecast.evaluation.statistics import Estimate, t_interval
from gazecast.files import refuse_to_overwrite
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.models.file import read_model_file
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, load
from gazecast.study.folder import Study, StudySource, load_study
from gazecast.study.stimulus import Stimulus
from gazecast.training.adapt import adapt
from gazecast.training.holdout import split_by_group, without_copies_of

FITTED, STOCK = "fitted", "stock"
_METRICS = ("ig", "nss", "cc", "sauc", "kl")


@dataclass(frozen=True)
class Verdict:
    """How the fitted model compares with the stock one on one study's held-out stimuli."""

    study: str
    gain_bits: Estimate
    """Information gain over stock, a fixation, with its 95% interval."""
    is_better: bool
    """Whether the whole interval is above zero."""

    def __str__(self) -> str:
        if self.is_better:
            finding = "better than stock"
        elif self.gain_bits.high < 0:
            finding = "worse than stock; keep the stock model"
        else:
            finding = "no better than stock, as far as these stimuli can show"
        return f"{self.study}: the fit is {finding} ({self.gain_bits} bits a fixation)."


@dataclass(frozen=True)
class Fit:
    """What `fit` made."""

    model: Provider
    fitted: str
    """Which parts, in words."""
    trained_on: list[Stimulus]
    held_out: list[Stimulus]
    scores: Scores | None
    """Of `fitted`, `stock`, the centre baseline and humans; None if nothing was held out."""
    verdicts: list[Verdict]
    path: Path | None


def fit(
    studies: StudySource | Iterable[StudySource],
    *,
    model: ModelSource = None,
    out: str | os.PathLike[str] | None = None,
    split: str | None = None,
    holdout: float = 0.2,
    extend: bool = False,
    calibration_only: bool = False,
    progress: Progress = no_progress,
) -> Fit:
    """Adapt `model` to the gaze of `studies`, and write it to the file `out`.

    A study with splits is fitted on `train` and judged on `validation`. From any other, or from
    the `split` that is named, `holdout` of the stimuli are held out, in whole groups.
    """
    if not 0 <= holdout < 1:
        raise GazecastError(f"holdout is a share from 0 to below 1, such as 0.2, not {holdout}")
    stock = load(model)
    if out is not None:
        stock.check_savable()
    path = None if out is None else _checked_destination(Path(out), model)
    sources = [studies] if isinstance(studies, str | os.PathLike | Study) else studies
    training: list[Stimulus] = []
    held_out: list[Stimulus] = []
    for study in map(load_study, sources):
        own_training, own_held_out = _divide(study, split, holdout, stock)
        training += own_training
        held_out += own_held_out
    training = without_copies_of(held_out, training)
    if not training:
        raise GazecastError("no stimulus is left to fit on: each is also among the held-out ones")

    progress(1, 4)
    fitted, parts = adapt(stock, training, extend=extend, calibration_only=calibration_only)
    if path:
        fitted.name = path.stem
        fitted.save(path)
    progress(3, 4)
    scores = _held_out_scores(fitted, stock, training, held_out) if held_out else None
    return Fit(fitted, parts, training, held_out, scores, list(_verdicts(scores)), path)


def _checked_destination(path: Path, model: ModelSource) -> Path:
    """Refuse before the work, not after it, to replace anything but another model file."""
    if isinstance(model, str | os.PathLike):
        refuse_to_overwrite(path, Path(model))
    if path.exists():
        try:
            read_model_file(path)
        except GazecastError:
            raise GazecastError(
                f"{path}: exists and is not a model file; choose another name"
            ) from None
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _divide(
    study: Study, split: str | None, holdout: float, stock: Provider
) -> tuple[list[Stimulus], list[Stimulus]]:
    def viewed(name: str | None) -> list[Stimulus]:
        return [stimulus for stimulus in study.split(name) if stimulus.is_viewed]

    splits = sorted({stimulus.split for stimulus in study.stimuli if stimulus.split})
    chosen = split or ("train" if splits else None)
    if not (stimuli := viewed(chosen)):
        raise GazecastError(
            f"{study.path}: no viewed stimulus is in the split '{chosen}'; name the one to fit on "
            f"with --split (it has: {', '.join(splits) or 'none'})"
            if chosen
            else f"{study.path}: nobody viewed any stimulus"
        )
    if holdout and not split and (validation := viewed("validation")):
        return stimuli, validation
    return split_by_group(stimuli, holdout, seen=stock.trained_on)


def _held_out_scores(
    fitted: Provider, stock: Provider, training: list[Stimulus], held_out: list[Stimulus]
) -> Scores:
    return score(
        {FITTED: fitted, STOCK: stock},
        held_out,
        metrics=_METRICS,
        rank_by="ig",
        pair=(FITTED, STOCK),
        # The stock model may know the user's stimuli; the scores then carry a note.
        include_seen=True,
        prior_from=training + held_out,
        mapper=in_parallel,
    )


def _verdicts(scores: Scores | None) -> Iterator[Verdict]:
    for panel in scores.panels if scores else []:
        gain = t_interval(panel.gains_bits(FITTED, STOCK))
        yield Verdict(panel.title, gain, gain.low > 0)
