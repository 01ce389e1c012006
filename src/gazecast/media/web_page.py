"""An HTML file or an address as a picture that knows its screens and its elements."""

import io
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from PIL.PngImagePlugin import PngImageFile

from gazecast.errors import GazecastError
from gazecast.limits import MAX_DRAWING_PIXELS, MAX_WEB_PAGE_PX
from gazecast.media.browser import browser_window
from gazecast.media.documents import is_address, split_part, without_login
from gazecast.media.medium import Element, Still

if TYPE_CHECKING:
    from playwright.sync_api import Page, Route

_LOAD_MS, _SETTLE_MS = 30_000, 3_000
_MOST_NAMED = 5
_SURVEY = Path(__file__).with_name("web_page.js")


class WebPage(Still):
    """The whole height of a page in a window of `size`, at one pixel for each CSS pixel."""

    def __init__(
        self,
        source: str | os.PathLike[str],
        size: tuple[int, int],
        selectors: Sequence[str] = (),
    ) -> None:
        address = str(source) if is_address(source) else None
        self._name = without_login(address) if address else str(source)
        url = address or _file_url(Path(source))
        if find_spec("playwright") is None:
            raise GazecastError(
                f'{self._name}: a web page needs the web extra: pip install ".[web]" in the clone'
            )
        self._missing: dict[str, None] = {}
        # In a thread of its own, since Playwright refuses to work beside a notebook's event loop.
        with ThreadPoolExecutor(1) as thread:
            png = thread.submit(self._visit, url, size, list(selectors)).result()
        super().__init__(PngImageFile(io.BytesIO(png)))
        self.path, self.address = (None, self._name) if address else (Path(source), None)
        self.screen_px = size[1]
        if self._missing:
            names, why = list(self._missing), "" if address else ", as a file is drawn offline"
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            self.notes = (*self.notes, f"Not loaded{why}: {', '.join(names[:_MOST_NAMED])}{more}.")

    def _visit(self, url: str, size: tuple[int, int], selectors: list[str]) -> bytes:
        from playwright.sync_api import Error

        address = url if is_address(url) else None
        try:
            with browser_window(size, address) as window:
                if not address:
                    window.route("**", _only_local_files)
                page = window.new_page()
                page.set_default_timeout(_LOAD_MS)
                self._load(page, url)
                return self._capture(page, size, selectors)
        except Error as error:
            cause = without_login(error.message.splitlines()[0].partition(": ")[2])
            if error.message.startswith("BrowserType.launch"):
                has_no_sandbox = "sandboxing failed" in error.message
                cause = "Chromium did not start" + " in its sandbox" * has_no_sandbox
            raise GazecastError(f"{self._name}: could not be shown ({cause})") from None

    def _load(self, page: Page, url: str) -> None:
        from playwright.sync_api import TimeoutError

        page.on("requestfailed", lambda request: self._note_missing(request.url))
        page.on("response", lambda got: self._note_missing(got.url) if got.status >= 400 else None)
        answer = page.goto(url, wait_until="domcontentloaded")
        if answer and answer.status >= 400:
            raise GazecastError(f"{self._name}: the server answered {answer.status}")
        with suppress(TimeoutError):  # Some pages never stop loading.
            page.wait_for_load_state(
                "networkidle" if is_address(url) else "load", timeout=_SETTLE_MS
            )

    def _capture(self, page: Page, size: tuple[int, int], selectors: list[str]) -> bytes:
        most_px = min(MAX_WEB_PAGE_PX, MAX_DRAWING_PIXELS // size[0])
        asked = {"selectors": selectors, "mostPx": most_px, "settleMs": _SETTLE_MS}
        # Unlike `evaluate`, this gives up on a page whose script never ends.
        found = page.wait_for_function(_SURVEY.read_text("utf-8"), arg=asked).json_value()
        if page.url.startswith("chrome-error:"):
            raise GazecastError(f"{self._name}: leads to {', '.join(self._missing)}, not to a page")
        for selector in found["invalid"]:
            raise GazecastError(f"'{selector}' is not a CSS selector")
        self.landmarks = [Element(*one) for one in found["landmarks"]]
        self.matches = {
            selector: [Element(*one) for one in elements]
            for selector, elements in zip(selectors, found["matches"], strict=True)
        }
        if found["height"] > most_px:
            self.notes = (
                f"Only the top {most_px} of the page's {found['height']} pixels are read.",
            )
        return page.screenshot(
            full_page=True,
            clip={"x": 0, "y": 0, "width": size[0], "height": min(found["height"], most_px)},
            animations="disabled",
        )

    def _note_missing(self, url: str) -> None:
        parts = urlsplit(without_login(url))
        name = unquote(parts.path).rpartition("/")[2]
        if name != "favicon.ico":
            self._missing[(f"{parts.netloc}{parts.path}" if parts.netloc else name)[:100]] = None


def _file_url(path: Path) -> str:
    file, part = split_part(path)
    if not file.is_file():
        raise GazecastError(f"{file}: No such file or directory")
    return file.absolute().as_uri() + (f"#{quote(part)}" if part else "")


def _only_local_files(route: Route) -> None:
    # A file address with a host is a network share.
    if route.request.url.startswith("file:///") and not route.request.url.startswith("file:////"):
        route.continue_()
    else:
        route.abort()
