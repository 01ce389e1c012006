"""A study's recorded gaze, standing where a model does."""

import filecmp
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

from gazecast.arrays import Map
from gazecast.errors import GazecastError
from gazecast.media.fingerprint import fingerprint_of
from gazecast.media.identity import same_content
from gazecast.media.medium import Frame, Medium
from gazecast.media.schedule import frames_shown_at
from gazecast.models.provider import Provider, Readings, state_of, whole_grid_shape, whole_screen
from gazecast.study.showings import Showings, showings_of
from gazecast.study.stimulus import Stimulus
from gazecast.study.study import Study
from gazecast.vision.resample import blur


class RecordedGaze(Provider):
    """Gives a study's human maps. It knows only that study's stimuli, by path or by content."""

    is_recorded = True

    def __init__(self, study: Study) -> None:
        self.study, self.files = study, (study.path,)
        self.name = study.name + f" ({', '.join(study.tests)})" * bool(study.tests)

    def with_settings(self, **changes: object) -> RecordedGaze:
        """Its one setting is `where`, as in `Study.where`."""
        where = cast("str | list[str] | None", changes.pop("where", None))
        if changes:
            raise GazecastError(f"no setting '{min(changes)}'; recorded gaze has only where")
        return RecordedGaze(self.study.where(where))

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        stimulus = None
        for frame, wanted in frames_shown_at(frames, times_s):
            stimulus = stimulus or self._find(frame.source)
            if wanted:
                yield from [(frame, whole_screen(_human_map(stimulus, frame), frame))] * wanted

    def showings(self, medium: Medium) -> Showings | None:
        stimulus = self._find(medium)
        if stimulus.map_path:
            return None
        found = showings_of(self.study, stimulus)
        across, down = medium.width / stimulus.width, medium.height / stimulus.height
        # The medium may be a copy of another size.
        gaze = replace(found.gaze, x=found.gaze.x * across, y=found.gaze.y * down)
        return replace(found, gaze=gaze)

    def has_seen(self, stimulus: Stimulus) -> bool:
        """Whether any of the gaze that it holds is that stimulus's own."""
        try:
            own = self._find(stimulus.medium())
        except GazecastError:
            return False  # Reading it meets the same fault, and reports it.
        if own.map_path and stimulus.map_path:
            return filecmp.cmp(own.map_path, stimulus.map_path, shallow=False)
        return own.fixations.shares_an_observer_with(stimulus.fixations)

    def digest(self) -> str:
        files = [path for s in self.study.stimuli for path in (s.path, s.map_path) if path]
        return state_of(files) + "".join(stimulus.digest() for stimulus in self.study.stimuli)

    @cached_property
    def _by_place(self) -> dict[Path, Stimulus]:
        return {stimulus.path.resolve(): stimulus for stimulus in self.study.stimuli}

    def _find(self, medium: Medium | None) -> Stimulus:
        if medium is None:
            raise GazecastError("recorded gaze needs the path of a clip, not its frames")
        path = medium.path
        what = path or "this picture"
        found = self._by_place.get(path.resolve()) if path else None
        if found is None:
            fingerprint = fingerprint_of(medium)
            similar = [
                s
                for s in self.study.stimuli
                if s.is_video == medium.is_video and fingerprint.is_among(s.fingerprint.own[None])
            ]
            alike = [s for s in similar if same_content(medium, s.medium())]
            alike = [s for s in alike if path and s.name == path.name] or alike
            if not alike:
                near = f"; it resembles {similar[0].name}, but differs from it" if similar else ""
                raise GazecastError(f"{what} is not a stimulus of the study {self.name}{near}")
            if len(alike) > 1:
                raise GazecastError(
                    f"{what} looks like both {alike[0].name} and {alike[1].name} of the study "
                    f"{self.name}; give the path of the one in its stimuli folder"
                )
            found = alike[0]
        if not found.is_viewed:
            raise GazecastError(f"{what}: nobody viewed it in the study {self.name}")
        return found


def _human_map(stimulus: Stimulus, frame: Frame) -> Map:
    """The blurred counts. With no gaze, as in a blink, it is all zeros."""
    if (published := stimulus.published_map()) is not None:
        return published
    gaze = stimulus.fixations.in_progress(frame.time_s) if stimulus.is_video else stimulus.fixations
    shape = whole_grid_shape(stimulus.width, stimulus.height)
    return blur(stimulus.counts(gaze, shape), stimulus.sigma_px * shape[1] / stimulus.width)
