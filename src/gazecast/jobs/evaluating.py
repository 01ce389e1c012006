"""Scoring the stimuli of an evaluation: on threads or a cluster, and resuming what was done."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple, fields
from functools import partial

from gazecast import __version__
from gazecast.errors import GazecastError
from gazecast.evaluation.panel import Row
from gazecast.evaluation.scorer import Outcome, Scorer
from gazecast.jobs.cluster import WorkerKilledError, on_cluster
from gazecast.jobs.destination import Destination
from gazecast.jobs.inputs import states_of
from gazecast.jobs.ledger import Ledger, origin_of
from gazecast.jobs.workers import in_parallel
from gazecast.study.stimulus import Stimulus

SCORES_FOLDER = ".gazecast-scores"
"""Beside the outputs. It has a ledger of its own, which no other command has to read."""


class Evaluating:
    """The passes of one evaluation. `everyone` are the stimuli whose gaze any score may draw on."""

    def __init__(
        self,
        everyone: Sequence[Stimulus],
        split: str | None,
        destination: Destination,
        workers: int | None,
        scheduler: str | None,
    ) -> None:
        self.resumed = 0
        """How many stimuli an earlier run had scored."""
        self._everyone, self._split = everyone, split
        self._workers, self._scheduler = workers, scheduler
        self._folder = destination.folder / SCORES_FOLDER if destination.is_wanted else None

    def map[R](
        self, work: Callable[[Stimulus], R], stimuli: Sequence[Stimulus]
    ) -> Generator[R | GazecastError]:
        """A `Mapper`."""
        if not (self._scheduler and stimuli):
            yield from in_parallel(work, stimuli, self._workers)
            return
        for s, result in zip(stimuli, on_cluster(work, stimuli, self._scheduler), strict=True):
            is_fatal = isinstance(result, WorkerKilledError)
            yield GazecastError(f"{s.path}: {result}") if is_fatal else result

    def outcomes(self, scorer: Scorer, stimuli: Sequence[Stimulus]) -> Iterator[Outcome]:
        """Those that an earlier run has noted, and the rest, which are noted as they come."""
        if self._folder is None or self._folder.is_symlink() or not stimuli:
            yield from self._scored(scorer, stimuli)
            return
        ledger, settings = Ledger(self._folder), self._settings(scorer, stimuli[0].study)
        origins = {s: origin_of(settings, _files_of(s), scorer.groups[s.name]) for s in stimuli}
        noted = {s: ledger.content(s.name, origins[s]) for s in stimuli}
        with closing(self._scored(scorer, [s for s in stimuli if not noted[s]])) as scored:
            for stimulus in stimuli:
                if text := noted[stimulus]:
                    self.resumed += 1
                    yield _restored(text, scorer, stimulus)
                    continue
                if not (outcome := next(scored)).failure:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    ledger.record(stimulus.name, origins[stimulus], _as_text(outcome))
                yield outcome

    def _scored(self, scorer: Scorer, stimuli: Sequence[Stimulus]) -> Generator[Outcome]:
        for stimulus, result in zip(stimuli, self.map(scorer.outcome, stimuli), strict=True):
            yield result if isinstance(result, Outcome) else Outcome(stimulus, failure=str(result))

    def _settings(self, scorer: Scorer, study: str) -> str:
        facts = {part.name: getattr(scorer, part.name) for part in fields(scorer)}
        facts["providers"] = [(n, p.digest(), p.viewport) for n, p in scorer.providers.items()]
        facts["usual"] = scorer.usual and scorer.usual.digest()
        # The negatives and the prior follow from the gaze, and a group is each stimulus's own.
        del facts["pool"], facts["prior"], facts["groups"]
        gaze = [s.digest() for s in self._everyone if s.study == study]
        return origin_of(__version__, facts, study, self._split, gaze)


def _files_of(stimulus: Stimulus) -> object:
    try:
        return [states_of(path) for path in (stimulus.path, stimulus.map_path) if path]
    except OSError:
        return None  # It fails in its turn.


def _as_text(outcome: Outcome) -> str:
    """Without the maps, which are large, and of which a report shows only a few."""
    time_s = outcome.moment and outcome.moment.time_s
    return json.dumps([list(map(astuple, outcome.rows)), time_s, sorted(outcome.constant)])


def _restored(text: str, scorer: Scorer, stimulus: Stimulus) -> Outcome:
    rows, time_s, constant = json.loads(text)
    if time_s is None:
        return Outcome(stimulus)
    (moment,) = stimulus.moments_at([time_s], 0) if stimulus.is_video else stimulus.moments()
    maps = {name: partial(scorer.map_at, name, stimulus, time_s) for name in scorer.providers}
    return Outcome(stimulus, [Row(*row) for row in rows], moment, maps, frozenset(constant))
