"""What `crop` returns, and how its windows become a picture or a video."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from gazecast.analysis.camera import CameraPath
from gazecast.analysis.framing import Framing
from gazecast.analysis.layouts import laid_out, laid_out_native
from gazecast.analysis.window import Size, Window
from gazecast.arrays import Image
from gazecast.jobs.batch import Batch
from gazecast.jobs.result import Result, Tables, table_of
from gazecast.jobs.text import Block, TextTable
from gazecast.media.clips import Clip
from gazecast.media.encoding import Encoding
from gazecast.media.images import Picture
from gazecast.media.medium import Frame, Still
from gazecast.media.original import save_part
from gazecast.words import counted


class Delivery(NamedTuple):
    """All that it takes to write a crop, but for where the windows are."""

    medium: Still | Clip
    framing: Framing
    encoding: Encoding
    quality: int

    def picture(self, windows: Sequence[Window]) -> Image:
        """The crop of the picture, or of the first frame."""
        rgb = next(iter(self.medium)).rgb()
        return laid_out(rgb, windows, self.framing.output, pads=self.framing.layout == "pad")

    def save(self, windows: Sequence[Window], path: Path) -> None:
        """Write the crop of a picture."""
        assert isinstance(self.medium, Still)
        output = self.framing.output
        if self.framing.layout == "window":
            size = None if output == windows[0][2:] else output
            save_part(self.medium.picture, windows[0], path, size, self.quality)
        else:
            whole = Picture(self.picture(windows), *output)
            save_part(whole, (0, 0, *output), path, None, self.quality)

    def film(
        self, framed: Iterable[tuple[Frame, Sequence[Window]]], target: Path | BinaryIO
    ) -> list[str]:
        """Write the crop of a clip. Gives notes on what could not be kept."""
        from gazecast.media.video_writer import write_video

        clip, output, pads = self.medium, self.framing.output, self.framing.layout == "pad"
        assert isinstance(clip, Clip)
        with write_video(target, fps=clip.fps, source=clip, encoding=self.encoding) as write:
            for frame, windows in framed:
                write(laid_out_native(frame.native(), windows, output, pads=pads), frame.time_s)
        return write.notes


@dataclass(frozen=True, eq=False)
class CropResult(Result):
    """Where the window lies, in the pixels of the input as displayed."""

    window: Window
    """Its x, y, width and height; for a video, in the first frame."""
    kept: float
    """The share of predicted attention in view."""
    path: CameraPath | None
    """For a video, the arrays `time_s`, `x`, `y` and `shot`, with a value for each frame."""
    output_size: Size
    """The width and height of the crop as it is written."""
    second_window: Window | None
    """In a split screen, the lower or right pane's."""
    second_path: CameraPath | None
    """Likewise."""
    time_s: float | None
    """For a poster, the time of the frame that was chosen."""
    _delivery: Delivery = field(repr=False)

    @classmethod
    def of(
        cls,
        delivery: Delivery,
        windows: Sequence[Window],
        kept: float,
        paths: Sequence[CameraPath] = (),
    ) -> CropResult:
        """From the windows, and any paths, of all panes."""
        path, second_path, *_ = *paths, None, None
        second = windows[1] if len(windows) > 1 else None
        size = delivery.framing.output
        return cls(windows[0], kept, path, size, second, second_path, None, delivery)

    def tables(self) -> Tables:
        """`path`: the window, or for a video the window in each frame."""
        import polars as pl

        first, second = self.path or self.window, self.second_path or self.second_window
        columns = {**self.window._asdict(), "x": first.x, "y": first.y}
        more = {"second_x": second.x, "second_y": second.y} if second else {}
        if self.path is None:
            when = {} if self.time_s is None else {"time_s": round(self.time_s, 6)}
            return {"path": pl.DataFrame([when | columns | more])}
        moving = {"time_s": self.path.time_s.round(6), **columns, "shot": self.path.shot, **more}
        return {"path": pl.DataFrame(moving).with_row_index("frame")}

    @property
    def _windows(self) -> list[Window]:
        return [window for window in (self.window, self.second_window) if window]

    def _draw(self) -> Image:
        return self._delivery.picture(self._windows)

    def _body(self) -> Iterator[Block]:
        size = self.window[2:]
        place = " and ".join(f"at x={x}, y={y}" for x, y, *_ in self._windows)
        if self.path:
            place = f"through {counted(int(self.path.shot[-1]) + 1, 'shot')}, starting {place},"
        elif self.time_s is not None:
            place = f"{place} in the frame at {self.time_s:.2f} s"
        line = f"{size[0]} x {size[1]} {place} keeps {self.kept:.0%} of the attention"
        yield line + ", delivered as {} x {}".format(*self.output_size) * (size != self.output_size)

    def _write(self, kind: str, path: Path) -> Sequence[str] | None:
        if kind != "crop":
            return super()._write(kind, path)
        if self.path is None:
            self._delivery.save(self._windows, path)
            return None
        paths, size = [one for one in (self.path, self.second_path) if one], self.window[2:]
        framed = (
            (frame, [Window(int(one.x[index]), int(one.y[index]), *size) for one in paths])
            for index, frame in enumerate(self._delivery.medium)
        )
        return self._delivery.film(framed, path)


class Cropped(NamedTuple):
    """One input of a batch."""

    input: Path | str
    window: Window
    kept: float


@dataclass(frozen=True, eq=False)
class CropBatch(Batch):
    """What was done with many inputs, and where their windows lie."""

    crops: list[Cropped]
    """The `input`, `window` and `kept` of each that this call did, as in `CropResult`."""

    def tables(self) -> Tables:
        """`crops`: a row for each."""
        rows = [(str(path), *window, kept) for path, window, kept in self.crops]
        return {"crops": table_of(rows, ("input", *Window._fields, "kept"))}

    def _body(self) -> Iterator[Block]:
        if self.crops and not self.written:
            rows = [(path, *window, f"{kept:.0%}") for path, window, kept in self.crops]
            yield TextTable(("input", *Window._fields, "kept"), rows)
        yield from super()._body()
