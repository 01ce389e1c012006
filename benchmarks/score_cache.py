"""Scores of every registered model, kept in a cache, since some models are slow.

An entry is found by the model's file and by what its code makes of a probe picture and clip, and
by what the protocol makes of the study. So a change to any of these is scored afresh.
"""

import argparse
import hashlib
import threading
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import harness

import msgspec
import numpy as np
from tables import label as label

import gazecast
from gazecast.evaluation import Scores, score
from gazecast.evaluation.metric_table import DEFAULT_METRICS
from gazecast.evaluation.panel import Panel, Row
from gazecast.evaluation.paper_protocol import as_in_paper
from gazecast.evaluation.truth import PAPER_GRID
from gazecast.files import atomic_path
from gazecast.jobs.workers import in_parallel
from gazecast.models.provider import Provider, whole_screen
from gazecast.vision.resample import resize

RAW = " raw"


def parser(description):
    """The options that all three benchmarks of the field have."""
    options = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    everyone = [entry.name for entry in gazecast.list_models()]
    options.add_argument("--models", nargs="+", default=everyone, help="names or model files")
    options.add_argument("--cache", type=Path, default=harness.DOCS.parent / ".scores_cache")
    options.add_argument("--write", action="store_true", help="update the docs")
    return options


def study_named(name):
    """A study folder, or the name of one in GAZECAST_DATA."""
    return gazecast.load_study(name if Path(name).is_dir() else harness.data_folder() / name)


def held_out(study, *, paper_protocol=False):
    """The validation split, or all stimuli of a study that has none."""
    stimuli = study.split("validation") or list(study.stimuli)
    return [as_in_paper(stimulus) for stimulus in stimuli] if paper_protocol else stimuli


@dataclass
class Entry:
    """One model on one study."""

    calibrated: list[Row]
    raw: list[Row]
    middle_maps: dict[str, list[list[float]]]
    """The raw map of each clip's middle moment, on the 20 x 15 grid."""


@dataclass
class Results:
    """Every model on one study."""

    calibrated: Panel
    raw: Panel
    entries: dict[str, Entry]
    baselines: list[Row]


class Field:
    """The models that `--models` names."""

    def __init__(self, options):
        self.options = options
        self.models = {model.name: model for model in map(gazecast.load, options.models)}
        self._variant = cache(self._variant)

    def results(self, study, *, foveate=False, paper_protocol=False):
        """Scores of raw maps and of densities, on the stimuli that no model has seen."""
        stimuli = held_out(study, paper_protocol=paper_protocol)
        scoring = partial(score, stimuli=stimuli, prior_from=study.stimuli, mapper=in_parallel)
        reference = scoring([])
        baselines, about = (
            list(reference.rows),
            outline(reference.panel(), reference.panel().models),
        )
        paths = {name: self._path("scores", name, about, foveate=foveate) for name in self.models}
        missing = {
            n: self._variant(n, foveate)[0] for n, path in paths.items() if not path.exists()
        }
        if missing:
            print(f"scoring {', '.join(missing)} on {study.name}", flush=True)
            for name, entry in _score_both_ways(missing, scoring).items():
                _save(entry, paths[name])
        entries = {n: msgspec.msgpack.decode(p.read_bytes(), type=Entry) for n, p in paths.items()}
        panels = (
            Scores(
                [row for entry in entries.values() for row in getattr(entry, kind)] + baselines,
                DEFAULT_METRICS,
            ).panel()
            for kind in ("calibrated", "raw")
        )
        return Results(*panels, entries, baselines)

    def remembered(self, kind, name, about, compute):
        """What `compute(model)` gave for this very model and `about`."""
        path = self._path(kind, name, about)
        if not path.exists():
            _save(compute(self.models[name]), path)
        return msgspec.msgpack.decode(path.read_bytes())

    def _path(self, kind, name, about, *, foveate=False):
        identity = self._variant(name, foveate)[1]
        key = hashlib.sha256(f"{identity}{about!r}".encode()).hexdigest()[:16]
        return self.options.cache / f"{name}-{kind}-{key}.msgpack"

    def _variant(self, name, foveate):
        """The model, foveating or not, and a hash of its file and its behaviour."""
        model = self.models[name].with_settings(foveate=True) if foveate else self.models[name]
        identity = hashlib.sha256(model.digest().encode() + model.trained_on.fingerprints.tobytes())
        image = harness.photo(720, 480)
        frames = [] if foveate else [image[:, shift : shift + 640] for shift in (0, 12, 24)]
        for prediction in [model.predict(image), *model.stream(frames, fps=6)]:
            identity.update(prediction.raw.tobytes() + prediction.grid.tobytes())
        return model, identity.hexdigest()


class _Aside(Provider):
    """Gives as its own either a model's densities or, when asked next, the same run's raw maps."""

    def __init__(self, model, aside, *, is_first):
        self._model, self._aside, self.reads_pixels = model, aside, is_first

    def read(self, frames, times_s=None):
        if not self.reads_pixels:
            yield from ((frame, whole_screen(self._aside.raw, frame)) for frame in frames)
            return
        for frame, prediction in self._model.follow(frames, times_s):
            self._aside.raw = prediction.raw
            yield frame, whole_screen(prediction.grid, frame)


def _score_both_ways(models, scoring):
    aside, sources = threading.local(), {}
    for name, model in models.items():
        sources[name] = _Aside(model, aside, is_first=True)
        sources[name + RAW] = _Aside(model, aside, is_first=False)
    entries = {name: Entry([], [], {}) for name in models}

    def keep(outcome):
        stimulus, rows = outcome.stimulus, {row.model: row for row in outcome.rows}
        for name, entry in entries.items():
            # The leak guard is applied here, so that an entry does not depend on its company.
            if rows and stimulus.fingerprint not in models[name].trained_on:
                entry.calibrated.append(rows[name])
                entry.raw.append(replace(rows[name + RAW], model=name))
                if stimulus.is_video:
                    small = resize(outcome.maps[name + RAW], PAPER_GRID)
                    entry.middle_maps[stimulus.name] = small.tolist()

    if failures := scoring(sources, baselines=False, watch=keep).failures:
        raise SystemExit("\n".join(failures))
    return entries


def outline(panel, models):
    """Tells one study and protocol from another, but not one rounding error from another."""
    means = [number(panel.estimate(m, metric).mean) for m in models for metric in panel.metrics]
    return panel.stimuli, means


def _save(value, path):
    with atomic_path(path) as partial_path:
        partial_path.write_bytes(msgspec.msgpack.encode(value))


def number(value, digits=3):
    """A table cell; a dash for NaN or None."""
    return "-" if value is None or np.isnan(value) else f"{value:z.{digits}f}"


def with_interval(estimate, digits=2):
    """A table cell such as `1.24 [1.17, 1.31]`."""
    mean, low, high = (number(value, digits) for value in estimate)
    return mean if low == "-" else f"{mean} [{low}, {high}]"
