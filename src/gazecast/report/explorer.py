"""One self-contained page on which to explore predictions."""

import base64
import hashlib
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from gazecast.arrays import Image, Map
from gazecast.errors import GazecastError
from gazecast.limits import MAX_PAGE_CLIP_S
from gazecast.media.clips import Clip
from gazecast.media.encoding import COMPACT
from gazecast.media.images import encode_picture
from gazecast.media.medium import Frame
from gazecast.media.schedule import Pace
from gazecast.prediction import Prediction
from gazecast.report.overlay import heat_overlay, heat_palette
from gazecast.report.pages import write_html
from gazecast.vision.resample import resize, shrunk_shape

if TYPE_CHECKING:
    from gazecast.study.showings import Showings

_PICTURE_PIXELS = 1400 * 1000
_TALLEST_JPEG_PX = 30_000
_VIDEO_PIXELS = 854 * 480
_THUMBNAIL_PIXELS = 240 * 160
_MAPS_PER_S = 12


@dataclass(frozen=True)
class PageItem:
    """A picture or clip as the page's script reads it. Binary parts are base64."""

    name: str
    key: str
    """What the browser remembers its regions by: a digest of the name and the picture."""
    width: int
    height: int
    screen_px: float
    thumbnail: str
    media: str
    """A JPEG, or for a clip an MP4."""
    rows: int
    columns: int
    maps: str
    """Deflated bytes, one a cell: the square root of the density, with each map's peak at 255."""
    times_s: list[float] | None = None
    duration_s: float | None = None
    gaze: str | None = None
    """If recorded, float32 for each fixation: x and y as fractions, and its start and end in s."""


def picture_item(name: str, image: Image, prediction: Prediction) -> PageItem:
    """A still's part of the page."""
    screens = max(1, image.shape[0] // image.shape[1])
    rows, columns = shrunk_shape(image.shape, _PICTURE_PIXELS * min(screens, 12))
    shown = resize(image, (min(rows, _TALLEST_JPEG_PX), min(columns, _TALLEST_JPEG_PX)))
    maps = zlib.compress(_packed(prediction.grid))
    return _item(name, shown, prediction, encode_picture(shown, ".jpg"), maps)


class ClipRecorder(ExitStack):
    """Gathers a clip's part of the page, frame by frame."""

    def __init__(self, name: str, clip: Clip) -> None:
        super().__init__()
        self._name, self._clip = name, clip
        self._start_s, end_s = clip.span_s()
        self._duration_s = end_s - self._start_s
        if self._duration_s > MAX_PAGE_CLIP_S:
            raise GazecastError(
                f"{clip.path}: a page holds clips of at most {MAX_PAGE_CLIP_S // 60} minutes; "
                "use the overlay or array format"
            )
        self.shape = shrunk_shape((clip.height, clip.width), _VIDEO_PIXELS)
        self._pace = Pace(0.9 / _MAPS_PER_S)
        self._deflater = zlib.compressobj()
        self._maps: list[bytes] = []
        self._times_s: list[float] = []

    def __enter__(self) -> Self:
        from gazecast.media.video_writer import write_video

        self._path = Path(self.enter_context(tempfile.TemporaryDirectory()), "clip.mp4")
        self._encoding = self.enter_context(ExitStack())
        clip = self._clip
        self._write = self._encoding.enter_context(
            write_video(self._path, fps=clip.fps, source=clip, encoding=COMPACT)
        )
        return self

    def add(self, frame: Frame, prediction: Prediction) -> None:
        """Take the next frame."""
        image = resize(frame.rgb(self.shape), self.shape)
        self._write(image, frame.time_s)
        time_s = frame.time_s - self._start_s
        if not self._pace.takes(time_s):
            return
        if time_s <= 1:  # Clips often open on black.
            self._cover = image, prediction
        self._times_s.append(round(time_s, 4))
        self._maps.append(self._deflater.compress(_packed(prediction.grid)))

    def finish(self) -> PageItem:
        """The item, once every frame has been added."""
        self._encoding.close()
        maps = b"".join([*self._maps, self._deflater.flush()])
        item = _item(self._name, *self._cover, self._path.read_bytes(), maps)
        return replace(item, times_s=self._times_s, duration_s=self._duration_s)


def with_gaze(item: PageItem, showings: Showings) -> PageItem:
    """`item`, with the fixations that the page is to count. It does not say whose they are."""
    gaze, (start_s, end_s) = showings.gaze, showings.stimulus.span_s
    times_s = np.array([gaze.onset_ms, gaze.onset_ms + gaze.duration_ms]) / 1000
    times_s = np.nan_to_num(times_s.clip(start_s, end_s) - start_s)
    rows = np.column_stack([gaze.x / item.width, gaze.y / item.height, *times_s])
    return replace(item, gaze=_base64(rows[np.argsort(gaze.x)].astype("<f4").tobytes()))


def write_page(path: Path, items: Iterable[PageItem], *, model_name: str) -> None:
    """Write the page, one item at a time."""
    write_html(
        "explorer.html",
        path,
        items=map(vars, items),
        settings={"model": model_name, "palette": heat_palette().ravel().tolist()},
    )


def _item(name: str, cover: Image, prediction: Prediction, media: bytes, maps: bytes) -> PageItem:
    small = resize(cover, shrunk_shape(cover.shape, _THUMBNAIL_PIXELS))
    thumbnail = encode_picture(heat_overlay(small, prediction.grid), ".jpg")
    rows, columns = prediction.grid.shape
    size = prediction.width, prediction.height, prediction.screen_px
    key = hashlib.sha256(ascii(name).encode() + small.tobytes()).hexdigest()[:24]
    return PageItem(
        name, key, *size, _base64(thumbnail), _base64(media), rows, columns, _base64(maps)
    )


def _packed(grid: Map) -> bytes:
    return bytes(np.rint(255 * np.sqrt(grid / grid.max())).astype(np.uint8))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode("ascii")
