"""`fit`: adapt a model to studies, and judge it on stimuli that it was not shown."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from gazecast.errors import GazecastError, option
from gazecast.evaluation import Scores, score
from gazecast.evaluation.statistics import Estimate, t_interval
from gazecast.file_names import portable
from gazecast.files import PathLike
from gazecast.jobs.destination import inputs_in
from gazecast.jobs.evaluate import Evaluation, load_studies
from gazecast.jobs.formats import save_array
from gazecast.jobs.result import Outputs, Result, Tables
from gazecast.jobs.score_text import score_tables
from gazecast.jobs.text import Block
from gazecast.jobs.workers import Progress, in_parallel, no_progress
from gazecast.media.array_writer import write_grids
from gazecast.models.file import SUFFIX
from gazecast.models.provider import Provider
from gazecast.models.registry import ModelSource, Where, load
from gazecast.study.folder import StudySource
from gazecast.study.stimulus import Stimulus
from gazecast.study.study import Study
from gazecast.training.adapt import adapt
from gazecast.training.folds import OutOfSample
from gazecast.training.holdout import folds_by_group, split_by_group, without_copies_of
from gazecast.words import counted

FITTED, STOCK = "fitted", "stock"
_HOLDOUT, _HELD_OUT = 0.2, "held-out"
_METRICS = ("ig", "nss", "cc", "sauc", "kl")


@dataclass(frozen=True)
class FitVerdict:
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


@dataclass(frozen=True, eq=False)
class FitResult(Result):
    """A fitted model, and how it was judged."""

    model: Provider = field(repr=False)
    fitted: str
    """Which parts, in words."""
    trained_on: list[Stimulus] = field(repr=False)
    held_out: list[Stimulus] = field(repr=False)
    scores: Evaluation | None = field(repr=False)
    """Of `fitted`, `stock`, the centre baseline and humans; None if nothing was held out."""
    verdicts: list[FitVerdict]
    """For each `study`, the `gain_bits` over the stock model and whether the fit `is_better`."""
    path: Path | None
    """The model file, if the call wrote one."""
    folds: int | None = None
    out_of_sample: Provider | None = field(default=None, repr=False)
    """With `folds`: stands for a model, and gives each stimulus the map of the fit without it."""

    def tables(self) -> Tables:
        """`scores`, on the held-out stimuli."""
        return self.scores.tables() if self.scores else {}

    def to_dict(self) -> dict[str, Any]:
        """Stimuli are given by name, and the scores by their summary."""
        return super().to_dict() | {
            "trained_on": [f"{s.study}/{s.name}" for s in self.trained_on],
            "held_out": [f"{s.study}/{s.name}" for s in self.held_out],
            "scores": self.scores and self.scores.to_dict(),
        }

    def _body(self) -> Iterator[Block]:
        stimuli = counted(len(self.trained_on), "stimulus", "stimuli")
        if self.folds:
            yield f"Fitted {self.fitted} on {stimuli}, and judged by {self.folds} folds of them."
        else:
            yield f"Fitted {self.fitted} on {stimuli}, with {len(self.held_out)} held out."
        if self.scores:
            yield from score_tables(self.scores, in_full=False)
        else:
            yield "With nothing held out, it is not known whether the fit is better than stock."
        yield from map(str, self.verdicts)

    def _write(self, kind: str, path: Path) -> None:
        if kind == "model":
            self.model.save(path)
        elif self.out_of_sample and kind.startswith(_HELD_OUT):
            _write_maps(self.out_of_sample, self.held_out[int(kind.split()[-1])], path)
        else:
            super()._write(kind, path)


def fit(
    studies: StudySource | Iterable[StudySource],
    *,
    model: ModelSource = None,
    where: Where = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    split: str | None = None,
    holdout: float | None = None,
    folds: int | None = None,
    extend: bool = False,
    calibration_only: bool = False,
    progress: Progress = no_progress,
) -> FitResult:
    """Adapt `model` to the gaze of `studies`. `out` takes the model file.

    A study with splits is fitted on `train` and judged on `validation`. From any other, or from
    the `split` that is named, `holdout` of the stimuli are held out, in whole groups: by default
    0.2. With `folds`, each stimulus is instead judged by one of so many fits, the model is fitted
    on all, and a folder `out` also takes scores.csv and the held-out maps.

    >>> result = gazecast.fit("lab", model="center", out="mine.gazecast")
    >>> len(result.held_out), gazecast.load(result.path).name
    (2, 'mine')
    """
    if folds is not None and holdout:
        raise GazecastError(f"give {option('holdout')} or {option('folds')}, not both")
    if holdout is None:
        holdout = _HOLDOUT if folds is None else 0
    if not 0 <= holdout < 1:
        raise GazecastError(
            f"{option('holdout')} is a share from 0 to below 1, such as 0.2, not {holdout}"
        )
    stock, loaded = load(model), load_studies(studies, where)
    if not loaded:
        raise GazecastError("give at least one study to fit on")
    if out is not None:
        stock.check_savable()
    inputs = inputs_in(*(study.path for study in loaded), *stock.files)
    usual_name = portable(f"{loaded[0].name}_{stock.name}{SUFFIX}")
    parts = [_divide(study, split, holdout, stock) for study in loaded]
    held_out = [stimulus for _, own in parts for stimulus in own]
    offered = [stimulus for own, _ in parts for stimulus in own]
    training = without_copies_of(held_out, offered)
    if not training:
        raise GazecastError("no stimulus is left to fit on: each is also among the held-out ones")
    folded = [] if folds is None else folds_by_group(training, folds)
    outputs = Outputs({"model": usual_name} | (_fold_names(training) if folded else {}), inputs)
    destination = outputs.claim(out, overwrite)

    steps = len(folded) + 4
    fit_on = partial(adapt, stock, extend=extend, calibration_only=calibration_only)
    progress(1, steps)
    fitted, what = fit_on(training)
    if path := destination.paths.get("model"):
        fitted = fitted.named(path.stem)
    copies = counted(len(offered) - len(training), "stimulus", "stimuli")
    notes = [f"Not fitted on: {copies} too like a held-out one."] * (len(offered) > len(training))
    result = FitResult(
        fitted, what, training, held_out, None, [], path, notes=notes, _outputs=outputs
    )
    # Written before it is judged, so that nothing which goes wrong there loses the work.
    claimed, destination.paths = destination.paths, {"model": path} if path else {}
    result = result._written_to(destination)
    if folded:
        fits: dict[Stimulus, Provider] = {}
        for step, fold in enumerate(folded, 2):
            progress(step, steps)
            fits |= dict.fromkeys(fold, fit_on(_without(fold, training))[0])
        unseen = OutOfSample(f"{fitted.name}-held-out", fits)
        result = replace(result, held_out=training, folds=folds, out_of_sample=unseen)
    if not result.held_out:
        return result
    progress(steps - 1, steps)
    everything = training + held_out
    scores = _held_out_scores(result.out_of_sample or fitted, stock, everything, result.held_out)
    judged = Evaluation._of(scores, inputs, _studies=loaded)
    notes = [*notes, *judged.notes]
    result = replace(result, scores=judged, verdicts=list(_verdicts(scores)), notes=notes)
    destination.paths = {kind: own for kind, own in claimed.items() if kind != "model"}
    return replace(result, written=result.written + result._written_to(destination).written)


def _without(fold: list[Stimulus], stimuli: list[Stimulus]) -> list[Stimulus]:
    held = set(fold)
    if not (rest := without_copies_of(fold, [s for s in stimuli if s not in held])):
        raise GazecastError("a fold leaves no stimulus to fit on: each shows the same as one in it")
    return rest


def _fold_names(stimuli: list[Stimulus]) -> dict[str, str]:
    """The scores, and a folder of maps that `evaluate` takes as a model."""
    names, several = {"scores": "scores.csv"}, len({s.study for s in stimuli}) > 1
    for index, s in enumerate(stimuli):
        study = f"{s.path.parent.parent.resolve().name}/" * several
        names[f"{_HELD_OUT} {index}"] = (
            f"{_HELD_OUT}/{study}{s.name}.{'npz' if s.is_video else 'npy'}"
        )
    if len(set(names.values())) < len(names):
        raise GazecastError(
            "the studies' folders need different names, as held-out maps go by them"
        )
    return names


def _write_maps(model: Provider, stimulus: Stimulus, path: Path) -> None:
    if not stimulus.is_video:
        save_array(next(model.follow(stimulus.medium()))[1].grid, path)
        return
    with write_grids(path) as write:
        for frame, prediction in model.follow(stimulus.medium()):
            write(prediction.grid, frame.time_s)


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
            f"with {option('split')} (it has: {', '.join(splits) or 'none'})"
            if chosen
            else f"{study.path}: nobody viewed any stimulus"
        )
    if holdout and not split and (validation := viewed("validation")):
        return stimuli, validation
    return split_by_group(stimuli, holdout, seen=stock.trained_on)


def _held_out_scores(
    fitted: Provider, stock: Provider, everything: list[Stimulus], held_out: list[Stimulus]
) -> Scores:
    return score(
        {FITTED: fitted, STOCK: stock},
        held_out,
        metrics=_METRICS,
        rank_by="ig",
        pair=(FITTED, STOCK),
        # The stock model may know the user's stimuli; the scores then carry a note.
        include_seen=True,
        prior_from=everything,
        mapper=in_parallel,
    )


def _verdicts(scores: Scores) -> Iterator[FitVerdict]:
    for panel in scores.panels:
        gain = t_interval(panel.gains_bits(FITTED, STOCK))
        yield FitVerdict(panel.title, gain, gain.low > 0)
