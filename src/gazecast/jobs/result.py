"""What every call returns."""

import base64
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gazecast.arrays import Image
from gazecast.errors import GazecastError
from gazecast.files import PathLike
from gazecast.jobs.destination import Destination
from gazecast.jobs.text import Block, as_json, plain, write_text
from gazecast.media.images import encode_picture, save_picture
from gazecast.study.rows import DECIMALS, write_rows

if TYPE_CHECKING:
    import polars as pl

type Tables = dict[str, pl.DataFrame]
type Rows = tuple[Iterable[Sequence[object]], Sequence[str]]
"""With the names of their columns."""

_MOST_PATHS_LISTED = 8


class Outputs(NamedTuple):
    """The files that a result can become. They are known before the work."""

    names: Mapping[str, str]
    """The usual name of each kind: "picture", "page", "json", a table, or one of the job's own."""
    inputs: Sequence[Path] = ()
    has_page: bool = False
    """Whether `out` may also name a page, which a folder does not get."""

    def claim(self, out: PathLike | None, overwrite: bool) -> Destination:
        """Where they go, or an error if they may not."""
        destination = Destination(out, self.inputs, overwrite=overwrite)
        page = {"page": "page.html"} if self.has_page and destination.file else {}
        return destination.claim({**self.names, **page})


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """What a call found. `print` shows it as the command does, and Jupyter with its picture.

    >>> result = gazecast.regions("photo.jpg", {"face": (110, 20, 70, 80)})
    >>> result.tables()["regions"]["region"].to_list()
    ['face']
    >>> [path.name for path in result.save("results")]
    ['photo_regions.png', 'photo_regions.csv']
    """

    notes: Sequence[str] = ()
    """What was assumed, withheld or left out, and why."""
    failures: Sequence[str] = ()
    """A message for each input that could not be done. The command then exits with status 1."""
    written: list[Path] = field(default_factory=list)
    """The files that the call wrote."""
    _outputs: Outputs = field(default=Outputs({"json": "result.json"}), repr=False)

    def tables(self) -> Tables:
        """Its tables by name, as Polars frames with the columns of the CSV files."""
        return {kind: table_of(*own) for kind, own in self._rows().items()}

    def picture(self) -> Image:
        """Its picture, as an RGB array."""
        if (image := self._draw()) is None:
            raise GazecastError("this result has no picture")
        return image

    def page(self) -> str:
        """A page of HTML that needs no other file."""
        from gazecast.report.pages import render_html

        return "".join(render_html("result.html", is_whole=True, **self._page_parts()))

    def to_dict(self) -> dict[str, Any]:
        """The dicts, lists, numbers and strings of `to_json`."""
        content: dict[str, Any] = plain(self)
        return content

    def to_json(self) -> str:
        """What the command prints with its JSON flag."""
        return as_json(self.to_dict())

    def save(self, out: PathLike, *, overwrite: bool = False) -> list[Path]:
        """Write what the call would have written to `out`, by the same rule. Gives the paths."""
        return self._written_to(self._outputs.claim(out, overwrite)).written

    def __str__(self) -> str:
        write_text(self._with_failures(), text := io.StringIO())
        return text.getvalue().rstrip()

    def _rows(self) -> dict[str, Rows]:
        """Its small tables."""
        return {}

    def _exit_status(self) -> int:
        return 1 if self.failures else 0

    def _body(self) -> Iterable[Block]:
        """What the command prints before the notes."""
        return ()

    def _draw(self) -> Image | None:
        return None

    def _write(self, kind: str, path: Path) -> Sequence[str] | None:
        """Write one file, and give any notes on what it could not hold."""
        if kind == "picture":
            save_picture(self.picture(), path)
        elif kind in ("page", "json"):
            text = self.page() if kind == "page" else self.to_json()
            path.write_text(text, "utf-8", errors="replace", newline="")
        elif kind in (small := self._rows()):
            write_rows(*small[kind], path)
        else:
            from gazecast.study.tables import write_table

            write_table(self.tables()[kind], path)
        return None

    def _written_to(self, *destinations: Destination) -> Self:
        written, notes = [], list(self.notes)
        for destination in destinations:
            for kind, path in destination.paths.items():
                with destination.writing(path) as staged:
                    notes += self._write(kind, staged) or ()
                written.append(path)
        return replace(self, written=written, notes=notes)

    def _blocks(self) -> Iterator[Block]:
        yield from self._body()
        yield from (f"Note: {note}" for note in self.notes)
        if len(self.written) > _MOST_PATHS_LISTED:
            yield f"wrote {len(self.written)} files, from {self.written[0]} to {self.written[-1]}"
        else:
            yield from (f"wrote {path}" for path in self.written)

    def _with_failures(self) -> list[Block]:
        return [*self._blocks(), *(f"Failed: {failure}" for failure in self.failures)]

    def _page_parts(self) -> dict[str, object]:
        png = self._repr_png_()
        blocks = replace(self, written=[])._with_failures()
        return {"picture": png and base64.b64encode(png).decode(), "blocks": blocks}

    def _repr_png_(self) -> bytes | None:
        return None if (image := self._draw()) is None else encode_picture(image)

    def _repr_html_(self) -> str:
        from gazecast.report.pages import render_html

        return "".join(render_html("result.html", is_whole=False, **self._page_parts()))


def table_of(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> pl.DataFrame:
    """A frame with numbers to five decimals."""
    import polars as pl

    table = pl.DataFrame(list(rows), schema=list(columns), orient="row", infer_schema_length=None)
    return table.with_columns(pl.col(pl.Float64).round(DECIMALS))
