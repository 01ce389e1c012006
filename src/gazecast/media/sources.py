"""Telling pictures, videos and frame folders apart."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from gazecast.errors import GazecastError, option
from gazecast.media.animation import Animation, is_animated
from gazecast.media.clips import DEFAULT_FPS, Clip, FrameFolder
from gazecast.media.documents import is_address, is_web_page
from gazecast.media.images import PICTURE_SUFFIXES, PictureSource
from gazecast.media.medium import Still

VIDEO_SUFFIXES = frozenset(
    ".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .m2ts .wmv .flv .ogv .3gp .mxf .y4m"
    " .h264 .hevc .nut .avifs .heics".split()
)
PIPE = "-"


def is_clip(path: Path) -> bool:
    """Whether `path` is a video, an animated picture or a folder, rather than a still."""
    return path.suffix.lower() in VIDEO_SUFFIXES or path.is_dir() or is_animated(path)


def is_media_file(path: Path) -> bool:
    """Whether the name is that of a picture or a video."""
    return path.suffix.lower() in PICTURE_SUFFIXES | VIDEO_SUFFIXES


def check_video_name(path: Path) -> None:
    """Refuse a name under which an MP4 cannot be written."""
    if path.suffix.lower() not in (".mp4", ".m4v", ".mov"):
        raise GazecastError(f"{path}: video is written as MP4; end the name in .mp4")


def open_clip(
    source: str | os.PathLike[str] | Clip, *, fps: float | None = None, decoder_threads: int = 0
) -> Clip:
    """Open a video, `-` for standard input, or a folder of frames at `fps` (30 unless given)."""
    if isinstance(source, Clip):
        return source
    if os.fspath(source) == PIPE:
        return open_pipe(sys.stdin.buffer, decoder_threads=decoder_threads)
    path = Path(source)
    if is_animated(path):
        return Animation(path)
    if path.is_dir():
        return FrameFolder(path, pictures_in(path), DEFAULT_FPS if fps is None else fps)
    from gazecast.media.video import VideoFile

    return VideoFile(path, decoder_threads=decoder_threads)


def open_pipe(pipe: BinaryIO, *, decoder_threads: int = 0) -> Clip:
    """Open a video that can be read only once, as it arrives."""
    from gazecast.media.video import VideoPipe

    return VideoPipe(pipe, decoder_threads=decoder_threads)


def open_still(
    source: PictureSource, window_px: tuple[int, int], selectors: Sequence[str] = ()
) -> Still:
    """A picture; or a web page, drawn in a window of `window_px` and searched for `selectors`."""
    if isinstance(source, str | os.PathLike) and is_web_page(source):
        from gazecast.media.web_page import WebPage

        return WebPage(source, window_px, selectors)
    return Still(source)


def open_medium(
    source: PictureSource | Still | Clip,
    fps: float | None,
    window_px: tuple[int, int],
    selectors: Sequence[str] = (),
) -> Still | Clip:
    """A clip, or else a picture. A folder is a clip only if it is given a frame rate."""
    if isinstance(source, Still | Clip):
        return source
    if isinstance(source, str | os.PathLike) and not is_address(source) and is_clip(Path(source)):
        if Path(source).is_dir() and fps is None:
            raise GazecastError(
                f"{source}: is a folder; give one picture or video, or {option('fps')} to read it "
                "as frames"
            )
        return open_clip(source, fps=fps)
    return open_still(source, window_px, selectors)


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries in natural order (2 before 10, in any letter case), less hidden ones."""
    entries = (entry for entry in folder.iterdir() if not entry.name.startswith("."))
    return sorted(entries, key=lambda entry: (natural_key(entry.stem), entry.name))


def pictures_in(folder: Path) -> list[Path]:
    """The picture files directly inside a folder, in natural order."""
    return [entry for entry in visible_entries(folder) if entry.suffix.lower() in PICTURE_SUFFIXES]


def natural_key(name: str) -> list[str | int]:
    """A sort key under which numbers inside names compare by value."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
