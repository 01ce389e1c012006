"""The user's own Chromium, started so that only an address that they typed reaches the network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from gazecast.errors import GazecastError

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, ProxySettings

SETTING = "GAZECAST_CHROMIUM"
_USUAL = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
# Flags alone leave some of Chromium's calls home, so it gets a proxy that cannot be found.
_DEAD_END = "offline.invalid"
_FLAGS = (
    f"--proxy-server=http://{_DEAD_END}",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
)


def chromium_path() -> str:
    """The program that the setting names, or else the first one found."""
    if named := os.environ.get(SETTING):
        if found := shutil.which(named):
            return found
        raise GazecastError(f"{SETTING} is '{named}', which is not a program")
    for found in filter(None, map(shutil.which, map(os.path.expandvars, _USUAL))):
        return found
    raise GazecastError(
        f"a web page needs Chromium, Chrome or Edge; install one, or set {SETTING} to its path"
    )


@contextmanager
def browser_window(size: tuple[int, int], address: str | None) -> Iterator[BrowserContext]:
    """A window with an empty profile. Without an address to visit, it has no network at all."""
    from playwright.sync_api import sync_playwright

    program, unknown_hosts = chromium_path(), _DEAD_END if address else "*"
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program,
            args=[*_FLAGS, f"--host-resolver-rules=MAP {unknown_hosts} ~NOTFOUND"],
            # Chromium does not start as root with its sandbox.
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        )
        with closing(browser):
            yield browser.new_context(
                viewport={"width": size[0], "height": size[1]},
                proxy=_way_to(address) if address else None,
                accept_downloads=False,
                service_workers="block",
                reduced_motion="reduce",
            )


def _way_to(address: str) -> ProxySettings:
    """Through the user's proxy if they have one, or else directly."""
    parts = urlsplit(address)
    proxy = getproxies().get(parts.scheme)
    if proxy and parts.hostname != "localhost" and not proxy_bypass(parts.hostname or ""):
        return {"server": proxy}
    return {"server": f"http://{_DEAD_END}", "bypass": "*"}
