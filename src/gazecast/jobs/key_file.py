"""The key to an imported study's observers, which is written only where the user asks."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.files import PathLike
from gazecast.jobs.destination import Destination
from gazecast.study.tables import write_table


class KeyFile:
    """Where the key goes. With no `key`, nowhere."""

    def __init__(
        self, key: PathLike | None, study: Path, inputs: Iterable[Path], *, overwrite: bool
    ) -> None:
        if key is not None and Path(key).resolve().is_relative_to(study.resolve()):
            raise GazecastError(
                f"{key}: a study is meant to be sent, so give {option('key')} a place outside it."
            )
        self._destination = Destination(key, inputs, overwrite=overwrite).claim({"key": "key.csv"})

    def write(self, codes: Mapping[str, str]) -> list[Path]:
        """Write each observer's code and name. Gives the path, if there is one."""
        for path in self._destination.paths.values():
            with self._destination.writing(path) as staged:
                write_table(pl.DataFrame({"observer": codes.values(), "name": list(codes)}), staged)
        return list(self._destination.paths.values())
