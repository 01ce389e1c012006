"""Predicting one input of a batch, once for all its files."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from gazecast.jobs.batch import Done, Task, Work
from gazecast.jobs.formats import Format, Sink
from gazecast.jobs.screen_notes import screen_notes
from gazecast.media.clips import Clip, read_ahead
from gazecast.media.medium import Frame, Still
from gazecast.media.sources import is_clip, open_clip, open_still
from gazecast.models.provider import Provider
from gazecast.models.steady import steadied


@dataclass(frozen=True)
class Predicting(Work):
    """Writes an input's `formats`. With a page, its value is the input's part of that."""

    model: Provider
    formats: Mapping[str, Format]
    has_page: bool = False
    raw: bool = False
    fps: float | None = None

    def endings(self, source: Path) -> Mapping[str, str]:
        moves = is_clip(source)
        return {name: kind.endings[moves] for name, kind in self.formats.items()}

    def settings(self) -> object:
        return self.raw

    def gives_values(self) -> bool:
        return self.has_page

    def __call__(self, task: Task) -> Done:
        item, title, recorder = task.item, task.item.title, None
        medium: Clip | Still
        frames: Iterable[Frame]
        notes: list[str] = []
        if self.has_page:
            from gazecast.report.explorer import ClipRecorder, picture_item, with_gaze
        with ExitStack() as stack:
            if is_clip(item.path):
                medium = open_clip(item.path, fps=self.fps, decoder_threads=task.threads)
                shapes = [self.model.input_shape(medium.width, medium.height)]
                is_painted = any(self.formats[name].needs_full_frames for name in task.paths)
                if is_painted and not medium.has_plain_yuv:
                    shapes.append((medium.height, medium.width))
                if self.has_page:
                    recorder = stack.enter_context(ClipRecorder(title, medium))
                    shapes.append(recorder.shape)
                frames = read_ahead(medium, shapes, native=is_painted and medium.has_plain_yuv)
            else:
                frames = medium = open_still(item.source, self.model.window_px)
                notes += medium.notes
            sinks: list[Sink] = [recorder.add] if recorder else []
            for name, path in task.paths.items():
                opened = self.formats[name].open(path, medium, self.raw, notes)
                sinks.append(stack.enter_context(opened))
            # A page shows the map that `regions` measures, so that it gives the same shares.
            is_paged_still = self.has_page and isinstance(medium, Still)
            model = steadied(self.model) if is_paged_still and not sinks else self.model
            for count, (frame, prediction) in enumerate(model.follow(frames), 1):
                for sink in sinks:
                    sink(frame, prediction)
                if isinstance(medium, Clip):
                    task.progress(count, medium.frame_count or 0)
            notes += screen_notes(self.model, medium, prediction)
            part = recorder.finish() if recorder else None
            if isinstance(medium, Still) and self.has_page:
                if sinks:
                    ((_, prediction),) = steadied(self.model).follow(medium)
                part = picture_item(title, medium.picture.rgb, prediction)
        if part and (showings := self.model.showings(medium)):
            part = with_gaze(part, showings)
        return Done(notes, part)
