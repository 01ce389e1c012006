"""A folder of maps that another tool made, standing where a model does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.file_names import folded
from gazecast.media.clips import Clip
from gazecast.media.documents import stem_of
from gazecast.media.images import PICTURE_SUFFIXES
from gazecast.media.maps import read_map, read_timed_maps
from gazecast.media.medium import Frame
from gazecast.media.schedule import TOLERANCE_S, frames_shown_at
from gazecast.media.sources import VIDEO_SUFFIXES, is_clip, visible_entries
from gazecast.models.provider import Provider, Readings, source_of, state_of, whole_screen


def _endings(arrays: Sequence[str], suffixes: Iterable[str]) -> list[str]:
    ordered = sorted(suffixes, key=lambda suffix: (suffix != ".png", suffix))
    return [*arrays, *(tag + suffix for tag in ("_map", "") for suffix in ordered)]


_STILL_ENDINGS = _endings([".npy", ".npz"], PICTURE_SUFFIXES)
_CLIP_ENDINGS = _endings([".npz"], [*VIDEO_SUFFIXES, "/"])


class FolderMaps(Provider):
    """Finds a stimulus's map by its stem, in the folder or in a subfolder named as the study."""

    reads_pixels = False

    def __init__(self, folder: Path) -> None:
        self.name, self._folder = folder.resolve().name, folder.absolute()
        self.files = (self._folder,)
        self._listings: dict[Path, dict[str, Path]] = {}

    def read(self, frames: Iterable[Frame], times_s: Iterable[float] | None = None) -> Readings:
        map_at = None
        for frame, wanted in frames_shown_at(frames, times_s):
            map_at = map_at or self._open(frame)
            if wanted:
                yield from [(frame, whole_screen(map_at(frame.time_s), frame))] * wanted

    def lacking(self, paths: Sequence[Path]) -> set[Path]:
        users = defaultdict(list)
        for path in paths:
            users[self._find(path)].append(path)
        lacking = set(users.pop(None, []))
        if not users:
            raise self._none_for("a stimulus", paths[0])
        for file, own in users.items():
            if file and len(own) > 1:
                names = " or ".join(f"{_study_of(path)}/{path.name}" for path in own)
                raise GazecastError(
                    f"{file}: could be the map of {names}; give each study a subfolder, "
                    f"or name maps in full, as in {own[0].name}{file.suffix}"
                )
        return lacking

    def digest(self) -> str:
        # As deep as a study's clip's frames. `rglob` would not enter a folder that is a link.
        found = (file for depth in ("*", "*/*", "*/*/*") for file in self._folder.glob(depth))
        return state_of(sorted(file for file in found if file.is_file()))

    def _open(self, frame: Frame) -> Callable[[float], Array]:
        """The map at each time; times must not run back."""
        medium, path = source_of(frame, self)
        if (file := self._find(path)) is None:
            raise self._none_for(path.name, path)
        if not isinstance(medium, Clip):
            return lambda _time_s: read_map(file)
        maps = read_timed_maps(file, medium)
        shown, following = next(maps), next(maps, None)

        def map_at(time_s: float) -> Array:
            nonlocal shown, following
            while following and following[0] <= time_s + TOLERANCE_S:
                shown, following = following, next(maps, None)
            return shown[1]()

        return map_at

    def _find(self, path: Path) -> Path | None:
        place = self._folder / _study_of(path)
        listing, name = self._listing(place if place.is_dir() else self._folder), path.name
        endings = _CLIP_ENDINGS if is_clip(path) else _STILL_ENDINGS
        stems = name, name if path.is_dir() else stem_of(path)
        found = (listing.get(folded(stem + ending)) for stem in stems for ending in endings)
        # A picture in the folder is not its own map.
        return next((file for file in found if file and file.resolve() != path.resolve()), None)

    def _listing(self, place: Path) -> dict[str, Path]:
        if place not in self._listings:
            entries = visible_entries(place)
            self._listings[place] = {folded(e.name) + "/" * e.is_dir(): e for e in entries}
        return self._listings[place]

    def _none_for(self, what: str, path: Path) -> GazecastError:
        stem = stem_of(path)
        example = f"{stem}.npz" if is_clip(path) else f"{stem}.png or {stem}.npy"
        return GazecastError(
            f"{self._folder}: is not a study, and holds no map named after {what}, "
            f"such as {example}"
        )


def _study_of(stimulus: Path) -> str:
    folder = stimulus.absolute().parent
    return folder.parent.resolve().name if folder.name == "stimuli" else ""
