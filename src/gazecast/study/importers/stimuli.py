"""The pictures and clips that imported gaze may belong to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError, option
from gazecast.media.clips import Clip
from gazecast.media.documents import file_of, is_drawing, pages_of
from gazecast.media.images import PICTURE_SUFFIXES, picture_size
from gazecast.media.medium import Still
from gazecast.media.sources import (
    VIDEO_SUFFIXES,
    is_clip,
    is_media_file,
    open_clip,
    pictures_in,
    visible_entries,
)
from gazecast.study.names import StimulusNames, as_text, without_suffix

MEDIA_NAME = rf"(?i)({'|'.join(map(re.escape, sorted(PICTURE_SUFFIXES | VIDEO_SUFFIXES)))}|\.xvd)$"
"""The end of a stimulus's name in a tracker's message. XVD is what EyeLink converts video to."""
_OBSERVER_PREFIX = r"(?i)(?<![a-z])(p|pp|s|sub|subj|subject|participant|observer|user)[ _-]?$"


@dataclass(frozen=True, eq=False)
class StimulusFile:
    """A stimulus on its way into a study."""

    name: str
    """Its path within the folder that it was found in."""
    path: Path
    medium: Still | Clip

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.medium.width, self.medium.height

    @cached_property
    def span_ms(self) -> tuple[float, float] | None:
        """None for a still."""
        start_s, end_s = self.medium.span_s()
        return (1000 * start_s, 1000 * end_s) if self.medium.is_video else None

    def ms_into_clip(self, frames: Array) -> Array:
        """How long after the first frame these began. They count from 0, and may be fractions."""
        edges_ms = self._frame_edges_ms - self._frame_edges_ms[0]
        numbers = np.arange(len(edges_ms))
        beyond = frames - np.clip(frames, 0, numbers[-1])
        return np.asarray(np.interp(frames, numbers, edges_ms) + beyond * np.diff(edges_ms)[-1])

    @cached_property
    def _frame_edges_ms(self) -> Array:
        times_s = [*(frame.time_s for frame in self.medium), self.medium.span_s()[1]]
        return np.array([1000 * time_s for time_s in times_s])


def child(folder: Path, name: str) -> Path | None:
    """The subfolder of this name, in any letter case."""
    entries = folder.iterdir() if folder.is_dir() else ()
    return next((path for path in entries if path.name.lower() == name and path.is_dir()), None)


class StimulusFolder:
    """The stimuli in a folder, or one file. Each is opened when it is first asked for."""

    def __init__(self, root: Path, *, depth: int, fps: float | None) -> None:
        if not file_of(root).exists():
            raise GazecastError(f"{root}: no such folder of stimuli.")
        self.root, self._fps = root, fps
        if file_of(root).is_file():
            self._paths = {page.name: page for page in pages_of(root)}
        elif frames := _frames_of_annotated_clip(root):
            self._paths = {root.absolute().name: frames}
        else:
            self._paths = dict(_walk(root, "", depth))
        self._paths = {as_text(name): path for name, path in self._paths.items()}
        self._names = StimulusNames(self._paths)
        self._opened: dict[str, StimulusFile] = {}
        self._found: dict[str, StimulusFile | None] = {}
        self.top_level = [name for name in self._paths if "/" not in name]

    def find(self, name: str) -> StimulusFile | None:
        """The stimulus that a file means by `name`."""
        if name not in self._found:
            # A message may say more, as in "showing beach.jpg".
            found = self._names.find(name) or self._names.find(_last_file_name(name))
            found = found or self._drawing(name)
            if found is not None and found not in self._opened:
                self._opened[found] = self._open(found)
            self._found[name] = None if found is None else self._opened[found]
        return self._found[name]

    def named_in(self, text: str) -> tuple[str, str] | None:
        """The one stimulus whose name is a word of `text`, and the text without that word."""
        hits = []
        for name in self.top_level:
            stem = without_suffix(name)
            if stem.lower() not in text.lower():
                continue
            before = r"(?<!\d)" if stem[0].isdigit() else "(?<![a-z])"
            after = r"(?!\d)" if stem[-1].isdigit() else r"(?![a-z\d])"
            hits += [
                (name, match.span())
                for match in re.finditer(f"(?i){before}{re.escape(stem)}{after}", text)
                if not re.search(_OBSERVER_PREFIX, text[: match.start()])
            ]
        if not hits:
            return None
        name, (start, end) = max(hits, key=lambda hit: hit[1][1] - hit[1][0])
        if any(other != name and not start <= a < b <= end for other, (a, b) in hits):
            return None
        return name, text[:start] + text[end:]

    def _drawing(self, name: str) -> str | None:
        """A PDF page or SVG file, only by its whole name: others are consent forms and artwork."""
        path = self.root / re.split(r"[\\/]", name)[-1]
        if not (is_drawing(path) and file_of(path).is_file()):
            return None
        self._paths[path.name] = path
        return path.name

    def _open(self, name: str) -> StimulusFile:
        path = self._paths[name]
        if not is_clip(path):
            return StimulusFile(name, path, Still(path, picture_size(path)))
        if path.is_dir() and self._fps is None:
            raise GazecastError(
                f"{path}: a folder of frames does not state its frame rate. Give {option('fps')}."
            )
        return StimulusFile(name, path, open_clip(path, fps=self._fps))


def _last_file_name(text: str) -> str:
    return re.split(r"[\s=:]", text)[-1] if re.search(MEDIA_NAME, text) else text


def _frames_of_annotated_clip(folder: Path) -> Path | None:
    return child(folder, "fixation") and child(folder, "images")


def _walk(folder: Path, prefix: str, depth: int) -> Iterator[tuple[str, Path]]:
    """A subfolder may be a clip's frames or a set of stills, so it is listed as both."""
    for entry in visible_entries(folder):
        name = prefix + entry.name
        if not entry.is_dir():
            if is_media_file(entry):
                yield name, entry
        elif depth and (frames := _frames_of_annotated_clip(entry)):
            yield name, frames
        elif depth:
            if pictures_in(entry):
                yield name, entry
            yield from _walk(entry, f"{name}/", depth - 1)
