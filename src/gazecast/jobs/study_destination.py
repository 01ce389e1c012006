"""The output rule for a study: many files that belong together, among the user's own."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from gazecast.errors import GazecastError
from gazecast.files import PathLike, atomic_path, clear_leftovers, move_over, workspace
from gazecast.jobs.destination import Destination, check_folder, inputs_in
from gazecast.jobs.ledger import LEDGER_NAME, Ledger, digest_of
from gazecast.media.sources import is_media_file, pictures_in, visible_entries
from gazecast.study.folder import is_study
from gazecast.study.tables import read_table
from gazecast.study.writing import MEASURED_FACTS, add_facts
from gazecast.words import counted

CONTACT_SHEET = "contact_sheet.png"
_PREVIOUS = ".previous-study"
"""Holds copies of the files being replaced, for as long as the folder is a mix of two studies."""
_GAZE, _FACTS, _ABOUT = "fixations.csv", "stimuli.csv", "study.toml"


class StudyDestination:
    """Where a study is written. `origin` tells a second run on the same gaze from other gaze."""

    def __init__(
        self, out: PathLike, sources: Iterable[Path], origin: str, *, overwrite: bool
    ) -> None:
        self._origins = defaultdict(str, {_GAZE: origin})
        sources = [path for path in sources if is_study(path) or not path.is_dir()]
        self._inputs = inputs_in(*sources)
        self._rule = Destination(out, self._inputs, overwrite=overwrite)
        self._rule.place({})
        self.folder = self._rule.folder
        check_folder(self.folder)
        self.nearest_folder = self.folder if self.folder.exists() else self.folder.parent
        """The study's folder, or until there is one, the folder above it."""
        self.notes: list[str] = []
        self._check([_GAZE, _FACTS, CONTACT_SHEET])
        for folder in (self.folder, self.folder.parent):
            clear_leftovers(folder)

    @contextmanager
    def staged(self, read: Iterable[Path]) -> Iterator[Path]:
        """Yield a hidden folder, which becomes the study if the block succeeds.

        `read` are the files that the study is made from.
        """
        inputs = [*self._inputs, *read]
        self._rule = Destination(self.folder, inputs, overwrite=self._rule.overwrite)
        with workspace(self.nearest_folder) as new:
            yield new
            if not self.folder.exists():
                ledger = Ledger(new)
                for name in _files_in(new):
                    ledger.record(name, self._origins[name], digest_of(new / name))
                with suppress(OSError):  # Another run has just made it.
                    new.rename(self.folder)
                    return
                (new / LEDGER_NAME).unlink()
            self._update(new)

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            self._rule.check(self.folder / name)
        gaze = self.folder / _GAZE
        # Recorded gaze cannot be made again once its sources are gone.
        is_free = self._rule.overwrite or not gaze.exists()
        if not (is_free or self._origins[_GAZE] in self._rule.origins(gaze)):
            raise self._rule.refusal(self.folder, "holds a study that was made from other gaze")

    def _update(self, new: Path) -> None:
        """Move the new study in file by file, so that whatever else is in the folder stays."""
        if (self.folder / _ABOUT).exists() and not self._rule.origins(self.folder / _ABOUT):
            (new / _ABOUT).unlink()
        # The gaze comes last: until then the folder opens as the old study.
        names = sorted(_files_in(new), key=lambda name: (name == _GAZE, name == _FACTS, name))
        old = self._old_facts()
        is_typed = pl.any_horizontal(False, pl.exclude("stimulus", *MEASURED_FACTS).is_not_null())
        outdated = self._outdated(new, set(names), set(old.filter(is_typed)["stimulus"]))
        gone = [
            part
            for path in outdated
            for part in path.parts[-2:]
            if not (new / "stimuli" / part).exists()
        ]
        add_facts(new, old.filter(~pl.col("stimulus").is_in(gone)), replacing=False)
        digests = {name: digest_of(new / name) for name in names}
        there = {name for name in names if (self.folder / name).is_file()}
        same = {name for name in there if digest_of(self.folder / name) == digests[name]}
        changing = [name for name in names if name not in same]
        self._check(n for n in names if n not in same or self._rule.is_input(self.folder / n))
        for name in names:
            # The user's own copy of a stimulus stays theirs.
            if name not in same or name == _GAZE:
                self._rule.record(self.folder / name, self._origins[name], digests[name])
        previous = self.folder / _PREVIOUS
        for name in there - same:
            if not (previous / name).exists():
                with atomic_path(previous / name) as copy:
                    shutil.copy2(self.folder / name, copy)
        try:
            self._move_in(new, changing)
        finally:
            self._move_in(new, changing)  # After Ctrl-C, the rest still follows.
            shutil.rmtree(previous, ignore_errors=True)
        for path in outdated:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()

    def _move_in(self, new: Path, names: list[str]) -> None:
        for name in names:
            if (new / name).exists():
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                move_over(new / name, self.folder / name)

    def _old_facts(self) -> pl.DataFrame:
        """The old stimuli.csv, less what only an import ever filled in."""
        path = self.folder / _FACTS
        if not path.is_file():
            return pl.DataFrame(schema={"stimulus": pl.String})
        known = ("split", "group", *MEASURED_FACTS)
        old = read_table(path, required=["stimulus"], optional=known, keep_case=True)
        if "" in self._rule.origins(path):
            return old.drop(MEASURED_FACTS, strict=False)
        self._origins[_FACTS] = "edited"
        return old

    def _outdated(self, new: Path, names: set[str], typed: set[str]) -> list[Path]:
        """The files of the old study that the new one lacks, unless they are the user's."""

        def is_disposable(path: Path) -> bool:
            return bool(self._rule.origins(path)) and not self._rule.is_input(path)

        outdated, kept = [], []
        stimuli = self.folder / "stimuli"
        for entry in visible_entries(stimuli) if stimuli.is_dir() else []:
            files = pictures_in(entry) if entry.is_dir() else [entry] * is_media_file(entry)
            extra = [
                path for path in files if path.relative_to(self.folder).as_posix() not in names
            ]
            is_renewed = (new / "stimuli" / entry.name).exists()
            if all(map(is_disposable, extra)) and (is_renewed or entry.name not in typed):
                outdated += extra
            elif is_renewed:
                raise GazecastError(
                    f"{extra[0]}: would become a frame of the new clip; move it out of the study"
                )
            else:
                kept.append(entry.name)
        if kept:
            count = counted(len(kept), "stimulus", "stimuli")
            self.notes.append(f"Left {count} without gaze in {stimuli}, such as {kept[0]}.")
        sheet = self.folder / CONTACT_SHEET
        return outdated + [sheet] * (CONTACT_SHEET not in names and is_disposable(sheet))


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
