"""Judging a banner in its place on a page."""

import re
from dataclasses import dataclass

from gazecast.analysis.shapes import Box
from gazecast.errors import GazecastError, option
from gazecast.media.medium import Medium, Still
from gazecast.media.sources import open_still
from gazecast.vision.resample import resize

_NUMBER = r"\s*(\d+)\s*"
_PLACE = re.compile(rf"(.+)@{_NUMBER},{_NUMBER}(?:,{_NUMBER},{_NUMBER})?", re.DOTALL)


@dataclass(frozen=True)
class Place:
    """A page, and where on it a picture goes. Without a size, the picture keeps its own."""

    page: str
    x: int
    y: int
    size: tuple[int, int] | None

    @classmethod
    def parse(cls, text: str) -> Place:
        """From `PAGE@X,Y` or `PAGE@X,Y,W,H`."""
        if not (found := _PLACE.fullmatch(text)):
            raise GazecastError(
                f"{option('on')} is a page and a place, such as page.png@1100,120; got '{text}'"
            )
        size = (int(found[4]), int(found[5])) if found[4] else None
        return cls(found[1], int(found[2]), int(found[3]), size)

    def showing(self, banner: Medium, window_px: tuple[int, int]) -> tuple[Still, Box]:
        """The page with `banner` on it, and the banner's region there."""
        if banner.is_video:
            raise GazecastError(f"{option('on')} places a picture, not a clip")
        host = open_still(self.page, window_px)
        page = next(iter(host)).rgb().copy()
        width, height = self.size or (banner.width, banner.height)
        slot = page[self.y : self.y + height, self.x : self.x + width]
        if not slot.size or slot.shape[:2] != (height, width):
            raise GazecastError(
                f"{width} x {height} pixels at {self.x},{self.y} do not fit on {self.page}, which "
                f"has {page.shape[1]} x {page.shape[0]}"
            )
        slot[:] = resize(next(iter(banner)).rgb(), (height, width))
        shown = Still(page)
        shown.screen_px, shown.notes = host.screen_px, host.notes
        return shown, Box("banner", self.x, self.y, width, height)
