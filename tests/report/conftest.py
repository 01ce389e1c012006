import shutil

import pytest

from gazecast import GazecastError
from gazecast.media.browser import chromium_path


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium: the one that draws web pages, or else Playwright's own."""
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        try:
            path = chromium_path()
        except GazecastError:
            path = None
        if not path and not shutil.which(driver.chromium.executable_path):
            pytest.skip("Chromium is not installed")
        launched = driver.chromium.launch(executable_path=path)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page logs an error or asks the network for anything."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    def open_file(path, *, phone=False):
        size = {"width": 390 if phone else 1280, "height": 800}
        contexts.append(browser.new_context(viewport=size, has_touch=phone, is_mobile=phone))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.route(lambda url: url.startswith("http"), refuse)
        page.goto(path.resolve().as_uri())
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert not faults
